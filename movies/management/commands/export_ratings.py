import sys
from argparse import ArgumentParser
from pathlib import Path

from movies.management.base import SiteCommand
from movies.services.imports import exports
from movies.services.ratings import raters


class Command(SiteCommand):
    help = "Write everything a member has, in a form that import_ratings or Letterboxd reads."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", nargs="?", type=Path, help="default: standard output")
        parser.add_argument("--user", required=True, help="the member's name")
        parser.add_argument(
            "--format", choices=exports.FORMATS, help="default: json for a .json file, else csv"
        )

    def handle(self, *, file: Path | None, user: str, format: str | None, **_: object) -> None:
        format = format or ("json" if file and file.suffix == ".json" else "csv")
        export = exports.export(raters.member(user), format)
        if file is None:
            sys.stdout.buffer.write(export.data)
            return
        if export.filename.endswith(".zip") and file.suffix != ".zip":
            file = file.with_name(f"{file.name}.zip")
        file.write_bytes(export.data)
        self.say(f"Wrote {file}.")
