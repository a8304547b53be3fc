"""Named sets of films."""

from django.db import transaction
from rest_framework.parsers import MultiPartParser
from typing_extensions import TypedDict

from movies.api import access, fields, paging
from movies.api.endpoint import Endpoint, operation
from movies.api.paging import PAGED, Page
from movies.formats.archive import check_size
from movies.models import Collection
from movies.services.accounts.permissions import Action
from movies.services.base.records import Input
from movies.services.lists.queries import Query
from movies.services.sharing import collections, film_files


class NamedSet(TypedDict):
    id: int
    url: str
    name: str
    owner: str | None
    """Null for the site's own."""
    shared: bool
    can_edit: bool
    size: int
    movies: str
    """The address that lists its films."""


class CollectionEndpoint(Endpoint):
    @property
    def manages_site(self) -> bool:
        return access.allows(self.request, Action.KEEP_SITE_COLLECTIONS)

    def editable(self, id: int) -> Collection:
        return collections.editable(self.rater, id, manages_site=self.manages_site)

    def show(self, collection: Collection) -> NamedSet:
        size = getattr(collection, "size", None)  # a list of collections comes with their sizes
        can_edit = collections.can_edit(collection, self.viewer, manages_site=self.manages_site)
        return {
            "id": collection.pk,
            "url": self.link("api-collection", collection.pk),
            "name": collection.name,
            "owner": str(collection.owner) if collection.owner else None,
            "shared": collection.shared,
            "can_edit": can_edit,
            "size": collection.movies.count() if size is None else size,
            "movies": f"{self.link('api-movies')}?collection={collection.pk}",
        }


class NewCollection(Input):
    name: fields.Name
    movies: fields.Films = []
    """Its first films."""
    shared: bool = False
    """Other members can see it and filter by it."""
    site: bool = False
    """Make it the site's own, for everyone. Only staff can."""

    example = {"name": "On our shelf", "movies": [6, 47]}


class Collections(CollectionEndpoint):
    @operation("collections.list", "Collections", takes=PAGED, needs=Action.BROWSE)
    def get(self, query: Query) -> Page[NamedSet]:
        """The site's, and for a member their own and those that others share."""
        return paging.page(self.request, query, collections.with_sizes(self.viewer), self.show)

    @operation("collections.create", "Start one", status=201)
    def post(self, body: NewCollection) -> NamedSet:
        if body.site:
            access.require(self.request, Action.KEEP_SITE_COLLECTIONS)
        owner, movie_ids = None if body.site else self.rater, self.caller.film_ids(body.movies)
        with transaction.atomic():
            collection = collections.create(owner, body.name, shared=body.shared)
            collections.add_films(collection, movie_ids)
        return self.show(collection)


class CollectionChange(Input):
    name: fields.Name | None = None
    shared: bool | None = None
    """Other members can see it and filter by it."""

    example = {"name": "In the attic"}


class OneCollection(CollectionEndpoint):
    @operation("collections.read", "One collection", needs=Action.BROWSE)
    def get(self, id: int) -> NamedSet:
        return self.show(collections.get(self.viewer, id))

    @operation("collections.update", "Rename or share")
    def patch(self, id: int, body: CollectionChange) -> NamedSet:
        return self.show(collections.update(self.editable(id), name=body.name, shared=body.shared))

    @operation("collections.delete", "Delete a collection")
    def delete(self, id: int) -> None:
        self.editable(id).delete()


class AllFilms(Input):
    movies: fields.Films

    example = {"movies": [6, 47, 260]}


class SomeFilms(Input):
    add: fields.Films = []
    remove: fields.Films = []

    example = {"add": [1214], "remove": [6]}


class CollectionFilms(CollectionEndpoint):
    @operation("collections.replace", "Replace its films")
    def put(self, id: int, body: AllFilms) -> NamedSet:
        collection = self.editable(id)
        collections.replace_films(collection, self.caller.film_ids(body.movies))
        return self.show(collection)

    @operation("collections.edit", "Add and remove films")
    def patch(self, id: int, body: SomeFilms) -> NamedSet:
        collection = self.editable(id)
        added, removed = self.caller.film_ids(body.add), self.caller.film_ids(body.remove)
        with transaction.atomic():
            collections.add_films(collection, added)
            collections.remove_films(collection, removed)
        return self.show(collection)


class FileOfFilms(Input):
    file: fields.File
    """Titles or ids, one a line; or any table or export."""


class FileOutcome(TypedDict):
    collection: NamedSet
    matched: int
    unmatched: list[film_files.Unmatched]


class CollectionFile(CollectionEndpoint):
    parser_classes = (MultiPartParser,)

    @operation("collections.upload", "Add a file's films")
    def post(self, id: int, body: FileOfFilms) -> FileOutcome:
        collection = self.editable(id)
        check_size(body.file.size or 0)
        in_file = film_files.read(body.file.read(), body.file.name or "")
        collections.add_films(collection, in_file.movie_ids)
        return {
            "collection": self.show(collection),
            "matched": len(in_file.movie_ids),
            "unmatched": in_file.unmatched,
        }
