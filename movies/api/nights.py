"""Movie night."""

from django.conf import settings
from django.db.models import Prefetch
from rest_framework import serializers

from movies.api import paging, shapes
from movies.api.endpoint import Input, operation
from movies.api.lists import Asked, ListEndpoint, MethodQuery
from movies.models import MovieNight, Rater
from movies.services.base.inputs import MAX_NAME_LENGTH
from movies.services.lists import payloads
from movies.services.lists.payloads import Data
from movies.services.sharing import nights


class Night(serializers.Serializer):
    token = serializers.CharField(help_text="Any member who has it can join.")
    url = serializers.URLField()
    page = serializers.URLField(allow_null=True, help_text="The link to share.")
    name = serializers.CharField()
    host = serializers.CharField()
    people = shapes.strings()
    joined = serializers.BooleanField()


class NightPage(paging.Paged):
    results = Night(many=True)


class NewNight(Input):
    name = serializers.CharField(max_length=MAX_NAME_LENGTH, required=False)


class NightEndpoint(ListEndpoint):
    def show(self, night: MovieNight) -> Data:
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
    @operation("nights.list", "Nights I host or joined", query=paging.PageQuery, answer=NightPage)
    def get(self, query: Asked) -> Data:
        people = Prefetch("people", Rater.objects.select_related("user").order_by("pk"), "group")
        found = nights.of(self.rater).prefetch_related(people)
        return paging.page(self.request, query, found, self.show)

    @operation("nights.create", "Start a movie night", body=NewNight, answer=Night, status=201)
    def post(self, body: Asked) -> Data:
        return self.show(nights.start(self.rater, **body))


class OneNight(NightEndpoint):
    @operation("nights.read", "One movie night", answer=Night)
    def get(self, token: str) -> Data:
        return self.show(nights.get(token))

    @operation("nights.end", "End it, as its host")
    def delete(self, token: str) -> None:
        nights.end(nights.get(token), self.rater)


class Attendance(NightEndpoint):
    @operation("nights.join", "Join", answer=Night)
    def put(self, token: str) -> Data:
        night = nights.get(token)
        nights.join(night, self.rater)
        return self.show(night)

    @operation("nights.leave", "Leave")
    def delete(self, token: str) -> None:
        nights.leave(nights.get(token), self.rater)


class GroupQuery(MethodQuery):
    unseen = serializers.BooleanField(default=True, help_text="Leave out what anyone has seen.")


class Fit(serializers.Serializer):
    name = serializers.CharField()
    fit = serializers.FloatField(help_text="From 0 to 1.")


class GroupPick(serializers.Serializer):
    movie = shapes.Film()
    score = serializers.FloatField()
    fits = Fit(many=True)


class GroupList(serializers.Serializer):
    model_version = serializers.IntegerField(allow_null=True)
    results = GroupPick(many=True)
    has_more = serializers.BooleanField()
    next = serializers.URLField(allow_null=True)


class NightList(NightEndpoint):
    @operation("nights.recommendations", "The group's list", query=GroupQuery, answer=GroupList)
    def get(self, token: str, query: Asked) -> Data:
        """Only for those who have joined. It shows none of their ratings."""
        wanted = self.wanted(query)
        listing = nights.listing(nights.get(token), self.rater, wanted, unseen=query["unseen"])
        return {
            "model_version": listing.model_version,
            "results": [
                {"movie": payloads.film(pick.film), "score": pick.score, "fits": pick.fits}
                for pick in listing.picks
            ],
            "has_more": listing.has_more,
            "next": paging.next_page(self.request, wanted.end, listing.has_more),
        }
