"""Who made and played in which film, as arrays, for questions about very many films at once."""

from dataclasses import dataclass

import numpy as np

from movies.formats.facts import ROLES
from movies.models import Credit
from movies.services.base.memo import AcrossProcesses
from movies.services.catalogue.arrays import Catalogue
from movies.services.catalogue.snapshots import Snapshot

_ROW = np.dtype([("person", np.int64), ("movie", np.int64), ("place", np.uint8)])


@dataclass(frozen=True, eq=False)
class Credits:
    """The credits of one role. Each array has one entry for each credit, in order of person."""

    person_ids: np.ndarray
    positions: np.ndarray  # of the films in the catalogue
    places: np.ndarray  # in the billing, from 0

    def films_of(self, person_id: int) -> np.ndarray:
        """Return the catalogue positions of one person's films."""
        first, end = self.person_ids.searchsorted([person_id, person_id + 1])
        return self.positions[first:end]


_columns = AcrossProcesses[dict[str, Credits]]("credit-columns")


def of(snapshot: Snapshot) -> dict[str, Credits]:
    """Return the credits of each role."""
    return snapshot.derive(
        _columns, lambda: {role: _read(snapshot.catalogue, role) for role in ROLES}
    )


def _read(catalogue: Catalogue, role: str) -> Credits:
    stored = Credit.objects.filter(role=role).values_list("person", "movie", "place")
    rows = np.fromiter(stored.iterator(5000), _ROW)
    positions = catalogue.positions(rows["movie"]).astype(np.int32)
    order = np.argsort(rows["person"], kind="stable")
    order = order[positions[order] >= 0]  # A film may be newer than the catalogue.
    return Credits(rows["person"][order], positions[order], rows["place"][order])
