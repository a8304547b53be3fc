"""What a later source may change in the title, year, genres, other titles and tags of a film.

Unlike its facts, these are only filled in, since members know the film by them. The exception is a
film that a member or a media server added, which a proper catalogue may correct. Whatever staff
have edited stays as they left it, even if that is empty.
"""

from collections import defaultdict
from collections.abc import Container, Mapping
from dataclasses import dataclass, field

from django.db import connection
from django.db.models import Exists, OuterRef

from movies.formats.facts import MAX_ALIASES, MAX_TAGS, OutsideFilm
from movies.models import Movie
from movies.services.base import sql
from movies.services.catalogue import films
from movies.services.catalogue.facts import Source

COLUMNS = ("title", "year", "aliases", "tags", "fact_sources")
# A title, a year or genres from these sources stand only until a better source gives its own.
PROVISIONAL = (Source.MEDIA_SERVER, Source.MEMBER)

_FIELDS = {column.name: column for column in Movie._meta.concrete_fields}


@dataclass
class Improvements:
    # For each column, pairs of a new value and a film id.
    cells: dict[str, list[tuple[object, int]]] = field(default_factory=lambda: defaultdict(list))
    genres: dict[int, tuple[str, ...]] = field(default_factory=dict)

    def __bool__(self) -> bool:
        return bool(self.cells or self.genres)


def plan(
    described: Mapping[int, OutsideFilm],
    source: Source,
    untitled: Container[int] = (),
) -> Improvements:
    """Return what these descriptions, by film id, add to the catalogue's films.

    `untitled` holds the ids of the films whose title is only a placeholder.
    """
    improvements = Improvements()
    has_genres = Exists(Movie.genres.through.objects.filter(movie=OuterRef("pk")))
    for batch in sql.batches(list(described)):
        movies = Movie.objects.filter(pk__in=batch)
        with_genres = set(movies.filter(has_genres).values_list("pk", flat=True))
        for movie in movies.only(*COLUMNS):
            film = described[movie.pk]
            gaps = {
                "title": movie.pk in untitled,
                "year": movie.year is None,
                "genres": movie.pk not in with_genres,
            }
            taken = {
                name
                for name, is_gap in gaps.items()
                if getattr(film, name) and _gives_way(movie.fact_sources.get(name), source, is_gap)
            }
            if "genres" in taken:
                improvements.genres[movie.pk] = film.genres
            for name, value in _columns(movie, film, source, taken).items():
                if value != getattr(movie, name):
                    stored = _FIELDS[name].get_db_prep_save(value, connection)
                    improvements.cells[name].append((stored, movie.pk))
    return improvements


def write(improvements: Improvements) -> None:
    """Make the planned changes. Call this in a transaction, and `films.changed` after it."""
    for name, values in improvements.cells.items():
        sql.execute_many(f"UPDATE movies_movie SET {name} = %s WHERE id = %s", values)
    if improvements.genres:
        films.set_genres(improvements.genres)


def marks(source: Source) -> dict[str, str]:
    """Return the `fact_sources` with which a film starts out if this source adds it."""
    return dict.fromkeys(("title", "year", "genres"), source.value) if source in PROVISIONAL else {}


def _gives_way(holder: str | None, source: Source, is_gap: bool) -> bool:
    if holder == Source.STAFF:
        return False
    return is_gap or (holder in PROVISIONAL and source not in PROVISIONAL)


def _columns(movie: Movie, film: OutsideFilm, source: Source, taken: set[str]) -> dict[str, object]:
    """Return the film's columns, with the source's values for those named in `taken`."""
    sources = {name: by for name, by in movie.fact_sources.items() if name not in taken}
    sources |= {name: by for name, by in marks(source).items() if name in taken}
    title = film.title if "title" in taken else movie.title
    columns: dict[str, object] = {
        "title": title,
        "year": film.year if "year" in taken else movie.year,
        "fact_sources": sources,
    }
    if sources.get("aliases") != Source.STAFF and source not in PROVISIONAL:
        # A title that staff have corrected does not come back as another title.
        its_title = "" if sources.get("title") == Source.STAFF else film.title
        names = dict.fromkeys([*movie.aliases, its_title, *film.aliases])
        aliases = [name for name in names if name and name.casefold() != title.casefold()]
        columns["aliases"] = aliases[: max(MAX_ALIASES, len(movie.aliases))]
    if sources.get("tags") != Source.STAFF:
        tags = list(dict.fromkeys([*movie.tags, *film.tags]))
        columns["tags"] = tags[: max(MAX_TAGS, len(movie.tags))]
    return columns
