"""Naming, adding, changing and deleting films."""

import re
import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence

from django.db import transaction
from django.db.models import F, QuerySet, Sum

import recommender
from movies.errors import InvalidInput, NotFound
from movies.models import (
    Collection,
    Credit,
    ExternalId,
    Genre,
    LibraryItem,
    Mark,
    Movie,
    Rating,
    Site,
    Tally,
    Viewing,
)
from movies.models.site import new_token
from movies.services.base import bulk_writer, sql
from movies.services.catalogue import crowd, snapshots
from movies.services.catalogue.arrays import Catalogue, CatalogueFilm
from movies.titles.spelling import FilmTitles

_UNSTORABLE = re.compile(r"[\x00\ud800-\udfff]")


def changed() -> None:
    """Tell every process that films, genres or ids changed. Call it in the same transaction."""
    Site.change(films_revision=new_token())
    snapshots.renew()


def new_ids(count: int) -> range:
    """Return ids for new films. None is ever used twice."""
    with transaction.atomic():
        Site.change(next_movie_id=F("next_movie_id") + count)
        end = Site.load().next_movie_id
    return range(end - count, end)


def resolve(names: Iterable[object], catalogue: Catalogue) -> list[int]:
    """Return the film ids for names such as 260, imdb:tt0076759 or M1."""
    texts = [str(name).strip() for name in names]
    by_key = _by_key([text for text in texts if not _is_integer(text)])
    ids = [catalogue.current_id(int(text)) if _is_integer(text) else by_key[text] for text in texts]
    catalogue.films(ids)
    return ids


def named(name: str) -> CatalogueFilm:
    """Return the film for one name of the kinds that `resolve` takes."""
    catalogue = snapshots.current().catalogue
    return catalogue.film(resolve([name], catalogue)[0])


def _is_integer(text: str) -> bool:
    return bool(re.fullmatch(r"-?[0-9]{1,40}", text))


def with_keys(names: Sequence[str]) -> dict[str, dict[int, str]]:
    """Return the films that each name, `source:key` or a bare key, could mean.

    Each film comes with its full key. Names that mean no film are left out.
    """
    storable = [name for name in names if not _UNSTORABLE.search(name)]
    keys = {key for name in storable for key in (name, name.partition(":")[2])}
    full: dict[str, dict[int, str]] = {}
    bare: dict[str, dict[int, str]] = defaultdict(dict)
    for batch in sql.batches(list(keys)):
        for outside in ExternalId.objects.filter(key__in=batch):
            full[str(outside)] = {outside.movie_id: str(outside)}
            bare[outside.key][outside.movie_id] = str(outside)
    return {name: films for name in names if (films := full.get(name) or bare.get(name))}


def _by_key(names: list[str]) -> dict[str, int]:
    meanings = with_keys(names)
    for name in names:
        if name not in meanings:
            raise NotFound(f"There is no film known as {name[:80]!r}.")
        if len(meanings[name]) > 1:
            raise InvalidInput(f"{name!r} could be {' or '.join(sorted(meanings[name].values()))}.")
    return {name: next(iter(owners)) for name, owners in meanings.items()}


def titles(movies: QuerySet[Movie]) -> dict[int, FilmTitles]:
    """Return the titles and year of each of these films, by id."""
    return {row[0]: FilmTitles(*row) for row in movies.values_list(*FilmTitles._fields)}


def outside_ids(movie_ids: Sequence[int]) -> dict[int, dict[str, str]]:
    """Return each film's keys by source. Of two from one source, the older counts."""
    keys_of: dict[int, dict[str, str]] = {movie_id: {} for movie_id in movie_ids}
    for batch in sql.batches(movie_ids):
        rows = ExternalId.objects.filter(movie__in=batch).order_by("id")
        for movie_id, source, key in rows.values_list("movie", "source", "key"):
            keys_of[movie_id].setdefault(source, key)
    return keys_of


def genre_links(genres_of: Mapping[int, Iterable[str]]) -> list[tuple[int, int]]:
    """Return (film id, genre id) pairs, making any new genres. Letter case makes no difference."""
    known = {genre.name.casefold(): genre.pk for genre in Genre.objects.all()}
    links = set()
    for movie_id, names in genres_of.items():
        for name in names:
            if name.casefold() not in known:
                known[name.casefold()] = Genre.objects.get_or_create(name=name)[0].pk
            links.add((movie_id, known[name.casefold()]))
    return sorted(links)


def set_genres(genres_of: Mapping[int, Iterable[str]]) -> None:
    """Replace these films' genres."""
    links = genre_links(genres_of)
    for batch in sql.batches(list(genres_of)):
        Movie.genres.through.objects.filter(movie__in=batch).delete()
    bulk_writer.insert("movies_movie_genres", ["movie_id", "genre_id"], links)


def lock(movie_ids: Sequence[int]) -> None:
    """Wait for whoever is rating or listing these films, and hold off others until the commit."""
    for batch in sql.batches(sorted(movie_ids)):
        list(Movie.objects.select_for_update().filter(pk__in=batch).order_by("pk").values("pk"))


def in_use(
    movie_ids: Sequence[int],
    *,
    except_sources: Iterable[str] = (),
    except_dataset: str = "",
    except_site_collections: bool = False,
) -> set[int]:
    """Return those of the films that are rated, viewed, marked, owned, collected or have an id.

    The keywords name the caller's own uses, which do not count.
    """
    collected = Collection.movies.through.objects.all()
    uses = (
        # Updates give a Wikidata id to any film, so one is no sign that somebody wants it.
        ExternalId.objects.exclude(source__in=[*except_sources, "wikidata"]),
        Tally.objects.filter(count__gt=0).exclude(dataset__name=except_dataset),
        Mark.objects.all(),
        LibraryItem.objects.all(),
        Viewing.objects.exclude(rater__dataset__name=except_dataset).distinct(),
        collected.exclude(collection__owner=None) if except_site_collections else collected,
    )
    return {
        movie_id
        for batch in sql.batches(movie_ids)
        for use in uses
        for movie_id in use.filter(movie__in=batch).values_list("movie", flat=True)
    }


def delete(movie_ids: Sequence[int]) -> None:
    """Delete films with all of their ratings."""
    with transaction.atomic():
        lock(movie_ids)
        removed = 0
        for batch in sql.batches(movie_ids, 20_000):
            # Finding a film's ratings reads the whole table, so only do it if it has any.
            if Tally.objects.filter(movie__in=batch).aggregate(all=Sum("count"))["all"]:
                removed += Rating.objects.filter(movie__in=batch).delete()[0]
            Movie.objects.filter(pk__in=batch).delete()
        Site.change(rating_changes=F("rating_changes") + removed)
        changed()


def descriptions(catalogue: Catalogue, movie_ids: Sequence[int]) -> list[recommender.Film]:
    """Return what the engine may know of films besides their ratings."""
    return [film for batch in sql.batches(movie_ids) for film in _describe(catalogue, batch)]


def _describe(catalogue: Catalogue, movie_ids: Sequence[int]) -> Iterator[recommender.Film]:
    names: dict[tuple[int, str], list[str]] = defaultdict(list)
    credits = Credit.objects.filter(movie__in=movie_ids).order_by("place", "pk")
    for movie_id, role, name in credits.values_list("movie", "role", "person__name"):
        names[movie_id, role].append(sys.intern(name))
    columns = ("series", "language", "runtime", "age_rating", "public_score", "fame")
    movies = Movie.objects.filter(pk__in=movie_ids).annotate(fame=crowd.FAME_IN_VOTES)
    rows = movies.values_list("id", "tags", *columns, named=True)
    row_of = {row.id: row for row in rows}
    for film in catalogue.films(movie_ids):
        if row := row_of.get(film.id):  # it may have been deleted since the catalogue was read
            yield recommender.Film(
                film.id,
                film.genres,
                film.year,
                tuple(row.tags),
                film.title,
                directors=tuple(names[film.id, Credit.Role.DIRECTOR]),
                writers=tuple(names[film.id, Credit.Role.WRITER]),
                cast=tuple(names[film.id, Credit.Role.CAST]),
                series=row.series or None,
                language=row.language or None,
                runtime=row.runtime,
                age_rating=row.age_rating or None,
                public_score=row.public_score,
                public_votes=row.fame or None,
            )
