"""Compares methods on ratings that their models have not seen. docs/evaluation.md explains how.

Start at `comparison.evaluate`. It hides ratings as `splits` says, asks the models and the
`baselines` for lists, and sums those up in `figures`. `plots` draws a sweep.
"""

from recommender.evaluation.baselines import MOST_LIKED, TRENDING
from recommender.evaluation.comparison import Recommender, evaluate
from recommender.evaluation.figures import FIGURE_NAMES, Estimate, Row, as_frame
from recommender.evaluation.plots import plot
from recommender.evaluation.splits import HELD_OUT, NEW_USERS, NEWEST

__all__ = [
    "FIGURE_NAMES",
    "HELD_OUT",
    "MOST_LIKED",
    "NEWEST",
    "NEW_USERS",
    "TRENDING",
    "Estimate",
    "Recommender",
    "Row",
    "as_frame",
    "evaluate",
    "plot",
]
