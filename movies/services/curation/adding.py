"""Adding one film by hand: its title, year and ids are tidied, and likely twins stop it."""

import re
from collections.abc import Collection, Mapping
from itertools import islice

from django.db import transaction
from django.db.models import Q

from movies.errors import Conflict, InvalidInput
from movies.formats.entries import clean_title
from movies.formats.values import parse_imdb_id
from movies.models import ExternalId, Movie
from movies.services.catalogue import films
from movies.services.curation.twins import MAX_LOOKALIKES
from movies.titles.spelling import FilmTitles, Title, parse_title
from movies.titles.twins import YEARS_MISREMEMBERED, Lookalikes

_TMDB_ID = re.compile(r"(?:\S*themoviedb\.org/movie/)?0*([1-9][0-9]{0,11})(?:[-/?#]\S*)?")


class LikelyTwins(Conflict):
    """The catalogue may have the film already. Show `twins`, and ask whether it is one of them."""

    code = "likely_twins"

    def __init__(self, twins: list[FilmTitles]) -> None:
        names = "; ".join(f"{twin}, film {twin.id}" for twin in twins)
        super().__init__(f"The catalogue may have this film already: {names}.")
        self.twins = twins


def add(film: Movie, ids: Mapping[str, str] = {}, *, not_twins: Collection[int] = ()) -> Movie:
    """Tidy and save a new film, with its outside ids by source.

    This raises `LikelyTwins` until `not_twins` holds the id of every film that looks like it.
    So a form that is sent twice adds one film: the second time, the first is a new twin.
    """
    title = tidy_title(film.title, film.year)
    film.title, film.year = title.name, title.year
    film.aliases = list(dict.fromkeys([*film.aliases, *title.aliases]))
    with transaction.atomic():
        film.pk = films.new_ids(1)[0]  # this also holds off anyone else who is adding a film
        outside_ids = [tidy_id(source, key) for source, key in ids.items()]
        check_for_twins(film, not_twins)
        film.save(force_insert=True)
        for source, key in outside_ids:
            film.external_ids.create(source=source, key=key)
        films.changed()
    return film


def tidy_title(text: str, year: int | None) -> Title:
    """Read "Get Out (2017)" as a title and a year, and "Matrix, The" as "The Matrix"."""
    title = parse_title(clean_title(text))
    if not title.name:
        raise InvalidInput("A film needs a title.")
    if year and title.year and year != title.year:
        raise InvalidInput(f"The title says {title.year}, but the year says {year}.")
    return Title(title.name, year or title.year, title.aliases)


def tidy_id(source: str, key: str, movie_id: int | None = None) -> tuple[str, str]:
    """Return an outside id as imports look it up, if no film but `movie_id` has it.

    An IMDb or TMDB id may be given as a bare number, or as the address of the film's page.
    """
    source, typed = source.strip().lower(), key.strip()
    tidy: str | None = typed
    if source == "imdb":
        tidy = parse_imdb_id(typed)
    elif source == "tmdb":
        tidy = number[1] if (number := _TMDB_ID.fullmatch(typed)) else None
    if not tidy:
        raise InvalidInput(f"“{typed[:80]}” is not the {source} id or address of a film.")
    taken = ExternalId.objects.filter(source=source, key=tidy).select_related("movie").first()
    if taken and taken.movie_id != movie_id:
        raise Conflict(f"{taken} is the id of {taken.movie}, film {taken.movie_id}.")
    return source, tidy


def check_for_twins(film: Movie, not_twins: Collection[int] = ()) -> None:
    """Raise `LikelyTwins` if some film looks like this one and is not among `not_twins`."""
    twins = likely_twins(film)
    if any(twin.id not in not_twins for twin in twins):
        raise LikelyTwins(twins)


def likely_twins(film: Movie) -> list[FilmTitles]:
    """Return the catalogue's films that a new one may be, the likeliest first."""
    nearby = Movie.objects.order_by("pk")
    if film.year:
        years = (film.year - YEARS_MISREMEMBERED, film.year + YEARS_MISREMEMBERED)
        nearby = nearby.filter(Q(year__range=years) | Q(year=None))
    by_id = films.titles(nearby)
    index, new = Lookalikes(by_id.values()), FilmTitles(-1, film.title, film.year, film.aliases)
    alike = dict.fromkeys([*(id for id, _ in index.of(new)), *index.mistyped(new)])
    return [by_id[id] for id in islice(alike, MAX_LOOKALIKES)]
