"""The lists that are the same for everyone. A method has to beat them to be worth having."""

import numpy as np

from recommender import holdout
from recommender.evaluation.splits import Round, known_times
from recommender.ratings import Ratings

MOST_LIKED, TRENDING = "most liked", "trending"
HALF_LIVES = (0.2, 0.06, 0.02, 0.006, 0.002)  # as shares of the time that the likes span
VALIDATION_CUT = 0.95


def rankings(ratings: Ratings, round_: Round) -> dict[str, np.ndarray]:
    """Return each baseline's films, best first. Only a calendar cut has something trending."""
    likes = round_.training & (ratings.stars >= holdout.LIKED)
    films, film_count = ratings.films[likes], len(ratings.items)
    scores = {}
    if round_.at is not None and ratings.times is not None:
        scores[TRENDING] = trend(films, ratings.times[likes], film_count)
    scores[MOST_LIKED] = np.bincount(films, minlength=film_count)
    return {name: _best_first(values) for name, values in scores.items()}


def trend(films: np.ndarray, times: np.ndarray, film_count: int) -> np.ndarray:
    """Return each film's count of likes, in which a like fades as it gets older.

    Data sets differ tenfold in how fast tastes move, so the half-life is the one that best
    foretells the newest of these likes from the others.
    """
    dated = known_times(times)
    if not len(dated) or not np.ptp(dated):
        return np.bincount(films, minlength=film_count)
    is_older = times <= np.quantile(dated, VALIDATION_CUT)
    newest_likes = np.bincount(films[~is_older], minlength=film_count)

    def faded(chosen: np.ndarray | slice, half_life: float) -> np.ndarray:
        ages = (times[chosen].max() - times[chosen]) / np.ptp(dated)
        return np.bincount(films[chosen], 0.5 ** (ages / half_life), film_count)

    def gain(half_life: float) -> float:
        listed = _best_first(faded(is_older, half_life))[: holdout.LENGTH]
        return float(newest_likes[listed] @ holdout.DISCOUNTS[: len(listed)])

    return faded(slice(None), max(HALF_LIVES, key=gain))


def _best_first(scores: np.ndarray) -> np.ndarray:
    """Return the films that score above 0, best first.

    Ties are shuffled, because films are numbered by how many ratings they have, hidden ones too.
    """
    films = np.random.default_rng(0).permutation(np.flatnonzero(scores))
    return films[np.argsort(-scores[films], kind="stable")]
