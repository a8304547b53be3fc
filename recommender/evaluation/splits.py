"""Chooses which ratings are hidden from the models, and from which users.

An "entry" is an index into the arrays of a `Ratings`: one user's rating of one film.
"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from recommender import holdout
from recommender.ratings import Ratings

SPLITS = NEWEST, NEW_USERS, HELD_OUT = "Newest ratings hidden", "New users", "Held-out users"
MIN_USERS = 5  # a split with fewer is left out
ENOUGH_CASES = 250  # each round trains every model, so no more are added after this many cases
MAX_CASES = 1000  # of one split in one round
FOLDS = 5
# The calendar is cut where these shares of the dated ratings had been made, the latest cut first.
CUTS = (1.0, 0.95, 0.9, 0.85, 0.8)


class Case(NamedTuple):
    """One list to ask for: a user's shown entries, oldest first, and their hidden ones."""

    split: str
    user: int
    shown: np.ndarray
    hidden: np.ndarray


@dataclass(frozen=True)
class Round:
    """Cases that are put to the same models."""

    cases: list[Case]
    training: np.ndarray  # for each entry, whether the models learn from it
    at: float | None = None  # the time of the calendar cut, if this round is one


def rounds(ratings: Ratings) -> list[Round]:
    """Return the rounds of every split that has enough users, the calendar cuts first."""
    rng = np.random.default_rng(0)
    candidates = [
        *_until_enough(_calendar_rounds(ratings, rng), NEWEST),
        *_until_enough(_held_out_rounds(ratings, rng), HELD_OUT),
    ]
    tested = {(case.split, case.user) for round_ in candidates for case in round_.cases}
    users = Counter(split for split, _ in tested)
    return [
        Round(cases, round_.training, round_.at)
        for round_ in candidates
        if (cases := [case for case in round_.cases if users[case.split] >= MIN_USERS])
    ]


def known_times(times: np.ndarray) -> np.ndarray:
    """Return the times of the ratings that have a date. The others have the time 0."""
    return times[times != 0]


def _until_enough(candidates: Iterator[Round], split: str) -> Iterator[Round]:
    count = 0
    for round_ in candidates:
        yield round_
        count += sum(case.split == split for case in round_.cases)
        if count >= ENOUGH_CASES:
            return


def _calendar_rounds(ratings: Ratings, rng: np.random.Generator) -> Iterator[Round]:
    """Yield rounds that learn from all that came before a cut, and hide what came next."""
    times = ratings.times
    if times is None:
        return
    for end, cut in pairwise(np.quantile(known_times(times), CUTS, method="lower").tolist()):
        past, coming = times <= cut, (times > cut) & (times <= end)
        cases: dict[str, list[Case]] = {NEWEST: [], NEW_USERS: []}
        likers = np.unique(ratings.users[coming & (ratings.stars >= holdout.LIKED)])
        for user in rng.permutation(likers).tolist():
            first, last = ratings.starts[user : user + 2]
            split = NEWEST if past[first:last].any() else NEW_USERS
            if len(cases[split]) < MAX_CASES:
                entries = _oldest_first(ratings, user, rng)
                shown, hidden = entries[past[entries]], entries[coming[entries]]
                cases[split].append(Case(split, user, shown, hidden))
        yield Round([*cases[NEWEST], *cases[NEW_USERS]], past, cut)


def _held_out_rounds(ratings: Ratings, rng: np.random.Generator) -> Iterator[Round]:
    """Yield rounds that leave some users out of training, and hide a fifth of their ratings."""
    users = rng.permutation(np.flatnonzero(np.diff(ratings.starts) >= holdout.MIN_RATINGS))
    for fold in range(FOLDS):
        cases, training = [], np.ones(len(ratings.stars), bool)
        for user in users[fold::FOLDS][:MAX_CASES].tolist():
            entries = _oldest_first(ratings, user, rng)
            is_hidden = holdout.hidden(len(entries), "random", rng)
            if (ratings.stars[entries[is_hidden]] >= holdout.LIKED).any():
                cases.append(Case(HELD_OUT, user, entries[~is_hidden], entries[is_hidden]))
                training[entries] = False
        yield Round(cases, training)


def _oldest_first(ratings: Ratings, user: int, rng: np.random.Generator) -> np.ndarray:
    """Return a user's entries by time. Ties are shuffled, as they are stored in order of fame."""
    entries = rng.permutation(np.arange(*ratings.starts[user : user + 2]))
    if ratings.times is None:
        return entries
    return entries[ratings.times[entries].argsort(kind="stable")]
