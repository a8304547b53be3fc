"""Lists for a service: only of its items, and only in its ids."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NotRequired

from typing_extensions import TypedDict

from movies.errors import InvalidInput
from movies.models import Collection
from movies.services.base import sql
from movies.services.catalogue import snapshots
from movies.services.catalogue.snapshots import Snapshot
from movies.services.list_parameters.filters import Caller
from movies.services.lists import payloads, recommending
from movies.services.lists.listings import Basis, Entry, Listing, Term
from movies.services.lists.queries import Condition, Filters, Query
from movies.services.ratings import tastes
from movies.services.ratings.tastes import Taste
from movies.services.service_api import collections, ids

MAX_USERS = 1000
MAX_RESULTS_A_CALL = 100_000
# Users whose ratings are read in one query, and so are in memory together.
READ_TOGETHER = 100


class ItemReason(TypedDict):
    item: str
    value: float
    """What it added to the score."""
    link: NotRequired[payloads.Link]


class ItemPick(TypedDict):
    item: str
    score: float | None
    stars: float | None
    """Predicted. Null where the data is only likes."""
    because: NotRequired[list[ItemReason]]


class ItemPicks(TypedDict):
    basis: Basis
    has_more: bool
    results: list[ItemPick]


class UserPicks(ItemPicks):
    user: str


@dataclass(frozen=True)
class ServiceCaller(Caller):
    """A service names a collection by its name, and a film by its own id for it."""

    def collection(self, name: int | str) -> Collection:
        return collections.get(str(name))

    def film_ids(self, names: Sequence[str]) -> list[int]:
        """Return the films of those ids that are items, and pass over the others."""
        return ids.items(snapshots.current()).films(names)


class ServiceLists:
    """Makes the lists of one call, all from one query and one state of the catalogue and model."""

    def __init__(self, snapshot: Snapshot, query: Query, *, reasons: bool = True) -> None:
        self.snapshot = snapshot
        self.items = ids.items(snapshot)
        self.reasons = reasons
        # The mask is made once, however many users it serves.
        mask = query.filters.allowed(snapshot) & self.items.mask
        self.query = replace(query, filters=Filters([Condition("", lambda snapshot: mask)]))

    def recommend(self, users: Sequence[str]) -> Iterator[UserPicks]:
        """Yield a list for each user. One who is unknown gets what is current or well liked."""
        if len(users) * self.query.end > MAX_RESULTS_A_CALL:
            raise InvalidInput(
                f"Ask for at most {MAX_RESULTS_A_CALL:,} results a call, users x (offset + n)."
            )
        if self.query.method == "binary" and self.query.neighbors_used and len(users) > 1:
            raise InvalidInput("binary is slow with neighbors_used, so ask for one user at a time.")
        for user, taste in zip(users, _tastes(users), strict=True):
            listing = recommending.recommend(taste, self.query, self.snapshot)
            yield {"user": user, **self._picks(listing)}

    def rank(self, user: str, candidates: Sequence[str]) -> UserPicks:
        """Return the user's order of those candidates that are items."""
        (taste,) = _tastes([user])
        listing = recommending.rank(taste, self.items.films(candidates), self.query, self.snapshot)
        return {"user": user, **self._picks(listing)}

    def unknown(self, items: Sequence[str]) -> list[str]:
        return [item for item in dict.fromkeys(items) if item not in self.items.film_of]

    def similar(self, like: Sequence[str], unlike: Sequence[str]) -> ItemPicks:
        if unknown := self.unknown([*like, *unlike]):
            raise ids.unknown_item(unknown[0])
        liked, unliked = self.items.films(like), self.items.films(unlike)
        return self._picks(
            recommending.similar(liked, self.query, unlike=unliked, snapshot=self.snapshot)
        )

    def _picks(self, listing: Listing) -> ItemPicks:
        return {
            "basis": listing.basis,
            "has_more": listing.has_more,
            "results": [self._pick(entry) for entry in listing.entries],
        }

    def _pick(self, entry: Entry) -> ItemPick:
        item_of = self.items.item_of
        pick = ItemPick(item=item_of[entry.film.id], score=entry.score, stars=entry.stars)
        if self.reasons:
            pick["because"] = [
                _reason(item_of[term.film.id], term)
                for term in entry.because
                if term.film and term.film.id in item_of
            ]
        return pick


def _reason(item: str, term: Term) -> ItemReason:
    reason = ItemReason(item=item, value=term.value)
    if link := payloads.link(term):
        reason["link"] = link
    return reason


def _tastes(users: Sequence[str]) -> Iterator[Taste]:
    """Yield each user's taste, which is empty for one who is unknown."""
    for batch in sql.batches(users, READ_TOGETHER):
        rater_of = ids.raters_of(batch)
        taste_of = dict(zip(rater_of, tastes.of_each(list(rater_of.values())), strict=True))
        yield from (taste_of.get(user, Taste()) for user in batch)
