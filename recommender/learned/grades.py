"""What a rating or a watch counts for, and what a member's history says as a whole."""

import numpy as np

from recommender.learned.settings import SETTINGS, Learning
from recommender.picks import Query

STEPS = 10  # to a star, in the table that spares a build from interpolating each rating


def interest(stars: np.ndarray, learning: Learning) -> np.ndarray:
    """Return the float32 values that a build learns from. Stars of NaN are a watch.

    None is negative, because choosing to watch a film shows some interest in it.
    """
    grades = _flattened(SETTINGS.interest, SETTINGS.flat_interest, learning.flatness)
    table = np.interp(np.arange(5 * STEPS + 1) / STEPS, SETTINGS.graded_stars, grades)
    table[0] = learning.watch
    steps = stars * STEPS + 0.5
    return table.astype(np.float32).take(np.fmax(steps, 0, out=steps).astype(np.uint8))


def pulls(query: Query, learning: Learning) -> np.ndarray:
    """Return how hard each of a member's films pulls similar films up, or pushes them down.

    Only a long history is flattened: one of a few ratings is a statement, not a mere viewing.
    Dislikes are softened where there are few likes, lest they leave only films that nobody knows.
    """
    stars, marks = query.values[query.rated], query.marks
    marked = np.where(marks < 0, SETTINGS.not_interested_pull, learning.watch * marks)
    graded = np.append(np.interp(stars, SETTINGS.graded_stars, SETTINGS.pull), marked)
    if learning.flatness:
        flatness = learning.flatness * experience(graded) ** 2
        grades = _flattened(SETTINGS.pull, SETTINGS.flat_pull, flatness)
        graded[query.rated] = np.interp(stars, SETTINGS.graded_stars, grades)
    likes, dislikes = graded[graded > 0].sum(), -graded[graded < 0].sum()
    if dislikes:
        graded[graded < 0] *= min((0.1 + likes / 2) / np.sqrt(dislikes), 1)
    return graded


def _flattened(steep: tuple[float, ...], flat: tuple[float, ...], flatness: float) -> np.ndarray:
    return (1 - flatness) * np.array(steep) + flatness * np.array(flat)


def evidence(pulls: np.ndarray) -> float:
    """Return the total pull of the likes, but no less than that of a short history.

    Dislikes are left out: they do not say what to offer in place of well-liked films.
    """
    return max(float(pulls[pulls > 0].sum()), SETTINGS.short_history)


def experience(pulls: np.ndarray) -> float:
    """Return where a history stands between short, 0, and long, 1."""
    short, long = SETTINGS.short_history, SETTINGS.long_history
    return min(float(np.log(evidence(pulls) / short) / np.log(long / short)), 1.0)


def settled(pulls: np.ndarray) -> float:
    """Return under 1 for the first few likes, which ask for more of the same and not for hits."""
    return min(max(int(np.count_nonzero(pulls > 0)), 1) / SETTINGS.short_history, 1)


def breadth(genres: np.ndarray) -> float:
    """Return under 1 where the liked films, one unit vector each, are much of a kind.

    Films that everyone sees suit a mixed taste, but not someone who lists only horror.
    """
    total, count = genres.sum(axis=0), len(genres)
    agreement = (total @ total - np.vdot(genres, genres)) / max(count * (count - 1), 1)
    narrow, mixed = SETTINGS.narrow_taste, SETTINGS.mixed_taste
    return min(max(float(narrow - agreement) / (narrow - mixed), 0.2), 1.0)


def recency(query: Query) -> np.ndarray:
    """Return 1 for the newest rating and the newest watch, fading to 0 for older ones."""
    watched = query.marks > 0
    watch_ages = np.where(watched, watched.sum() - watched.cumsum(), SETTINGS.newest_ratings)
    ages = np.append(np.arange(query.rated.stop)[::-1], watch_ages) / SETTINGS.newest_ratings
    return np.exp(-4 * ages) * (ages < 1)
