"""Lists for a service's users."""

from dataclasses import replace
from typing import Annotated

from pydantic import Field
from typing_extensions import TypedDict

from movies.api.endpoint import operation
from movies.api.service.endpoint import ServiceEndpoint
from movies.services.base.records import Input
from movies.services.catalogue import snapshots
from movies.services.list_parameters.filters import FILTERS
from movies.services.list_parameters.reading import (
    CURRENT,
    METHOD,
    NEIGHBORS_USED,
    OFFSET,
    ListParameters,
    N,
)
from movies.services.lists.queries import MAX_RESULTS, Query
from movies.services.lists.recommending import MAX_BASKET
from movies.services.service_api.bulk import MAX_ROWS, Id
from movies.services.service_api.lists import MAX_USERS, ItemPicks, ServiceLists, UserPicks

ITEM_LIST = ListParameters(
    [N, OFFSET, METHOD, NEIGHBORS_USED, CURRENT], [each.for_service() for each in FILTERS]
)
Ids = Annotated[list[Id], Field(fail_fast=True)]


class ListOptions(Input):
    reasons: bool = True
    """False leaves out `because`, which is quicker."""

    def lists(self, query: Query) -> ServiceLists:
        return ServiceLists(snapshots.current(), query, reasons=self.reasons)


class OneUser(ListOptions):
    user: Id


class ManyUsers(ListOptions):
    users: Ids = Field(max_length=MAX_USERS)

    example = {"users": ["ann", "bob"], "n": 3}


class UserList(UserPicks):
    model_version: int | None


class UserLists(TypedDict):
    model_version: int | None
    users: list[UserPicks]


class Recommendations(ServiceEndpoint):
    @operation("service.recommend", "One user's list", takes=ITEM_LIST)
    def get(self, query: Query, params: OneUser) -> UserList:
        """Rated items stay out. An unknown user gets what is current, or else well liked."""
        lists = params.lists(query)
        (picks,) = lists.recommend([params.user])
        return {"model_version": lists.snapshot.model_version, **picks}

    @operation("service.recommend_many", "Many users' lists", takes=ITEM_LIST)
    def post(self, query: Query, body: ManyUsers) -> UserLists:
        """In the order asked, all from one model and one state of the catalogue."""
        lists = body.lists(query)
        users = list(lists.recommend(body.users))
        return {"model_version": lists.snapshot.model_version, "users": users}


class Candidates(OneUser):
    candidates: Ids = Field(max_length=MAX_ROWS)

    example = {"user": "ann", "candidates": ["alien", "aliens"]}


class RankedCandidates(UserList):
    unknown: list[str]
    """The candidates that are not items."""


class Rank(ServiceEndpoint):
    @operation("service.rank", "Rank candidates", takes=replace(ITEM_LIST, default_n=MAX_RESULTS))
    def post(self, query: Query, body: Candidates) -> RankedCandidates:
        """Only a filter drops a candidate. Those with no score come last."""
        lists = body.lists(query)
        return {
            "model_version": lists.snapshot.model_version,
            **lists.rank(body.user, body.candidates),
            "unknown": lists.unknown(body.candidates),
        }


class ItemBasket(ListOptions):
    like: Ids = Field(min_length=1, max_length=MAX_BASKET)
    unlike: Ids = Field([], max_length=MAX_BASKET)

    example = {"like": ["alien"]}


class SimilarItems(ItemPicks):
    model_version: int | None


class Similar(ServiceEndpoint):
    @operation("service.similar", "Items like others", takes=ITEM_LIST)
    def post(self, query: Query, body: ItemBasket) -> SimilarItems:
        lists = body.lists(query)
        picks = lists.similar(body.like, body.unlike)
        return {"model_version": lists.snapshot.model_version, **picks}
