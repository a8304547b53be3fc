"""Named sets of films."""

from django.db import transaction
from rest_framework import serializers
from rest_framework.parsers import MultiPartParser

from movies.api import access, fields, paging
from movies.api.endpoint import Endpoint, Input, operation
from movies.api.lists import Asked, film_ids
from movies.formats.archive import check_size
from movies.models import Collection
from movies.services.accounts.permissions import Action
from movies.services.base.inputs import MAX_NAME_LENGTH
from movies.services.lists.payloads import Data
from movies.services.sharing import collections, film_files


class NamedSet(serializers.Serializer):
    id = serializers.IntegerField()
    url = serializers.URLField()
    name = serializers.CharField()
    owner = serializers.CharField(allow_null=True, help_text="Null for the site's own.")
    shared = serializers.BooleanField()
    can_edit = serializers.BooleanField()
    size = serializers.IntegerField()
    movies = serializers.URLField(help_text="Lists its films.")


class NamedSets(paging.Paged):
    results = NamedSet(many=True)


class CollectionChange(Input):
    name = serializers.CharField(max_length=MAX_NAME_LENGTH, required=False)
    shared = fields.switch("Other members can see it and filter by it.")


class NewCollection(CollectionChange):
    name = serializers.CharField(max_length=MAX_NAME_LENGTH)
    movies = fields.film_names("Its first films.")
    site = fields.switch("Make it the site's own, for everyone. Only staff can.")


class CollectionEndpoint(Endpoint):
    @property
    def manages_site(self) -> bool:
        return access.allows(self.request, Action.KEEP_SITE_COLLECTIONS)

    def editable(self, id: int) -> Collection:
        return collections.editable(self.rater, id, manages_site=self.manages_site)

    def show(self, found: Collection) -> Data:
        size = getattr(found, "size", None)
        return {
            "id": found.pk,
            "url": self.link("api-collection", found.pk),
            "name": found.name,
            "owner": str(found.owner) if found.owner else None,
            "shared": found.shared,
            "can_edit": collections.can_edit(found, self.viewer, manages_site=self.manages_site),
            "size": found.movies.count() if size is None else size,
            "movies": f"{self.link('api-movies')}?collection={found.pk}",
        }


class Collections(CollectionEndpoint):
    @operation(
        "collections.list",
        "Collections",
        query=paging.PageQuery,
        answer=NamedSets,
        needs=Action.BROWSE,
    )
    def get(self, query: Asked) -> Data:
        """The site's, and for a member their own and those that others share."""
        return paging.page(self.request, query, collections.with_sizes(self.viewer), self.show)

    @operation("collections.create", "Start one", body=NewCollection, answer=NamedSet, status=201)
    def post(self, body: Asked) -> Data:
        if body.get("site"):
            access.require(self.request, Action.KEEP_SITE_COLLECTIONS)
        owner, movie_ids = None if body.get("site") else self.rater, film_ids(body.get("movies"))
        with transaction.atomic():
            made = collections.create(owner, body["name"], shared=body.get("shared", False))
            collections.add_films(made, movie_ids)
        return self.show(made)


class OneCollection(CollectionEndpoint):
    @operation("collections.read", "One collection", answer=NamedSet, needs=Action.BROWSE)
    def get(self, id: int) -> Data:
        return self.show(collections.get(self.viewer, id))

    @operation("collections.update", "Rename or share", body=CollectionChange, answer=NamedSet)
    def patch(self, id: int, body: Asked) -> Data:
        return self.show(collections.update(self.editable(id), **body))

    @operation("collections.delete", "Delete a collection")
    def delete(self, id: int) -> None:
        self.editable(id).delete()


class AllFilms(Input):
    movies = fields.Many(child=fields.FilmName(), max_length=fields.MAX_NAMES)


class SomeFilms(Input):
    add = fields.film_names("Films to put in.")
    remove = fields.film_names("Films to take out.")


class CollectionFilms(CollectionEndpoint):
    @operation("collections.replace", "Replace its films", body=AllFilms, answer=NamedSet)
    def put(self, id: int, body: Asked) -> Data:
        collection = self.editable(id)
        collections.replace_films(collection, film_ids(body["movies"]))
        return self.show(collection)

    @operation("collections.edit", "Add and remove films", body=SomeFilms, answer=NamedSet)
    def patch(self, id: int, body: Asked) -> Data:
        collection = self.editable(id)
        added, removed = film_ids(body.get("add")), film_ids(body.get("remove"))
        with transaction.atomic():
            collections.add_films(collection, added)
            collections.remove_films(collection, removed)
        return self.show(collection)


class FileOfFilms(Input):
    file = serializers.FileField(help_text="Titles or ids, one a line; or any table or export.")


class UnmatchedLine(serializers.Serializer):
    place = serializers.CharField()
    text = serializers.CharField()
    reason = serializers.CharField()
    candidates = serializers.ListField(child=serializers.IntegerField())


class FileOutcome(serializers.Serializer):
    collection = NamedSet()
    matched = serializers.IntegerField()
    unmatched = UnmatchedLine(many=True)


class CollectionFile(CollectionEndpoint):
    parser_classes = (MultiPartParser,)

    @operation("collections.upload", "Add a file's films", body=FileOfFilms, answer=FileOutcome)
    def post(self, id: int, body: Asked) -> Data:
        collection, upload = self.editable(id), body["file"]
        check_size(upload.size)
        found = film_files.read(upload.read(), upload.name)
        collections.add_films(collection, found.movie_ids)
        return {
            "collection": self.show(collection),
            "matched": len(found.movie_ids),
            "unmatched": found.unmatched,
        }
