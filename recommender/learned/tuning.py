"""The timeless choices of a build, made on users whom a trial model has not seen."""

from collections.abc import Iterator
from functools import partial
from math import ceil

import numpy as np

from recommender import holdout
from recommender.learned import fitting
from recommender.learned.assembly import Choices
from recommender.learned.content import Content
from recommender.learned.settings import SETTINGS, Blend, Learning
from recommender.learned.trials import Case, Sample, Shortlists, Trial
from recommender.progress import Progress, stage
from recommender.ratings import Ratings

# A fold holds out up to a fifth of the users. Where those are few, there are more folds.
MAX_FOLDS, ENOUGH_USERS = 3, 100
RATINGS_PER_USER = 2000  # a larger build has time to try more users
SHORTLIST = 80
# How far each fitted coefficient is expected to stray from its default.
SPREADS = {"audience": 0.8, "next": 0.8, "liked": 0.8, "fame": 0.08, "stars": 0.7}
# What is tried in place of the default way of learning, one field after another.
ALTERNATIVES = {
    "flatness": (0.5, 1.0),
    "penalty": (0.4, 2.5),
    "closeness": (0.0, 2.5),
    "sharpness": (0.15,),
    "watch": (0.5, 1.0),
}
FAME_CHANGES = (0, 0.04, 0.08)
CAUTION = 40  # such a change must gain this many times its size, over the users who show it
SIGNIFICANT = 1.5  # standard errors by which an alternative must be better


def choose(ratings: Ratings, content: Content, neighbors: int, progress: Progress) -> Choices:
    """Return the way of learning and the timeless blend that make the best lists."""
    rng = np.random.default_rng(0)
    sample = Sample.of(ratings, np.arange(len(ratings.user_ids)), SETTINGS.trial_ratings)
    users = rng.permutation(np.flatnonzero(np.diff(sample.starts) >= holdout.MIN_RATINGS))
    affordable = int(np.clip(len(ratings.stars) // RATINGS_PER_USER, *SETTINGS.trial_users))
    fold_size = min(len(users) // 5, affordable)
    if fold_size * MAX_FOLDS < SETTINGS.min_cases:
        return Choices()
    folds = min(ceil(ENOUGH_USERS / fold_size), MAX_FOLDS)

    def run(fold: int, learning: Learning, report: Progress) -> tuple[Trial, list[Case]]:
        held_out = users[fold * fold_size : (fold + 1) * fold_size]
        is_training = ~np.isin(sample.users, held_out) & (sample.films < SETTINGS.trial_films)
        choices, solved = Choices(learning), SETTINGS.trial_films
        trial = Trial(sample, is_training, content, choices, solved, neighbors, report)
        cases = [case for user in held_out for case in _cases(sample, user, rng)]
        return trial, trial.usable(cases)

    trial, cases = run(0, Learning(), stage(progress, 0, 0.2))
    if not cases:
        return Choices()
    rows = list(trial.shortlists(cases, SHORTLIST))
    learning = _best_learning(trial, cases, Shortlists.joined(rows), stage(progress, 0.3, 0.7))
    # The blend is fitted to models that have learned in the chosen way.
    done, rows = (1, rows) if learning == Learning() else (0, [])
    for fold in range(done, folds):
        report = stage(stage(progress, 0.7, 0.95), fold / folds, (fold + 1) / folds)
        trial, cases = run(fold, learning, report)
        rows += trial.shortlists(cases, SHORTLIST)
    if sum(row.tasks[0] == "random" for row in rows) < SETTINGS.min_cases:
        return Choices()
    shortlists = Shortlists.joined(rows)
    blend = _with_variety(shortlists, _fitted(shortlists, SETTINGS.timeless))
    hits = fitting.ranked_hits(shortlists, _scores(shortlists, blend))
    figure = holdout.ndcg(hits, shortlists.hit_counts)[shortlists.tasks == "random"].mean()
    return Choices(learning, timeless=blend, validation=round(float(figure), 4))


def _with_variety(shortlists: Shortlists, blend: Blend) -> Blend:
    """Return the blend with fame discounted further, if that costs little for more varied lists."""

    def shifted(change: float) -> Blend:
        fames = (max(float(mix.fame), SETTINGS.least_fame) + change for mix in blend)
        return Blend(*(mix._replace(fame=fame) for mix, fame in zip(blend, fames, strict=True)))

    def merit(change: float) -> float:
        scores = _scores(shortlists, shifted(change))
        order = fitting.ranking(shortlists, scores)[:, : holdout.LENGTH]
        listed = np.take_along_axis(shortlists.films, order, 1)[shortlists.tasks == "random"]
        quality = np.log(fitting.gains(shortlists, scores).mean() + 1e-9)
        variety = SETTINGS.variety * np.log(len(np.unique(listed)))
        return float(quality + variety - CAUTION * change / len(listed))

    return shifted(max(FAME_CHANGES, key=merit))


def _cases(sample: Sample, user: int, rng: np.random.Generator) -> Iterator[Case]:
    """Yield the ways in which a held-out user's ratings are split into shown and hidden."""
    entries = sample.history(user, rng)
    is_dated = np.median(sample.times[entries]) > 0 and np.ptp(sample.times[entries]) > 0
    for task in ("random", "watched", "few", "latest")[: 4 if is_dated else 3]:
        is_hidden = holdout.hidden(len(entries), "random" if task == "watched" else task, rng)
        shown, hidden = entries[~is_hidden], entries[is_hidden]
        stars = sample.stars[shown]
        if task == "watched":  # half of the shown films lose their stars
            stars[rng.random(len(stars)) < 0.5] = np.nan
        yield Case(task, sample.films[shown], stars, sample.films[hidden[sample.is_hit[hidden]]])


def _best_learning(
    trial: Trial, cases: list[Case], shortlists: Shortlists, progress: Progress
) -> Learning:
    """Try each alternative in the ridge link, with the blend refitted, and keep what is better."""
    blend = _fitted(shortlists, SETTINGS.timeless)

    def gains(lists: Shortlists) -> np.ndarray:
        return fitting.gains(lists, _scores(lists, _fitted(lists, blend, rounds=1)))

    best, best_gains = Learning(), gains(shortlists)
    queries = [trial.query(case) for case in cases]
    for done, (name, values) in enumerate(ALTERNATIVES.items()):
        progress(done / len(ALTERNATIVES))
        for value in () if name == "closeness" and "latest" not in shortlists.tasks else values:
            learning = best._replace(**{name: value})
            links = shortlists.links | {
                "ridge": trial.ridge_sums(learning, queries, shortlists.films)
            }
            tried = gains(shortlists._replace(links=links))
            changes = tried - best_gains
            if changes.mean() > SIGNIFICANT * changes.std() / len(changes) ** 0.5 + 1e-6:
                best, best_gains = learning, tried
    return best


def _scores(shortlists: Shortlists, blend: Blend) -> np.ndarray:
    return shortlists.scores(blend, blend)


def _fitted(shortlists: Shortlists, default: Blend, rounds: int = 5) -> Blend:
    return fitting.fit(shortlists, partial(_scores, shortlists), default, SPREADS, rounds)
