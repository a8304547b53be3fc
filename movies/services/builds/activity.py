"""Reads stored ratings and watches in bulk, without making a Python object for each.

The rows come as four int64 columns: rater, film, half stars and Unix seconds. A watch has NO_STARS,
and a row without a date has 0 seconds. Whose rows may be read is for the caller to decide.
"""

from collections.abc import Sequence
from datetime import datetime

import numpy as np
from django.db import connection
from django.db.models import Case, F, QuerySet, Value, When

from movies.models import Mark, Rater, Rating, Viewing
from movies.services.base import sql

NO_STARS = 0

Columns = list[np.ndarray]


def watches(since: datetime | None = None) -> list[QuerySet]:
    """Return the watches that count as evidence, as one queryset for each table that holds any.

    Each has `rater`, `movie` and `watched_at`, and at most one row for a rater and film. With
    `since`, it has only the watches that a build at that time cannot have seen.
    """
    date_if_any = Case(When(is_dated=True, then="marked_at"))
    seen = Mark.objects.filter(kind=Mark.Kind.SEEN).annotate(watched_at=date_if_any)
    played = Viewing.objects.filter(counted_at__isnull=False).annotate(watched_at=F("at"))
    if since:
        played = played.filter(counted_at__gt=since)
        seen = seen.filter(rater__in=Rater.objects.members(), marked_at__gt=since)
    return [seen, played]


def read_ratings(ratings: QuerySet[Rating]) -> Columns:
    return _read(ratings, stars=F("half_stars"), date=F("rated_at"))


def read_watches(rows: QuerySet) -> Columns:
    """Read one of the querysets of `watches`, which the caller has narrowed down."""
    return _read(rows, stars=Value(NO_STARS), date=F("watched_at"))


def _read(rows: QuerySet, stars: F | Value, date: F) -> Columns:
    named = rows.values(a_rater=F("rater"), a_film=F("movie"), a_stars=stars, a_date=date)
    read = _from_postgresql if connection.vendor == "postgresql" else _from_sqlite
    return read(*named.query.sql_with_params())


def _from_sqlite(rows: str, params: Sequence[object]) -> Columns:
    (texts,) = sql.rows(
        "SELECT group_concat(a_rater), group_concat(a_film), group_concat(a_stars),"
        # Seconds since 1970. `strftime` takes longer, and `unixepoch` needs SQLite 3.38.
        " group_concat(COALESCE("
        "CAST(julianday(a_date) * 86400 + 0.0005 AS INT) - 210866760000, 0))"
        f" FROM ({rows}) AS activity",
        params,
    )
    return [np.fromstring(text or "", np.int64, sep=",") for text in texts]


def _from_postgresql(rows: str, params: Sequence[object]) -> Columns:
    query = (
        "SELECT string_agg(int8send(a_rater) || int8send(a_film) || int2send(a_stars::int2)"
        " || float8send(COALESCE(date_part('epoch', a_date), 0)), '')"
        f" FROM ({rows}) AS activity"
    )
    connection.ensure_connection()
    import psycopg

    with connection.wrap_database_errors, psycopg.Cursor(connection.connection) as cursor:
        (packed,) = cursor.execute(query, params, binary=True).fetchone() or (None,)
    fields = {"rater": ">i8", "film": ">i8", "half_stars": ">i2", "seconds": ">f8"}
    table = np.frombuffer(packed or b"", list(fields.items()))
    return [table[name].astype(np.int64) for name in fields]


def stars_of(half_stars: np.ndarray) -> np.ndarray:
    """Return stars as the engine takes them, with NaN for a watch."""
    return np.where(half_stars == NO_STARS, np.nan, half_stars / 2)
