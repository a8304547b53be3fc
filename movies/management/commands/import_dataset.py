from argparse import ArgumentParser
from pathlib import Path
from typing import TypedDict, Unpack

from django.core.management.base import CommandError

from movies.formats.datasets.columns import ASKABLE
from movies.formats.datasets.options import MIN_VOTES
from movies.formats.dates import DATE_ORDERS, DateOrder
from movies.management.base import SiteCommand
from movies.models import Job
from movies.services.catalogue import releases
from movies.services.datasets import inventory, tasks
from movies.services.datasets.requests import (
    ID_KINDS,
    NAMES,
    WORKED_EXAMPLE,
    ImportRequest,
    RemovalRequest,
)


class Options(TypedDict):
    sources: list[str]
    name: str
    replace: bool
    scale: str
    ids: str
    date_order: DateOrder | None
    min_votes: int
    no_rebuild: bool
    list: bool
    remove: str | None
    with_films: bool
    json: bool


class Command(SiteCommand):
    help = "Load a data set of films and ratings, then rebuild. Or list or remove data sets."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add("sources", nargs="*", metavar="NAME|PATH", help=f"{', '.join(NAMES)}; or files")
        add("--name", default="", help="what to call it (default: after the folder or file)")
        add("--replace", action="store_true", help="replace another data set of that name")
        add("--scale", default="", help="the highest rating, or thumbs, likes or plays")
        add("--ids", default="", choices=ID_KINDS, help="whose film ids these are")
        for fact in ASKABLE:
            add(f"--{fact}-column", metavar="HEADING", help=f"the {fact} column, or its number")
        add("--date-order", choices=DATE_ORDERS, help="for dates such as 01/02/2024")
        add("--min-votes", type=int, default=MIN_VOTES, help="for imdb (%(default)s)")
        add("--no-rebuild", action="store_true", help="do not build a model afterwards")
        add("--list", action="store_true", help="list the data sets in use")
        add("--remove", metavar="NAME", help="remove a data set's raters and ratings")
        add("--with-films", action="store_true", help="also remove its films that nothing uses")
        add("--json", action="store_true", help="print the result as JSON")

    def handle(self, **options: Unpack[Options]) -> None:
        if sum(map(bool, (options["sources"], options["list"], options["remove"]))) != 1:
            raise CommandError(f"Give a path, one of {', '.join(NAMES)}, --list or --remove NAME.")
        if options["list"]:
            self._list(options["json"])
            return
        rebuild = not options["no_rebuild"]
        if options["remove"]:
            job = self._run(
                RemovalRequest(options["remove"], options["with_films"], rebuild), "Removing"
            )
        else:
            request = _import_request(options, rebuild)
            self._announce_download(request.source)
            job = self._run(request, "Importing")
        if options["json"]:
            self.print_json(job.result)
        else:
            for line in (job.result["summary"], *job.result["notes"]):
                self.say(line)
        if rebuild:
            self.follow(Job.objects.get(pk=job.result["rebuild"]), "Rebuilding")

    def _announce_download(self, name: str) -> None:
        if name == releases.IMDB:
            size, terms = releases.IMDB_MEGABYTES, releases.IMDB_TERMS
        elif name in releases.RELEASES:
            size, terms = releases.RELEASES[name].megabytes, releases.TERMS
        else:
            return
        self.stderr.write(f"Downloading about {size} MB. {terms}", style_func=str)

    def _run(self, request: ImportRequest | RemovalRequest, title: str) -> Job:
        return self.watch(lambda show: _with_flags(tasks.run_here(request, show)), title)

    def _list(self, as_json: bool) -> None:
        entries = inventory.sizes()
        if as_json:
            self.print_json(
                [
                    {"name": e.dataset.name, "raters": e.raters, "ratings": e.ratings}
                    | e.dataset.details
                    for e in entries
                ]
            )
            return
        self.say(f"{'Name':<24} {'Raters':>10} {'Ratings':>12}  Imported    From")
        for entry in entries:
            self.say(
                f"{entry.dataset.name:<24} {entry.raters:>10,} {entry.ratings:>12,}"
                f"  {entry.dataset.created_at:%Y-%m-%d}  {entry.origin}"
            )


def _with_flags(job: Job) -> Job:
    """Return the job, with the flags that would answer its question added to its error."""
    if flags := [f"--{option.replace('_', '-')}" for option in job.result.get("options", ())]:
        job.error += f" Use {' or '.join(flags)}."
    return job


def _import_request(options: Options, rebuild: bool) -> ImportRequest:
    sources = [str(source) for source in options["sources"]]
    first = sources[0]
    # A folder of that name comes first, so that a release is not downloaded again.
    is_here = first in (*releases.RELEASES, WORKED_EXAMPLE) and Path(first).exists()
    is_name = len(sources) == 1 and first in NAMES and not is_here
    for source in () if is_name else sources:
        if not source or not Path(source).exists():
            raise CommandError(
                f"There is no file or folder {source[:200]!r}. Names: {', '.join(NAMES)}."
            )
    return ImportRequest(
        source=first if is_name else "",
        paths=[] if is_name else [str(Path(source).absolute()) for source in sources],
        name=options["name"],
        replace=options["replace"],
        scale=options["scale"],
        ids=options["ids"],
        columns={fact: str(name) for fact in ASKABLE if (name := options.get(f"{fact}_column"))},
        date_order=options["date_order"],
        min_votes=options["min_votes"],
        rebuild=rebuild,
    )
