"""Lists for a service's users."""

from typing import Any

from rest_framework import serializers

from movies.api import fields, paging, shapes
from movies.api.endpoint import operation
from movies.api.lists import LIST_SIZE, Asked, Facts
from movies.api.service.shapes import Id, ServiceEndpoint
from movies.services.base.inputs import MAX_NAME_LENGTH
from movies.services.catalogue import snapshots
from movies.services.list_parameters.filters import FILTERS
from movies.services.list_parameters.reading import METHOD, OFFSET, ListParameters, N
from movies.services.list_parameters.values import Given
from movies.services.lists.payloads import Data
from movies.services.lists.queries import MAX_RESULTS
from movies.services.lists.recommending import MAX_BASKET
from movies.services.service_api.bulk import MAX_ROWS
from movies.services.service_api.lists import MAX_USERS, ServiceCaller, ServiceLists


class Ids(fields.Many):
    separator = None  # an id may hold a comma

    def __init__(self, most: int, **options: Any) -> None:
        super().__init__(child=Id(), max_length=most, **options)


class Options(paging.PageQuery, Facts):
    n = paging.size(LIST_SIZE)
    method = fields.method()
    collection = serializers.CharField(
        max_length=MAX_NAME_LENGTH, required=False, help_text="Keep to the collection of this name."
    )
    exclude = Ids(MAX_ROWS, required=False, help_text="Items to leave out.")
    reasons = serializers.BooleanField(default=True, help_text="False is quicker.")


class OneUser(Options):
    user = Id()


class ManyUsers(Options):
    users = Ids(MAX_USERS)


class Candidates(OneUser):
    n = paging.size(MAX_RESULTS)
    candidates = Ids(MAX_ROWS)


class ItemBasket(Options):
    like = Ids(MAX_BASKET, min_length=1)
    unlike = Ids(MAX_BASKET, required=False)


class ItemReason(serializers.Serializer):
    item = serializers.CharField()
    value = serializers.FloatField(help_text="What it added to the score.")


class ItemPick(serializers.Serializer):
    item = serializers.CharField()
    score = shapes.number_or_null()
    stars = shapes.number_or_null("Predicted. Null where the data is only likes.")
    because = ItemReason(many=True, required=False)


class ItemPicks(serializers.Serializer):
    basis = shapes.Basis().fields["basis"]
    has_more = serializers.BooleanField()
    results = ItemPick(many=True)


class UserPicks(ItemPicks):
    user = serializers.CharField()


class Versioned(serializers.Serializer):
    model_version = serializers.IntegerField(allow_null=True)


class SimilarItems(Versioned, ItemPicks):
    pass


class UserList(Versioned, UserPicks):
    pass


class UserLists(Versioned):
    users = UserPicks(many=True)


class RankedCandidates(UserList):
    unknown = shapes.strings()


def _prepare(asked: Asked, n: int = LIST_SIZE) -> tuple[ServiceLists, Data]:
    parameters = ListParameters([N, OFFSET, METHOD], [each.for_service() for each in FILTERS], n)
    query = parameters.read(Given({}, asked), ServiceCaller())
    lists = ServiceLists(snapshots.current(), query, reasons=asked["reasons"])
    return lists, {"model_version": lists.snapshot.model_version}


class Recommendations(ServiceEndpoint):
    @operation("service.recommend", "One user's list", query=OneUser, answer=UserList)
    def get(self, query: Asked) -> Data:
        """Rated items stay out. An unknown user gets well-liked items."""
        lists, answer = _prepare(query)
        return answer | next(lists.recommend([query["user"]]))

    @operation("service.recommend_many", "Many users' lists", body=ManyUsers, answer=UserLists)
    def post(self, body: Asked) -> Data:
        """In the order asked, all from one model."""
        lists, answer = _prepare(body)
        return answer | {"users": list(lists.recommend(body["users"]))}


class Rank(ServiceEndpoint):
    @operation("service.rank", "Rank candidates", body=Candidates, answer=RankedCandidates)
    def post(self, body: Asked) -> Data:
        """Only a filter drops a candidate. Those with no score come last."""
        lists, answer = _prepare(body, MAX_RESULTS)
        return (
            answer
            | lists.rank(body["user"], body["candidates"])
            | {"unknown": lists.unknown(body["candidates"])}
        )


class Similar(ServiceEndpoint):
    @operation("service.similar", "Items like others", body=ItemBasket, answer=SimilarItems)
    def post(self, body: Asked) -> Data:
        lists, answer = _prepare(body)
        return answer | lists.similar(body["like"], body.get("unlike", ()))
