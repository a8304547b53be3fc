"""Reads every rating that counts into a frame.

Data sets are large, so their ratings are read without making a Python object for each.
"""

from collections.abc import Callable, Iterator
from itertools import chain

import numpy as np
import pandas as pd
from django.db import connection

from movies.models import Contribution, Rater
from movies.services.base import sql
from movies.services.catalogue import crowd
from movies.services.catalogue.arrays import Catalogue

# Rows read at a time: few enough for steady progress and little memory.
BATCH_ROWS = 500_000
COLUMNS = ("user", "item", "rating", "timestamp")


def of_members(catalogue: Catalogue) -> np.ndarray:
    """Return the members' ratings that count, as int64 rows: rater, film, half stars, seconds."""
    counting = Contribution.objects.counting().filter(kind=Contribution.Kind.RATING)
    values = counting.values_list("rater", "movie", "half_stars", "at").iterator()
    rows = np.fromiter(
        ((rater, film, stars, at.timestamp() if at else 0) for rater, film, stars, at in values),
        np.dtype((np.int64, 4)),
    )
    return rows[np.isin(rows[:, 1], catalogue.ids)]


def read(
    catalogue: Catalogue,
    progress: Callable[[float], None] = lambda done: None,
    members: np.ndarray | None = None,
) -> pd.DataFrame:
    """Return a frame of user, item, rating and timestamp (seconds; 0 where there is no date).

    `members` is what `of_members` returned, for a caller that has read it already.
    """
    if members is None:
        members = of_members(catalogue)
    raters = np.fromiter(
        Rater.objects.non_members().order_by("pk").values_list("pk", flat=True), np.int64
    )
    largest_rater = max(raters.max(initial=0), members[:, 0].max(initial=0))
    kinds = (np.int32 if largest_rater < 2**31 else np.int64, np.int64, np.float32, np.int64)
    columns: list[list[np.ndarray]] = [[] for _ in COLUMNS]
    for user, item, half_stars, seconds in chain(
        _in_batches(raters, catalogue, progress), [list(members.T)]
    ):
        for column, kind, values in zip(
            columns, kinds, (user, item, half_stars / 2, seconds), strict=True
        ):
            column.append(values.astype(kind, copy=False))
    # Each column's pieces are let go as soon as they are joined, to keep the peak of memory low.
    return pd.DataFrame({name: np.concatenate(columns.pop(0)) for name in COLUMNS}, copy=False)


def _in_batches(
    raters: np.ndarray, catalogue: Catalogue, progress: Callable[[float], None]
) -> Iterator[list[np.ndarray]]:
    """Yield these raters' ratings as columns of rater, film, half stars and seconds."""
    step = max(1, min(5000, BATCH_ROWS * len(raters) // max(1, crowd.total_ratings())))
    read_range = _from_postgresql if connection.vendor == "postgresql" else _from_sqlite
    # Ranges never span a gap in the ids, where a data set that is not in use may lie.
    runs = np.split(raters, np.flatnonzero(np.diff(raters) > 1000) + 1)
    done = 0
    for batch in (batch for run in runs for batch in sql.batches(run.tolist(), step)):
        columns = read_range(batch[0], batch[-1])
        # A range may hold members too, whose own ratings must stay out.
        keep = np.isin(columns[0], batch) & np.isin(columns[1], catalogue.ids)
        yield [column[keep] for column in columns]
        done += len(batch)
        progress(done / len(raters))


def _from_sqlite(first: int, last: int) -> list[np.ndarray]:
    (texts,) = sql.rows(
        "SELECT group_concat(rater_id), group_concat(movie_id), group_concat(half_stars),"
        # Seconds since 1970. `strftime` takes longer, and `unixepoch` needs SQLite 3.38.
        " group_concat(COALESCE("
        "CAST(julianday(rated_at) * 86400 + 0.0005 AS INT) - 210866760000, 0))"
        " FROM movies_rating WHERE rater_id BETWEEN %s AND %s",
        [first, last],
    )
    return [np.fromstring(text or "", np.int64, sep=",") for text in texts]


def _from_postgresql(first: int, last: int) -> list[np.ndarray]:
    row = np.dtype([("user", ">i8"), ("item", ">i8"), ("half_stars", ">i2"), ("time", ">f8")])
    query = (
        "SELECT string_agg(int8send(rater_id) || int8send(movie_id) || int2send(half_stars)"
        " || float8send(COALESCE(date_part('epoch', rated_at), 0)), '')"
        " FROM movies_rating WHERE rater_id BETWEEN %s AND %s"
    )
    connection.ensure_connection()
    import psycopg

    with connection.wrap_database_errors, psycopg.Cursor(connection.connection) as cursor:
        (packed,) = cursor.execute(query, [first, last], binary=True).fetchone() or (None,)
    rows = np.frombuffer(packed or b"", row)
    return [rows[name].astype(np.int64) for name in ("user", "item", "half_stars", "time")]
