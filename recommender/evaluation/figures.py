"""Sums up a method's lists and predictions in figures with confidence intervals."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from recommender import holdout

RESAMPLES = 200
FIGURE_NAMES = {
    "ndcg": "nDCG@10",
    "recall": "Recall@10",
    "rmse": "RMSE",
    "coverage": "Coverage",
    "popularity": "Popularity",
}


@dataclass(frozen=True)
class Estimate:
    """A figure with its 95% confidence interval, from resampling the users."""

    value: float
    low: float
    high: float


@dataclass(frozen=True)
class Row:
    """One method on one split. Lists have ten films, and a hit is a hidden 4 stars or more."""

    split: str
    method: str
    users: int
    ndcg: Estimate
    recall: Estimate  # the share of a user's hits that are listed
    rmse: Estimate | None  # None for a method, or data, with no stars
    coverage: Estimate  # the share of all films that are in someone's list
    popularity: Estimate | None  # the share of users who rated a listed film; None if none is
    neighbors_used: int | None = None  # None unless a size was asked for and the method took it


class Outcome(NamedTuple):
    """How one method did on one case."""

    user: int
    listed: np.ndarray  # film numbers, best first
    liked: np.ndarray  # the hidden films that the user liked
    errors: np.ndarray | None  # of the predicted stars, for each hidden film


def as_frame(rows: Iterable[Row]) -> pd.DataFrame:
    """Return the rows as a table of values, without their intervals."""
    return pd.DataFrame(
        {
            name: cell.value if isinstance(cell, Estimate) else cell
            for name, cell in vars(row).items()
        }
        for row in rows
    ).astype({"neighbors_used": "Int64"} | dict.fromkeys(FIGURE_NAMES, float))


def summarize(
    split: str,
    method: str,
    neighbors_used: int | None,
    outcomes: Sequence[Outcome],
    rated_shares: np.ndarray,
) -> Row:
    """Return the row for these outcomes. `rated_shares` has each film's share of the users."""
    hits = np.zeros((len(outcomes), holdout.LENGTH), bool)
    for places, outcome in zip(hits, outcomes, strict=True):
        places[: len(outcome.listed)] = np.isin(outcome.listed, outcome.liked)
    like_counts = np.array([len(outcome.liked) for outcome in outcomes])
    ndcg, recall = holdout.ndcg(hits, like_counts), hits.sum(axis=1) / like_counts
    lengths = np.array([len(outcome.listed) for outcome in outcomes])
    listed = np.concatenate([outcome.listed for outcome in outcomes])

    # A user can be tested at several calendar cuts, and is drawn with all of their cases.
    users, user_of_case = np.unique([outcome.user for outcome in outcomes], return_inverse=True)
    chances = np.full(len(users), 1 / len(users))
    draws = np.random.default_rng(0).multinomial(len(users), chances, RESAMPLES)[:, user_of_case]

    def estimate(figure: Callable[[np.ndarray], float], most: float = 1.0) -> Estimate:
        """Return an estimate of `figure`, which takes how many times each case is drawn."""
        value = float(figure(np.ones(len(outcomes))))
        margin = 1.96 * float(np.std([figure(weights) for weights in draws]))
        return Estimate(value, max(value - margin, 0.0), min(value + margin, most))

    rmse = popularity = None
    errors = [outcome.errors for outcome in outcomes if outcome.errors is not None]
    if len(errors) == len(outcomes):
        squares, sizes = np.array([(each @ each, len(each)) for each in errors]).T
        rmse = estimate(lambda weights: np.sqrt(weights @ squares / (weights @ sizes)), np.inf)
    if len(listed):
        shares = np.array([rated_shares[outcome.listed].sum() for outcome in outcomes])
        popularity = estimate(lambda weights: weights @ shares / max(weights @ lengths, 1))
    return Row(
        split,
        method,
        len(users),
        estimate(lambda weights: np.average(ndcg, weights=weights)),
        estimate(lambda weights: np.average(recall, weights=weights)),
        rmse,
        estimate(lambda weights: len(set(listed[weights.repeat(lengths) > 0])) / len(rated_shares)),
        popularity,
        neighbors_used,
    )
