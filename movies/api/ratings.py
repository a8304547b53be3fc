"""A member's own ratings and marks."""

from dataclasses import replace
from datetime import datetime
from typing import Annotated, NotRequired

from typing_extensions import TypedDict

from movies.api import fields, paging
from movies.api.endpoint import operation
from movies.api.lists import ListEndpoint
from movies.api.paging import PAGED_FILMS, Page
from movies.errors import NotFound
from movies.models import Mark
from movies.services.base.records import Input, OneOf
from movies.services.catalogue import films
from movies.services.list_parameters.reading import (
    METHOD,
    RATING_SORT,
    SEARCH,
    SPREAD,
    STARS,
    ListParameters,
    N,
)
from movies.services.lists import browsing, changes, my_ratings, payloads
from movies.services.lists.payloads import Film
from movies.services.lists.queries import Query
from movies.services.ratings import marks, ratings, tastes

RATED = replace(PAGED_FILMS, settings=[*PAGED_FILMS.settings, SEARCH, RATING_SORT, STARS])
# The list in which a rating's changes are looked for.
COMPARED_LIST = ListParameters([N, METHOD, SPREAD])
MarkKind = Annotated[str, OneOf(Mark.Kind.values)]


class OwnRating(TypedDict):
    movie: Film
    stars: float
    rated_at: datetime | None


class SeveralRatings(Input):
    ratings: fields.StarsByFilm

    example = {"ratings": {"260": 5, "1": 2}}


class Ratings(ListEndpoint):
    @operation("ratings.list", "My ratings", takes=RATED)
    def get(self, query: Query) -> Page[OwnRating]:
        page = my_ratings.page(self.rater, query)
        results = [
            OwnRating(movie=payloads.film(rated.film), stars=rated.stars, rated_at=rated.rated_at)
            for rated in page.ratings
        ]
        return paging.counted(self.request, query, results, page.count)

    @operation("ratings.add", "Rate several films")
    def post(self, body: SeveralRatings) -> None:
        """All of them or, after an error, none. Other ratings stay as they are."""
        ratings.rate_many(self.rater, tastes.given(body.ratings).ratings)


class ChangesWanted(Input):
    changes: bool = False
    """Say what this did to the first `n` films of the member's list."""


class NewRating(Input):
    stars: fields.Stars

    example = {"stars": 4.5}


class ListMove(TypedDict):
    movie: Film
    before: int | None
    """Places count from 1."""
    after: int | None


class ListChanges(TypedDict):
    came_in: list[ListMove]
    rose: list[ListMove]
    left: list[ListMove]


class RatingOutcome(TypedDict):
    movie: Film
    stars: float | None
    previous: float | None
    """The stars that were there before."""
    changes: NotRequired[ListChanges]
    """If asked for."""


class OneRating(ListEndpoint):
    @operation("ratings.read", "My rating of a film")
    def get(self, movie: str) -> OwnRating:
        film = films.named(movie)
        rating = self.rater.ratings.filter(movie=film.id).first()
        if rating is None:
            raise NotFound(f"You have not rated {film}.")
        return {"movie": payloads.film(film), "stars": rating.stars, "rated_at": rating.rated_at}

    @operation("ratings.set", "Rate a film", takes=COMPARED_LIST)
    def put(
        self, movie: str, query: Query, params: ChangesWanted, body: NewRating
    ) -> RatingOutcome:
        """The film leaves the watchlist."""
        return self._set(movie, body.stars, query if params.changes else None)

    @operation("ratings.delete", "Remove a rating", takes=COMPARED_LIST)
    def delete(self, movie: str, query: Query, params: ChangesWanted) -> RatingOutcome | None:
        """The answer has a body only with `changes`. Removing no rating is not an error."""
        outcome = self._set(movie, None, query if params.changes else None)
        return outcome if params.changes else None

    def _set(self, movie: str, stars: float | None, compared_list: Query | None) -> RatingOutcome:
        film, rater = films.named(movie), self.rater
        before = self.taste() if compared_list else None
        previous = ratings.rate(rater, film.id, stars) if stars else ratings.unrate(rater, film.id)
        outcome = RatingOutcome(movie=payloads.film(film), stars=stars, previous=previous)
        if compared_list and before:
            moved = changes.between(before, self.taste(), compared_list)
            outcome["changes"] = {
                "came_in": list(map(_move, moved.came_in)),
                "rose": list(map(_move, moved.rose)),
                "left": list(map(_move, moved.left)),
            }
        return outcome


def _move(move: changes.Move) -> ListMove:
    return {"movie": payloads.film(move.film), "before": move.before, "after": move.after}


class Marks(ListEndpoint):
    @operation("marks.list", "Marked films", takes=PAGED_FILMS)
    def get(self, kind: MarkKind, query: Query) -> Page[Film]:
        """Newest first. The kinds are watchlist, seen and hidden (not interested)."""
        page = browsing.in_order(marks.film_ids(self.rater, kind), query)
        return paging.counted(self.request, query, list(map(payloads.film, page.films)), page.count)


class OneMark(ListEndpoint):
    @operation("marks.set", "Mark a film")
    def put(self, kind: MarkKind, movie: str) -> None:
        """A film that is marked as seen or hidden leaves the watchlist."""
        marks.add(self.rater, films.named(movie).id, kind)

    @operation("marks.delete", "Undo a mark")
    def delete(self, kind: MarkKind, movie: str) -> None:
        marks.remove(self.rater, films.named(movie).id, kind)
