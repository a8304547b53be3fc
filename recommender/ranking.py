"""Cutting scores down to a list."""

import numpy as np

# Scores are rounded so that sums which differ only by the order of their terms tie.
DECIMALS = 10
TIE = 10.0**-DECIMALS


def rounded(scores: np.ndarray) -> np.ndarray:
    return np.round(scores, DECIMALS) + 0.0  # the sum turns -0.0 into 0.0


def nth_best(scores: np.ndarray, n: int) -> float:
    """Return the n-th highest of the scores that are not NaN, or -inf if there are fewer."""
    if n > len(scores):
        return -np.inf
    if len(scores) > 64 * n:
        # Each of n disjoint sets has a best score, so the answer is at least the least of them.
        sets = scores[: len(scores) // (8 * n) * 8 * n].reshape(8 * n, -1)
        scores = scores[scores >= nth_best(np.fmax.reduce(sets, axis=1), n)]
    else:
        scores = scores[~np.isnan(scores)]
    return np.partition(scores, -n)[-n] if len(scores) >= n else -np.inf


def best_first(scores: np.ndarray, n: int) -> np.ndarray:
    """Return the indexes of the n highest scores and their ties, without sorting the rest."""
    best = np.flatnonzero(scores >= nth_best(scores, n))
    return best[np.argsort(-scores[best], kind="stable")]


def top(scores: np.ndarray, n: int, tie_ranks: np.ndarray) -> np.ndarray:
    """Return the positions of the n best scores, best first. NaN is no score."""
    best = np.flatnonzero(scores >= nth_best(scores, n) - TIE)
    return best[np.lexsort((tie_ranks[best], -rounded(scores[best])))[:n]]
