"""A member's lists and predictions."""

from dataclasses import replace
from typing import Literal

from pydantic import Field
from typing_extensions import TypedDict

import recommender
from movies.api import fields
from movies.api.endpoint import operation
from movies.api.lists import FOR_YOU, RANKED, ListEndpoint, RankedList, check_parts
from movies.services.base.records import Input
from movies.services.catalogue import films
from movies.services.list_parameters.filters import min_ratings
from movies.services.list_parameters.reading import (
    CURRENT,
    METHOD,
    NEIGHBORS_USED,
    OFFSET,
    PARTS,
    ListParameters,
    N,
)
from movies.services.lists import because_you_liked, payloads, recommending, unrated_films
from movies.services.lists.payloads import Film, Pick, Picks
from movies.services.lists.queries import MAX_RESULTS, Query

PREDICTED = ListParameters([METHOD, NEIGHBORS_USED, PARTS], filters=[min_ratings])
ROWS = ListParameters([N, METHOD, NEIGHBORS_USED, CURRENT, PARTS])


class Recommendations(ListEndpoint):
    @operation("me.recommendations", "For you", takes=FOR_YOU)
    def get(self, query: Query) -> RankedList:
        """From the member's ratings and marks as they are now. Those films stay out."""
        return self.ranked(recommending.recommend(self.taste(), query), query)


class Watchlist(ListEndpoint):
    @operation("me.watchlist", "The watchlist, ranked", takes=RANKED)
    def get(self, query: Query) -> RankedList:
        return self.ranked(recommending.watchlist(self.taste(), query), query)


class NewForYou(ListEndpoint):
    @operation("me.new", "New for you", takes=RANKED)
    def get(self, query: Query) -> RankedList:
        """Films that have no ratings yet, by the member's taste and by public votes."""
        return self.ranked(unrated_films.for_you(self.taste(), query), query)


class FilmsToPredict(Input):
    movies: fields.Films = Field(max_length=MAX_RESULTS)
    """The films to predict."""


class Predictions(ListEndpoint):
    @operation("me.predictions", "Predicted stars", takes=PREDICTED)
    def get(self, query: Query, params: FilmsToPredict) -> Picks:
        """In the order asked. `score` is the method's own figure; `stars` stays on the scale."""
        movie_ids = self.caller.film_ids(params.movies)
        listing = recommending.predict(
            self.taste(), movie_ids, query.method, query.neighbors_used, query.filters
        )
        check_parts(listing.entries, query)
        return payloads.listing(listing, parts=query.parts)


class Explanation(ListEndpoint):
    @operation("me.explain", "The sum behind a score", takes=ListParameters([METHOD, CURRENT], ()))
    def get(self, movie: str, query: Query) -> Pick:
        entry = recommending.explain(self.taste(), films.named(movie).id, query)
        return payloads.entry(entry, parts=True)


class RowCount(Input):
    rows: int = Field(3, ge=1, le=because_you_liked.CONSIDERED)


class LikedRow(TypedDict):
    movie: Film
    """The film that the others are like."""
    because: Literal["liked", "watched"]
    results: list[Pick]


class LikedRows(TypedDict):
    results: list[LikedRow]


class BecauseYouLiked(ListEndpoint):
    @operation("me.rows", "Because you liked...", takes=ROWS)
    def get(self, query: Query, params: RowCount) -> LikedRows:
        """A row of `n` films for each of a few favourites and watches. No film appears twice."""
        rows = because_you_liked.because_you_liked(self.taste(), query, params.rows)
        return {
            "results": [
                {
                    "movie": payloads.film(row.film),
                    "because": row.verb,
                    "results": [payloads.entry(each, parts=query.parts) for each in row.entries],
                }
                for row in rows
            ]
        }


class ListsByMethod(TypedDict):
    results: list[Picks]


class Comparison(ListEndpoint):
    @operation(
        "me.compare", "Every method's list", takes=ListParameters([N, OFFSET, CURRENT, PARTS])
    )
    def get(self, query: Query) -> ListsByMethod:
        taste = self.taste()
        listings = [
            recommending.recommend(taste, replace(query, method=method))
            for method in recommender.METHODS
        ]
        check_parts((entry for listing in listings for entry in listing.entries), query)
        return {"results": [payloads.listing(each, parts=query.parts) for each in listings]}
