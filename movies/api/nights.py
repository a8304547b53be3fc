"""Movie night."""

from django.conf import settings
from django.db.models import Prefetch
from typing_extensions import TypedDict

from movies.api import fields, paging
from movies.api.endpoint import Endpoint, operation
from movies.api.paging import PAGED, Page
from movies.models import MovieNight, Rater
from movies.services.base.records import Input
from movies.services.list_parameters.reading import (
    CURRENT,
    METHOD,
    OFFSET,
    SPREAD,
    ListParameters,
    N,
)
from movies.services.lists import payloads
from movies.services.lists.queries import Query
from movies.services.sharing import nights

GROUP_LIST = ListParameters([N, OFFSET, METHOD, CURRENT, SPREAD])


class Night(TypedDict):
    token: str
    """Any member who has it can join."""
    url: str
    page: str | None
    """The link to share."""
    name: str
    host: str
    people: list[str]
    joined: bool


class NewNight(Input):
    name: fields.Name = "Movie night"

    example = {"name": "Friday"}


class NightEndpoint(Endpoint):
    def show(self, night: MovieNight) -> Night:
        people = getattr(night, "group", None) or nights.people(night)
        return {
            "token": night.token,
            "url": self.link("api-night", night.token),
            "page": None if settings.API_ONLY else self.link("night", night.token),
            "name": night.name,
            "host": str(night.host),
            "people": [str(person) for person in people],
            "joined": self.rater in people,
        }


class Nights(NightEndpoint):
    @operation("nights.list", "Nights I host or joined", takes=PAGED)
    def get(self, query: Query) -> Page[Night]:
        people = Prefetch("people", Rater.objects.select_related("user").order_by("pk"), "group")
        own_nights = nights.of(self.rater).prefetch_related(people)
        return paging.page(self.request, query, own_nights, self.show)

    @operation("nights.create", "Start a movie night", status=201)
    def post(self, body: NewNight) -> Night:
        return self.show(nights.start(self.rater, body.name))


class OneNight(NightEndpoint):
    @operation("nights.read", "One movie night")
    def get(self, token: str) -> Night:
        return self.show(nights.get(token))

    @operation("nights.end", "End it, as its host")
    def delete(self, token: str) -> None:
        nights.end(nights.get(token), self.rater)


class Attendance(NightEndpoint):
    @operation("nights.join", "Join")
    def put(self, token: str) -> Night:
        """From the group's list, the others can tell what this member has seen or disliked."""
        night = nights.get(token)
        nights.join(night, self.rater)
        return self.show(night)

    @operation("nights.leave", "Leave")
    def delete(self, token: str) -> None:
        nights.leave(nights.get(token), self.rater)


class GroupParams(Input):
    unseen: bool = True
    """Leave out what anyone has seen."""


class NightPick(TypedDict):
    movie: payloads.Film
    score: float
    fits: list[nights.Fit]
    """How well it suits each person, from 0 to 1."""


class GroupList(TypedDict):
    model_version: int | None
    results: list[NightPick]
    has_more: bool
    next: str | None


class NightList(NightEndpoint):
    @operation("nights.recommendations", "The group's list", takes=GROUP_LIST)
    def get(self, token: str, query: Query, params: GroupParams) -> GroupList:
        """Only for those who have joined. It shows none of their stars."""
        listing = nights.listing(nights.get(token), self.rater, query, unseen=params.unseen)
        return {
            "model_version": listing.model_version,
            "results": [
                {"movie": payloads.film(pick.film), "score": pick.score, "fits": pick.fits}
                for pick in listing.picks
            ],
            "has_more": listing.has_more,
            "next": paging.next_page(self.request, query, listing.has_more),
        }
