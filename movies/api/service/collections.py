"""A service's collections, such as a region's licences."""

from rest_framework import serializers

from movies.api import paging, shapes
from movies.api.endpoint import operation
from movies.api.lists import Asked
from movies.api.service.data import ItemIds
from movies.api.service.shapes import BulkOutcome, ServiceEndpoint
from movies.services.lists.payloads import Data
from movies.services.service_api import collections
from movies.services.service_api.bulk import Outcome
from movies.services.sharing.collections import visible


class Strings(paging.Paged):
    results: serializers.Field = shapes.strings()


class Collections(ServiceEndpoint):
    @operation("service.collections", "Collections' names", query=paging.PageQuery, answer=Strings)
    def get(self, query: Asked) -> Data:
        return paging.page(self.request, query, visible(None), str)


class OneCollection(ServiceEndpoint):
    @operation("service.collection", "A collection's items", query=paging.PageQuery, answer=Strings)
    def get(self, name: str, query: Asked) -> Data:
        return paging.page(self.request, query, collections.items_in(collections.get(name)), str)

    @operation("service.set_collection", "Set a collection", body=ItemIds, answer=BulkOutcome)
    def put(self, name: str, body: Asked) -> Outcome:
        """It is made if need be, and then holds exactly these items."""
        return collections.put(name, body["items"], replace=True)

    @operation("service.delete_collection", "Delete a collection")
    def delete(self, name: str) -> None:
        collections.get(name).delete()


class AddToCollection(ServiceEndpoint):
    @operation("service.add", "Add to a collection", body=ItemIds, answer=BulkOutcome)
    def post(self, name: str, body: Asked) -> Outcome:
        return collections.put(name, body["items"], replace=False)


class RemoveFromCollection(ServiceEndpoint):
    @operation("service.remove", "Remove from a collection", body=ItemIds, answer=BulkOutcome)
    def post(self, name: str, body: Asked) -> Outcome:
        return collections.take_out(name, body["items"])
