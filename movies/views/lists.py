"""What the address of any list may say: filters, a method and a page."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from django import forms
from django.http import QueryDict

import recommender
from movies.errors import InvalidInput
from movies.models import Collection
from movies.models.films import FIRST_YEAR, LAST_YEAR
from movies.services.lists.queries import MAX_OFFSET, Filters, Query
from movies.services.sharing import collections
from movies.views.viewers import Viewer

PAGE_SIZE = 24
FAME = {
    "famous": "Famous",
    "known": "Known",
    "any": "Any",
    "lesser": "Lesser known",
    "obscure": "Obscure",
}
_FILTERS = ("genre", "without_genre", "decade", "year_from", "year_to", "fame", "collection")
_FIELDS: dict[str, forms.Field] = {
    "q": forms.CharField(required=False, max_length=200),
    "decade": forms.IntegerField(required=False, min_value=FIRST_YEAR, max_value=LAST_YEAR),
    "year_from": forms.IntegerField(required=False, min_value=FIRST_YEAR, max_value=LAST_YEAR),
    "year_to": forms.IntegerField(required=False, min_value=FIRST_YEAR, max_value=LAST_YEAR),
    "collection": forms.IntegerField(required=False, min_value=1, max_value=2**63 - 1),
    "page": forms.IntegerField(required=False, min_value=1, max_value=MAX_OFFSET // PAGE_SIZE),
}


def value_of(params: QueryDict, name: str) -> Any:
    try:
        return _FIELDS[name].clean(params.get(name))
    except forms.ValidationError as error:
        raise InvalidInput(f"The address has a bad “{name}”. {error.messages[0]}") from None


def values_of(params: QueryDict, name: str) -> list[str]:
    """A parameter that may be repeated, or hold values with commas between them."""
    values = (each.strip() for text in params.getlist(name) for each in text.split(","))
    return list(dict.fromkeys(filter(None, values)))


@dataclass
class ListRequest:
    """A list's address, as a query for the services and as the state of its filter form."""

    params: QueryDict
    viewer: Viewer
    size: int = PAGE_SIZE

    methods = recommender.METHODS
    fames = FAME

    @cached_property
    def asked(self) -> dict[str, Any]:
        return {name: value_of(self.params, name) for name in _FIELDS} | {
            "genre": self._genres("genre"),
            "without_genre": self._genres("without_genre"),
            "fame": self.params.get("fame") or "any",
        }

    @property
    def page(self) -> int:
        return self.asked["page"] or 1

    @cached_property
    def collection(self) -> Collection | None:
        wanted = self.asked["collection"]
        return collections.get(self.viewer.rater, wanted) if wanted else None

    @cached_property
    def query(self) -> Query:
        asked = self.asked
        first, last = asked["year_from"], asked["year_to"]
        if decade := asked["decade"]:
            first, last = max(decade, first or decade), min(decade + 9, last or LAST_YEAR)
        filters = Filters(
            genres=asked["genre"],
            without_genres=asked["without_genre"],
            year_from=first,
            year_to=last,
            fame=asked["fame"],
            only=collections.film_ids(self.collection) if self.collection else None,
        )
        method = self.params.get("method") or self.viewer.method
        return Query(self.size, (self.page - 1) * self.size, method, filters, spread=True)

    @cached_property
    def summary(self) -> list[str]:
        """The filters in force, in words."""
        asked, filters = self.asked, self.query.filters
        words = [
            " or ".join(asked["genre"]),
            *(f"No {name}" for name in asked["without_genre"]),
            filters.year_from and f"From {filters.year_from}",
            filters.year_to and f"Up to {filters.year_to}",
            asked["fame"] != "any" and FAME[asked["fame"]],
            self.collection and f"In “{self.collection}”",
        ]
        return [each for each in words if isinstance(each, str) and each]

    @property
    def without_filters(self) -> str:
        return "?" + self.params_without(*_FILTERS, "page").urlencode(safe=",")

    def params_without(self, *names: str) -> QueryDict:
        params = self.params.copy()
        for name in names:
            params.pop(name, None)
        return params

    @property
    def collections(self) -> list[Collection]:
        return list(collections.visible(self.viewer.rater))

    def _genres(self, name: str) -> list[str]:
        spelling = {genre.casefold(): genre for genre in self.viewer.snapshot.catalogue.genres}
        # A genre's own name may hold a comma.
        whole = [text for text in self.params.getlist(name) if text]
        known = all(text.casefold() in spelling for text in whole)
        asked = whole if known else values_of(self.params, name)
        return [spelling.get(text.casefold(), text) for text in asked]
