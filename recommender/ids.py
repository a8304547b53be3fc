"""The mapping from callers' ids, integers or strings, to positions in a model's arrays."""

import struct
from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property

import numpy as np

Id = int | str


def id_list(ids: Iterable[Id]) -> list[Id]:
    """Return a caller's ids as a list. A lone string would pass for a list of its letters."""
    if isinstance(ids, str) or not isinstance(ids, Iterable):
        raise ValueError(f"Expected a list of film ids, not {ids!r}.")
    return ids.tolist() if isinstance(ids, np.ndarray) else list(ids)


def id_array(ids: Iterable[Id]) -> np.ndarray:
    """Return ids as int64 if they all fit, else as an object array of plain ints and strings."""
    if isinstance(ids, np.ndarray) and ids.dtype.kind == "i":
        return ids.astype(np.int64, copy=False)
    plain = [_plain(value) for value in ids]
    fits = all(isinstance(value, int) and -(2**63) <= value < 2**63 for value in plain)
    return np.array(plain, np.int64 if fits else object)


def _plain(value: object) -> Id:
    if isinstance(value, str):
        return str(value)
    # pandas turns integers into floats at the slightest excuse, such as iterating over rows.
    if isinstance(value, int | np.integer) or (
        isinstance(value, float | np.floating) and value.is_integer()
    ):
        return int(value)
    raise ValueError(f"An id must be an integer or a string, not {value!r}.")


def id_order(ids: np.ndarray) -> np.ndarray:
    """Return the positions that sort an `id_array`, integers before strings."""
    if ids.dtype != object:
        return np.argsort(ids)
    keys = ids.tolist()
    if len(set(map(type, keys))) > 1:
        keys = [(isinstance(value, str), value) for value in keys]
    return np.array(sorted(range(len(ids)), key=keys.__getitem__), np.intp)


def most_rated_first(ids: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """Return positions in the order of the tie rule: more ratings first, then the lower id."""
    order = id_order(ids)
    return order[np.argsort(-counts[order], kind="stable")]


class Index:
    """Finds ids in an `id_array`."""

    def __init__(self, ids: np.ndarray) -> None:
        self._ids = ids

    def positions(self, ids: Iterable[Id]) -> np.ndarray:
        """Return each id's position, or -1 where it is unknown."""
        searchable = self._ids.dtype != object and len(self._ids) > 0
        if searchable and isinstance(ids, np.ndarray) and ids.dtype.kind == "i":
            return self._search(ids)
        wanted = id_list(ids)
        if searchable:
            # Searching spares every web process a dictionary of the whole catalogue.
            with suppress(struct.error):  # raised unless all are 64-bit integers
                return self._search(np.frombuffer(struct.pack(f"{len(wanted)}q", *wanted), "i8"))
        return np.array([self._table.get(_plain(value), -1) for value in wanted], np.intp)

    def _search(self, wanted: np.ndarray) -> np.ndarray:
        ascending, positions = self._sorted
        at = ascending[:-1].searchsorted(wanted)
        return np.where(ascending[at] == wanted, positions[at], -1)

    @cached_property
    def _sorted(self) -> tuple[np.ndarray, np.ndarray]:
        order = id_order(self._ids)
        return self._ids[order], order

    @cached_property
    def _table(self) -> dict[Id, int]:
        return {value: position for position, value in enumerate(self._ids.tolist())}
