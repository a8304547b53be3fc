"""Lists for a service's users."""

from dataclasses import replace
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator
from typing_extensions import TypedDict

from movies.api.endpoint import operation
from movies.api.service.endpoint import ServiceEndpoint
from movies.errors import InvalidFields
from movies.models.scenarios import MAX_NAME_LENGTH
from movies.services.base.records import Input
from movies.services.catalogue import snapshots
from movies.services.list_parameters.reading import (
    CURRENT,
    METHOD,
    NEIGHBORS_USED,
    OFFSET,
    PARTS,
    N,
)
from movies.services.lists.queries import LIST_SIZE, MAX_RESULTS
from movies.services.lists.recommending import MAX_BASKET
from movies.services.service_api import conditions, rankings
from movies.services.service_api.answers import ItemPicks, UserPicks
from movies.services.service_api.bulk import MAX_ROWS, Id
from movies.services.service_api.conditions import FieldConditions
from movies.services.service_api.lists import MAX_USERS, HomePageRow, ServiceLists
from movies.services.service_api.queries import (
    SCENARIO,
    SERVICE_FILTERS,
    SESSION,
    ServiceListParameters,
    ServiceQuery,
)

MAX_PAGE_ROWS = 20
MAX_ROW_SIZE = 100
SCORING = [METHOD, NEIGHBORS_USED, CURRENT, PARTS]
MANY_LISTS = ServiceListParameters([N, OFFSET, *SCORING, SCENARIO], SERVICE_FILTERS)
ONE_LIST = ServiceListParameters([*MANY_LISTS.settings, SESSION], SERVICE_FILTERS)
HOME_PAGE = ServiceListParameters([*SCORING, SESSION], SERVICE_FILTERS)
Ids = Annotated[list[Id], Field(fail_fast=True)]


class ListOptions(Input):
    reasons: bool = True
    """False leaves out `because`, which is quicker."""

    def lists(self, query: ServiceQuery) -> ServiceLists:
        return ServiceLists(snapshots.current(), query, reasons=self.reasons)


class OneUser(ListOptions):
    user: Id | None = None

    def require_user_or_session(self, query: ServiceQuery) -> None:
        if self.user is None and not query.session:
            raise InvalidFields({"user": "This field is required, unless you give a session."})


class OneUsersList(UserPicks):
    model_version: int | None


def _answer(lists: ServiceLists, ranking: rankings.Ranking, user: str | None) -> OneUsersList:
    return {"model_version": lists.snapshot.model_version, **lists.one(ranking, user)}


class ManyUsers(ListOptions):
    users: Ids = Field(max_length=MAX_USERS)

    example = {"users": ["ann", "bob"], "n": 3}


class UserLists(TypedDict):
    model_version: int | None
    users: list[UserPicks]


class ServiceRecommendations(ServiceEndpoint):
    @operation("service.recommend", "One user's list", takes=ONE_LIST)
    def get(self, query: ServiceQuery, params: OneUser) -> OneUsersList:
        """Rated and played items stay out. An unknown user gets what is current or well liked."""
        params.require_user_or_session(query)
        return _answer(params.lists(query), rankings.Recommended(), params.user)

    @operation("service.recommend_many", "Many users' lists", takes=MANY_LISTS)
    def post(self, query: ServiceQuery, body: ManyUsers) -> UserLists:
        """In the order asked, all from one model and one state of the catalogue."""
        lists = body.lists(query)
        users = list(lists.for_each(body.users))
        return {"model_version": lists.snapshot.model_version, "users": users}


class Candidates(OneUser):
    candidates: Ids = Field(max_length=MAX_ROWS)

    example = {"user": "ann", "candidates": ["alien", "aliens"]}


class RankedCandidates(OneUsersList):
    unknown: list[str]
    """The candidates that are not items."""


class Rank(ServiceEndpoint):
    @operation("service.rank", "Rank candidates", takes=replace(ONE_LIST, default_n=MAX_RESULTS))
    def post(self, query: ServiceQuery, body: Candidates) -> RankedCandidates:
        """Only a filter, a condition or its window drops a candidate. Unscored ones come last."""
        body.require_user_or_session(query)
        lists = body.lists(query)
        ranked = _answer(lists, lists.ranked(body.candidates), body.user)
        return {**ranked, "unknown": lists.unknown(body.candidates)}


class ItemBasket(OneUser):
    like: Ids = Field(min_length=1, max_length=MAX_BASKET)
    unlike: Ids = Field([], max_length=MAX_BASKET)

    example = {"like": ["alien"]}


class SimilarItems(ServiceEndpoint):
    @operation("service.similar", "Items like others", takes=ONE_LIST)
    def post(self, query: ServiceQuery, body: ItemBasket) -> OneUsersList:
        """With a user, their taste reorders the items, and those they rated or played stay out."""
        lists = body.lists(query)
        return _answer(lists, lists.similar(body.like, body.unlike), body.user)


class TrendingItems(ServiceEndpoint):
    @operation("service.trending", "Trending items", takes=ONE_LIST)
    def get(self, query: ServiceQuery, params: OneUser) -> OneUsersList:
        """A score is about how many people rated or played the item lately."""
        return _answer(params.lists(query), rankings.Trending(), params.user)


class HomePageRowRequest(Input):
    name: str = Field("", max_length=100)
    """Anything. The answer repeats it."""
    kind: Literal["recommendations", "similar", "trending"] = "recommendations"
    n: int = Field(LIST_SIZE, ge=1, le=MAX_ROW_SIZE)
    scenario: str | None = Field(None, min_length=1, max_length=MAX_NAME_LENGTH)
    conditions: FieldConditions = []
    like: Ids = Field([], max_length=MAX_BASKET)
    """For the kind `similar`."""

    @model_validator(mode="after")
    def _like_suits_kind(self) -> Self:
        if bool(self.like) != (self.kind == "similar"):
            raise ValueError("A row of the kind similar needs like, and no other row takes it.")
        return self

    def as_row(self, lists: ServiceLists) -> HomePageRow:
        condition = conditions.checked(self.conditions, lists.snapshot)
        return HomePageRow(self._ranking(lists), self.n, self.scenario or "", condition)

    def _ranking(self, lists: ServiceLists) -> rankings.Ranking:
        if self.kind == "similar":
            return lists.similar(self.like)
        return rankings.Trending() if self.kind == "trending" else rankings.Recommended()


class HomePageRequest(OneUser):
    rows: list[HomePageRowRequest] = Field(min_length=1, max_length=MAX_PAGE_ROWS)

    example = {"user": "ann", "rows": [{"name": "For you"}, {"name": "Now", "kind": "trending"}]}


class ItemRow(ItemPicks):
    name: str


class HomePage(TypedDict):
    model_version: int | None
    user: str | None
    rows: list[ItemRow]


class HomePageRows(ServiceEndpoint):
    @operation("service.rows", "Several lists for a home page", takes=HOME_PAGE)
    def post(self, query: ServiceQuery, body: HomePageRequest) -> HomePage:
        """No item is in two rows. The call's own filters and conditions apply to every row."""
        lists = body.lists(query)
        made = lists.rows([row.as_row(lists) for row in body.rows], body.user)
        return {
            "model_version": lists.snapshot.model_version,
            "user": body.user,
            "rows": [
                {"name": row.name, **picks} for row, picks in zip(body.rows, made, strict=True)
            ],
        }
