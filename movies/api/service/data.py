"""A service's items, ratings and users."""

from dataclasses import asdict

from rest_framework import serializers

from movies.api import paging, shapes
from movies.api.endpoint import Input, operation
from movies.api.lists import Asked
from movies.api.service.shapes import BulkOutcome, Id, Rows, ServiceEndpoint
from movies.models.films import FIRST_YEAR, LAST_YEAR
from movies.services.lists.payloads import Data
from movies.services.service_api import items, users
from movies.services.service_api.bulk import Outcome


def _labels(name: str) -> serializers.ListField:
    label = serializers.CharField(max_length=items.MAX_LABEL)
    return serializers.ListField(child=label, max_length=items.MAX_LABELS[name], required=False)


class Item(Input):
    id = Id()
    title = serializers.CharField(max_length=items.MAX_TITLE, required=False)
    year = serializers.IntegerField(
        min_value=FIRST_YEAR, max_value=LAST_YEAR, required=False, allow_null=True
    )
    genres = _labels("genres")
    tags = _labels("tags")


class ItemRows(Input):
    items = Rows(Item())


class ItemIds(Input):
    items = Rows(Id())


class ItemPage(paging.Paged):
    results = Item(many=True)


class Items(ServiceEndpoint):
    @operation("service.items", "List items", query=paging.PageQuery, answer=ItemPage)
    def get(self, query: Asked) -> Data:
        page = paging.page(self.request, query, items.listed(), lambda row: row)
        facts = items.facts_of([row.movie_id for row in page["results"]])
        present = [row for row in page["results"] if row.movie_id in facts]
        return page | {
            "results": [{"id": row.key, **asdict(facts[row.movie_id])} for row in present]
        }

    @operation("service.upsert_items", "Add or change items", body=ItemRows, answer=BulkOutcome)
    def post(self, body: Asked) -> Outcome:
        """A field that is left out keeps its value."""
        return items.upsert(body["items"])


class DeleteItems(ServiceEndpoint):
    @operation("service.delete_items", "Delete items", body=ItemIds, answer=BulkOutcome)
    def post(self, body: Asked) -> Outcome:
        """The service's ratings of them go too."""
        return items.delete(body["items"])


class Pair(Input):
    user = Id()
    item = Id()


class ServiceRating(Pair):
    """Give exactly one of stars, thumb and like."""

    stars = serializers.FloatField(min_value=0, required=False)
    thumb = serializers.ChoiceField(list(users.THUMBS), required=False)
    like = serializers.BooleanField(required=False, help_text="Only true.")
    rated_at = serializers.DateTimeField(required=False, help_text="Unix seconds work too.")


class RatingRows(Input):
    ratings = Rows(ServiceRating())
    out_of = serializers.FloatField(
        min_value=1, max_value=1000, default=5, help_text="The top of the scale of `stars`."
    )


class PairRows(Input):
    ratings = Rows(Pair())


class UserQuery(paging.PageQuery):
    user = Id()


class StoredRating(serializers.Serializer):
    item = serializers.CharField()
    stars = shapes.number_or_null("As stored, from 0.5 to 5.")
    rated_at = serializers.DateTimeField(allow_null=True)


class StoredRatings(paging.Paged):
    results = StoredRating(many=True)


class Ratings(ServiceEndpoint):
    @operation("service.ratings", "One user's ratings", query=UserQuery, answer=StoredRatings)
    def get(self, query: Asked) -> Data:
        return paging.page(
            self.request,
            query,
            users.ratings_of(query["user"]),
            lambda it: {"item": it.item, "stars": it.stars, "rated_at": it.rated_at},
        )

    @operation("service.rate", "Add or change ratings", body=RatingRows, answer=BulkOutcome)
    def post(self, body: Asked) -> Outcome:
        """They count in the user's very next list. An unknown user is added."""
        return users.rate(body["ratings"], body["out_of"])


class DeleteRatings(ServiceEndpoint):
    @operation("service.delete_ratings", "Delete ratings", body=PairRows, answer=BulkOutcome)
    def post(self, body: Asked) -> Outcome:
        return users.unrate(body["ratings"])


class UserIds(Input):
    users = Rows(Id())


class DeleteUsers(ServiceEndpoint):
    @operation("service.delete_users", "Delete users", body=UserIds, answer=BulkOutcome)
    def post(self, body: Asked) -> Outcome:
        """Their ratings go at once, and leave the next model."""
        return users.delete(body["users"])
