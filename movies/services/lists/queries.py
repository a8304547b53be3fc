"""What can be asked of any list: a method, a page of it, and filters.

`list_parameters` reads a query from an address, a JSON body or a command line.
"""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from movies.errors import InvalidInput
from movies.services.catalogue.snapshots import Snapshot
from movies.services.ratings.raters import DEFAULT_METHOD, check_method

LIST_SIZE = 10
MAX_RESULTS = 1000
MAX_OFFSET = 100_000


class Fame(NamedTuple):
    """A level of fame, as a range of `Crowd.obscurity`."""

    label: str
    low: float
    high: float


FAME = {
    "famous": Fame("Famous", 0, 0.4),
    "known": Fame("Known", 0, 0.7),
    "any": Fame("Any", 0, np.inf),
    "lesser": Fame("Lesser known", 0.4, np.inf),
    "obscure": Fame("Obscure", 0.7, np.inf),
}


@dataclass(frozen=True)
class Condition:
    """One filter in force."""

    words: str  # as the pages show it; empty for one that they need not mention
    mask: Callable[[Snapshot], np.ndarray]  # true at the catalogue positions that pass


def of_fame(level: str) -> Condition:
    label, low, high = FAME[level]
    return Condition(
        "" if level == "any" else label,
        lambda snapshot: (snapshot.crowd.obscurity >= low) & (snapshot.crowd.obscurity < high),
    )


@dataclass(frozen=True)
class Filters:
    """Which films a list may hold: the caller's conditions, and the list's own limits by id."""

    conditions: Sequence[Condition] = ()
    only: Collection[int] | None = None
    exclude: Collection[int] = ()

    def within(self, movie_ids: Collection[int]) -> "Filters":
        only = movie_ids if self.only is None else set(movie_ids).intersection(self.only)
        return replace(self, only=only)

    def without(self, movie_ids: Collection[int]) -> "Filters":
        return replace(self, exclude={*self.exclude, *movie_ids})

    def allowed(self, snapshot: Snapshot) -> np.ndarray:
        """Return a new mask that is true at the catalogue positions that pass."""
        catalogue = snapshot.catalogue
        mask = np.ones(len(catalogue), bool) if self.only is None else catalogue.mask(self.only)
        for condition in self.conditions:
            mask &= condition.mask(snapshot)
        if self.exclude:
            mask &= ~catalogue.mask(self.exclude)
        return mask


@dataclass(frozen=True)
class Query:
    n: int = LIST_SIZE
    offset: int = 0
    method: str = DEFAULT_METHOD
    filters: Filters = Filters()
    spread: bool = False  # keep one franchise from filling the top of a `learned` list
    parts: bool = False  # the answer gives every term of each score
    neighbors_used: int | None = None  # the neighbourhood size of `binary` or `centered`
    current: float | None = None  # in place of the taste's own share of what is current
    # These three are for lists that no model ranks: `browsing` and `my_ratings`.
    text: str = ""  # to search for
    sort: str = ""  # one of the list's own `SORTS`
    stars: float | None = None  # only the films with this rating

    def __post_init__(self) -> None:
        check_method(self.method)
        if self.neighbors_used and self.method == "learned":
            raise InvalidInput("A neighbourhood size needs the method binary or centered.")
        if not 1 <= self.n <= MAX_RESULTS:
            raise InvalidInput(f"n must be from 1 to {MAX_RESULTS:,}, not {self.n}.")
        if not 0 <= self.offset <= MAX_OFFSET:
            raise InvalidInput(f"offset must be from 0 to {MAX_OFFSET:,}, not {self.offset}.")

    @property
    def end(self) -> int:
        return self.offset + self.n

    def without(self, movie_ids: Collection[int]) -> "Query":
        """Return the query with these films left out as well."""
        return replace(self, filters=self.filters.without(movie_ids))
