"""What the address of a page with a list may say: filters, a method, a search and a page."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property

from django.http import QueryDict

import recommender
from movies.errors import InvalidFields, InvalidInput
from movies.models import Collection
from movies.services.catalogue import fact_columns, people
from movies.services.catalogue.fact_columns import FactColumns
from movies.services.list_parameters.filters import FILTERS, Caller
from movies.services.list_parameters.reading import CURRENT, METHOD, SEARCH, ListParameters
from movies.services.list_parameters.values import (
    Given,
    Parameter,
    Whole,
    split_at_commas,
)
from movies.services.lists.queries import FAME, MAX_OFFSET, Query
from movies.services.sharing import collections
from movies.views import fact_menus
from movies.views.viewers import Viewer

PAGE_SIZE = 24
PAGE = Parameter("page", Whole(1, MAX_OFFSET // PAGE_SIZE), "The page of the list.")
# The filters that templates/lists/_filters.html draws as one control, and as a box for each value.
# The controls for a person and for `fact_menus` are drawn only if the catalogue has those facts.
DRAWN_ONCE = ("decade", "year_from", "year_to", "fame", "owned", "collection", "without_collection")
DRAWN_AS_BOXES = ("genre", "without_genre", "age_rating")
MAX_AGE_RATING_BOXES = 24


@contextmanager
def _reading(params: QueryDict) -> Iterator[Given]:
    """Yield the address's parameters, without the blank ones that a form's empty controls send."""
    try:
        yield Given({name: list(filter(str.strip, texts)) for name, texts in params.lists()})
    except InvalidFields as error:
        name, problem = next(iter(error.problems.items()))
        raise InvalidInput(f"The address has a bad “{name}”. {problem}") from None


def search_text(params: QueryDict) -> str:
    with _reading(params) as given:
        return given.one(SEARCH, "")


def page_number(params: QueryDict) -> int:
    with _reading(params) as given:
        return given.one(PAGE, 1)


def current_share(params: QueryDict) -> float | None:
    with _reading(params) as given:
        return given.one(CURRENT, None)


def values_of(params: QueryDict, name: str) -> list[str]:
    """Return the values of a parameter that may be repeated, or hold several with commas."""
    return list(dict.fromkeys(split_at_commas(",".join(params.getlist(name)))))


@dataclass
class ListRequest:
    """A list's address, as a query for the services and as the state of its filter form."""

    params: QueryDict
    viewer: Viewer
    size: int = PAGE_SIZE
    also_takes: Sequence[Parameter[object]] = ()  # such as a sort, on a page that has one

    methods = recommender.METHODS
    fames = FAME

    @cached_property
    def text(self) -> str:
        return search_text(self.params)

    @cached_property
    def page(self) -> int:
        return page_number(self.params)

    @cached_property
    def query(self) -> Query:
        takes = ListParameters([METHOD, CURRENT, SEARCH, *self.also_takes])
        with _reading(self.params) as given:
            query = takes.read(given, Caller(self.viewer.rater, self.viewer.method))
        return replace(query, n=self.size, offset=(self.page - 1) * self.size, spread=True)

    @property
    def summary(self) -> list[str]:
        """The filters in force, in words."""
        return [each.words for each in self.query.filters.conditions if each.words]

    @cached_property
    def chosen(self) -> dict[str, list[object]]:
        """The values of each filter, by its name."""
        with _reading(self.params) as given:
            return {each.parameter.name: given.all(each.parameter) for each in FILTERS}

    @cached_property
    def facts(self) -> FactColumns:
        return fact_columns.of(self.viewer.snapshot)

    @cached_property
    def menus(self) -> list[fact_menus.Menu]:
        return list(fact_menus.of(self.facts, self.chosen))

    @property
    def age_ratings(self) -> list[object]:
        """The age ratings that the form has a box for. Those that are chosen always have one."""
        usual = self.facts.age_ratings[:MAX_AGE_RATING_BOXES]
        return list(dict.fromkeys([*usual, *self.chosen["age_rating"]]))

    @property
    def person_name(self) -> str:
        """The name for the form's person field, though the address may give an id."""
        return people.named(str(self.chosen["person"][0])).name if self.chosen["person"] else ""

    @property
    def undrawn(self) -> list[tuple[str, object]]:
        """The names and values that the form has no control for, and has to send on unseen."""
        current = self.query.current
        once = [*DRAWN_ONCE, *(menu.name for menu in self.menus)]
        once += ["person"] if self.facts.has_people else []
        return ([] if current is None else [(CURRENT.name, f"{current:g}")]) + [
            (name, value)
            for name, values in self.chosen.items()
            if name not in DRAWN_AS_BOXES
            for value in (values[1:] if name in once else values)
        ]

    @property
    def without_filters(self) -> str:
        return "?" + self.params_without(*self.chosen, "page").urlencode(safe=",")

    def params_without(self, *names: str) -> QueryDict:
        params = self.params.copy()
        for name in names:
            params.pop(name, None)
        return params

    @property
    def collections(self) -> list[Collection]:
        return list(collections.visible(self.viewer.rater))
