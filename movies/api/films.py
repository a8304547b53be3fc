"""The catalogue, and what needs no account: similar films and lists from given ratings."""

from typing import Annotated

from pydantic import Field
from typing_extensions import TypedDict

from movies.api import fields, paging
from movies.api.endpoint import operation
from movies.api.lists import FOR_YOU, RANKED, ListEndpoint, RankedList
from movies.api.paging import PAGED_FILMS, Page
from movies.errors import InvalidFields, InvalidInput, NotFound
from movies.models import Mark, Movie
from movies.services.accounts.permissions import Action
from movies.services.base.records import Input, OneOf
from movies.services.catalogue import crowd, films, snapshots
from movies.services.lists import browsing, listings, payloads, recommending, starters
from movies.services.lists.payloads import Film
from movies.services.lists.queries import Query
from movies.services.ratings import tastes
from movies.services.ratings.tastes import Taste


class Public(ListEndpoint):
    needs = Action.BROWSE


class Search(Input):
    q: fields.Text = ""
    """A title, perhaps with a year. Typos and accents are forgiven."""
    sort: Annotated[str, OneOf(browsing.SORTS)] = ""
    """By default by match, or else by fame."""


class SearchResults(Page[Film]):
    note: str | None
    """For people, where no title matches a search as it was typed."""


class Films(Public):
    @operation("movies.list", "Browse or search", takes=PAGED_FILMS)
    def get(self, query: Query, params: Search) -> SearchResults:
        page = browsing.browse(query, params.q.strip(), params.sort)
        results = list(map(payloads.film, page.films))
        return {
            **paging.counted(self.request, query, results, page.count),
            "note": page.note or None,
        }


class OwnView(TypedDict):
    stars: float | None
    predicted_stars: float | None
    marks: list[str]


class FilmDetail(Film):
    aliases: list[str]
    tags: list[str]
    runtime: int | None
    """In minutes."""
    ids: dict[str, str]
    """Keys by source."""
    ratings: crowd.Summary
    me: OwnView | None
    """Only for a member."""


class OneFilm(Public):
    @operation("movies.read", "One film")
    def get(self, movie: str) -> FilmDetail:
        film = self.film(movie)
        stored = Movie.objects.filter(pk=film.id).first()
        if stored is None:
            raise NotFound(f"{film} has just been deleted.")
        return {
            **payloads.film(film),
            "aliases": stored.aliases,
            "tags": stored.tags,
            "runtime": stored.runtime,
            "ids": films.outside_ids([film.id])[film.id],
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


class SimilarToOne(Public):
    @operation("movies.similar", "Films like one film", takes=RANKED)
    def get(self, movie: str, query: Query) -> RankedList:
        listing = recommending.similar([self.film(movie).id], query, taste=self.taste())
        return self.ranked(listing, query)


class Basket(Input):
    like: fields.Films = Field([], max_length=recommending.MAX_BASKET)
    """Films to be like."""
    unlike: fields.Films = Field([], max_length=recommending.MAX_BASKET)
    """Films not to be like."""


class SimilarToBasket(Public):
    @operation("movies.basket", "Films like a basket", takes=RANKED)
    def get(self, query: Query, params: Basket) -> RankedList:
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


class Genres(Public):
    @operation("movies.genres", "The catalogue's genres and decades")
    def get(self) -> FilterChoices:
        catalogue = snapshots.current().catalogue
        return {"genres": catalogue.genres, "decades": catalogue.decades}
