from argparse import ArgumentParser
from pathlib import Path
from typing import TypedDict, Unpack

from django.core.management.base import CommandError

from movies.formats import limits
from movies.formats.dates import DATE_ORDERS
from movies.formats.entries import NO_RATINGS, UNRATED_KINDS, Question
from movies.management.base import SiteCommand
from movies.models import ImportRow, Rater
from movies.services.imports import applying, batches, reports, uploads
from movies.services.ratings import raters

SHOWN = 15
HEADINGS = {
    "replaces": "Changed",
    "kept": "Rated differently in the account, and left as it is",
    "ambiguous": "Ambiguous; choose on the site's import page",
    "unmatched": "Not in the catalogue; kept for when it has them",
    "skipped": "Skipped",
}


class Options(TypedDict):
    """The command's own options. Its answers about a file are read by `Answers.parse`."""

    file: Path
    undo: int | None
    user: str
    dry_run: bool
    json: bool
    overwrite: bool


class Command(SiteCommand):
    help = "Import a member's history from Letterboxd, IMDb, another service or a spreadsheet."

    def add_arguments(self, parser: ArgumentParser) -> None:
        what = parser.add_mutually_exclusive_group(required=True)
        what.add_argument("file", nargs="?", type=Path, help="a CSV, .xlsx, JSON or ZIP file")
        what.add_argument("--undo", type=int, metavar="ID", help="undo an earlier import")
        parser.add_argument("--user", required=True, help="the member's name")
        parser.add_argument("--dry-run", action="store_true", help="only show what would happen")
        parser.add_argument("--json", action="store_true", help="print every row as JSON")
        parser.add_argument(
            "--overwrite", action="store_true", help="replace ratings even where they are newer"
        )
        answers = parser.add_argument_group("answers, for a file that does not speak for itself")
        answers.add_argument("--scale", help="the best rating there is, such as 10")
        answers.add_argument("--title-column", metavar="NAME")
        answers.add_argument("--rating-column", metavar="NAME", help=f"or {NO_RATINGS}")
        answers.add_argument("--kind", choices=UNRATED_KINDS, help="of the films without a rating")
        answers.add_argument("--date-order", choices=DATE_ORDERS)
        answers.add_argument("--profile", metavar="NAME", help="whose rows to read, of several")

    def handle(self, **options: Unpack[Options]) -> None:
        rater = raters.member(options["user"])
        if options["undo"] is not None:
            self._undo(rater, options["undo"], options)
            return
        preview = self._preview(rater, options)
        if not options["dry_run"]:
            applying.apply_at_once(preview)
        if options["json"]:
            rows = [_as_json(row) for row in preview.rows]
            self.print_json({"notes": preview.batch.notes, "rows": rows})
        else:
            self._report(preview, options)

    def _preview(self, rater: Rater, options: Options) -> uploads.Preview:
        path = options["file"]
        with path.open("rb") as stream:
            data = stream.read(limits.MAX_FILE_BYTES + 1)
        try:
            return uploads.preview(rater, data, path.name, options, overwrite=options["overwrite"])
        except Question as question:
            values = " or ".join(repr(value) for value, _ in question.options)
            flag = question.name.replace("_", "-")
            raise CommandError(f"{question} Add --{flag} {values}.") from None

    def _undo(self, rater: Rater, import_id: int, options: Options) -> None:
        if options["dry_run"]:
            raise CommandError("--undo has no dry run.")
        undone = applying.undo(batches.get(rater, import_id))
        if options["json"]:
            self.print_json(vars(undone))
        else:
            self.say(undone)

    def _report(self, preview: uploads.Preview, options: Options) -> None:
        batch, summary = preview.batch, reports.summary_of(preview.rows)
        totals = {name: summary.counts[name] for name in ImportRow.Status.values}
        totals["skipped"] = summary.counts["unusable"]
        counts = ", ".join(f"{count:,} {name}" for name, count in totals.items())
        if repeats := summary.counts["repeated"]:
            counts += f", and {repeats:,} for films that another row brings"
        self.say(f"{batch.filename} ({batch.source}), {summary.rows:,} rows: {counts}.")
        for note in batch.notes:
            self.say(note)
        counting = [row for row in preview.rows if not row.superseded]
        self._list("Close matches", [row for row in counting if row.film_id and not row.exact])
        for view, heading in HEADINGS.items():
            self._list(heading, [row for row in counting if view in (row.status, row.effect)])
        self.say()
        if offer := summary.offer:
            self.say(f"{offer.text} To get them: {offer.command}")
            self.say(f"It downloads about {offer.megabytes} MB. {offer.terms} {offer.terms_url}")
        if summary.leaving_watchlist:
            self.say(f"Films that leave the watchlist: {summary.leaving_watchlist:,}.")
        if summary.effects["kept"]:
            self.say("Add --overwrite to replace the account's ratings with the file's.")
        if options["dry_run"]:
            self.say(f"Would import {summary.changes}. Nothing was changed.")
        else:
            self.say(f"Imported {summary.changes}. To take it back: --undo {batch.pk}")

    def _list(self, heading: str, rows: list[ImportRow]) -> None:
        if rows:
            self.say()
            self.say(f"{heading}:")
        for row in rows[:SHOWN]:
            self.say(f"  {row.place}: {row}. {row.explanation}")
        if len(rows) > SHOWN:
            self.say(f"  and {len(rows) - SHOWN:,} more; --json lists them all.")


def _as_json(row: ImportRow) -> dict[str, object]:
    return {
        "title": row.title,
        "year": row.year,
        "kind": row.kind,
        "status": row.status,
        "movie": row.film_id,
        "stars": row.stars,
        "reason": row.explanation,
    }
