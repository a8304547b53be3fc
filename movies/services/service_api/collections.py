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
    found = collections.visible(None).filter(name=clean_name(name)).first()
    if found is None:
        raise NotFound(f"There is no collection named {name[:100]!r}.")
    return found


def items_in(collection: Collection) -> list[str]:
    item_of = ids.items(snapshots.current()).item_of
    return sorted(item_of[film] for film in collections.film_ids(collection) if film in item_of)


def put(name: str, items: Sequence[object], *, replace: bool) -> Outcome:
    """Add items to a collection, made if need be. With `replace`, its other items leave."""
    outcome, known = Outcome(), ids.items(snapshots.current())

    def read(value: object) -> int:
        if (item := bulk.text(value)) not in known.film_of:
            raise ids.unknown_item(item)
        return known.film_of[item]

    wanted = set(outcome.sift(items, read))
    with transaction.atomic():
        found = Collection.objects.select_for_update().filter(owner=None, name=clean_name(name))
        collection = found.first() or collections.create(None, name)
        present = known.item_of.keys() & collections.film_ids(collection)
        leaving = present - wanted if replace else set()
        collections.add_films(collection, list(wanted - present))
        collections.remove_films(collection, list(leaving))
    outcome.changed = len(wanted - present) + len(leaving)
    return outcome


def take_out(name: str, items: Sequence[object]) -> Outcome:
    outcome, collection = Outcome(), get(name)
    named = ids.films_of(outcome.sift(items, bulk.text)).values()
    leaving = set(named).intersection(collections.film_ids(collection))
    collections.remove_films(collection, list(leaving))
    outcome.changed = len(leaving)
    return outcome
