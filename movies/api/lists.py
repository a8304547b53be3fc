"""What every list of films takes, and how a ranked one answers."""

from collections.abc import Mapping
from typing import Any

from rest_framework import serializers

from movies.api import fields, paging
from movies.api.endpoint import Endpoint, Input
from movies.models.films import LAST_YEAR
from movies.services.catalogue import films, snapshots
from movies.services.lists import payloads
from movies.services.lists.listings import Listing
from movies.services.lists.queries import FAME, Filters, Query
from movies.services.ratings import tastes
from movies.services.ratings.raters import DEFAULT_METHOD
from movies.services.ratings.tastes import Taste
from movies.services.sharing import collections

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


def facts(asked: Asked) -> dict[str, Any]:
    """Checked `Facts` as arguments for `Filters`."""
    return {
        "genres": asked.get("genre", ()),
        "without_genres": asked.get("without_genre", ()),
        "year_from": asked.get("year_from"),
        "year_to": asked.get("year_to"),
        "fame": asked.get("fame", "any"),
    }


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
        only = None
        if "collection" in asked:
            only = collections.film_ids(collections.get(self.viewer, asked["collection"]))
        return Query(
            n=asked.get("n", n),
            offset=asked.get("offset", 0),
            method=self.method(asked),
            filters=Filters(only=only, exclude=film_ids(asked.get("exclude")), **facts(asked)),
            spread=asked.get("spread", False),
        )

    def ranked(self, listing: Listing, wanted: Query, asked: Asked) -> payloads.Data:
        data = payloads.listing(listing, parts=asked.get("parts", False))
        data["has_more"] = listing.has_more
        if self.request.method != "POST":
            data["next"] = paging.next_page(self.request, wanted.end, listing.has_more)
        return data
