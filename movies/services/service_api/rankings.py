"""The kinds of list that a service can ask for, before a scenario changes their order."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from movies.services.builds import rankers
from movies.services.catalogue.snapshots import Snapshot
from movies.services.lists import recommending, trending
from movies.services.lists.listings import Listing
from movies.services.lists.queries import Query
from movies.services.ratings.tastes import Taste


class Ranking(ABC):
    # Whether the user's taste, which is no part of the scores, has to be applied to them.
    needs_personalising: ClassVar[bool] = False
    # Whether items without a score stay in the list, at its end.
    keeps_unscored: ClassVar[bool] = False

    @abstractmethod
    def listing(self, snapshot: Snapshot, taste: Taste, query: Query) -> Listing:
        """Return a page in order of score, which is quicker than working out every score."""

    @abstractmethod
    def scores(self, snapshot: Snapshot, taste: Taste, query: Query) -> np.ndarray:
        """Return the score at every catalogue position, with NaN where there is none."""

    def offered(self, snapshot: Snapshot, taste: Taste) -> np.ndarray:
        """Return a mask of the positions that such a list may hold, even as pins."""
        return ~snapshot.catalogue.mask(taste.dealt_with)


@dataclass(frozen=True)
class Recommended(Ranking):
    def listing(self, snapshot: Snapshot, taste: Taste, query: Query) -> Listing:
        return recommending.recommend(taste, query, snapshot)

    def scores(self, snapshot: Snapshot, taste: Taste, query: Query) -> np.ndarray:
        ranker = recommending.ranker_for(snapshot, taste, query)
        if ranker is None:
            return snapshot.crowd.liking
        return recommending.scores_by_position(snapshot, ranker, taste, query)


@dataclass(frozen=True)
class Ranked(Recommended):
    candidates: list[int]

    keeps_unscored = True

    def listing(self, snapshot: Snapshot, taste: Taste, query: Query) -> Listing:
        return recommending.rank(taste, self.candidates, query, snapshot)

    def offered(self, snapshot: Snapshot, taste: Taste) -> np.ndarray:
        return snapshot.catalogue.mask(self.candidates)


@dataclass(frozen=True)
class Similar(Ranking):
    like: list[int]
    unlike: list[int]

    needs_personalising = True

    def listing(self, snapshot: Snapshot, taste: Taste, query: Query) -> Listing:
        unseen = query.without(taste.dealt_with)
        return recommending.similar(
            self.like, unseen, unlike=self.unlike, taste=taste, snapshot=snapshot
        )

    def scores(self, snapshot: Snapshot, taste: Taste, query: Query) -> np.ndarray:
        return recommending.similarities_by_position(snapshot, self.like, self.unlike, query)

    def offered(self, snapshot: Snapshot, taste: Taste) -> np.ndarray:
        return ~snapshot.catalogue.mask([*taste.dealt_with, *self.like, *self.unlike])


@dataclass(frozen=True)
class Trending(Ranking):
    def listing(self, snapshot: Snapshot, taste: Taste, query: Query) -> Listing:
        return trending.films(taste, query, snapshot)

    def scores(self, snapshot: Snapshot, taste: Taste, query: Query) -> np.ndarray:
        ranker, size = rankers.find(snapshot), len(snapshot.catalogue)
        if ranker is None:
            return np.full(size, np.nan)
        people = ranker.model.trending(snapshot.at)
        return ranker.by_position(np.where(people > 0, people.round(1), np.nan), size)
