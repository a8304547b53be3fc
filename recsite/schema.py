"""Brings the database up to date before a command uses it."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from django.apps import apps
from django.conf import settings
from django.core.management import call_command
from django.db import connection

from recsite import data_folder
from recsite.environment import Env

MIGRATION_LOCK = 0x44464D47  # any number that other programs on the server do not use


def known_migrations() -> set[tuple[str, str]]:
    # By file name: importing them all would cost every command a tenth of a second.
    return {
        (app.label, path.stem)
        for app in apps.get_app_configs()
        for path in Path(app.path, "migrations").glob("[0-9]*.py")
    }


def place_without_site() -> str | None:
    """Return where the site should be if there is none there. Nothing is created by looking."""
    env = Env()
    if not env.str("DATABASE_URL"):
        # Without the settings, since reading them makes the data folder.
        folder = data_folder.locate(env.str("RECSITE_DATA_DIR"))
        return None if (folder / data_folder.DATABASE).exists() else str(folder)
    name = connection.settings_dict["NAME"]
    has_site = Path(name).exists() if connection.vendor == "sqlite" else _applied_migrations()
    return None if has_site else f"the database {name}"


def migrate_if_needed() -> None:
    """Apply any migrations that the database lacks. It costs two queries where there are none."""
    if connection.vendor == "sqlite":
        # It holds password hashes, and the data folder may be one that others can enter.
        with suppress(OSError):
            Path(connection.settings_dict["NAME"]).touch(0o600, exist_ok=False)
    if not known_migrations() <= _applied_migrations():
        with _alone():
            call_command("migrate", verbosity=0, skip_checks=True)


def _applied_migrations() -> set[tuple[str, str]]:
    with connection.cursor() as cursor:
        if "django_migrations" not in connection.introspection.table_names(cursor):
            return set()
        cursor.execute("SELECT app, name FROM django_migrations")
        return set(cursor.fetchall())


@contextmanager
def _alone() -> Iterator[None]:
    """Let processes that start together, on any host, migrate one after another."""
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute("SELECT pg_advisory_lock(%s)", [MIGRATION_LOCK])
        try:
            yield
        finally:
            connection.close()
    else:
        from filelock import FileLock

        with FileLock(settings.DATA_DIR / "migrate.lock"):
            yield
