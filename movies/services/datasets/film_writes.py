"""Writes a data set's films into the catalogue. `fact_writes` follows with their facts."""

import json
from collections.abc import Sequence
from dataclasses import dataclass

from django.db import IntegrityError

from movies.errors import Conflict
from movies.models import Movie, Site
from movies.services.base import bulk_writer, sql
from movies.services.catalogue import films
from movies.services.catalogue.facts import Source
from movies.services.curation import improving
from movies.services.curation.improving import Improvements
from movies.services.datasets.joining import Join, placeholder

COLUMNS = ("id", "title", "year", "aliases", "tags")
CHANGED = "The catalogue was changed during the import, so nothing was imported. Run it again."


@dataclass
class FilmWrites:
    join: Join
    revision: str  # of the catalogue for which they were worked out
    added: list[tuple[object, ...]]
    improvements: Improvements


def prepare(join: Join) -> FilmWrites:
    """Work out every write beforehand, so that the transaction that makes them is short."""
    revision = Site.load().films_revision
    added: list[tuple[object, ...]] = [
        (id, row.title or placeholder(row.key), row.year, _json(row.aliases), _json(row.tags))
        for id, row in join.new.items()
    ]
    return FilmWrites(join, revision, added, _improvements(join))


def write(writes: FilmWrites) -> None:
    """Make the prepared writes. Call this in a transaction, and `films.changed` after it."""
    join, improvements = writes.join, writes.improvements
    if Site.load().films_revision != writes.revision:  # staff may just have edited a film
        improvements = _improvements(join)
    try:
        bulk_writer.insert("movies_movie", COLUMNS, writes.added)
        bulk_writer.insert("movies_externalid", ["movie_id", "source", "key"], join.keys)
        links = films.genre_links({id: row.genres for id, row in join.new.items()})
        bulk_writer.insert("movies_movie_genres", ["movie_id", "genre_id"], links)
    except IntegrityError as error:
        raise Conflict(CHANGED) from error
    improving.write(improvements)


def _improvements(join: Join) -> Improvements:
    for batch in sql.batches(list(join.old)):
        if Movie.objects.filter(pk__in=batch).count() < len(batch):
            raise Conflict(CHANGED)
    return improving.plan(join.old, Source.DATASET, join.untitled)


def _json(texts: Sequence[str]) -> str:
    return json.dumps(texts) if texts else "[]"
