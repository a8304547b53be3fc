"""Each user's ratings in the order they were made."""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

import numpy as np

from recommender.learned import grades
from recommender.learned.settings import Learning
from recommender.progress import Progress
from recommender.ratings import Ratings
from recommender.threads import in_order, spans

USERS_AT_A_TIME = 2**11
TIME_BITS, TIE_BITS = 38, 13


@dataclass(frozen=True)
class Histories:
    """Compressed rows: user u has the entries starts[u]:starts[u + 1], oldest first."""

    starts: np.ndarray  # int64
    films: np.ndarray  # uint32, below `size`
    stars: np.ndarray  # float32; NaN for a watch
    dated: np.ndarray  # for each user, whether the order is known
    size: int
    learning: Learning  # grades the stars

    @classmethod
    def of(cls, ratings: Ratings, learning: Learning, progress: Progress) -> "Histories":
        films, stars = ratings.films.astype(np.uint32), ratings.stars.copy()
        starts, times = ratings.starts.astype(np.int64), ratings.times
        dated = np.zeros(len(starts) - 1, bool)

        def sort(users: slice) -> None:
            assert times is not None
            edges = starts[users.start : users.stop + 1]
            span = slice(edges[0], edges[-1])
            order, dated[users] = _oldest_first(times[span], edges - edges[0])
            films[span], stars[span] = films[span][order], stars[span][order]

        if times is not None:
            tasks = spans(len(dated), USERS_AT_A_TIME)
            for done, _ in enumerate(in_order(sort, tasks), 1):
                progress(done / len(tasks))
        return cls(starts, films, stars, dated, len(ratings.items), learning)

    def __len__(self) -> int:
        return len(self.dated)

    @cached_property
    def lengths(self) -> np.ndarray:
        return np.diff(self.starts)

    @cached_property
    def interest(self) -> np.ndarray:
        return grades.interest(self.stars, self.learning)

    @cached_property
    def counts(self) -> np.ndarray:
        return np.bincount(self.films, minlength=self.size)

    def totals(self, values: np.ndarray) -> np.ndarray:
        """Return the float64 sum of each film's values."""
        totals = np.zeros(self.size)
        for span in spans(len(values), 2**18):
            totals += np.bincount(self.films[span], values[span], self.size)
        return totals

    def shares(self, count: int) -> list[np.ndarray]:
        """Return `starts` in up to `count` overlapping pieces with about equal ratings."""
        cuts = self.starts.searchsorted(np.linspace(0, self.starts[-1], count + 1)[1:-1])
        return [self.starts[a : b + 1] for a, b in pairwise([0, *cuts, len(self)])]

    def of_users(self, chosen: np.ndarray) -> "Histories":
        """Return the rows where the mask `chosen` is set."""
        entries, starts = chosen.repeat(self.lengths), np.append(0, self.lengths[chosen].cumsum())
        films, stars = self.films[entries], self.stars[entries]
        return replace(self, starts=starts, films=films, stars=stars, dated=self.dated[chosen])

    def head(self, size: int) -> "Histories":
        """Return only the ratings of the first `size` films."""
        if size >= self.size:
            return self
        entries = np.flatnonzero(self.films < size)
        films, stars = self.films[entries], self.stars[entries]
        starts = entries.searchsorted(self.starts)
        return replace(self, starts=starts, films=films, stars=stars, size=size)


def _oldest_first(times: np.ndarray, starts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the order that sorts each user's times, and whether that order means anything.

    Ties are shuffled: left in order of fame, they would pass for a habit of the user's.
    """
    lengths = np.diff(starts)
    first = np.minimum.reduceat(times, starts[:-1])
    spread = np.maximum.reduceat(times, starts[:-1]) - first
    steps = (2**TIME_BITS - 1) / np.maximum(spread, 1e-9)
    keys = ((times - first.repeat(lengths)) * steps.repeat(lengths)).astype(np.int64)
    keys |= (np.arange(len(lengths)) << TIME_BITS).repeat(lengths)
    keys <<= TIE_BITS
    keys |= np.random.default_rng(0).integers(2**TIE_BITS, size=len(keys), dtype=np.uint16)
    mostly_dated = 2 * np.add.reduceat(times > 0, starts[:-1], dtype=np.int32) > lengths
    return keys.argsort(), mostly_dated & (spread > 0)
