"""The rivals of `learned`: rankers that learn from likes, and Surprise's predictors of stars."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import product

import numpy as np
import pandas as pd
import scipy.linalg
import scipy.sparse as sp
import surprise
from implicit.als import AlternatingLeastSquares
from threadpoolctl import threadpool_limits

# From users x films shown likes to users x films scores.
Ranker = Callable[[sp.csr_matrix], np.ndarray]

KNN_NEIGHBORS, KNN_SHRINKS = 200, (0, 30)
EASE_PENALTIES = (100, 300, 900)
ALS_FACTORS, ALS_PENALTIES = 32, (10, 30)
HALF_LIVES = (0.003, 0.01, 0.03, 0.1, 0.3)  # as shares of the time that the likes span
LIFT_POWERS, TREND_PRIORS = (0, 0.5, 1), (0.03, 0.3)


def rankers(likes: sp.csr_matrix) -> Iterator[tuple[str, Ranker]]:
    """Yield each rival once for each of its settings. Every film of `likes` has a like."""
    yield "most liked", partial(_same_for_all, np.ravel(likes.sum(axis=0)))
    yield from (("item kNN", _knn(likes, shrink)) for shrink in KNN_SHRINKS)
    yield from (("EASE", _ease(likes, penalty)) for penalty in EASE_PENALTIES)
    yield from (("ALS", _als(likes, penalty)) for penalty in ALS_PENALTIES)


def _knn(likes: sp.csr_matrix, shrink: float) -> Ranker:
    pairs = (likes.T @ likes).tocsr()
    norms = np.sqrt(pairs.diagonal())
    for film in range(len(norms)):
        span = slice(*pairs.indptr[film : film + 2])
        others, row = pairs.indices[span], pairs.data[span]
        row *= (others != film) / (norms[film] * norms[others] + shrink)
        row[row < np.sort(row)[-KNN_NEIGHBORS:][0]] = 0
    pairs.eliminate_zeros()
    return lambda shown: (shown @ pairs).toarray()


def _ease(likes: sp.csr_matrix, penalty: float) -> Ranker:
    """Exact, on whichever side is smaller. Only the scores of shown films are off."""
    few_users = likes.shape[0] < likes.shape[1]
    gram = (likes @ likes.T if few_users else likes.T @ likes).toarray()
    gram[np.diag_indices_from(gram)] += penalty
    inverse = scipy.linalg.inv(gram, overwrite_a=True, assume_a="pos")
    if not few_users:
        return lambda shown: shown @ inverse / -inverse.diagonal()
    spread = inverse @ likes
    unexplained = 1 - np.ravel(likes.multiply(spread).sum(axis=0))
    return lambda shown: (shown @ likes.T).toarray() @ spread / unexplained


def _als(likes: sp.csr_matrix, penalty: float) -> Ranker:
    with threadpool_limits(1, "blas"):  # as implicit asks: it runs threads of its own
        model = AlternatingLeastSquares(ALS_FACTORS, penalty, alpha=3, random_state=0)
        model.fit(likes, show_progress=False)

    def scores(shown: sp.csr_matrix) -> np.ndarray:
        return model.recalculate_user(np.arange(shown.shape[0]), shown) @ model.item_factors.T

    return scores


def trend(films: np.ndarray, ages: np.ndarray, half_life: float, size: int) -> np.ndarray:
    """Return each film's share of the likes, when a like counts less the older it is."""
    sums = np.bincount(films, np.exp2(-ages / half_life), size)
    return sums / sums.sum()


def timely_rankers(
    likes: sp.csr_matrix, films: np.ndarray, ages: np.ndarray
) -> Iterator[tuple[str, Ranker]]:
    """Yield the rivals for the coming weeks. `films` and `ages` describe each of the likes."""
    shares = trend(films, ages, np.inf, likes.shape[1])
    trends = [trend(films, ages, life * ages.max(), len(shares)) for life in HALF_LIVES]
    yield "most liked", partial(_same_for_all, shares)
    yield from (("trending", partial(_same_for_all, recent)) for recent in trends)
    ease = _ease(likes, EASE_PENALTIES[1])
    yield "EASE", partial(_with_trend, ease, 1.0, 1e-6 * shares)
    for recent, power, prior in product(trends, LIFT_POWERS, TREND_PRIORS):
        lift, priors = ((recent + 1e-6) / shares) ** power, prior * recent / recent.max()
        yield "EASE with trend", partial(_with_trend, ease, lift, priors)


def _same_for_all(scores: np.ndarray, shown: sp.csr_matrix) -> np.ndarray:
    return np.broadcast_to(scores, shown.shape)


def _with_trend(
    ranker: Ranker, lift: np.ndarray | float, priors: np.ndarray, shown: sp.csr_matrix
) -> np.ndarray:
    return ranker(shown) * lift + priors


def predictions(train: pd.DataFrame, test: pd.DataFrame) -> Iterator[tuple[str, list[float]]]:
    reader = surprise.Reader(rating_scale=(train.rating.min(), train.rating.max()))
    data = surprise.Dataset.load_from_df(train[["user", "item", "rating"]], reader)
    trainset = data.build_full_trainset()
    similarity = {"name": "pearson_baseline", "user_based": False}
    predictors = {
        "biases": surprise.BaselineOnly(verbose=False),
        "SVD": surprise.SVD(n_epochs=50, lr_all=0.008, reg_all=0.08, random_state=0),
        "item kNN with biases": surprise.KNNBaseline(sim_options=similarity, verbose=False),
    }
    for name, predictor in predictors.items():
        predictor.fit(trainset)
        pairs = zip(test.user, test.item, strict=True)
        yield f"Surprise {name}", [predictor.predict(user, item).est for user, item in pairs]
