"""The site's own collections, by name and in a service's ids. Members' are out of reach."""

from collections.abc import Sequence

from django.db import transaction

from movies.errors import NotFound
from movies.models import Collection
from movies.services.base.inputs import clean_name
from movies.services.catalogue import snapshots
from movies.services.service_api import bulk, ids
from movies.services.service_api.bulk import Outcome
from movies.services.sharing import collections


def get(name: str) -> Collection:
    collection = collections.visible(None).filter(name=clean_name(name)).first()
    if collection is None:
        raise NotFound(f"There is no collection named {name[:100]!r}.")
    return collection


def items_in(collection: Collection) -> list[str]:
    item_of = ids.items(snapshots.current()).item_of
    return sorted(item_of[film] for film in collections.film_ids(collection) if film in item_of)


def put(name: str, items: Sequence[object], *, replace: bool) -> Outcome:
    """Add items to a collection, made if need be. With `replace`, its other items leave."""
    outcome, known = Outcome(), ids.items(snapshots.current())
    named = outcome.sift(items, bulk.read_id)
    with transaction.atomic():
        film_of = {item: known.film_of[item] for item in named.values() if item in known.film_of}
        _, film_of = ids.hold({}, film_of)
        for place, item in named.items():
            if item not in film_of:
                outcome.reject(place, ids.unknown_item(item))
        same_name = Collection.objects.select_for_update().filter(owner=None, name=clean_name(name))
        collection = same_name.first() or collections.create(None, name, exact=True)
        present = known.item_of.keys() & collections.film_ids(collection)
        arriving = set(film_of.values()) - present
        leaving = present.difference(film_of.values()) if replace else set()
        collections.add_films(collection, list(arriving))
        collections.remove_films(collection, list(leaving))
    outcome.changed = len(arriving) + len(leaving)
    return outcome


def take_out(name: str, items: Sequence[object]) -> Outcome:
    outcome, collection = Outcome(), get(name)
    named = ids.items(snapshots.current()).films(outcome.sift(items, bulk.read_id).values())
    leaving = set(named).intersection(collections.film_ids(collection))
    collections.remove_films(collection, list(leaving))
    outcome.changed = len(leaving)
    return outcome
