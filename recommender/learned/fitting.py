"""Fitting a blend to shortlists, by the likelihood of their hits.

Each hit is taken to be drawn from its shortlist with a chance in proportion to score^focus. Unlike
the ranks of the hits, that likelihood is smooth, so a few hundred users are enough to fit it. A
Gaussian prior holds each coefficient near its default unless the data shows otherwise.
"""

from collections.abc import Callable, Mapping

import numpy as np

from recommender import holdout
from recommender.learned.settings import IS_EXPONENT, Blend, Mix
from recommender.learned.trials import Shortlists

FOCUS, FOCUS_SPREAD = 1.5, 1.0
FLOOR = 0.03  # of a shortlist's top score: added to every score, so that any hit is possible
NUDGE = 0.02  # the step of the finite differences, in spreads
RANK_SCALE = 7


def fit(
    shortlists: Shortlists,
    scores_of: Callable[[Blend], np.ndarray],
    default: Blend,
    spreads: Mapping[str, float],
    rounds: int = 5,
) -> Blend:
    """Return the most probable blend, found by Gauss-Newton steps.

    `spreads` names the coefficients to fit, with the standard deviation of each one's prior: of
    an exponent itself, or of the log of a multiplier.
    """
    columns = [Mix._fields.index(name) for name in spreads]
    targets = (shortlists.hits * _case_weights(shortlists)[:, None]).astype(np.float32)
    totals, experience = targets.sum(axis=1, keepdims=True), shortlists.member.experience
    # A move is (short, long) x (each coefficient, and last the focus), in spreads.
    shape, start = (2, len(columns) + 1), np.array(default)

    def blend_at(moves: np.ndarray) -> Blend:
        change = np.zeros((2, len(Mix._fields)))
        change[:, columns] = moves[:, :-1] * list(spreads.values())
        values = np.where(IS_EXPONENT, (start + change).clip(0), start * np.exp(change))
        return Blend(*(Mix(*row) for row in values.round(6).tolist()))

    def logits_at(moves: np.ndarray) -> np.ndarray:
        scores = scores_of(blend_at(moves)) * shortlists.is_real
        floors = FLOOR * np.abs(scores).max(axis=1, keepdims=True) + 1e-9
        short, long = (FOCUS + FOCUS_SPREAD * moves[:, -1]).tolist()
        return (short + (long - short) * experience) * np.log(scores.clip(0) / floors + 1)

    def judged(moves: np.ndarray) -> tuple[float, np.ndarray, np.ndarray]:
        logits = logits_at(moves)
        odds = np.exp(logits - logits.max(axis=1, keepdims=True)) * shortlists.is_real + 1e-20
        chances = odds / odds.sum(axis=1, keepdims=True)
        likelihood = (targets * np.log(chances)).sum(dtype=np.float64)
        return float(np.square(moves).sum() / 2 - likelihood), logits, chances

    moves = np.zeros(shape)
    loss, logits, chances = judged(moves)
    ends = np.array([1 - experience, experience])[:, None]
    for _ in range(rounds):
        # A case's coefficient lies between the two ends, so one nudge of both serves for each.
        nudges = NUDGE * np.eye(shape[1])
        slopes = np.array([(logits_at(moves + nudge) - logits) / NUDGE for nudge in nudges])
        slopes -= np.vecdot(slopes, chances)[..., None]
        slopes = (ends * slopes).reshape(moves.size, -1)
        gradient = moves.ravel() - slopes @ targets.ravel()
        curvature = (slopes * (totals * chances).ravel()) @ slopes.T + np.eye(moves.size)
        step = np.linalg.solve(curvature, gradient).reshape(shape)
        for size in np.array([1, 0.4, 0.15]) / max(np.abs(step).max() / 1.5, 1):
            if (outcome := judged(moves - size * step))[0] < loss:
                moves, (loss, logits, chances) = moves - size * step, outcome
                break
        else:
            break
    return blend_at(moves)


def _case_weights(shortlists: Shortlists) -> np.ndarray:
    """Return what one hit of each case counts for.

    As in nDCG, a user with many hits counts for little more than one with few. Each task counts
    equally, and a case counts as one observation on average.
    """
    counts = shortlists.hit_counts
    weights = 1 / (holdout.ideal(counts) * np.maximum(counts / holdout.LENGTH, 1) ** 0.5)
    _, tasks = np.unique(shortlists.tasks, return_inverse=True)
    masses = np.bincount(tasks, weights * shortlists.hits.sum(axis=1)).clip(1e-9)
    return weights * (np.bincount(tasks) / masses)[tasks]


def ranking(shortlists: Shortlists, scores: np.ndarray) -> np.ndarray:
    """Return for each case the places in its shortlist, best first."""
    return np.argsort(np.where(shortlists.is_real, -scores, np.inf))


def ranked_hits(shortlists: Shortlists, scores: np.ndarray) -> np.ndarray:
    """Return cases x ranks: whether a hit is there."""
    return np.take_along_axis(shortlists.hits, ranking(shortlists, scores), 1)


def discounts(length: int) -> np.ndarray:
    """Return what a hit is worth at each rank. With no cut-off, less is left to chance."""
    return np.exp(-np.arange(length) / RANK_SCALE)


def gains(shortlists: Shortlists, scores: np.ndarray) -> np.ndarray:
    """Return each case's nDCG by `discounts`."""
    hits = ranked_hits(shortlists, scores)
    return hits @ discounts(hits.shape[1]) / holdout.ideal(shortlists.hit_counts)
