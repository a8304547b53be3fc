"""Reads every rating in use into a frame, without making a Python object for each."""

from collections.abc import Callable

import numpy as np
import pandas as pd
from django.db import connection

from movies.models import Rater
from movies.services.base import sql
from movies.services.catalogue import crowd
from movies.services.catalogue.arrays import Catalogue

# Rows read at a time: few enough for steady progress and little memory.
BATCH_ROWS = 500_000


def read(
    catalogue: Catalogue, progress: Callable[[float], None] = lambda done: None
) -> pd.DataFrame:
    """Columns user, item, rating and timestamp (seconds; 0 where there is no date)."""
    raters = np.array(Rater.objects.in_use().order_by("pk").values_list("pk", flat=True), np.int64)
    step = max(1, min(5000, BATCH_ROWS * len(raters) // max(1, crowd.total_ratings())))
    read_range = _from_postgresql if connection.vendor == "postgresql" else _from_sqlite
    kinds = (
        np.int32 if raters.max(initial=0) < 2**31 else np.int64,
        np.int64,
        np.float32,
        np.int64,
    )
    columns: list[list[np.ndarray]] = [[np.empty(0, kind)] for kind in kinds]
    # Ranges never span a gap in the ids, where a data set that is not in use may lie.
    runs = np.split(raters, np.flatnonzero(np.diff(raters) > 1000) + 1)
    done = 0
    for batch in (batch for run in runs for batch in sql.batches(run.tolist(), step)):
        user, item, half_stars, seconds = read_range(batch[0], batch[-1])
        keep = np.isin(user, batch) & np.isin(item, catalogue.ids)
        for column, kind, values in zip(
            columns, kinds, (user, item, half_stars / 2, seconds), strict=True
        ):
            column.append(values[keep].astype(kind, copy=False))
        done += len(batch)
        progress(done / len(raters))
    names = ("user", "item", "rating", "timestamp")
    return pd.DataFrame({name: np.concatenate(columns.pop(0)) for name in names}, copy=False)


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
