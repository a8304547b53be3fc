"""A member adding a film that the catalogue lacks."""

from typing import Annotated

from pydantic import Field
from typing_extensions import TypedDict

from movies.api import fields
from movies.api.endpoint import Endpoint, operation
from movies.formats.limits import MAX_TITLE_LENGTH
from movies.models import Movie
from movies.services.base.records import Input
from movies.services.catalogue import snapshots
from movies.services.curation import adding, member_films
from movies.services.lists import payloads
from movies.services.lists.payloads import Film


class TitleAndYear(Input):
    title: str = Field(min_length=1, max_length=MAX_TITLE_LENGTH, examples=["Anora"])
    year: int | None = Field(None, ge=0, le=9999)
    """It may stand in the title instead, as in "Anora (2024)"."""


class FilmToAdd(TitleAndYear):
    stars: fields.Stars | None = None
    """The member's rating of it."""
    genres: Annotated[list[fields.Name], Field(max_length=20)] = []
    """Any of the catalogue's genres."""
    imdb: fields.Text = ""
    """Its IMDb id, or the address of its page there."""
    tmdb: fields.Text = ""
    not_twins: Annotated[list[int], Field(max_length=100)] = []
    """The ids of the likely twins that the member has seen, and says are other films."""

    example = {"title": "Anora", "year": 2024, "stars": 4.5}


class AddedFilm(TypedDict):
    movie: Film
    stars: float | None


class OwnFilms(Endpoint):
    @operation("films.add", "Add a film that the catalogue lacks", status=201)
    def post(self, body: FilmToAdd) -> AddedFilm:
        """Its title becomes visible to everyone, but not who added it.

        While `not_twins` lacks a film that looks like it, the answer is 409 with the code
        `likely_twins`, and nothing is added. It is 403 if staff have turned this off.
        """
        ids = {"imdb": body.imdb, "tmdb": body.tmdb}
        film = member_films.add(
            self.rater,
            body.title,
            body.year,
            genres=body.genres,
            ids={source: key for source, key in ids.items() if key},
            stars=body.stars,
            not_twins=body.not_twins,
        )
        added = snapshots.current().catalogue.film(film.pk)
        return {"movie": payloads.film(added), "stars": body.stars}


class LikelyFilms(TypedDict):
    results: list[Film]


class TwinsOfNewFilm(Endpoint):
    @operation("films.likely_twins", "The films that a new one may be")
    def get(self, params: TitleAndYear) -> LikelyFilms:
        title = adding.tidy_title(params.title, params.year)
        twins = adding.likely_twins(Movie(title=title.name, year=title.year, aliases=title.aliases))
        catalogue = snapshots.current().catalogue
        films = catalogue.films(twin.id for twin in twins if twin.id in catalogue)
        return {"results": [payloads.film(film) for film in films]}
