"""Named sets of films. `viewer` is None for a visitor or a service."""

from collections.abc import Sequence

from django.db import IntegrityError, transaction
from django.db.models import Count, Exists, OuterRef, Q, QuerySet

from movies.errors import Conflict, InvalidInput, NotFound
from movies.models import Collection, Rater
from movies.services.base import sql
from movies.services.base.inputs import clean_name
from movies.services.catalogue import snapshots

MAX_PER_OWNER = 500
MAX_FILMS_PER_MEMBER = 300_000  # in all of their collections, so that their export imports again
Link = Collection.movies.through


def visible(viewer: Rater | None) -> QuerySet[Collection]:
    """Return the site's collections and, for a member, their own and the shared ones."""
    allowed = Q(owner=None)
    if viewer:
        allowed |= Q(owner=viewer) | Q(shared=True)
    return Collection.objects.filter(allowed).select_related("owner__user")


def with_sizes(viewer: Rater | None) -> QuerySet[Collection]:
    """Return the visible collections, each with its number of films as `size`."""
    return visible(viewer).annotate(size=Count("movies")).order_by("name", "id")


def editable_by(
    viewer: Rater | None, movie_id: int, *, manages_site: bool = False
) -> list[tuple[Collection, bool]]:
    """Return the collections that the viewer can edit, each with whether it holds this film."""
    if viewer is None:
        return []
    holds = Exists(Link.objects.filter(collection=OuterRef("pk"), movie=movie_id))
    return [
        (collection, collection.holds)
        for collection in visible(viewer).annotate(holds=holds)
        if can_edit(collection, viewer, manages_site=manages_site)
    ]


def get(viewer: Rater | None, collection_id: int) -> Collection:
    return _one_of(visible(viewer), collection_id)


def get_any(collection_id: int) -> Collection:
    """Return anyone's collection. This is for commands, which see everything."""
    return _one_of(Collection.objects.all(), collection_id)


def _one_of(among: QuerySet[Collection], collection_id: int) -> Collection:
    collection = among.filter(pk=collection_id).first()
    if collection is None:
        raise NotFound(f"There is no collection {collection_id}.")
    return collection


def can_edit(collection: Collection, viewer: Rater | None, *, manages_site: bool = False) -> bool:
    if collection.owner_id is None:
        return manages_site
    return viewer is not None and collection.owner_id == viewer.pk


def editable(viewer: Rater | None, collection_id: int, *, manages_site: bool = False) -> Collection:
    collection = get(viewer, collection_id)
    if not can_edit(collection, viewer, manages_site=manages_site):
        raise NotFound(f"You have no collection {collection_id}.")
    return collection


def create(
    owner: Rater | None, name: str, *, shared: bool = False, exact: bool = False
) -> Collection:
    """Make a collection. Its name must differ from the owner's others by more than letter case.

    That is not so for an `exact` name, which is a service's id or comes from an export.
    """
    if Collection.objects.filter(owner=owner).count() >= MAX_PER_OWNER:
        raise InvalidInput(f"The limit is {MAX_PER_OWNER} collections.")
    collection = Collection(owner=owner, name=clean_name(name) if exact else "")
    return update(collection, name=name, shared=shared)


def update(
    collection: Collection, *, name: str | None = None, shared: bool | None = None
) -> Collection:
    if name is not None and (name := clean_name(name)) != collection.name:
        others = Collection.objects.filter(owner=collection.owner_id).exclude(pk=collection.pk)
        for other in others.values_list("name", flat=True):
            if other.casefold() == name.casefold():
                raise _name_is_taken(other)
        collection.name = name
    if shared is not None:
        collection.shared = shared
    try:
        with transaction.atomic():
            collection.save()
    except IntegrityError:
        raise _name_is_taken(collection.name) from None
    return collection


def _name_is_taken(name: str) -> Conflict:
    return Conflict(f"There is already a collection named {name!r}.")


def film_ids(collection: Collection) -> list[int]:
    """Return a collection's films. This is plain SQL because a filtered list runs it each time."""
    query = "SELECT movie_id FROM movies_collection_movies WHERE collection_id = %s"
    return [movie_id for (movie_id,) in sql.rows(query, [collection.pk])]


def add_films(collection: Collection, movie_ids: Sequence[int]) -> None:
    snapshots.current().catalogue.films(movie_ids)  # refuses an unknown id
    with transaction.atomic():
        sql.execute_many(
            "INSERT INTO movies_collection_movies (collection_id, movie_id) VALUES (%s, %s)"
            " ON CONFLICT DO NOTHING",
            [(collection.pk, movie_id) for movie_id in sorted(movie_ids)],
        )
        held = Link.objects.filter(collection__owner=collection.owner_id)
        if collection.owner_id and held.count() > MAX_FILMS_PER_MEMBER:
            raise InvalidInput(f"Your collections can hold {MAX_FILMS_PER_MEMBER:,} films in all.")


def remove_films(collection: Collection, movie_ids: Sequence[int]) -> None:
    snapshots.current().catalogue.films(movie_ids)  # refuses an unknown id
    with transaction.atomic():
        for batch in sql.batches(movie_ids):
            Link.objects.filter(collection=collection, movie__in=batch).delete()


def replace_films(collection: Collection, movie_ids: Sequence[int]) -> None:
    with transaction.atomic():
        Link.objects.filter(collection=collection).delete()
        add_films(collection, movie_ids)
