"""From a service's ids to films and raters, and back."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from movies.errors import NotFound
from movies.services.base import sql
from movies.services.base.memo import PerProcess
from movies.services.catalogue.snapshots import Snapshot
from movies.services.datasets.inventory import SERVICE
from movies.services.ratings import raters


@dataclass(frozen=True, eq=False)
class Items:
    film_of: dict[str, int]
    item_of: dict[int, str]
    mask: np.ndarray  # over the catalogue's positions

    def films(self, items: Iterable[str]) -> list[int]:
        """The films of those items that are known."""
        return [self.film_of[item] for item in items if item in self.film_of]


_items = PerProcess[Items]()


def items(snapshot: Snapshot) -> Items:
    """Every item, kept in memory for making lists."""

    def read() -> Items:
        query = "SELECT key, movie_id FROM movies_externalid WHERE source = %s"
        film_of = dict(sql.rows(query, [SERVICE]))
        item_of = {film: item for item, film in film_of.items()}
        return Items(film_of, item_of, snapshot.catalogue.mask(item_of))

    return snapshot.derive(_items, read)


def films_of(items: Iterable[str]) -> dict[str, int]:
    """Asks the database, so that a run of writes does not reload the catalogue after each."""
    return _by_key("SELECT key, movie_id FROM movies_externalid WHERE source = %s", items)


def unknown_item(item: str) -> NotFound:
    return NotFound(f"There is no item {item!r}. Add it first.")


def raters_of(users: Iterable[str]) -> dict[str, int]:
    """The raters of those users who are known. Members are in another data set."""
    return _by_key(
        "SELECT r.key, r.id FROM movies_rater r JOIN movies_dataset d ON d.id = r.dataset_id"
        " WHERE d.name = %s AND d.state = 'active'",
        users,
    )


def add_users(users: set[str]) -> dict[str, int]:
    """Every user's rater, made where there is none."""
    found = raters_of(users)
    if new := sorted(users - found.keys()):
        dataset = raters.active_dataset(SERVICE)
        sql.execute_many(
            "INSERT INTO movies_rater (dataset_id, key, method) VALUES (%s, %s, '')"
            " ON CONFLICT DO NOTHING",
            [(dataset.pk, user) for user in new],
        )
        found |= raters_of(new)
    return found


def _by_key(query: str, keys: Iterable[str]) -> dict[str, int]:
    found: dict[str, int] = {}
    for batch in sql.batches(list(set(keys))):
        marks = ", ".join(["%s"] * len(batch))
        found.update(sql.rows(f"{query} AND key IN ({marks})", [SERVICE, *batch]))
    return found
