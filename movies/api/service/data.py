"""A service's items, ratings and users."""

from typing import Annotated

from pydantic import Field

from movies.api import paging
from movies.api.endpoint import operation
from movies.api.paging import PAGED, Page
from movies.api.service.endpoint import ServiceEndpoint, unchecked
from movies.services.base.records import Input
from movies.services.lists.queries import Query
from movies.services.service_api import items, users
from movies.services.service_api.bulk import Id, Outcome
from movies.services.service_api.items import Item

IdRows = Annotated[list[object], unchecked(list[Id])]


class ItemRows(Input):
    items: Annotated[list[object], unchecked(list[Item])]

    example = {
        "items": [
            {"id": "alien", "title": "Alien", "year": 1979, "genres": ["Horror", "Sci-Fi"]},
            {"id": "aliens", "title": "Aliens", "year": 1986, "genres": ["Action", "Sci-Fi"]},
            {"id": "amelie", "title": "Amélie", "year": 2001, "genres": ["Romance"]},
        ]
    }


class ItemIds(Input):
    items: IdRows

    example = {"items": ["aliens"]}


class ItemsToDelete(ItemIds):
    example = {"items": ["amelie"]}


class ServiceItems(ServiceEndpoint):
    @operation("service.items", "List items", takes=PAGED)
    def get(self, query: Query) -> Page[items.StoredItem]:
        film_of = dict(items.listed().values_list("key", "movie")[query.offset : query.end])
        results = items.stored(film_of)
        return paging.counted(self.request, query, results, items.listed().count())

    @operation("service.upsert_items", "Add or change items")
    def post(self, body: ItemRows) -> Outcome:
        """A field that is left out keeps its value."""
        return items.upsert(body.items)


class DeleteItems(ServiceEndpoint):
    @operation("service.delete_items", "Delete items")
    def post(self, body: ItemsToDelete) -> Outcome:
        """The service's ratings and events of them go too."""
        return items.delete(body.items)


class RatingsToStore(Input):
    ratings: Annotated[list[object], unchecked(list[users.ServiceRating])]
    out_of: float = Field(5, ge=1, le=1000)
    """The top of the scale of `stars`."""

    example = {
        "ratings": [
            {"user": "ann", "item": "alien", "stars": 4.5},
            {"user": "bob", "item": "aliens", "thumb": "up"},
        ]
    }


class WhoseRatings(Input):
    user: Id


class ServiceRatings(ServiceEndpoint):
    @operation("service.ratings", "One user's ratings", takes=PAGED)
    def get(self, query: Query, params: WhoseRatings) -> Page[users.StoredRating]:
        return paging.page_of_list(self.request, query, users.ratings_of(params.user))

    @operation("service.rate", "Add or change ratings")
    def post(self, body: RatingsToStore) -> Outcome:
        """They count in the user's very next list. An unknown user is added."""
        return users.rate(body.ratings, body.out_of)


class PairRows(Input):
    ratings: Annotated[list[object], unchecked(list[users.UserAndItem])]

    example = {"ratings": [{"user": "bob", "item": "aliens"}]}


class DeleteRatings(ServiceEndpoint):
    @operation("service.delete_ratings", "Delete ratings")
    def post(self, body: PairRows) -> Outcome:
        return users.unrate(body.ratings)


class UserIds(Input):
    users: IdRows

    example = {"users": ["bob"]}


class DeleteUsers(ServiceEndpoint):
    @operation("service.delete_users", "Delete users")
    def post(self, body: UserIds) -> Outcome:
        """Their ratings and events go at once, and leave the next model."""
        return users.delete(body.users)
