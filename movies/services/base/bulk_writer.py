"""Writing many rows quickly on either database, without shutting other writers out."""

import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import chain
from typing import TYPE_CHECKING

import numpy as np
from django.db import connection, transaction

from movies.services.base import sql

if TYPE_CHECKING:
    import psycopg

# SQLite has one writer, and one that waits looks again about this often at first.
GAP_SECONDS = 0.027
BATCH_SECONDS = 0.1
_ROWS_PER_STATEMENT = 200
_CACHE_KILOBYTES = 100_000
_POSTGRESQL_EPOCH = 946_684_800
_COPY_START, _COPY_END = b"PGCOPY\n\xff\r\n\0" + bytes(8), b"\xff\xff"


class AdaptiveBatches:
    """Splits a long write into short transactions, with gaps in which other writers get in.

    `size` adapts so that each transaction takes about `BATCH_SECONDS`.
    """

    def __init__(self, size: int) -> None:
        self.size = size
        self._free_at = 0.0

    @contextmanager
    def take(self) -> Iterator[None]:
        if connection.vendor == "sqlite":
            time.sleep(max(0, self._free_at - time.monotonic()))
        with transaction.atomic():
            started = time.monotonic()
            yield
            took = time.monotonic() - started
        target = BATCH_SECONDS if connection.vendor == "sqlite" else 5 * BATCH_SECONDS
        self.size = max(100, int(self.size * min(1.5, max(0.5, target / max(took, 1e-6)))))
        self._free_at = time.monotonic() + GAP_SECONDS

    def slices(self, length: int) -> Iterator[slice]:
        start = 0
        while start < length:
            end = min(length, start + self.size)
            yield slice(start, end)
            start = end


@contextmanager
def roomy_cache() -> Iterator[None]:
    """Enlarge SQLite's page cache for a large transaction, which would keep overflowing it."""
    if connection.vendor != "sqlite":
        yield
        return
    ((before,),) = sql.rows("PRAGMA cache_size")
    sql.rows(f"PRAGMA cache_size = -{_CACHE_KILOBYTES}")
    try:
        yield
    finally:
        connection.connection.execute(f"PRAGMA cache_size = {before}")


def analyse(*tables: str) -> None:
    """Update PostgreSQL's statistics, or it plans queries for the tables as they were."""
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute(f"ANALYZE (SKIP_LOCKED) {', '.join(tables)}")


def insert(table: str, columns: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
    """Add rows to a table by the quickest way that the database has."""
    target = f"{table} ({', '.join(map(connection.ops.quote_name, columns))})"
    with connection.cursor() as cursor, connection.wrap_database_errors:
        if connection.vendor == "postgresql":
            with cursor.cursor.copy(f"COPY {target} FROM STDIN") as copy:
                for row in rows:
                    copy.write_row(row)
        else:
            _insert_values(target, "*", len(columns), list(chain.from_iterable(rows)))


def insert_ratings(rows: np.ndarray) -> None:
    """Add ratings. `rows` is int64, (n, 4): rater, film, half stars, and Unix seconds or 0."""
    with connection.cursor() as cursor, connection.wrap_database_errors:
        if connection.vendor == "postgresql":
            dated = rows[:, 3] != 0
            _copy_ratings(cursor.cursor, rows[dated], dated=True)
            _copy_ratings(cursor.cursor, rows[~dated], dated=False)
        else:
            _insert_values(
                "movies_rating (rater_id, movie_id, half_stars, rated_at)",
                "column1, column2, column3, datetime(NULLIF(column4, 0), 'unixepoch')",
                4,
                rows.ravel().tolist(),
            )


def _insert_values(target: str, selected: str, width: int, cells: list[object]) -> None:
    """Insert many rows with each statement. OR FAIL spares SQLite a journal for each."""
    row = f"({', '.join('?' * width)})"
    for batch in sql.batches(cells, width * _ROWS_PER_STATEMENT):
        values = ", ".join([row] * (len(batch) // width))
        statement = f"INSERT OR FAIL INTO {target} SELECT {selected} FROM (VALUES {values})"
        connection.connection.execute(statement, batch)


def _copy_ratings(cursor: "psycopg.Cursor", rows: np.ndarray, dated: bool) -> None:
    """Send rows in COPY's binary form: the number of fields, then each one's size and value."""
    if not len(rows):
        return
    kinds = {"rater_id": ">i8", "movie_id": ">i8", "half_stars": ">i2"}
    if dated:
        kinds["rated_at"] = ">i8"
    fields = [
        pair for name, kind in kinds.items() for pair in ((f"{name} size", ">i4"), (name, kind))
    ]
    packed = np.empty(len(rows), [("fields", ">i2"), *fields])
    packed["fields"] = len(kinds)
    for values, (name, kind) in zip(rows.T, kinds.items(), strict=False):
        packed[f"{name} size"] = np.dtype(kind).itemsize
        packed[name] = (values - _POSTGRESQL_EPOCH) * 10**6 if name == "rated_at" else values
    with cursor.copy(f"COPY movies_rating ({', '.join(kinds)}) FROM STDIN (FORMAT BINARY)") as copy:
        copy.write(_COPY_START + packed.tobytes() + _COPY_END)
