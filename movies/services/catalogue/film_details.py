"""All that is known of one film, for its page and for the API."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from urllib.parse import quote, quote_plus

from movies.errors import NotFound
from movies.formats import languages
from movies.formats.facts import ROLES
from movies.models import Movie
from movies.services.catalogue import fact_columns, facts, films
from movies.services.catalogue.arrays import CatalogueFilm
from movies.services.catalogue.snapshots import Snapshot

_WIKIPEDIA = re.compile(r"https?://(?:[a-z-]+\.)*wikipedia\.org/")


@dataclass(frozen=True)
class OutsideLink:
    """A film's page on another site or, where its id there is unknown, a search for it."""

    name: str
    url: str
    is_search: bool = False


@dataclass(frozen=True)
class FilmDetails:
    movie: Movie
    people: facts.People
    ids: dict[str, str]
    links: list[OutsideLink]
    # The films of its series that were released around it, in order. Empty if it is the only one.
    series_films: list[CatalogueFilm]
    series_size: int

    @property
    def language_name(self) -> str:
        return languages.name_of(self.movie.language)

    @property
    def quotes_wikipedia(self) -> bool:
        return bool(_WIKIPEDIA.match(self.movie.plot_url))


def of(snapshot: Snapshot, film: CatalogueFilm, most_of_series: int) -> FilmDetails:
    movie = Movie.objects.filter(pk=film.id).first()
    if movie is None:
        raise NotFound(f"{film} has just been deleted.")
    ids = films.outside_ids([film.id])[film.id]
    people = facts.people([film.id])[film.id]
    series = _series_in_order(snapshot, film)
    place = series.index(film) if series else 0
    first = max(0, min(place - most_of_series // 2, len(series) - most_of_series))
    return FilmDetails(
        movie,
        {role: people[role] for role in ROLES},
        ids,
        _links(film, ids, movie.trailer),
        series[first : first + most_of_series],
        len(series),
    )


def _series_in_order(snapshot: Snapshot, film: CatalogueFilm) -> list[CatalogueFilm]:
    """Return the films of this one's series by year, or none if it has no others."""
    catalogue, codes = snapshot.catalogue, fact_columns.of(snapshot).series.codes
    code = codes[catalogue.positions([film.id])[0]]
    members = catalogue.films(catalogue.ids[codes == code].tolist()) if code else []
    members.sort(key=lambda member: (member.year is None, member.year))
    return members if len(members) > 1 else []


def _links(film: CatalogueFilm, ids: Mapping[str, str], trailer: str) -> list[OutsideLink]:
    imdb, tmdb, video = (
        quote(key, safe="") for key in (ids.get("imdb", ""), ids.get("tmdb", ""), trailer)
    )
    # Letterboxd takes the words as a part of the path, where a slash would end them.
    words = quote_plus(f"{film.title} {film.year or ''}".replace("/", " ").strip())
    # For each site, the address by an id if there is one, and the address of a search.
    addresses = {
        "Trailer": (
            video and f"https://www.youtube.com/watch?v={video}",
            f"https://www.youtube.com/results?search_query={words}+trailer",
        ),
        "IMDb": (
            imdb and f"https://www.imdb.com/title/{imdb}/",
            f"https://www.imdb.com/find/?q={words}&s=tt",
        ),
        "Letterboxd": (
            (imdb and f"https://letterboxd.com/imdb/{imdb}/")
            or (tmdb and f"https://letterboxd.com/tmdb/{tmdb}/"),
            f"https://letterboxd.com/search/films/{words}/",
        ),
    }
    links = [
        OutsideLink(name, page or search, not page) for name, (page, search) in addresses.items()
    ]
    return links + (
        [OutsideLink("TMDB", f"https://www.themoviedb.org/movie/{tmdb}")] if tmdb else []
    )
