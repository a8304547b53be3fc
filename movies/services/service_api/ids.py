"""From a service's ids to films and raters, and back."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import compress

import numpy as np

from movies.errors import NotFound
from movies.services.base import sql
from movies.services.base.memo import PerProcess
from movies.services.catalogue.snapshots import Snapshot
from movies.services.datasets.inventory import SERVICE
from movies.services.ratings import raters, ratings


@dataclass(frozen=True, eq=False)
class Items:
    film_of: dict[str, int]
    item_of: dict[int, str]
    mask: np.ndarray  # over the catalogue's positions

    def films(self, items: Iterable[str]) -> list[int]:
        """Return the films of those items that are known."""
        return [self.film_of[item] for item in items if item in self.film_of]


_items = PerProcess[Items]()


def items(snapshot: Snapshot) -> Items:
    """Return the snapshot's items, which each process keeps in memory for making lists."""

    def read() -> Items:
        query = "SELECT key, movie_id FROM movies_externalid WHERE source = %s ORDER BY id DESC"
        rows = sql.rows(query, [SERVICE])
        # The table may already be ahead of the snapshot, whose films alone can be listed.
        in_snapshot = snapshot.catalogue.positions(film for _, film in rows) >= 0
        film_of = dict(compress(rows, in_snapshot))
        # A merged film can have two ids. The older one comes last, and so names it.
        item_of = {film: item for item, film in film_of.items()}
        return Items(film_of, item_of, snapshot.catalogue.mask(item_of))

    return snapshot.derive(_items, read)


def films_of(items: Iterable[str]) -> dict[str, int]:
    """Return the films of the known items from the database, so that writes load no catalogue."""
    return _by_key("SELECT key, movie_id FROM movies_externalid WHERE source = %s", items)


def unknown_item(item: str) -> NotFound:
    return NotFound(f"There is no item {item!r}. Add it first.")


def raters_of(users: Iterable[str]) -> dict[str, int]:
    """Return the raters of those users who are known. Members are in another data set."""
    return _by_key(
        "SELECT r.key, r.id FROM movies_rater r JOIN movies_dataset d ON d.id = r.dataset_id"
        " WHERE d.name = %s AND d.state = 'active'",
        users,
    )


def add_users(users: set[str]) -> dict[str, int]:
    """Return every user's rater, made where there is none."""
    rater_of = raters_of(users)
    if new := sorted(users - rater_of.keys()):
        dataset_id = _dataset_id()
        for batch in sql.batches(new, 1000):
            values = ", ".join([f"({dataset_id:d}, %s, '')"] * len(batch))
            insert = f"INSERT INTO movies_rater (dataset_id, key, method) VALUES {values}"
            rater_of.update(sql.rows(f"{insert} ON CONFLICT DO NOTHING RETURNING key, id", batch))
        rater_of |= raters_of(users - rater_of.keys())  # those that another call added first
    return rater_of


def hold(
    rater_of: Mapping[str, int], film_of: Mapping[str, int]
) -> tuple[dict[str, int], dict[str, int]]:
    """Return those of the users and items that still exist, and keep them so until the commit."""
    locked = ratings.lock(rater_of.values(), film_of.values())
    # A deleted item's film stays if members use it, so its id has to be looked up again.
    return (
        {user: rater for user, rater in rater_of.items() if rater in locked.dataset_of},
        {item: film for item, film in films_of(film_of).items() if film == film_of[item]},
    )


def _dataset_id() -> int:
    """Return the id of the service's data set. The ORM would slow each user's first event."""
    rows = sql.rows("SELECT id FROM movies_dataset WHERE name = %s AND state = 'active'", [SERVICE])
    return rows[0][0] if rows else raters.active_dataset(SERVICE).pk


def _by_key(query: str, keys: Iterable[str]) -> dict[str, int]:
    id_of: dict[str, int] = {}
    for batch in sql.batches(list(set(keys))):
        id_of.update(sql.rows(f"{query} AND key IN ({sql.placeholders(batch)})", [SERVICE, *batch]))
    return id_of
