from argparse import ArgumentParser
from pathlib import Path

from django.conf import settings
from django.core.management import CommandError
from django.db import connection

from movies.management.base import SiteCommand
from movies.services.operations.backups import files, moving
from recsite import data_folder, schema


class Command(SiteCommand):
    help = (
        "Bring a site back from a backup. With DATABASE_URL naming an empty PostgreSQL database,"
        " this moves the site there."
    )

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, help="a file that `backup` wrote")

    def handle(self, file: Path, **options: object) -> None:
        with data_folder.lock(settings.DATA_DIR):
            known = schema.known_migrations()
            applied = files.check(file, known)
            if connection.vendor == "sqlite":
                self.replace_database(file)
            elif applied == known:
                self.move(file)
            else:
                raise CommandError(
                    f"{file} is from an earlier release. Restore it on SQLite and back that up."
                )

    def replace_database(self, file: Path) -> None:
        old_copy = files.put_back(file)
        schema.migrate_if_needed()
        self.say(f"Restored {file}.")
        if old_copy:
            self.say(f"The database that it replaces is kept as {old_copy}.")

    def move(self, file: Path) -> None:
        schema.migrate_if_needed()
        with self.progress_bar("Copying") as bar:
            rows = moving.into_postgresql(file, lambda done: bar.update(done - bar.n))
        self.say(f"Copied {rows:,} rows into PostgreSQL.")
