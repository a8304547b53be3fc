"""Writes a data set's facts and people, once its films are in the catalogue.

Half a million credits would hold up members' ratings if they went in with the films, in one
transaction. So they wait in the database, in small parts, and are written part by part after it.
Whichever job comes next finishes the parts that an interrupted one has left.
"""

from collections.abc import Callable

from django.db.models import QuerySet

from movies.formats.facts import NO_FACTS
from movies.models import Dataset, MergedFilm, Movie, PendingFacts
from movies.services.base import bulk_writer, sql
from movies.services.catalogue import facts, films
from movies.services.catalogue.facts import Source
from movies.services.datasets import storing
from movies.services.datasets.joining import Join

FILMS_A_PART = 1000


def set_aside(dataset: Dataset, join: Join) -> None:
    """Store the facts of a data set that is loading. They go with it if the import is given up."""
    rows = join.new | join.old
    described = [movie_id for movie_id in sorted(rows) if rows[movie_id].facts != NO_FACTS]
    batches = bulk_writer.AdaptiveBatches(FILMS_A_PART)
    for part in sql.batches(described, FILMS_A_PART):
        values = {movie_id: rows[movie_id].facts.stated() for movie_id in part}
        with batches.take():
            storing.hold(dataset)
            PendingFacts.objects.create(dataset=dataset, origin=origin(dataset), values=values)


def release(dataset: Dataset) -> None:
    """Make a data set's facts due. Call this in the transaction that adds its films."""
    PendingFacts.objects.filter(dataset=dataset).update(dataset=None)


def due() -> QuerySet[PendingFacts]:
    return PendingFacts.objects.filter(dataset=None)


def write_due(progress: Callable[[float], None]) -> None:
    """Write the facts that are due. Processes learn of them together, with the last part."""
    part_ids = list(due().order_by("pk").values_list("pk", flat=True))
    batches = bulk_writer.AdaptiveBatches(FILMS_A_PART)
    for done, part_id in enumerate(part_ids, 1):
        for part in due().filter(pk=part_id):
            with batches.take():
                # Staff may have merged a film away since its facts were set aside.
                merged = MergedFilm.objects.filter(pk__in=list(part.values))
                merged_into = dict(merged.values_list("pk", "movie"))
                values_of = {
                    merged_into.get(int(movie_id), int(movie_id)): values
                    for movie_id, values in part.values.items()
                }
                facts.write_values(values_of, Source.DATASET, part.origin)
                part.delete()
                if part_id == part_ids[-1]:
                    films.changed()
        progress(done / len(part_ids))
    if part_ids:
        facts.delete_people_without_films()
        bulk_writer.analyse("movies_movie", "movies_person", "movies_credit")


def withdraw(dataset: Dataset) -> None:
    """Take the facts that a data set gave off the films that stay."""
    label = Source.DATASET.label(origin(dataset))
    holders = Movie.objects.filter(fact_sources__icontains=f'"{label}"')
    movie_ids = list(holders.order_by("pk").values_list("pk", flat=True))
    batches = bulk_writer.AdaptiveBatches(FILMS_A_PART)
    for part in batches.slices(len(movie_ids)):
        with batches.take():
            facts.withdraw(movie_ids[part], label)
    facts.delete_people_without_films()
    films.changed()


def origin(dataset: Dataset) -> str:
    """Return the name under which a data set's facts are remembered."""
    return dataset.details.get("facts", dataset.name)
