"""What the endpoints with ranked lists share: their parameters, their answer and its limit."""

from collections.abc import Iterable
from typing import NotRequired

from movies.api import paging
from movies.api.endpoint import Endpoint
from movies.services.list_parameters.reading import (
    CURRENT,
    METHOD,
    NEIGHBORS_USED,
    OFFSET,
    PARTS,
    SPREAD,
    ListParameters,
    N,
)
from movies.services.lists import payloads
from movies.services.lists.listings import Entry, Listing
from movies.services.lists.queries import Query
from movies.services.ratings import tastes
from movies.services.ratings.tastes import Taste

SIMILAR = ListParameters([N, OFFSET, METHOD, NEIGHBORS_USED, PARTS])
RANKED = ListParameters([*SIMILAR.settings, CURRENT])
FOR_YOU = ListParameters([*RANKED.settings, SPREAD])


class RankedList(payloads.Picks):
    has_more: bool
    next: NotRequired[str | None]
    """Only after a GET."""


def check_parts(entries: Iterable[Entry], query: Query) -> None:
    if query.parts:
        payloads.PartBudget().spend(entries)


class ListEndpoint(Endpoint):
    def taste(self) -> Taste:
        viewer = self.viewer
        return tastes.of(viewer) if viewer else Taste()

    def ranked(self, listing: Listing, query: Query) -> RankedList:
        check_parts(listing.entries, query)
        picks = payloads.listing(listing, parts=query.parts)
        answer: RankedList = {**picks, "has_more": listing.has_more}
        if self.request.method != "POST":
            answer["next"] = paging.next_page(self.request, query, listing.has_more)
        return answer
