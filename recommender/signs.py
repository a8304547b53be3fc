"""Computes `binary`'s cosines on request from the likes and dislikes, which take far less room.

With X the films x users matrix of signs, scaled to rows of length 1, the cosines are XX' and the
scores for a vector q of factors are X(X'q).
"""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, ClassVar, Self

import numpy as np

from recommender.neighbors import Links, add_up, ranges

if TYPE_CHECKING:
    from recommender.ratings import Ratings

# `toward` reads all ratings of the sources once for each target. This many take a few seconds.
MAX_COMPARISONS = 2_000_000_000
COMPARISONS_FOR_A_SOURCE = 20  # what it costs to work out and rank one cosine


class QueryTooLarge(ValueError):
    """A query would take too long to answer."""


@dataclass(frozen=True)
class Signs:
    """Each film's likes and dislikes. It has `sums` and `toward`, so it can replace `Neighbors`."""

    BYTES_PER_RATING: ClassVar = 8

    starts: np.ndarray  # int64; film j's ratings, at least one, are starts[j]:starts[j + 1]
    codes: np.ndarray  # int64; 2 x user for a like, and one more for a dislike

    @classmethod
    def of(cls, ratings: "Ratings", signs: np.ndarray) -> Self:
        """Return the signs, one for each entry of `ratings`, grouped by film."""
        by_film = ratings.matrix(signs).tocsc()
        codes = 2 * by_film.indices.astype(np.int64) + (by_film.data < 0)
        return cls(by_film.indptr.astype(np.int64), codes)

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, np.ndarray]) -> Self:
        return cls(arrays["signs.starts"], arrays["signs.codes"])

    def to_arrays(self) -> dict[str, np.ndarray]:
        return {"signs.starts": self.starts, "signs.codes": self.codes}

    def __len__(self) -> int:
        return len(self.starts) - 1

    def most_links(self, sources: np.ndarray) -> int:
        """Return a number that the links from these films do not exceed."""
        return len(sources) * len(self)

    def check_cost(self, sources: np.ndarray, target_count: int) -> None:
        """Raise `QueryTooLarge` if `toward` would take too long for this many targets in all."""
        ratings = int((self.starts[sources + 1] - self.starts[sources]).sum())
        if (ratings + COMPARISONS_FOR_A_SOURCE * len(sources)) * target_count > MAX_COMPARISONS:
            raise QueryTooLarge(
                f"Comparing {len(sources):,} films with {target_count:,} one by one would take too"
                " long. Give fewer ratings, or leave out the neighbourhood size."
            )

    def sums(self, sources: np.ndarray, factors: np.ndarray, missing: float) -> np.ndarray:
        """Return each film's sum of cosine x factor, or `missing` if there are no sources."""
        if not len(sources):
            return np.full(len(self._lengths), missing)
        entries, sizes = ranges(self.starts, sources)
        raters = self._by_code(self.codes[entries], (factors / np.sqrt(sizes)).repeat(sizes))
        sums = np.add.reduceat(raters.take(self.codes), self.starts[:-1]) / self._lengths
        sums[sources] -= factors  # a film is not its own neighbour
        return sums

    def toward(self, sources: np.ndarray, targets: np.ndarray) -> list[Links]:
        """Return for each target its (ascending indexes into sources, non-zero cosines)."""
        entries, sizes = ranges(self.starts, sources)
        codes, firsts = self.codes[entries], sizes.cumsum() - sizes
        links = []
        for target in targets.tolist():
            own = self.codes[self.starts[target] : self.starts[target + 1]]
            raters = self._by_code(own, np.ones(len(own), np.int32))
            dots = np.add.reduceat(raters.take(codes), firsts, dtype=np.int32)
            near = np.flatnonzero((dots != 0) & (sources != target))
            cosines = dots[near] / np.sqrt(sizes[near] * len(own))
            links.append((near, cosines.round(12)))  # so that equal cosines compare as equal
        return links

    def _by_code(self, codes: np.ndarray, values: np.ndarray) -> np.ndarray:
        """Return for each code the sum of its values, less the sum for the user's other code.

        Looking a rating up in the result therefore multiplies by its sign.
        """
        sums = add_up(self._code_count, codes, values).reshape(-1, 2)
        sums[:, 0] -= sums[:, 1]
        sums[:, 1] = -sums[:, 0]
        return sums.ravel()

    @cached_property
    def _code_count(self) -> int:
        """The number of codes: two for each user."""
        return (int(self.codes.max()) | 1) + 1

    @cached_property
    def _lengths(self) -> np.ndarray:
        """The length of each film's vector of signs."""
        return np.sqrt(np.diff(self.starts))
