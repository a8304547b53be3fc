"""`binary`: likes and dislikes, summed over plain cosines, as taught in Stanford's CS124.

score(i) = sum over the rated films j of cos(i, j) x (+1 if r(j) > 2.5, else -1)
"""

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from recommender import budget
from recommender.model import Film, Info, Model
from recommender.nearest import leaves_films_out, nearest_films, nearest_sums
from recommender.neighbors import Neighbors
from recommender.picks import Query, Terms
from recommender.progress import Progress
from recommender.signs import Signs

if TYPE_CHECKING:
    from recommender.ratings import Ratings

HIGHEST_DISLIKE = 2.5


def to_signs(stars: np.ndarray) -> np.ndarray:
    """Return +1 for a like and -1 for a dislike, as int8."""
    return (stars > HIGHEST_DISLIKE).view(np.int8) * np.int8(2) - np.int8(1)


class Binary(Model):
    """Holds the cosines, all or the highest, or else the signs from which they follow."""

    method = "binary"
    has_neighborhood = True

    @property
    def has_stars(self) -> bool:
        return False

    def _scores(self, query: Query) -> np.ndarray:
        missing = 0 if self._scores_every_film(query) else np.nan
        size = self._neighbors_used(query)
        return nearest_sums(self._cosines, query, _factors(query), size, missing)

    def _terms(self, query: Query, targets: np.ndarray) -> list[Terms | None]:
        factors, always = _factors(query), self._scores_every_film(query)
        size = self._neighbors_used(query)
        return [
            Terms(sources, cosines, factors[sources]) if always or len(sources) else None
            for sources, cosines in nearest_films(self._cosines.toward, query, targets, size)
        ]

    def _predict(self, query: Query, targets: np.ndarray) -> np.ndarray:
        if leaves_films_out(query, self._neighbors_used(query)):
            return super()._predict(query, targets)
        return np.append(self._scores(query), np.nan)[targets]

    def _neighbors_used(self, query: Query) -> int | None:
        """Return the query's neighbourhood size, or None if all of its films count."""
        trained_with = None if query.is_basket else self.info.get("neighbors_used")
        return query.neighbors_used or trained_with

    def _scores_every_film(self, query: Query) -> bool:
        """Return whether a sum with no terms is known to be 0, because no cosine was dropped."""
        stored = self.info["neighbors"]
        return len(query.films) > 0 and (stored is None or stored >= len(self.items) - 1)

    @cached_property
    def _cosines(self) -> Signs | Neighbors:
        return (Signs if self.info["holds"] == "signs" else Neighbors).from_arrays(self.arrays)


def _factors(query: Query) -> np.ndarray:
    """Return +1 or -1 for each of the query's films."""
    return query.values if query.is_basket else to_signs(query.values).astype(np.float64)


def build(
    ratings: "Ratings",
    neighbors: int | None,
    films: Sequence[Film],
    progress: Progress,
    neighbors_used: int | None = None,
) -> Binary:
    """Return a model that holds the signs if they fit the budget, and their cosines if not."""
    from recommender.similarity import cosines  # brings in numba

    signs = to_signs(ratings.stars)
    weights: Signs | Neighbors
    if neighbors is None and len(signs) * Signs.BYTES_PER_RATING <= budget.SIGN_BYTES:
        holds, weights = "signs", Signs.of(ratings, signs)
    else:
        holds = "cosines"
        weights, neighbors = cosines(ratings, signs, neighbors, -np.inf, progress)
    arrays = {"items": ratings.items, "counts": ratings.counts}
    info: Info = {"neighbors": neighbors, "neighbors_used": neighbors_used, "holds": holds}
    return Binary(arrays | weights.to_arrays(), info)


MODEL = Binary
