"""Sparse weights between films, laid out for reading a few hundred rows at a time."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple, Self

import numpy as np

from recommender.threads import spans

# Working on a link takes about 50 bytes, so a long history's are read this many at a time.
LINKS_AT_ONCE = 1_000_000

# The links to one film: indexes into some source films, and the weight from each of those.
Links = tuple[np.ndarray, np.ndarray]


def position_type(films: int) -> type[np.integer]:
    """Return the smallest type that numbers this many films."""
    return np.uint16 if films <= 2**16 else np.int32


class Rows(NamedTuple):
    """Some blocks of some source films, in the order of the sources."""

    films: np.ndarray  # blocks x width, intp
    weights: np.ndarray  # blocks x width, float32
    sources: np.ndarray  # each block's index into the sources


def add_to(sums: np.ndarray, films: np.ndarray, values: np.ndarray) -> None:
    """Add each value to its film's sum. This is quicker than np.bincount."""
    np.add.at(sums, films.ravel(), values.ravel())


def add_up(size: int, films: np.ndarray, values: np.ndarray) -> np.ndarray:
    """Return for each of `size` films the sum of its values."""
    sums = np.zeros(size, values.dtype)
    add_to(sums, films, values)
    return sums


def ranges(starts: np.ndarray, chosen: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the ranges starts[j]:starts[j + 1] of the chosen j as one array, and their sizes."""
    first = starts[chosen]
    sizes = starts[chosen + 1] - first
    joined = (first + sizes - sizes.cumsum()).repeat(sizes)
    return joined + np.arange(len(joined)), sizes


@dataclass(frozen=True)
class Neighbors:
    """Each film's weights to other films, in blocks of equal width.

    Film j owns blocks starts[j]:starts[j + 1]. A weight of 0 only fills up a block and is no
    link. Because the blocks are equal, one `take` fetches the rows of all of a member's films.
    """

    starts: np.ndarray  # int64, films + 1
    films: np.ndarray  # blocks x width, of `position_type`
    weights: np.ndarray  # blocks x width, float32

    @classmethod
    def from_table(cls, films: np.ndarray, weights: np.ndarray) -> Self:
        """Return the weights of two films x k arrays, whose row j holds film j's neighbours."""
        return cls(
            np.arange(len(films) + 1),
            np.ascontiguousarray(films, position_type(len(films))),
            np.ascontiguousarray(weights, np.float32),
        )

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, np.ndarray], name: str = "neighbors") -> Self:
        """Return the weights that `to_arrays` stored under this name."""
        return cls(*(arrays[f"{name}.{part}"] for part in ("starts", "films", "weights")))

    def to_arrays(self, name: str = "neighbors") -> dict[str, np.ndarray]:
        """Return the three arrays, under the names that they have in a model."""
        return {f"{name}.{part}": array for part, array in vars(self).items()}

    def __len__(self) -> int:
        return len(self.starts) - 1

    def most_links(self, sources: np.ndarray) -> int:
        """Return a number that the links from these films do not exceed."""
        return int((self.starts[sources + 1] - self.starts[sources]).sum()) * self.films.shape[1]

    def sums(self, sources: np.ndarray, factors: np.ndarray, missing: float = np.nan) -> np.ndarray:
        """Return each film's float64 sum of weight x factor, or `missing` if it has no terms."""
        sums, reach = np.zeros(len(self)), np.zeros(len(self), np.float32)
        for films, weights, owners in RowBatches(self, sources):
            add_to(sums, films, weights * factors[owners, None].astype(np.float64))
            if missing != 0:
                add_to(reach, films, np.abs(weights))
        if missing != 0:
            np.putmask(sums, reach == 0, missing)
        return sums

    def links(
        self, sources: np.ndarray, targets: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Return the weights from `sources` to the distinct films `targets`, ordered by source.

        The three arrays are the index into sources, the index into targets, and the weight.
        """
        is_target = np.zeros(len(self), bool)
        is_target[targets] = True
        index = np.empty(len(self), np.intp)
        index[targets] = np.arange(len(targets))
        batches = []
        for blocks, owners in self.blocks_of(sources):
            films = self.films.take(blocks, axis=0).ravel()
            entries = np.flatnonzero(is_target.take(films))
            block, place = np.divmod(entries, max(self.films.shape[1], 1))
            weights = self.weights[blocks[block], place]
            real = weights != 0
            batches.append((owners[block[real]], index[films[entries[real]]], weights[real]))
        source, target, weights = map(np.concatenate, zip(*batches, strict=True))
        return source, target, weights

    def toward(
        self, sources: np.ndarray, targets: np.ndarray, *, symmetric: bool = False
    ) -> list[Links]:
        """Return for each of the distinct `targets` its (ascending indexes into sources, weights).

        If the weights are `symmetric`, whichever side has fewer films is the one read.
        """
        if symmetric and len(targets) < len(sources):
            target, source, weights = self.links(targets, sources)
        else:
            source, target, weights = self.links(sources, targets)
        order = np.argsort(target * len(sources) + source)
        source, weights = source[order], weights[order]
        edges = target[order].searchsorted(np.arange(len(targets) + 1)).tolist()
        return [(source[a:b], weights[a:b]) for a, b in pairwise(edges)]

    def blocks_of(self, sources: np.ndarray) -> list[tuple[np.ndarray, np.ndarray]]:
        """Return the sources' blocks, and each one's index into them, in one or more batches."""
        blocks, sizes = ranges(self.starts, sources)
        owners = np.arange(len(sources)).repeat(sizes)
        per_batch = 1 + LINKS_AT_ONCE // max(self.films.shape[1], 1)
        return [(blocks[span], owners[span]) for span in spans(max(len(blocks), 1), per_batch)]


class RowBatches:
    """The weights from some films, in batches, to be read any number of times.

    Only the first batch is kept, and for most histories there is no other.
    """

    def __init__(self, neighbors: Neighbors, sources: np.ndarray) -> None:
        self._neighbors = neighbors
        first, *self._others = neighbors.blocks_of(sources)
        self._first = self._read(*first)

    def __iter__(self) -> Iterator[Rows]:
        yield self._first
        for blocks, owners in self._others:
            yield self._read(blocks, owners)

    def _read(self, blocks: np.ndarray, owners: np.ndarray) -> Rows:
        films = self._neighbors.films.take(blocks, axis=0).astype(np.intp)
        return Rows(films, self._neighbors.weights.take(blocks, axis=0), owners)
