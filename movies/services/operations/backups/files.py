"""A backup is one SQLite file: everything else in the data folder can be made again from it."""

import os
import shutil
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from django.db import connection
from django.utils import timezone

from movies.errors import Conflict, InvalidInput

Migrations = set[tuple[str, str]]


def write(target: Path) -> Path:
    """Copy the database as it is at one moment, while others go on writing to it."""
    if connection.vendor != "sqlite":
        raise Conflict("This site is on PostgreSQL. Use pg_dump, as docs/deployment.md shows.")
    if target.is_dir():
        target /= f"double-feature-{_now()}.sqlite3"
    if target.exists():
        raise Conflict(f"{target} already exists. Name a new file, or a folder.")
    if not target.parent.is_dir():
        raise InvalidInput(f"There is no folder {target.parent}.")
    connection.ensure_connection()
    with _draft_of(target) as draft, connection.wrap_database_errors:
        with closing(sqlite3.connect(draft)) as copy:
            connection.connection.backup(copy)
            copy.execute("PRAGMA journal_mode=DELETE")  # so that it needs no side files
        draft.replace(target)
    return target


def open_backup(path: Path) -> closing[sqlite3.Connection]:
    return closing(sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro", uri=True))


def check(path: Path, known: Migrations) -> Migrations:
    """Refuse a file that is not a whole backup. Returns the migrations that it has had."""
    if not path.is_file():
        raise InvalidInput(f"There is no file {path}.")
    try:
        with open_backup(path) as backup:
            applied = set(backup.execute("SELECT app, name FROM django_migrations"))
            backup.execute("SELECT 1 FROM movies_site")
            (verdict,) = backup.execute("PRAGMA quick_check(1)").fetchone()
    except sqlite3.Error as error:
        raise InvalidInput(f"{path} is not a whole Double Feature backup: {error}.") from error
    if verdict != "ok":
        raise InvalidInput(f"{path} is damaged: {' '.join(verdict.split())}")
    if not applied <= known:
        raise InvalidInput(f"{path} is from a later release. Upgrade first.")
    return applied


def put_back(path: Path) -> Path | None:
    """Make a checked backup the site's database. Returns where the one before it is kept."""
    connection.close()
    live = Path(connection.settings_dict["NAME"])
    if live.exists() and live.samefile(path):
        raise InvalidInput(f"{path} is the site's own database, not a backup.")
    with _draft_of(live) as draft:
        with open_backup(path) as backup, closing(sqlite3.connect(draft)) as copy:
            backup.backup(copy)
        old_copy = None
        if live.exists():
            _refuse_if_in_use(live)
            old_copy = live.with_name(f"before-restore-{_now()}-{draft.stem[-4:]}.sqlite3")
        for suffix in ("-wal", "-shm", "-journal", ""):
            with suppress(FileNotFoundError):
                part = Path(f"{live}{suffix}")
                # A log left beside the new file would be played into it.
                shutil.move(part, f"{old_copy}{suffix}") if old_copy else part.unlink()
        draft.replace(live)
    return old_copy


def _refuse_if_in_use(live: Path) -> None:
    try:
        with closing(sqlite3.connect(live, timeout=1)) as database:
            database.execute("PRAGMA journal_mode=DELETE")  # only a sole connection may do this
    except sqlite3.Error as error:
        # Any other error means that it is damaged, which is what a restore is for.
        if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
            raise Conflict("A worker or command is using the database. Stop it first.") from error


@contextmanager
def _draft_of(target: Path) -> Iterator[Path]:
    """Yield an empty file beside the target, readable by its owner only."""
    handle, name = tempfile.mkstemp(".part", f".{target.name}-", target.parent)
    os.close(handle)
    try:
        yield Path(name)
    finally:
        for suffix in ("", "-wal", "-shm", "-journal"):
            Path(name + suffix).unlink(missing_ok=True)


def _now() -> str:
    return f"{timezone.localtime():%Y%m%d-%H%M%S}"
