"""`centered`: stars predicted from mean-centred cosines, as in LensKit's item-item method."""

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from recommender.model import Film, Info, Model
from recommender.nearest import NearestAverages, nearest_films, nearest_sums
from recommender.neighbors import Links, Neighbors, RowBatches
from recommender.picks import Query, Terms
from recommender.progress import Progress
from recommender.threads import in_order, spans

if TYPE_CHECKING:
    from recommender.ratings import Ratings

NEIGHBORS_USED = 20
MIN_SIMILARITY = 1e-6
# A rating this close to its film's mean is at the mean, but for rounding to float32.
AT_THE_MEAN = 5e-7
PREDICTED_ONE_BY_ONE = 100  # for more films than this, it is quicker to score them all


def prediction(mean: float, w: np.ndarray, offsets: np.ndarray, sources: np.ndarray) -> Terms:
    """Return the terms of one prediction.

    predict(i) = mean(i) + sum of w(i, j) x (r(j) - mean(j)) / sum of w(i, j).

    The films j are those most similar to i among the member's; `offsets` are r(j) - mean(j).
    """
    return Terms(sources, w, offsets / w.sum(), priors=(("film's mean", mean),))


class Centered(Model):
    """Holds each film's mean rating and its positive cosines, all or the strongest."""

    method = "centered"
    has_neighborhood = True

    def _terms(self, query: Query, targets: np.ndarray) -> list[Terms | None]:
        neighborhoods = nearest_films(self._toward, query, targets, self._neighbors_used(query))
        if query.is_basket:
            return [
                Terms(sources, w, query.values[sources]) if len(w) else None
                for sources, w in neighborhoods
            ]
        offsets = query.values - self._means[query.films]
        means = self._means[targets].tolist()
        return [
            prediction(mean, w, offsets[sources], sources) if len(w) else None
            for mean, (sources, w) in zip(means, neighborhoods, strict=True)
        ]

    # The methods below give the same sums as `_terms`, for many films at once.

    def _scores(self, query: Query) -> np.ndarray:
        if not query.is_basket:
            return self._averages(query).scores()
        return nearest_sums(self._neighbors, query, query.values, query.neighbors_used, np.nan)

    def _predict(self, query: Query, targets: np.ndarray) -> np.ndarray:
        if len(targets) > PREDICTED_ONE_BY_ONE:
            return np.append(self._scores(query), np.nan)[targets]
        return super()._predict(query, targets)

    def _contenders(self, query: Query, barred: np.ndarray, n: int) -> np.ndarray:
        if query.is_basket:
            return super()._contenders(query, barred, n)
        return self._averages(query).contenders(barred, n)

    def _averages(self, query: Query) -> NearestAverages:
        order = query.films.argsort()  # of equally similar films, the more rated one counts
        films = query.films[order]
        offsets = query.values[order] - self._means[films]
        size = min(self._neighbors_used(query) or len(films), len(films))
        return NearestAverages(self._means, RowBatches(self._neighbors, films), offsets, size)

    def _neighbors_used(self, query: Query) -> int | None:
        """Return the query's neighbourhood size. By default all of a basket's films count."""
        return query.neighbors_used or (None if query.is_basket else self.info["neighbors_used"])

    def _toward(self, sources: np.ndarray, targets: np.ndarray) -> list[Links]:
        return self._neighbors.toward(sources, targets, symmetric=self.info["neighbors"] is None)

    @property
    def _means(self) -> np.ndarray:
        return self.arrays["means"]

    @cached_property
    def _neighbors(self) -> Neighbors:
        return Neighbors.from_arrays(self.arrays)


def build(
    ratings: "Ratings",
    neighbors: int | None,
    films: Sequence[Film],
    progress: Progress,
    neighbors_used: int = NEIGHBORS_USED,
) -> Centered:
    """Return a model with the positive cosines of the films' centred ratings."""
    from recommender.similarity import cosines  # brings in numba

    means = ratings.totals(ratings.stars)[0] / ratings.counts
    offsets = _offsets(ratings, means)
    weights, neighbors = cosines(ratings, offsets, neighbors, MIN_SIMILARITY, progress)
    arrays = {"items": ratings.items, "counts": ratings.counts, "means": means}
    info: Info = {"neighbors": neighbors, "neighbors_used": neighbors_used}
    return Centered(arrays | weights.to_arrays(), info)


def _offsets(ratings: "Ratings", means: np.ndarray) -> np.ndarray:
    """Return each rating less its film's mean, as float32."""
    offsets = np.empty_like(ratings.stars)

    def subtract(span: slice) -> None:
        exact = ratings.stars[span] - means.take(ratings.films[span])
        offsets[span] = exact * (np.abs(exact) > AT_THE_MEAN)

    list(in_order(subtract, spans(len(offsets), 2**17)))
    return offsets


MODEL = Centered
