"""`learned`: ridge weights between films, in a blend that each build tunes on held-out users.

docs/learned.md gives the method. Start with formula.py, the score, and settings.py, its constants.
A query runs through model.py and scoring.py, and needs only NumPy. A build starts in training.py.
"""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from recommender.learned.model import Learned
from recommender.model import Film
from recommender.progress import Progress

if TYPE_CHECKING:
    from recommender.ratings import Ratings

MODEL = Learned


def build(
    ratings: "Ratings", neighbors: int | None, films: Sequence[Film], progress: Progress
) -> Learned:
    from recommender.learned.training import train  # brings in SciPy and numba

    return train(ratings, neighbors, films, progress)
