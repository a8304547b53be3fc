"""What every list of films takes, and how a ranked one answers."""

from collections.abc import Mapping
from typing import Any

from rest_framework import serializers

from movies.api import fields, paging
from movies.api.endpoint import Endpoint, Input
from movies.models.films import LAST_YEAR
from movies.services.catalogue import films, snapshots
from movies.services.list_parameters.filters import Caller
from movies.services.list_parameters.reading import METHOD, OFFSET, SPREAD, ListParameters, N
from movies.services.list_parameters.values import Given
from movies.services.lists import payloads
from movies.services.lists.listings import Listing
from movies.services.lists.queries import FAME, Query
from movies.services.ratings import tastes
from movies.services.ratings.raters import DEFAULT_METHOD
from movies.services.ratings.tastes import Taste

Asked = Mapping[str, Any]
LIST_SIZE = 10


def _genres(help_text: str) -> fields.Many:
    return fields.Many(
        child=serializers.CharField(allow_blank=True),
        max_length=100,
        required=False,
        help_text=help_text,
    )


def _year(help_text: str) -> serializers.IntegerField:
    return serializers.IntegerField(
        min_value=1, max_value=LAST_YEAR, required=False, help_text=help_text
    )


class Facts(Input):
    genre = _genres("At least one of these genres.")
    without_genre = _genres("None of these genres.")
    year_from = _year("From this year on.")
    year_to = _year("Up to this year.")
    fame = serializers.ChoiceField(list(FAME), required=False, help_text="How well known.")


class FilterQuery(paging.PageQuery, Facts):
    collection = fields.row_id("Only films in this collection.")
    exclude = fields.film_names("Films to leave out.")


class MethodQuery(FilterQuery):
    n = paging.size(LIST_SIZE)
    method = fields.method()


class ListQuery(MethodQuery):
    parts = fields.switch("Add every term of each score.")


class ForYouQuery(ListQuery):
    spread = fields.switch("Keep one franchise from filling the top, as the pages do.")


def film_ids(names: list[Any] | None) -> list[int]:
    return films.resolve(names, snapshots.current().catalogue) if names else []


def film_id(name: str) -> int:
    return film_ids([name])[0]


class ListEndpoint(Endpoint):
    def taste(self) -> Taste:
        viewer = self.viewer
        return tastes.of(viewer) if viewer else Taste()

    def method(self, asked: Asked) -> str:
        viewer = self.viewer
        return asked.get("method") or (viewer and viewer.method) or DEFAULT_METHOD

    def wanted(self, asked: Asked, n: int = LIST_SIZE) -> Query:
        parameters = ListParameters([N, OFFSET, METHOD, SPREAD], default_n=n)
        return parameters.read(Given({}, asked), Caller(self.viewer, self.method({})))

    def ranked(self, listing: Listing, wanted: Query, asked: Asked) -> payloads.Data:
        data = payloads.listing(listing, parts=asked.get("parts", False))
        data["has_more"] = listing.has_more
        if self.request.method != "POST":
            data["next"] = paging.next_page(self.request, wanted.end, listing.has_more)
        return data
