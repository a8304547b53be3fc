"""One import, from its files to the switch that puts its films and ratings in use together."""

import tempfile
from collections.abc import Callable
from dataclasses import asdict, dataclass, field
from pathlib import Path

from django.db import connection, transaction
from django.db.models import F

from movies.formats.datasets import reading, scales
from movies.formats.datasets.reading import Contents, Report
from movies.models import Dataset, Site
from movies.models.jobs import JsonObject
from movies.models.site import new_token
from movies.services.base import bulk_writer
from movies.services.catalogue import films, releases
from movies.services.catalogue.releases import IMDB
from movies.services.datasets import (
    fact_writes,
    film_writes,
    id_sources,
    inventory,
    joining,
    removal,
    replacing,
    storing,
)
from movies.services.datasets.joining import Join
from movies.services.datasets.requests import DEMO, ImportRequest
from movies.services.datasets.sources import DatasetFiles
from movies.text import counted

# Where each stage ends on the progress bar.
READING, JOINING, STORING = 0.2, 0.25, 0.9


@dataclass
class ImportOutcome:
    name: str
    raters: int = 0
    ratings: int = 0
    views: int = 0
    plays: int = 0
    films_added: int = 0
    films_joined: int = 0
    notes: list[str] = field(default_factory=list)

    @property
    def summary(self) -> str:
        what = counted(self.films_added + self.films_joined, "film")
        counts = {"rating": self.ratings, "play": self.plays, "view": self.views}
        if said := " and ".join(counted(count, noun) for noun, count in counts.items() if count):
            what = f"{said} by {counted(self.raters, 'rater')}, {what}"
        return f"Imported {self.name}: {what} ({self.films_added:,} new to the catalogue)."


def load(
    source: DatasetFiles,
    request: ImportRequest,
    scratch: Path,
    report: Report,
    commit: Callable[[JsonObject], None],
) -> None:
    """Import a data set. `commit` gets the outcome, in the transaction that puts it in use."""
    with tempfile.TemporaryFile(dir=scratch) as file:
        contents = reading.read(
            source.files,
            request.reading_options(),
            file,
            lambda done, stage: report(READING * done, stage),
        )
        report(READING, "Joining the catalogue")
        join, replaced = _join(contents, source, request)
        outcome = ImportOutcome(source.name, films_added=len(join.new), films_joined=len(join.old))
        outcome.notes = [*contents.notes, *([releases.IMDB_TERMS] if source.is_imdb else [])]
        if join.doubtful:
            outcome.notes.append(
                f"Added {counted(len(join.doubtful), 'film')} as new because title and year fit"
                f" more than one, such as {join.doubtful[0]}."
            )
        details = {"origin": source.origin, "ids": join.source, "films": len(join.new | join.old)}
        if source.is_imdb:  # under any name, since its terms ask for a credit
            details["facts"] = IMDB
        if contents.ratings:
            details["scale"] = scales.in_words(contents.ratings.scale)
        dataset = Dataset.objects.create(name=source.name, details=details)
        _store(dataset, contents, join, outcome, report)
    report(STORING, "Adding films")
    fact_writes.set_aside(dataset, join)
    writes = film_writes.prepare(join)
    report(STORING, "Switching over")
    with bulk_writer.roomy_cache(), transaction.atomic():
        _switch(dataset, writes, replaced, outcome)
        commit({**asdict(outcome), "summary": outcome.summary})
    bulk_writer.analyse("movies_movie", "movies_movie_genres", "movies_externalid")


def _join(
    contents: Contents, source: DatasetFiles, request: ImportRequest
) -> tuple[Join, list[str]]:
    """Return how the films join the catalogue, and the names of the data sets that give way."""
    known = joining.known_films()
    ids = IMDB if source.is_imdb else id_sources.decide(contents, source.name, request.ids, known)
    join = joining.join(contents.films, ids, known)
    return join, replacing.replaced_names(contents, source, request, join, known)


def _store(
    dataset: Dataset, contents: Contents, join: Join, outcome: ImportOutcome, report: Report
) -> None:
    if not contents.ratings:
        return
    stored = storing.store(
        dataset,
        contents.ratings,
        {number: join.film_of[film.key] for number, film in contents.rated.items()},
        lambda done: report(JOINING + (STORING - JOINING) * done, "Storing ratings"),
    )
    outcome.raters, outcome.ratings = stored.raters, stored.ratings
    outcome.views, outcome.plays = stored.views, stored.plays
    if stored.ratings:
        outcome.notes.append(f"The ratings were read as {dataset.details['scale']}.")
    if stored.repeats:
        outcome.notes.append(
            f"Left out {counted(stored.repeats, 'rating')} that the same user gave again later."
        )


def _switch(
    dataset: Dataset, writes: film_writes.FilmWrites, replaced: list[str], outcome: ImportOutcome
) -> None:
    """Add the films, retire what is replaced, and put the data set in use."""
    storing.hold(dataset)
    film_writes.write(writes)
    fact_writes.release(dataset)
    if connection.vendor == "postgresql":
        # Now, and not at the commit, when every rating would be waiting for the site's row.
        connection.check_constraints()
    for old in inventory.in_use().filter(name__in=[*replaced, dataset.name]):
        raters = old.raters.count()
        if raters and not replaced:  # only films came, so the ratings under this name stay
            dataset.state = Dataset.State.REMOVING
            continue
        removal.retire(old)
        if raters:
            whose = "the demo's" if old.name == DEMO else f"the earlier {old.name}'s"
            outcome.notes.append(
                f"Replaced {whose} {counted(raters, 'rater')}. Members' ratings are all kept."
            )
    if dataset.state == Dataset.State.LOADING:
        dataset.state = Dataset.State.ACTIVE
    dataset.save(update_fields=["state"])
    films.changed()
    changes = outcome.ratings + outcome.plays
    Site.change(rating_changes=F("rating_changes") + changes, crowd_revision=new_token())
