"""Lists for a service: only of its items, and only in its ids."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from movies.errors import InvalidInput
from movies.services.catalogue import snapshots
from movies.services.catalogue.snapshots import Snapshot
from movies.services.lists import recommending
from movies.services.lists.listings import Entry, Listing
from movies.services.lists.payloads import Data
from movies.services.lists.queries import Filters, Query
from movies.services.ratings import tastes
from movies.services.ratings.tastes import Taste
from movies.services.service_api import collections, ids
from movies.services.sharing import collections as all_collections

MAX_USERS = 1000
MAX_RESULTS_A_CALL = 100_000


@dataclass(frozen=True)
class OnlyItems(Filters):
    """Keeps to a mask over one snapshot's catalogue, made once however many users it serves."""

    mask: np.ndarray = field(kw_only=True)

    def allowed(self, snapshot: Snapshot) -> np.ndarray:
        return super().allowed(snapshot) & self.mask


class Lists:
    """The catalogue and model of one call."""

    def __init__(self, snapshot: Snapshot | None = None, *, reasons: bool = True) -> None:
        self.snapshot = snapshot or snapshots.current()
        self.items = ids.items(self.snapshot)
        self.reasons = reasons

    def filters(self, collection: str = "", exclude: Sequence[str] = (), **facts: Any) -> Filters:
        """Unknown items in `exclude` are passed over."""
        only = all_collections.film_ids(collections.get(collection)) if collection else None
        asked = Filters(only=only, exclude=self.items.films(exclude), **facts)
        return OnlyItems(mask=asked.allowed(self.snapshot) & self.items.mask)

    def recommend(self, users: Sequence[str], query: Query) -> Iterator[Data]:
        """One list for each user. One who is unknown gets well-liked items."""
        if len(users) * query.end > MAX_RESULTS_A_CALL:
            raise InvalidInput(
                f"Ask for at most {MAX_RESULTS_A_CALL:,} results a call, users x (offset + n)."
            )
        rater_of = ids.raters_of(users)
        for user in users:
            taste = tastes.of(rater_of[user]) if user in rater_of else Taste()
            yield {
                "user": user,
                **self._listed(recommending.recommend(taste, query, self.snapshot)),
            }

    def rank(self, user: str, candidates: Sequence[str], query: Query) -> Data:
        rater = ids.raters_of([user]).get(user)
        taste = tastes.of(rater) if rater else Taste()
        listing = recommending.rank(taste, self.items.films(candidates), query, self.snapshot)
        unknown = [item for item in dict.fromkeys(candidates) if item not in self.items.film_of]
        return {"user": user, **self._listed(listing), "unknown": unknown}

    def similar(self, like: Sequence[str], unlike: Sequence[str], query: Query) -> Data:
        for item in [*like, *unlike]:
            if item not in self.items.film_of:
                raise ids.unknown_item(item)
        liked, unliked = self.items.films(like), self.items.films(unlike)
        return self._listed(
            recommending.similar(liked, query, unlike=unliked, snapshot=self.snapshot)
        )

    def _listed(self, listing: Listing) -> Data:
        return {
            "basis": listing.basis,
            "has_more": listing.has_more,
            "results": [self._entry(entry) for entry in listing.entries],
        }

    def _entry(self, entry: Entry) -> Data:
        item_of = self.items.item_of
        data: Data = {"item": item_of[entry.film.id], "score": entry.score, "stars": entry.stars}
        if self.reasons:
            data["because"] = [
                {"item": item_of[term.film.id], "value": term.value}
                for term in entry.because
                if term.film and term.film.id in item_of
            ]
        return data
