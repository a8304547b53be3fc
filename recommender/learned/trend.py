"""What is current: each film's recent ratings and plays, and how new it is."""

import time
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from recommender.learned.settings import DAY, SETTINGS, YEAR, HalfLives

# One person's rating never shows in a trend, since that would tell others what they have seen.
ONE_PERSON = max(SETTINGS.interest)
THREE_PEOPLE = 2.05  # two ratings cannot add up to this
LIFT_DAMPING = 0.3  # added to a film's recent likes, and to those expected of it
LEADER_DAMPING = 2  # added to the leading film's recent likes, so that a thin trend counts less
FRESH = 20  # with so many recent likes in all, the present counts half
STEPS = 64  # a `Moment` serves for this fraction of the quick half-life


class Moment(NamedTuple):
    """The trend at one time. `formula.Signals` describes the first four fields."""

    quick_trend: np.ndarray
    slow_trend: np.ndarray
    lift: np.ndarray
    youth: np.ndarray
    people: np.ndarray  # who rated or played each film lately; 0 if they are too few to name
    freshness: float  # from 0, where the data has no times or ended long ago, toward 1


@dataclass(frozen=True)
class Trend:
    """Sums of events for each film, in which an event counts less the older it is."""

    half_lives: HalfLives
    sums: np.ndarray  # (quick likes, slow likes, people) x films, as they stood at `time`
    time: float
    first_rated: np.ndarray  # each film's earliest Unix time; infinite if it has none
    years: np.ndarray  # of release; 0 if unknown
    counts: np.ndarray  # of all its ratings

    @classmethod
    def empty(cls, half_lives: HalfLives, years: np.ndarray, counts: np.ndarray) -> "Trend":
        never = np.full(len(counts), np.inf)
        return cls(half_lives, np.zeros((3, len(counts))), 0.0, never, years, counts)

    def counting(
        self,
        films: np.ndarray,
        times: np.ndarray,
        interest: np.ndarray,
        is_backlog: np.ndarray | bool = False,
    ) -> "Trend":
        """Return the trend with these events too. One with a time of 0 or NaN is passed over."""
        dated = times > 0
        if not dated.any():
            return self
        # An event dated in the future would make all the real ones seem long past.
        times = np.minimum(np.where(dated, times, 0), time.time())
        latest = max(self.time, float(times.max()))
        ages, timely = latest - times, dated * np.where(is_backlog, SETTINGS.backlog, 1)
        sums = self._faded_sums(latest)
        weights = timely * interest, dated * interest, timely
        for row, weight, half_life in zip(sums, weights, self._seconds, strict=True):
            row += np.bincount(films, weight * np.exp2(-ages / half_life), len(row))
        return replace(self, sums=sums, time=latest)

    def at(self, when: float) -> Moment:
        """Return the trend at this Unix time. The last answer is kept for the next query."""
        step = min(self._seconds[0] / STEPS, DAY)
        when = self.time + max(when - self.time, 0) // step * step
        if (moment := self._last_moment.get(when)) is None:
            moment = self._moment(when)
            self._last_moment.clear()
            self._last_moment[when] = moment
        return moment

    def appetite(self, films: np.ndarray, pulls: np.ndarray, when: float) -> float:
        """Return 1 for a member who likes recent films, falling toward 0 for a lover of old ones.

        It starts from two imagined likes of recent films, so that one old film decides little.
        """
        likes = pulls.clip(0)
        years = (max(when, self.time) - self._appeared[films]).clip(0) / YEAR
        recentness = 4 * 0.25 ** (years / SETTINGS.recent_years)
        return min(float(likes @ recentness + 2) / (float(likes.sum()) + 2), 1.0)

    def _moment(self, when: float) -> Moment:
        quick, slow, people = self._faded_sums(when)
        quick, slow = (quick - ONE_PERSON).clip(0), (slow - ONE_PERSON).clip(0)
        expected = self.counts * (quick.sum() / max(self.counts.sum(), 1))
        youth_half_life = SETTINGS.youth_half_lives * self._seconds[0]
        # The bound keeps out the tiniest floats, with which processors are slow.
        youth = np.exp2(-((when - self._appeared) / youth_half_life).clip(0, 60))
        # Being new counts only as people show that they want to see the film.
        youth *= self.counts / (self.counts + 1)
        return Moment(
            quick_trend=(quick / (quick.max(initial=0) + LEADER_DAMPING)).astype(np.float32),
            slow_trend=(slow / (slow.max(initial=0) + LEADER_DAMPING)).astype(np.float32),
            lift=np.log((quick + LIFT_DAMPING) / (expected + LIFT_DAMPING), dtype=np.float32),
            youth=youth.astype(np.float32),
            people=np.where(people >= THREE_PEOPLE, people, 0),
            freshness=float(slow.sum() / (slow.sum() + FRESH)),
        )

    def _faded_sums(self, when: float) -> np.ndarray:
        return self.sums * np.exp2((self.time - when) / self._seconds)[:, None]

    @cached_property
    def _seconds(self) -> np.ndarray:
        """The half-life of each row of `sums`."""
        quick, slow = self.half_lives
        return DAY * np.array([quick, slow, np.clip(quick, *SETTINGS.trending_days)])

    @cached_property
    def _appeared(self) -> np.ndarray:
        """When each film came out: at its first rating, unless its year shows it to be older."""
        new_year = np.where(self.years > 0, (self.years.astype(float) - 1970) * YEAR, np.inf)
        is_dated = np.isfinite(self.first_rated)
        return np.where(
            is_dated,
            np.minimum(self.first_rated, new_year + 1.5 * YEAR),
            np.where(self.years > 0, new_year, -np.inf),
        )

    @cached_property
    def _last_moment(self) -> dict[float, Moment]:
        return {}
