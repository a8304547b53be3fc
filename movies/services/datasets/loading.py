"""One import, from files to the switch that puts its films and ratings in use together."""

import tempfile
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from django.db import connection, transaction
from django.db.models import F

from movies.errors import Conflict
from movies.models import Dataset, Site
from movies.models.site import new_token
from movies.services.base import bulk_writer
from movies.services.builds import rebuilds
from movies.services.catalogue import films, releases
from movies.services.datasets import (
    film_writes,
    id_sources,
    imdb,
    inventory,
    joining,
    known_films,
    reading,
    removal,
    scales,
    storing,
)
from movies.services.datasets.notes import counted
from movies.services.datasets.orders import DEMO, IMDB, Order
from movies.services.datasets.reading import Contents, Report
from movies.services.datasets.sources import Source
from movies.services.datasets.spill import Spill

READING, JOINING, STORING = 0.2, 0.25, 0.95
# MovieLens data of this size under another name is still a release, not a club's few ratings.
RELEASE_RATINGS = 50_000


@dataclass
class Outcome:
    name: str
    raters: int = 0
    ratings: int = 0
    films_added: int = 0
    films_joined: int = 0
    notes: list[str] = field(default_factory=list)
    rebuild: int | None = None  # the job that follows


def load(source: Source, order: Order, scratch: Path, report: Report) -> Outcome:
    outcome = Outcome(source.name)
    with tempfile.TemporaryFile(dir=scratch) as file:

        def report_reading(done: float, stage: str) -> None:
            report(READING * done, stage)

        if source.is_imdb:
            contents = imdb.read(source.files, order.min_votes, outcome.notes, report_reading)
        else:
            contents = reading.read(source.files, order, Spill(file), outcome.notes, report_reading)
        report(READING, "Joining the catalogue")
        ids, join = _join(contents, source, order, outcome)
        replaced = _replaced(contents, source, order, ids)
        details: dict[str, Any] = {"origin": source.origin, "ids": ids}
        details["films"] = outcome.films_added + outcome.films_joined
        if contents.ratings:
            details["scale"] = scales.in_words(contents.ratings.scale)
        dataset = Dataset.objects.create(name=source.name, details=details)
        _store(dataset, contents, join, outcome, report)
    report(STORING, "Adding films")
    writes = film_writes.prepare(join)
    report(STORING, "Switching over")
    _switch(dataset, writes, replaced, order, outcome)
    bulk_writer.analyse("movies_movie", "movies_movie_genres", "movies_externalid")
    return outcome


def _join(
    contents: Contents, source: Source, order: Order, outcome: Outcome
) -> tuple[str, joining.Join]:
    known = known_films.read()
    ids = IMDB if source.is_imdb else id_sources.decide(contents, source.name, order, known)
    join = joining.join(contents.films, ids, known)
    outcome.films_added, outcome.films_joined = len(join.new), len(join.old)
    if join.doubtful:
        outcome.notes.append(
            f"Added {counted(len(join.doubtful), 'film')} as new because title and year fit more"
            f" than one, such as {join.doubtful[0]}."
        )
    return ids, join


def _replaced(contents: Contents, source: Source, order: Order, ids: str) -> list[str]:
    """The names of the data sets whose raters give way to this one's."""
    if not contents.ratings:
        return []
    release = releases.named(source.name)
    earlier = inventory.in_use().filter(name=source.name).first()
    if earlier and earlier.raters.exists() and not order.replace:
        same_files = source.origin == earlier.details.get("origin") and not order.upload
        same_release = release and ids == earlier.details.get("ids") == id_sources.MOVIELENS
        if not (same_files or same_release) or source.name == inventory.SERVICE:
            raise Conflict(
                f"A data set named “{source.name}” is here already. Choose another --name,"
                " or say --replace to drop its raters and their ratings."
            )
    like_a_release = (
        ids == id_sources.MOVIELENS
        and not contents.ratings.has_colons
        and (contents.has_links or len(contents.ratings.rows) >= RELEASE_RATINGS)
    )
    replaces_demo = release.replaces_demo if release else like_a_release
    return [source.name, DEMO] if replaces_demo else [source.name]


def _store(
    dataset: Dataset, contents: Contents, join: joining.Join, outcome: Outcome, report: Report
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
    outcome.notes.append(f"The ratings were read as {dataset.details['scale']}.")
    if stored.repeats:
        outcome.notes.append(
            f"Left out {counted(stored.repeats, 'rating')} that the same user gave again later."
        )


def _switch(
    dataset: Dataset,
    writes: film_writes.FilmWrites,
    replaced: list[str],
    order: Order,
    outcome: Outcome,
) -> None:
    with bulk_writer.roomy_cache(), transaction.atomic():
        storing.hold(dataset)
        film_writes.write(writes)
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
        Site.change(
            rating_changes=F("rating_changes") + outcome.ratings, crowd_revision=new_token()
        )
        if order.rebuild:
            outcome.rebuild = rebuilds.request(after_import=True).pk
