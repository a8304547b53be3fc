"""The parameters of a list that are not filters, and the reading of all of them into a `Query`."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import recommender
from movies.errors import InvalidFields, InvalidInput
from movies.services.list_parameters import filters
from movies.services.list_parameters.filters import FILTERS, Caller, Filter
from movies.services.list_parameters.values import (
    Choice,
    Given,
    Parameter,
    SearchText,
    Share,
    StarRating,
    Switch,
    Whole,
)
from movies.services.lists import browsing, my_ratings
from movies.services.lists.queries import LIST_SIZE, MAX_OFFSET, MAX_RESULTS, Filters, Query

N = Parameter("n", Whole(1, MAX_RESULTS), "How many results.", flag="-n")
OFFSET = Parameter("offset", Whole(0, MAX_OFFSET), "How many results to skip.")
METHOD = Parameter("method", Choice("method", recommender.METHODS), "The method that scores films.")
NEIGHBORS_USED = Parameter(
    "neighbors_used",
    Whole(1, 10**9),
    "For binary and centered: how many of the most similar rated films count in a score.",
)
CURRENT = Parameter(
    "current",
    Share(),
    "How much to favour what is current, from 0 to 1. By default the member's choice, or else 1.",
)
SPREAD = Parameter("spread", Switch(), "Keep one franchise from filling the top, as the pages do.")
PARTS = Parameter("parts", Switch(), "Add every term of each score.")
SEARCH = Parameter(
    "q",
    SearchText(),
    "A title, perhaps with a year, or a person or a series. Typos and accents are forgiven.",
)
FILM_SORT = Parameter(
    "sort", Choice("sort", browsing.SORTS), "The order. By default by match, or else by fame."
)
RATING_SORT = Parameter(
    "sort", Choice("sort", my_ratings.SORTS), "The order. By default the latest come first."
)
STARS = Parameter("stars", StarRating(), "Only ratings of these stars.")


@dataclass(frozen=True)
class ListParameters:
    """What one kind of list takes: some of the settings above and, as a rule, every filter."""

    settings: Sequence[Parameter[object]]
    filters: Sequence[Filter] = tuple(FILTERS)
    default_n: int = LIST_SIZE

    @cached_property
    def by_name(self) -> dict[str, Parameter[object]]:
        parameters = [*self.settings, *(each.parameter for each in self.filters)]
        return {parameter.name: parameter for parameter in parameters}

    def read(self, given: Given, caller: Caller) -> Query:
        """Return the query that was asked for. Names that this list does not take are ignored."""
        given = given.only(self.by_name)
        try:
            return Query(
                n=given.one(N, self.default_n),
                offset=given.one(OFFSET, 0),
                method=given.one(METHOD, caller.method),
                neighbors_used=given.one(NEIGHBORS_USED, None),
                current=given.one(CURRENT, None),
                spread=given.one(SPREAD, False),
                parts=given.one(PARTS, False),
                text=given.one(SEARCH, ""),
                sort=given.one(RATING_SORT if RATING_SORT in self.settings else FILM_SORT, ""),
                stars=given.one(STARS, None),
                filters=self._read_filters(given, caller),
            )
        except InvalidFields:
            raise InvalidFields(given.problems(self.by_name.values())) from None

    def _read_filters(self, given: Given, caller: Caller) -> Filters:
        _check_range("years", given, filters.year_from, filters.year_to)
        _check_range("lengths", given, filters.runtime_from, filters.runtime_to)
        return Filters([made for each in self.filters for made in each.conditions(given, caller)])


def _check_range(what: str, given: Given, start: Filter[int], end: Filter[int]) -> None:
    starts, ends = given.all(start.parameter), given.all(end.parameter)
    if starts and ends and max(starts) > min(ends):
        raise InvalidInput(f"The {what} run backwards: {max(starts)} to {min(ends)}.")
