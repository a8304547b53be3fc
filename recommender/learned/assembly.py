"""Putting a model together, for a validation trial or for good."""

from typing import NamedTuple

import numpy as np

from recommender import similarity
from recommender.learned import factors, facts, grades, regression
from recommender.learned.content import Content
from recommender.learned.histories import Histories
from recommender.learned.model import Learned
from recommender.learned.ridge import Pairs
from recommender.learned.settings import DAY, SETTINGS, Blend, HalfLives, Learning, Mix
from recommender.learned.trend import Trend
from recommender.model import Info
from recommender.neighbors import Neighbors
from recommender.progress import Progress, stage
from recommender.ratings import Ratings
from recommender.threads import in_order, spans

OTHER_GENRES = 0.4  # the share of a cosine that two films with no genre in common keep
USERS_AT_A_TIME = 2**12


class Choices(NamedTuple):
    """All that validation decides. The defaults serve where there is too little to validate on."""

    learning: Learning = Learning()
    half_lives: HalfLives = HalfLives()
    timeless: Blend | None = None
    timely: Blend | None = None
    validation: float | None = None

    def blends(self) -> tuple[Blend, Blend]:
        """Return the timeless and the timely blend, with a default for one that is not chosen."""
        timeless = self.timeless or SETTINGS.timeless
        sums = (np.array(timeless) + np.array(SETTINGS.timely_extras)).tolist()
        return timeless, self.timely or Blend(*(Mix(*values) for values in sums))


def assemble(
    ratings: Ratings,
    items: np.ndarray,
    content: Content,
    choices: Choices,
    *,
    solved: int,
    neighbors: int,
    progress: Progress,
) -> Learned:
    """Return a model of `items`: the rated films, then the unrated. `content` has them all."""
    rated, unrated = len(ratings.items), len(items) - len(ratings.items)
    genres, learning = content.genre_vectors(np.arange(rated)), choices.learning
    alike = _alike(ratings, genres, learning, neighbors, stage(progress, 0, 0.3))
    histories = Histories.of(ratings, learning, stage(progress, 0.3, 0.37))
    counts = np.pad(ratings.counts, (0, unrated))
    trend = _trend(ratings, Trend.empty(choices.half_lives, content.years, counts), learning)
    pairs = Pairs.of(histories.head(solved), stage(progress, 0.4, 0.55))
    ridge = pairs.weights(learning, neighbors, stage(progress, 0.55, 0.75))
    liked_next = pairs.liked_next(min(neighbors, SETTINGS.next_neighbors))
    del pairs
    fitted = factors.fit(histories, genres, stage(progress, 0.77, 0.95))
    likes = histories.totals(histories.interest * ~(histories.stars <= 3))
    liking = likes / (len(histories) + SETTINGS.crowd)
    guesser = regression.fit(content, histories, liking, fitted, ridge)
    known = facts.Known(
        films=np.arange(len(items)),
        counts=counts,
        liking=np.pad(liking, (0, unrated)),
        means=np.append(fitted.means[:-1], fitted.means[-1:].repeat(unrated)),
        norms=np.pad(fitted.norms, (0, unrated), constant_values=SETTINGS.audience_damping**0.5),
    )
    arrays = {
        "items": items,
        "counts": counts,
        "unknown_mean": fitted.means[-1:],
        "traits": fitted.traits,
        "audience": fitted.audience[:solved] * fitted.norms[:solved, None],
        "trend": trend.sums,
        "first_rated": trend.first_rated,
        **facts.filled_in(known, fitted.traits, content, guesser),
        **content.to_arrays(),
        **guesser.to_arrays(),
        **ridge.to_arrays("ridge"),
        **liked_next.to_arrays("next"),
        **alike.to_arrays("alike"),
    }
    stars = ratings.stars
    info: Info = {
        "neighbors": neighbors,
        "solved": len(ridge),
        "has_stars": bool(np.fmin.reduce(stars, initial=9) < np.fmax.reduce(stars, initial=0)),
        "average": fitted.average,
        "genre_weights": content.genre_weights,
        "yardsticks": guesser.yardsticks._asdict(),
        "trend_time": trend.time,
        "learning": learning._asdict(),
        "half_lives": choices.half_lives._asdict(),
        "blends": {
            f"{name} {end}": mix._asdict()
            for name, blend in zip(("timeless", "timely"), choices.blends(), strict=True)
            for end, mix in blend._asdict().items()
        },
        "validation": choices.validation,
    }
    return Learned(arrays, info)


def _alike(
    ratings: Ratings, genres: np.ndarray, learning: Learning, neighbors: int, progress: Progress
) -> Neighbors:
    """Return every film's highest shrunk cosines, lowered where the genres differ."""
    values, k = grades.interest(ratings.stars, learning), min(neighbors, SETTINGS.alike_neighbors)
    table = similarity.strongest(
        ratings, values, k, shrink=SETTINGS.alike_shrink, progress=progress
    )
    genres = genres[:, :-1].astype(np.float32)
    described = genres.sum(axis=1) > 0

    def lower(rows: slice) -> None:
        others = table.films[rows]
        shared = np.vecdot(genres[others], genres[rows, None])
        shared[~(described[others] & described[rows, None])] = 0.5
        table.weights[rows] *= OTHER_GENRES + (1 - OTHER_GENRES) * shared

    list(in_order(lower, spans(len(table), 1024)))
    return table


def _trend(ratings: Ratings, trend: Trend, learning: Learning) -> Trend:
    """Return the empty `trend` with all dated ratings counted, and its `first_rated` filled in."""
    if ratings.times is None:
        return trend
    for users in spans(len(ratings.user_ids), USERS_AT_A_TIME):
        starts = ratings.starts[users.start : users.stop + 1]
        entries = slice(starts[0], starts[-1])
        films, times = ratings.films[entries], ratings.times[entries]
        np.minimum.at(trend.first_rated, films, np.where(times > 0, times, np.inf))
        interest = grades.interest(ratings.stars[entries], learning)
        is_backlog = times < joining_times(times, starts - starts[0]) + DAY
        trend = trend.counting(films, times, interest, is_backlog)
    return trend


def joining_times(times: np.ndarray, starts: np.ndarray) -> np.ndarray:
    """Return for each rating the earliest date of its user, who has starts[u]:starts[u + 1]."""
    earliest = np.minimum.reduceat(np.where(times > 0, times, np.inf), starts[:-1])
    return earliest.repeat(np.diff(starts))
