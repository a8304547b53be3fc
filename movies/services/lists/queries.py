"""What can be asked of any list: a method, a page of it, and filters."""

from collections.abc import Collection
from dataclasses import dataclass, replace

import numpy as np

from movies.errors import InvalidInput
from movies.services.base.inputs import check_choice
from movies.services.catalogue.snapshots import Snapshot
from movies.services.ratings.raters import DEFAULT_METHOD, check_method

MAX_RESULTS = 1000
MAX_OFFSET = 100_000
# The dial, as ranges of `Crowd.obscurity`.
FAME = {
    "famous": (0, 0.4),
    "known": (0, 0.7),
    "any": (0, np.inf),
    "lesser": (0.4, np.inf),
    "obscure": (0.7, np.inf),
}


@dataclass(frozen=True)
class Filters:
    genres: Collection[str] = ()  # at least one of these
    without_genres: Collection[str] = ()
    year_from: int | None = None
    year_to: int | None = None
    fame: str = "any"
    only: Collection[int] | None = None  # film ids: a collection, or candidates
    exclude: Collection[int] = ()

    def __post_init__(self) -> None:
        check_choice("fame", self.fame, FAME)
        if self.year_from and self.year_to and self.year_from > self.year_to:
            raise InvalidInput(f"The years run backwards: {self.year_from} to {self.year_to}.")

    def within(self, movie_ids: Collection[int]) -> "Filters":
        only = movie_ids if self.only is None else set(movie_ids).intersection(self.only)
        return replace(self, only=only)

    def allowed(self, snapshot: Snapshot) -> np.ndarray:
        """Which catalogue positions pass."""
        catalogue = snapshot.catalogue
        mask = np.ones(len(catalogue), bool) if self.only is None else catalogue.mask(self.only)
        if self.genres:
            mask &= catalogue.in_any_genre(_genre_names(self.genres, catalogue.genres))
        if self.without_genres:
            mask &= ~catalogue.in_any_genre(_genre_names(self.without_genres, catalogue.genres))
        if self.year_from is not None:
            mask &= catalogue.years >= max(1, self.year_from)
        if self.year_to is not None:
            mask &= (catalogue.years <= self.year_to) & (catalogue.years > 0)
        if self.fame != "any":
            low, high = FAME[self.fame]
            mask &= (snapshot.crowd.obscurity >= low) & (snapshot.crowd.obscurity < high)
        if self.exclude:
            mask &= ~catalogue.mask(self.exclude)
        return mask


def _genre_names(asked: Collection[str], known: list[str]) -> set[str]:
    spelling = {name.casefold(): name for name in known}
    for name in asked:
        if name.casefold() not in spelling:
            raise InvalidInput(f"Unknown genre {name[:40]!r}. There are: {', '.join(known[:40])}.")
    return {spelling[name.casefold()] for name in asked}


@dataclass(frozen=True)
class Query:
    n: int = 10
    offset: int = 0
    method: str = DEFAULT_METHOD
    filters: Filters = Filters()
    spread: bool = False  # keep one franchise from filling the top of a `learned` list

    def __post_init__(self) -> None:
        check_method(self.method)
        if not 1 <= self.n <= MAX_RESULTS:
            raise InvalidInput(f"n must be from 1 to {MAX_RESULTS:,}, not {self.n}.")
        if not 0 <= self.offset <= MAX_OFFSET:
            raise InvalidInput(f"offset must be from 0 to {MAX_OFFSET:,}, not {self.offset}.")

    @property
    def end(self) -> int:
        return self.offset + self.n
