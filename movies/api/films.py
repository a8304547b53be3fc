"""The catalogue, and what needs no account: similar films and lists from given ratings."""

from dataclasses import replace

from pydantic import Field
from typing_extensions import TypedDict

from movies.api import fields, paging
from movies.api.endpoint import operation
from movies.api.lists import FOR_YOU, SIMILAR, ListEndpoint, RankedList
from movies.api.paging import PAGED_FILMS, Page
from movies.errors import InvalidFields, InvalidInput
from movies.models import Mark
from movies.services.accounts.permissions import Action
from movies.services.base.records import Input
from movies.services.catalogue import crowd, fact_columns, film_details, films, snapshots
from movies.services.list_parameters.reading import (
    FILM_SORT,
    SEARCH,
)
from movies.services.lists import browsing, listings, payloads, recommending, starters
from movies.services.lists.payloads import Film
from movies.services.lists.queries import Query
from movies.services.ratings import tastes
from movies.services.ratings.tastes import Taste

MOST_OF_SERIES = 100
BROWSED = replace(PAGED_FILMS, settings=[*PAGED_FILMS.settings, SEARCH, FILM_SORT])


class Public(ListEndpoint):
    needs = Action.BROWSE


class SearchResults(Page[Film]):
    note: str | None
    """Words for the searcher, where nothing matches well."""
    people: list[payloads.PersonSummary]
    """Those whom the search found. Their films are among the results."""
    series: list[str]
    """Likewise."""


class Films(Public):
    @operation("movies.list", "Browse or search", takes=BROWSED)
    def get(self, query: Query) -> SearchResults:
        page = browsing.browse(query)
        results = list(map(payloads.film, page.films))
        return {
            **paging.counted(self.request, query, results, page.count),
            "note": page.note or None,
            "people": list(map(payloads.person, page.people)),
            "series": list(page.series),
        }


class OwnView(TypedDict):
    stars: float | None
    predicted_stars: float | None
    marks: list[str]


class CreditedPerson(TypedDict):
    id: int
    name: str


class FilmDetail(Film):
    aliases: list[str]
    tags: list[str]
    runtime: int | None
    """In minutes."""
    directors: list[CreditedPerson]
    writers: list[CreditedPerson]
    cast: list[CreditedPerson]
    """In order of billing."""
    series: str | None
    series_movies: list[Film]
    """In order of release, this one included. Of a very long series, the 100 around it."""
    language: str | None
    """An ISO 639-1 code."""
    language_name: str | None
    age_rating: str | None
    plot: str | None
    plot_url: str | None
    """The page that the plot is quoted from. Credit it wherever you show the plot."""
    trailer: str | None
    """A YouTube id."""
    public_score: float | None
    """Out of 10."""
    public_votes: int | None
    sources: dict[str, str]
    """Where each fact came from, by its name."""
    links: list[film_details.OutsideLink]
    ids: dict[str, str]
    """Keys by source."""
    ratings: crowd.Summary
    me: OwnView | None
    """Only for a member."""


class OneFilm(Public):
    @operation("movies.read", "One film")
    def get(self, movie: str) -> FilmDetail:
        film = films.named(movie)
        details = film_details.of(snapshots.current(), film, MOST_OF_SERIES)
        stored = details.movie
        return {
            **payloads.film(film),
            "aliases": stored.aliases,
            "tags": stored.tags,
            "runtime": stored.runtime,
            "directors": _credited(details, "directors"),
            "writers": _credited(details, "writers"),
            "cast": _credited(details, "cast"),
            "series": stored.series or None,
            "series_movies": list(map(payloads.film, details.series_films)),
            "language": stored.language or None,
            "language_name": details.language_name or None,
            "age_rating": stored.age_rating or None,
            "plot": stored.plot or None,
            "plot_url": stored.plot_url or None,
            "trailer": stored.trailer or None,
            "public_score": stored.public_score,
            "public_votes": stored.public_votes,
            "sources": stored.fact_sources,
            "links": details.links,
            "ids": details.ids,
            "ratings": crowd.summaries([film.id])[film.id],
            "me": self._own_view(film.id) if self.viewer else None,
        }

    def _own_view(self, movie_id: int) -> OwnView:
        taste, method = self.taste(), self.caller.method
        (predicted,) = listings.predicted_stars(snapshots.current(), taste, [movie_id], method)
        return {
            "stars": taste.ratings.get(movie_id),
            "predicted_stars": predicted,
            "marks": [kind for kind in Mark.Kind.values if movie_id in getattr(taste, kind)],
        }


def _credited(details: film_details.FilmDetails, role: str) -> list[CreditedPerson]:
    return [{"id": person.id, "name": person.name} for person in details.people[role]]


class SimilarToOne(Public):
    @operation("movies.similar", "Films like one film", takes=SIMILAR)
    def get(self, movie: str, query: Query) -> RankedList:
        listing = recommending.similar([films.named(movie).id], query, taste=self.taste())
        return self.ranked(listing, query)


class BasketParams(Input):
    like: fields.Films = Field([], max_length=recommending.MAX_BASKET)
    """Films to be like."""
    unlike: fields.Films = Field([], max_length=recommending.MAX_BASKET)
    """Films not to be like."""


class SimilarToBasket(Public):
    @operation("movies.basket", "Films like a basket", takes=SIMILAR)
    def get(self, query: Query, params: BasketParams) -> RankedList:
        """Each result's `because` names the basket films that it comes from."""
        like, unlike = self.caller.film_ids(params.like), self.caller.film_ids(params.unlike)
        if not like and not unlike:
            raise InvalidInput("The basket is empty. Name some films: ?like=260,1196")
        listing = recommending.similar(like, query, unlike=unlike, taste=self.taste())
        return self.ranked(listing, query)


class GivenTaste(Input):
    ratings: fields.StarsByFilm = {}
    watched: fields.Films = Field([], max_length=tastes.MAX_GIVEN_RATINGS)
    """Films that were seen but not rated, oldest first."""

    example = {"ratings": {"260": 5, "1": 2}, "watched": [1214]}


class ForGivenRatings(Public):
    @operation("movies.recommend", "A list for given ratings and watches", takes=FOR_YOU)
    def post(self, query: Query, body: GivenTaste) -> RankedList:
        """Nothing is stored. Options go in the address or the body, and filters in both apply."""
        if not body.model_fields_set:
            raise InvalidFields({"ratings": "This field is required, unless watched is given."})
        taste = tastes.given(body.ratings, body.watched)
        return self.ranked(recommending.recommend(taste, query), query)


class StarterOptions(Input):
    n: int = Field(18, ge=1, le=100)
    skip: fields.Films = []
    """Films that were offered already."""


class StartersAfterPicks(StarterOptions):
    ratings: fields.StarsByFilm

    example = {"ratings": {"260": 5}, "skip": [296]}


class StarterFilms(TypedDict):
    results: list[Film]


class Starters(Public):
    @operation("movies.starters", "Films to start with")
    def get(self, params: StarterOptions) -> StarterFilms:
        """Well-known and varied films to pick favourites from. They follow a member's ratings."""
        return self._offer(self.taste(), params)

    @operation("movies.more_starters", "Films to start with, after given picks")
    def post(self, body: StartersAfterPicks) -> StarterFilms:
        """Nothing is stored."""
        return self._offer(tastes.given(body.ratings), body)

    def _offer(self, taste: Taste, options: StarterOptions) -> StarterFilms:
        offered = starters.offer(taste, options.n, self.caller.film_ids(options.skip))
        return {"results": list(map(payloads.film, offered))}


class FilterChoices(TypedDict):
    genres: list[str]
    decades: list[int]
    languages: dict[str, str]
    """Names by code."""
    age_ratings: list[str]


class FilterValues(Public):
    @operation("movies.genres", "The catalogue's genres and other values to filter by")
    def get(self) -> FilterChoices:
        snapshot = snapshots.current()
        facts = fact_columns.of(snapshot)
        return {
            "genres": snapshot.catalogue.genres,
            "decades": snapshot.catalogue.decades,
            "languages": facts.languages,
            "age_ratings": facts.age_ratings,
        }
