import sys
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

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

    def handle(self, **options: Any) -> None:
        path: Path | None = options["file"]
        format = options["format"] or ("json" if path and path.suffix == ".json" else "csv")
        export = exports.export(raters.member(options["user"]), format)
        if path is None:
            sys.stdout.buffer.write(export.data)
            return
        if export.filename.endswith(".zip") and path.suffix != ".zip":
            path = path.with_name(f"{path.name}.zip")
        path.write_bytes(export.data)
        self.say(f"Wrote {path}.")
