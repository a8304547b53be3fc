from argparse import ArgumentParser
from pathlib import Path

from movies.management.base import SiteCommand
from movies.services.operations.backups import files


class Command(SiteCommand):
    help = "Write the whole of a SQLite site to one file, and print its path. The site may run."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "target", type=Path, help="a new file, or a folder in which to make a dated one"
        )

    def handle(self, target: Path, **options: object) -> None:
        self.say(files.write(target))
