"""Saving rows by the thousand, which the ORM does ten times slower."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from operator import attrgetter

import orjson
from django.db import connection, models

from movies.models import ImportRow
from movies.services.base import sql

MATCH = ("match", "match_reason", "movie_id", "exact", "candidates", "rejected", "superseded")
EFFECT = ("effect", "existing_half_stars", "leaves_watchlist")
# All that effects and writes read of a row.
FOR_EFFECTS = ("batch", "kind", "movie", "half_stars", "at", "collection", "superseded", *EFFECT)


def insert(records: Sequence[models.Model]) -> None:
    if not records:
        return
    meta = records[0]._meta
    names = [field.attname for field in meta.concrete_fields if not field.primary_key]
    columns = ", ".join(f'"{name}"' for name in names)
    query = f"INSERT INTO {meta.db_table} ({columns}) VALUES ({sql.placeholders(names)})"
    for some in sql.batches(records):
        sql.execute_many(query, _values(some, names))


@contextmanager
def saving(rows: Sequence[ImportRow], names: Sequence[str] = (*MATCH, *EFFECT)) -> Iterator[None]:
    """Save, when the block ends, the rows in which it has changed any of these fields."""
    state = attrgetter(*names)
    before = list(map(state, rows))
    yield
    changed = [row for row, old in zip(rows, before, strict=True) if state(row) != old]
    settings = ", ".join(f'"{name}" = %s' for name in names)
    query = f"UPDATE movies_importrow SET {settings} WHERE id = %s"
    sql.execute_many(query, _values(changed, [*names, "id"]))


def _values(records: Iterable[models.Model], names: Sequence[str]) -> list[list[object]]:
    rows = [list(values) for values in map(attrgetter(*names), records)]
    adapt = cache(connection.ops.adapt_datetimefield_value)  # many rows share a day
    for index, name in enumerate(names):
        if name in ("at", "at_before"):
            for row in rows:
                row[index] = adapt(row[index])
        elif name in ("ids", "candidates", "rejected"):
            for row in rows:
                row[index] = orjson.dumps(row[index]).decode()
    return rows
