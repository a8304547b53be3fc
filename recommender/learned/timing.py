"""The choices of a build that concern time, made by stopping the calendar in its own ratings."""

from collections.abc import Iterator
from functools import partial
from itertools import pairwise

import numpy as np

from recommender import holdout
from recommender.learned import fitting, grades, tuning
from recommender.learned.assembly import Choices, joining_times
from recommender.learned.content import Content
from recommender.learned.settings import DAY, SETTINGS, HalfLives, Learning
from recommender.learned.trend import Trend
from recommender.learned.trials import Case, Sample, Shortlists, Trial
from recommender.progress import Progress, stage
from recommender.ranking import best_first
from recommender.ratings import Ratings

SHORTLIST = 150
MAX_USERS = 300  # at each cut
WINDOW = 0.07  # the share of the dated ratings that is hidden after a cut
SPREADS = tuning.SPREADS | {"quick_trend": 1.2, "slow_trend": 1.2, "lift": 0.3, "youth": 0.6}
ABOUT_AS_WELL = 0.985
HALF_LIVES = np.geomspace(1 / 400, 1, 11)  # as shares of the time that the newer half spans


def choose(
    ratings: Ratings, content: Content, choices: Choices, neighbors: int, progress: Progress
) -> Choices:
    """Return the choices with the half-lives and the timely blend that foresee most likes."""
    if ratings.times is None:
        return choices
    dated_users = np.flatnonzero(np.maximum.reduceat(ratings.times, ratings.starts[:-1]) > 0)
    sample = Sample.of(ratings, dated_users, SETTINGS.calendar_ratings)
    times = sample.times[sample.times > 0]
    if len(sample.starts) <= SETTINGS.min_cases:
        return choices
    choices = choices._replace(half_lives=half_lives(sample, choices.learning))
    rng, cuts = np.random.default_rng(0), SETTINGS.calendar_cuts
    rows: list[Shortlists] = []
    for number, share in enumerate(cuts):
        report = stage(
            progress, 0.1 + 0.8 * number / len(cuts), 0.1 + 0.8 * (number + 1) / len(cuts)
        )
        cut, end = np.quantile(times, [share, share + WINDOW]).tolist()
        if cases := list(_cases(sample, cut, end, rng)):
            is_training, solved = _training_entries(sample, cut), SETTINGS.calendar_solved
            trial = Trial(sample, is_training, content, choices, solved, neighbors, report)
            rows += trial.shortlists(trial.usable(cases), SHORTLIST)
    if len(rows) < SETTINGS.min_cases:
        return choices
    shortlists, (timeless, default) = Shortlists.joined(rows), choices.blends()
    timely = fitting.fit(shortlists, partial(shortlists.scores, timeless), default, SPREADS, 7)
    return choices._replace(timely=timely)


def half_lives(sample: Sample, learning: Learning) -> HalfLives:
    """Return the half-lives at which a plain count best foresees what people like next.

    The quick one is judged on returning members and the slow one on newcomers. That needs no
    model, so the calendar is cut after every twentieth of the newer half of the ratings.
    """
    edges = np.quantile(sample.times[sample.times > 0], np.linspace(0.5, 1, 11))
    days = HALF_LIVES * (edges[-2] - edges[0]) / DAY
    if not days.all():
        return HalfLives()
    joined, zeros = joining_times(sample.times, sample.starts), np.zeros(sample.films.max() + 1)
    events = sample.films, sample.times, grades.interest(sample.stars, learning)
    is_backlog = sample.times < joined + DAY
    trends = [Trend.empty(HalfLives(each, each), zeros, zeros) for each in days]
    gains, users = np.zeros((2, len(days))), np.zeros(2)
    for start, (cut, end) in zip([0, *edges], pairwise(edges), strict=False):
        past = np.flatnonzero((sample.times > start) & (sample.times <= cut))
        new_events = [column[past] for column in (*events, is_backlog)]
        trends = [trend.counting(*new_events) for trend in trends]
        is_coming = (sample.times > cut) & (sample.times <= end) & sample.is_hit
        for row, is_judged in enumerate((joined <= cut, joined > cut)):
            hits = np.flatnonzero(is_coming & is_judged)
            hit_counts = np.bincount(sample.users[hits])
            users[row] += np.count_nonzero(hit_counts)
            weights = 1 / holdout.ideal(hit_counts[sample.users[hits]])
            worth = np.bincount(sample.films[hits], weights, len(zeros))
            for column, trend in enumerate(trends):
                listed = best_first(trend.sums[row], 50)[:50]
                gains[row, column] += worth[listed] @ fitting.discounts(len(listed))
    # Each half-life is judged together with its neighbours, which evens out chance. Of those that
    # do about as well as the best, the longest rests on the most ratings.
    padded = np.pad(gains, ((0, 0), (1, 1)), "edge")
    smoothed = padded[:, :-2] + 2 * gains + padded[:, 2:]
    best = [days[row >= ABOUT_AS_WELL * row.max()][-1] for row in smoothed]
    return HalfLives(*np.where(users >= SETTINGS.min_cases, best, HalfLives()).tolist())


def _training_entries(sample: Sample, cut: float) -> np.ndarray:
    """Mask the ratings up to the cut, of the films that have most, the latest counting extra."""
    is_past = sample.times <= cut
    is_recent = sample.times[is_past] >= np.quantile(sample.times[is_past], 0.9)
    weights = np.bincount(sample.films[is_past], 1 + 10 * is_recent)
    films = np.argsort(-weights, kind="stable")[: SETTINGS.calendar_films]
    return is_past & np.isin(sample.films, films)


def _cases(sample: Sample, cut: float, end: float, rng: np.random.Generator) -> Iterator[Case]:
    """Yield a case for some of the users who liked a film between the cut and the end.

    A returning member shows all their past. Someone who joins later shows their first ratings.
    """
    was_rated = np.zeros(sample.films.max() + 1, bool)
    was_rated[sample.films[sample.times <= cut]] = True
    is_hit = sample.is_hit & (sample.times > cut) & (sample.times <= end) & was_rated[sample.films]
    for user in rng.permutation(np.unique(sample.users[is_hit]))[:MAX_USERS]:
        entries = sample.history(user, rng)
        past = np.count_nonzero(sample.times[entries] <= cut)
        shown, hidden = np.split(entries, [past or holdout.FEW])
        if len(hits := sample.films[hidden[is_hit[hidden]]]):
            task = "returning" if past else "joining"
            yield Case(task, sample.films[shown], sample.stars[shown], hits, cut)
