"""Sparse weights between films, laid out for reading a few hundred rows at a time."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple, Self

import numpy as np

# The links to one film: indexes into some source films, and the weight from each of those.
Links = tuple[np.ndarray, np.ndarray]


def position_type(films: int) -> type[np.integer]:
    """Return the smallest type that numbers this many films."""
    return np.uint16 if films <= 2**16 else np.int32


class Rows(NamedTuple):
    """The blocks of some source films, in the order of the sources."""

    films: np.ndarray  # blocks x width, intp
    weights: np.ndarray  # blocks x width, float32
    sources: np.ndarray  # each block's index into the sources


def add_up(size: int, films: np.ndarray, values: np.ndarray) -> np.ndarray:
    """Return for each of `size` films the sum of its values. This is quicker than np.bincount."""
    sums = np.zeros(size, values.dtype)
    np.add.at(sums, films.ravel(), values.ravel())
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

    def rows(self, sources: np.ndarray) -> Rows:
        """Return the weights from these films."""
        blocks, owners = self._blocks(sources)
        films = self.films.take(blocks, axis=0).astype(np.intp)
        return Rows(films, self.weights.take(blocks, axis=0), owners)

    def sums(self, sources: np.ndarray, factors: np.ndarray, missing: float = np.nan) -> np.ndarray:
        """Return each film's float64 sum of weight x factor, or `missing` if it has no terms."""
        films, weights, owners = self.rows(sources)
        sums = add_up(len(self), films, weights * factors[owners, None].astype(np.float64))
        if missing != 0:
            np.putmask(sums, add_up(len(self), films, np.abs(weights)) == 0, missing)
        return sums

    def links(
        self, sources: np.ndarray, targets: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Return the weights from `sources` to the distinct films `targets`, ordered by source.

        The three arrays are the index into sources, the index into targets, and the weight.
        """
        blocks, owners = self._blocks(sources)
        is_target = np.zeros(len(self), bool)
        is_target[targets] = True
        films = self.films.take(blocks, axis=0).ravel()
        entries = np.flatnonzero(is_target.take(films))
        block, place = np.divmod(entries, max(self.films.shape[1], 1))
        weights = self.weights[blocks[block], place]
        is_link = weights != 0
        index = np.empty(len(self), np.intp)
        index[targets] = np.arange(len(targets))
        return owners[block[is_link]], index[films[entries[is_link]]], weights[is_link]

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

    def _blocks(self, sources: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Return the sources' blocks, and each block's index into the sources."""
        blocks, sizes = ranges(self.starts, sources)
        return blocks, np.arange(len(sources)).repeat(sizes)
