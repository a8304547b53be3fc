"""The catalogue's films and an outside source's, in the form in which `pairing` compares them."""

from collections import defaultdict
from collections.abc import Iterable

from django.db.models import QuerySet

from movies.formats.facts import OutsideFilm
from movies.models import Credit, ExternalId, Movie
from movies.titles.pairing import Listed


def of_catalogue(movies: QuerySet[Movie]) -> dict[int, Listed]:
    """Return these films by id, in the order in which they were added."""
    links = Movie.genres.through.objects.filter(movie__in=movies)
    credits = Credit.objects.filter(movie__in=movies, role=Credit.Role.DIRECTOR)
    genres = _by_film(links.values_list("movie", "genre__name"))
    directors = _by_film(credits.values_list("movie", "person__name"))
    sources = _by_film(ExternalId.objects.filter(movie__in=movies).values_list("movie", "source"))
    rows = movies.order_by("pk").values_list("pk", "title", "year", "aliases", "runtime")
    return {
        id: Listed(title, year, aliases, genres[id], directors[id], runtime, sources[id])
        for id, title, year, aliases, runtime in rows.iterator(5000)
    }


def of_outside(film: OutsideFilm, id_sources: Iterable[str]) -> Listed:
    """Return a film that cannot be any of the catalogue's with an id from one of `id_sources`."""
    directors, runtime = film.facts.directors or (), film.facts.runtime
    return Listed(
        film.title, film.year, film.aliases, film.genres, directors, runtime, tuple(id_sources)
    )


def _by_film(pairs: Iterable[tuple[int, str]]) -> dict[int, tuple[str, ...]]:
    names_of: dict[int, tuple[str, ...]] = defaultdict(tuple)
    for movie_id, name in pairs:
        names_of[movie_id] += (name,)
    return names_of
