"""Writes a data set's films into the catalogue."""

import json
from dataclasses import dataclass, field

from django.db import IntegrityError

from movies.errors import Conflict
from movies.formats.datasets.films import MAX_TAGS, FilmRow
from movies.models import Movie, Site
from movies.services.base import bulk_writer, sql
from movies.services.catalogue import films
from movies.services.datasets.joining import Join, is_untitled, placeholder
from movies.titles.spelling import FilmTitles

COLUMNS = ("title", "year", "aliases", "tags", "runtime", "public_votes", "public_score")
MAX_ALIASES = 20
CHANGED = "The catalogue was changed during the import, so nothing was imported. Run it again."


@dataclass
class FilmWrites:
    join: Join
    revision: str
    added: list[tuple[object, ...]] = field(default_factory=list)
    updated: dict[str, list[tuple[object, int]]] = field(default_factory=dict)  # by column
    genres: dict[int, tuple[str, ...]] = field(default_factory=dict)


def prepare(join: Join) -> FilmWrites:
    """Work out every write beforehand, so that the transaction that makes them is short."""
    writes = FilmWrites(join, Site.load().films_revision)
    for film_id, row in join.new.items():
        values = {name: getattr(row, name) for name in COLUMNS}
        values["title"] = row.title or placeholder(row.key)
        writes.added.append((film_id, *map(_stored, values.values())))
        writes.genres[film_id] = row.genres
    with_genres = set(Movie.genres.through.objects.values_list("movie", flat=True).distinct())
    still_here = 0
    for batch in sql.batches(list(join.old)):
        for film in Movie.objects.filter(pk__in=batch):
            still_here += 1
            row = join.old[film.pk]
            for name, value in _improved(film, row).items():
                if value != getattr(film, name):
                    writes.updated.setdefault(name, []).append((_stored(value), film.pk))
            if row.genres and film.pk not in with_genres:
                writes.genres[film.pk] = row.genres
    if still_here < len(join.old):
        raise Conflict(CHANGED)
    return writes


def write(writes: FilmWrites) -> None:
    """Make the prepared writes. Call this in a transaction, and `films.changed` after it."""
    if Site.load().films_revision != writes.revision:
        batches = sql.batches(list(writes.join.old))
        if any(Movie.objects.filter(pk__in=batch).count() < len(batch) for batch in batches):
            raise Conflict(CHANGED)
    try:
        bulk_writer.insert("movies_movie", ["id", *COLUMNS], writes.added)
        bulk_writer.insert("movies_externalid", ["movie_id", "source", "key"], writes.join.keys)
        links = films.genre_links(writes.genres)
        bulk_writer.insert("movies_movie_genres", ["movie_id", "genre_id"], links)
    except IntegrityError as error:
        raise Conflict(CHANGED) from error
    for name, values in writes.updated.items():
        sql.execute_many(f"UPDATE movies_movie SET {name} = %s WHERE id = %s", values)


def _improved(film: Movie, row: FilmRow) -> dict[str, object]:
    """Return a film's columns with gaps filled and votes renewed. Staff's edits stay."""
    untitled = is_untitled(FilmTitles(film.pk, film.title, film.year), row.key)
    title = row.title if row.title and untitled else film.title
    names = dict.fromkeys([*film.aliases, row.title, *row.aliases])
    aliases = [name for name in names if name and name.casefold() != title.casefold()]
    return {
        "title": title,
        "year": film.year or row.year,
        "aliases": aliases[: max(MAX_ALIASES, len(film.aliases))],
        "tags": list(dict.fromkeys([*film.tags, *row.tags]))[: max(MAX_TAGS, len(film.tags))],
        "runtime": film.runtime or row.runtime,
        "public_votes": row.public_votes or film.public_votes,
        "public_score": row.public_score or film.public_score,
    }


def _stored(value: object) -> object:
    if isinstance(value, list | tuple):
        return json.dumps(value) if value else "[]"
    return value
