"""The facts that lists filter by, as arrays that line up with the catalogue."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from django.db.models import Q

from movies.formats import languages
from movies.formats.age_ratings import youngest_age
from movies.models import Credit, Movie
from movies.services.base.memo import AcrossProcesses
from movies.services.catalogue.arrays import Catalogue
from movies.services.catalogue.snapshots import Snapshot


@dataclass(frozen=True, eq=False)
class Labels:
    """One text for each catalogue position, stored as an index into the few different ones."""

    names: list[str]  # in order, and the first is the empty text of films that have none
    codes: np.ndarray

    @classmethod
    def read(cls, catalogue: Catalogue, field: str) -> Self:
        """Read one text field of every film, without holding an object for each film."""
        code_of = {"": 0}
        stored = Movie.objects.exclude(Q((field, ""))).values_list("pk", field).iterator(5000)
        rows = ((id, code_of.setdefault(text, len(code_of))) for id, text in stored)
        codes = _by_position(catalogue, rows)
        names = sorted(code_of)
        sorted_code = np.argsort([code_of[name] for name in names]).astype(np.int32)
        return cls(names, sorted_code[codes])

    def at(self, position: int) -> str:
        return self.names[self.codes[position]]

    def is_any_of(self, wanted: Collection[str]) -> np.ndarray:
        """Return a mask of the positions whose text is one of these."""
        return np.array([name in wanted for name in self.names])[self.codes]


@dataclass(frozen=True, eq=False)
class FactColumns:
    runtime: np.ndarray  # 0 where it is unknown
    language: Labels
    age_rating: Labels
    series: Labels
    has_people: bool

    @cached_property
    def has_runtimes(self) -> bool:
        return bool(self.runtime.any())

    @cached_property
    def languages(self) -> dict[str, str]:
        """The catalogue's languages, as names by code, in order of name."""
        codes = sorted(self.language.names[1:], key=languages.name_of)
        return {code: languages.name_of(code) for code in codes}

    @cached_property
    def ages(self) -> dict[str, int]:
        """The youngest age for each of the catalogue's age ratings that tells one, lowest first."""
        names = self.age_rating.names
        ages = [(age, name) for name in names if (age := youngest_age(name)) is not None]
        return {name: age for age, name in sorted(ages)}

    @cached_property
    def age_ratings(self) -> list[str]:
        """The catalogue's age ratings, from the mildest. Those that tell no age come last."""
        return list(dict.fromkeys([*self.ages, *self.age_rating.names[1:]]))


_columns = AcrossProcesses[FactColumns]("fact-columns")


def of(snapshot: Snapshot) -> FactColumns:
    return snapshot.derive(_columns, lambda: _read(snapshot.catalogue))


def _read(catalogue: Catalogue) -> FactColumns:
    runtimes = Movie.objects.exclude(runtime=None).values_list("pk", "runtime")
    return FactColumns(
        runtime=_by_position(catalogue, runtimes.iterator(5000)),
        language=Labels.read(catalogue, "language"),
        age_rating=Labels.read(catalogue, "age_rating"),
        series=Labels.read(catalogue, "series"),
        has_people=Credit.objects.exists(),
    )


def _by_position(catalogue: Catalogue, rows: Iterable[tuple[int, int | None]]) -> np.ndarray:
    """Spread rows of (film id, number) over the catalogue, with 0 for the other films."""
    movie_ids, numbers = np.fromiter(rows, np.dtype((np.int64, 2))).T
    return catalogue.by_position(movie_ids, numbers, np.int32(0))
