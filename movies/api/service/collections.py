"""A service's collections, such as a region's licences."""

from movies.api import paging
from movies.api.endpoint import operation
from movies.api.paging import PAGED, Page
from movies.api.service.data import ItemIds
from movies.api.service.endpoint import ServiceEndpoint
from movies.services.lists.queries import Query
from movies.services.service_api import collections
from movies.services.service_api.bulk import Outcome
from movies.services.sharing.collections import visible


class ServiceCollections(ServiceEndpoint):
    @operation("service.collections", "Collections' names", takes=PAGED)
    def get(self, query: Query) -> Page[str]:
        return paging.page(self.request, query, visible(None), str)


class OneServiceCollection(ServiceEndpoint):
    @operation("service.collection", "A collection's items", takes=PAGED)
    def get(self, name: str, query: Query) -> Page[str]:
        return paging.page_of_list(self.request, query, collections.items_in(collections.get(name)))

    @operation("service.set_collection", "Set a collection")
    def put(self, name: str, body: ItemIds) -> Outcome:
        """It is made if need be, and then holds exactly these items."""
        return collections.put(name, body.items, replace=True)

    @operation("service.delete_collection", "Delete a collection")
    def delete(self, name: str) -> None:
        collections.get(name).delete()


class AddToCollection(ServiceEndpoint):
    @operation("service.add", "Add to a collection")
    def post(self, name: str, body: ItemIds) -> Outcome:
        return collections.put(name, body.items, replace=False)


class RemoveFromCollection(ServiceEndpoint):
    @operation("service.remove", "Remove from a collection")
    def post(self, name: str, body: ItemIds) -> Outcome:
        return collections.take_out(name, body.items)
