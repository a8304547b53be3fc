"""The facts that lists filter by, as arrays that line up with the catalogue."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from django.db.models import Q

from movies.models import Movie
from movies.services.base.memo import AcrossProcesses
from movies.services.catalogue.arrays import Catalogue
from movies.services.catalogue.snapshots import Snapshot


@dataclass(frozen=True, eq=False)
class Labels:
    """One text for each catalogue position, stored as an index into the few different ones."""

    names: list[str]  # in order, and the first is the empty text of films that have none
    codes: np.ndarray

    @classmethod
    def of(cls, texts: Sequence[str]) -> Self:
        names = sorted({"", *texts})
        code_of = {name: code for code, name in enumerate(names)}
        return cls(names, np.array([code_of[text] for text in texts], np.int32))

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


_columns = AcrossProcesses[FactColumns]("fact-columns")


def of(snapshot: Snapshot) -> FactColumns:
    return snapshot.derive(_columns, lambda: _read(snapshot.catalogue))


def _read(catalogue: Catalogue) -> FactColumns:
    with_facts = Movie.objects.exclude(Q(runtime=None, language="", age_rating="", series=""))
    rows = with_facts.values_list("pk", "runtime", "language", "age_rating", "series")
    facts_of = {row[0]: row for row in rows.iterator(5000)}
    in_order = [facts_of.get(id, (id, None, "", "", "")) for id in catalogue.ids.tolist()]
    return FactColumns(
        runtime=np.array([row[1] or 0 for row in in_order], np.int32),
        language=Labels.of([row[2] for row in in_order]),
        age_rating=Labels.of([row[3] for row in in_order]),
        series=Labels.of([row[4] for row in in_order]),
    )
