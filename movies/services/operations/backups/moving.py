"""Copies a SQLite backup into an empty PostgreSQL database: all of it, or nothing."""

import sqlite3
from collections.abc import Callable, Iterator
from pathlib import Path

from django.apps import apps
from django.contrib.auth.models import User
from django.db import DataError, connection, transaction
from django.db.models import Model

from movies.errors import Conflict, InvalidInput
from movies.models import Movie, Rater
from movies.services.operations.backups import files

REPORT_EVERY_ROWS = 50_000


def into_postgresql(path: Path, progress: Callable[[float], None]) -> int:
    """Copy every row, and return how many. Both sides must have had the same migrations."""
    quote = connection.ops.quote_name
    models = {
        model._meta.db_table: model
        for model in apps.get_models(include_auto_created=True)
        if not model._meta.proxy
    }
    tables = ", ".join(map(quote, models))
    with files.open_backup(path) as backup, transaction.atomic(), connection.cursor() as cursor:
        backup.execute("BEGIN")  # one view of it, should it be a live database
        cursor.execute(f"LOCK TABLE {tables}")
        if any(model._default_manager.exists() for model in (User, Movie, Rater)):
            raise Conflict("The PostgreSQL database already holds a site. Name an empty one.")
        cursor.execute(f"TRUNCATE {tables}")  # what `migrate` put there has other ids
        total = sum(
            backup.execute(f"SELECT count(*) FROM {quote(table)}").fetchone()[0] for table in models
        )
        done = 0
        for model in models.values():
            for done in _copy(backup, model, done):  # noqa: B020 - it counts on from there
                progress(done / total)
        # Not from the largest id: that of a deleted row must not be given out again.
        for table, last in backup.execute("SELECT name, seq FROM sqlite_sequence WHERE seq > 0"):
            if table in models:
                cursor.execute("SELECT setval(pg_get_serial_sequence(%s, 'id'), %s)", [table, last])
        cursor.execute(f"ANALYZE {tables}")
    return total


def _copy(backup: sqlite3.Connection, model: type[Model], done: int) -> Iterator[int]:
    """Copy one table, yielding the count so far. PostgreSQL reads SQLite's values as they are."""
    quote = connection.ops.quote_name
    table = quote(model._meta.db_table)
    columns = ", ".join(quote(str(field.column)) for field in model._meta.concrete_fields)
    try:
        with (
            connection.wrap_database_errors,
            connection.connection.cursor().copy(f"COPY {table} ({columns}) FROM STDIN") as copy,
        ):
            for row in backup.execute(f"SELECT {columns} FROM {table}"):
                copy.write_row(row)
                done += 1
                if not done % REPORT_EVERY_ROWS:
                    yield done
    except DataError as error:
        reason = " ".join(str(error).split())[:300]
        raise InvalidInput(f"PostgreSQL cannot hold a value in {table}: {reason}") from error
    yield done
