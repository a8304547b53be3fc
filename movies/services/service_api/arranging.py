"""Puts scored items in order around pins, promotions and limits for variety.

Places are filled one by one from the top, whatever page was asked for. So every page is a slice of
one list, and paging neither repeats nor skips an item.
"""

from collections import Counter, deque
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Literal, NamedTuple

import numpy as np

from movies.services.service_api.fields import Column
from movies.services.service_api.scenarios import ARRANGED_PLACES
from recommender.ranking import best_first

Placed = Literal["pinned", "promoted"]
# So many of the best items are sorted at first. Most lists never need more.
FIRST_SORTED = 200


class FilledPlace(NamedTuple):
    position: int  # in the catalogue
    placed: Placed | None = None  # None where its score put the item here


class Queue:
    """Items, best first. Only as many are sorted as have been looked at."""

    def __init__(self, positions: np.ndarray, scores: np.ndarray) -> None:
        """Take the items' catalogue positions, in the order that settles ties, and all scores."""
        self._positions, self._scores = positions, scores[positions]
        self._sorted = self.best(FIRST_SORTED)

    def best(self, count: int) -> np.ndarray:
        return self._positions[best_first(self._scores, count)]

    def first_without(self, obstacles: np.ndarray) -> int | None:
        """Return the best item whose position has no obstacle, if there is one."""
        while not len(free := self._sorted[obstacles[self._sorted] == 0]):
            if len(self._sorted) == len(self._positions):
                return None
            self._sorted = self.best(8 * len(self._sorted))
        return free.item(0)


@dataclass
class Quota:
    """A promotion, as one list is being filled."""

    share: float
    promoted: np.ndarray  # a mask over the catalogue
    queue: Queue
    listed: int = 0

    def is_due(self, place: int) -> bool:
        """Say whether its items have less than their share of the places so far, rounded."""
        return self.listed + 0.5 <= round(self.share * place, 6)


class Variety:
    """A limit for variety, as one list is being filled."""

    def __init__(self, column: Column, most: int, within: int) -> None:
        self._column, self._most, self._within = column, most, within
        self._recent: deque[set[float]] = deque()
        self._counts: Counter[float] = Counter()

    def note(self, position: int, obstacles: np.ndarray) -> None:
        """Count a listed item, and keep an obstacle on all items of each value that is used up."""
        self._recent.append(self._column.numbers_at(position))
        for number in self._recent[-1]:
            self._counts[number] += 1
            if self._counts[number] == self._most:
                obstacles += self._sharing(number)
        if len(self._recent) == self._within:
            for number in self._recent.popleft():
                if self._counts[number] == self._most:
                    obstacles -= self._sharing(number)
                self._counts[number] -= 1

    def _sharing(self, number: float) -> np.ndarray:
        return self._column.having(self._column.numbers == number)


def arrange(
    positions: np.ndarray,
    scores: np.ndarray,
    count: int,
    pins: Mapping[int, int],
    promotions: Sequence[tuple[float, np.ndarray]],
    varieties: Sequence[Variety],
) -> list[FilledPlace]:
    """Return the first `count` places of the list of `positions` and the pins.

    `scores` has a value for every catalogue position. `pins` maps a place, counted from 1, to a
    position. Each promotion is a share and a mask over the catalogue.
    """
    queue = Queue(positions, scores)
    quotas = [
        Quota(share, promoted, Queue(positions[promoted[positions]], scores))
        for share, promoted in promotions
    ]
    taken = np.zeros(len(scores), bool)
    places = list(islice(_fill(queue, taken, dict(pins), quotas, varieties), count))
    if count > ARRANGED_PLACES:
        rest = queue.best(count)
        places += map(FilledPlace, rest[~taken[rest]].tolist())
    return places[:count]


def _fill(
    queue: Queue,
    taken: np.ndarray,
    pins: dict[int, int],
    quotas: Sequence[Quota],
    varieties: Sequence[Variety],
) -> Iterator[FilledPlace]:
    """Yield the arranged places from the top, and mark each item as taken."""
    taken[list(pins.values())] = True
    obstacles = taken.astype(np.int32)

    def best_of(queue: Queue) -> int | None:
        """Return the best item that keeps the variety or, if none does, the best that is left."""
        position = queue.first_without(obstacles)
        return queue.first_without(taken) if position is None else position

    def choose(number: int) -> FilledPlace | None:
        if number in pins:
            return FilledPlace(pins.pop(number), "pinned")
        for quota in quotas:
            if quota.is_due(number) and (position := best_of(quota.queue)) is not None:
                return FilledPlace(position, "promoted")
        if (position := best_of(queue)) is not None:
            return FilledPlace(position)
        # The list is too short to reach the remaining pins, so they close it.
        return FilledPlace(pins.pop(min(pins)), "pinned") if pins else None

    for number in range(1, ARRANGED_PLACES + 1):
        if (place := choose(number)) is None:
            return
        taken[place.position] = True
        obstacles[place.position] += 1
        for quota in quotas:
            quota.listed += quota.promoted.item(place.position)
        for variety in varieties:
            variety.note(place.position, obstacles)
        yield place
