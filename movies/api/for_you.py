"""A member's lists and predictions."""

from dataclasses import replace

from rest_framework import serializers

import recommender
from movies.api import fields, shapes
from movies.api.endpoint import Input, operation
from movies.api.lists import Asked, ForYouQuery, ListEndpoint, ListQuery, film_id, film_ids
from movies.services.lists import because_you_liked, payloads, recommending, unrated_films
from movies.services.lists.payloads import Data
from movies.services.lists.queries import MAX_RESULTS


class Recommendations(ListEndpoint):
    @operation("me.recommendations", "For you", query=ForYouQuery, answer=shapes.RankedList)
    def get(self, query: Asked) -> Data:
        """From the member's ratings as they are now. Rated, seen and hidden films stay out."""
        wanted = self.wanted(query)
        return self.ranked(recommending.recommend(self.taste(), wanted), wanted, query)


class Watchlist(ListEndpoint):
    @operation("me.watchlist", "The watchlist, ranked", query=ListQuery, answer=shapes.RankedList)
    def get(self, query: Asked) -> Data:
        wanted = self.wanted(query)
        return self.ranked(recommending.watchlist(self.taste(), wanted), wanted, query)


class NewForYou(ListEndpoint):
    @operation(
        "me.new",
        "New for you",
        query=ListQuery,
        answer=shapes.RankedList,
        description=unrated_films.EXPLANATION,
    )
    def get(self, query: Asked) -> Data:
        wanted = self.wanted(query)
        return self.ranked(unrated_films.for_you(self.taste(), wanted), wanted, query)


class PredictionsQuery(Input):
    movies = fields.film_names("The films to predict.", MAX_RESULTS, required=True)
    method = fields.method()
    parts = fields.switch("Add every term of each prediction.")


class Predictions(ListEndpoint):
    @operation("me.predictions", "Predicted stars", query=PredictionsQuery, answer=shapes.Picks)
    def get(self, query: Asked) -> Data:
        """In the order asked. `score` is the method's own figure; `stars` stays on the scale."""
        listing = recommending.predict(self.taste(), film_ids(query["movies"]), self.method(query))
        return payloads.listing(listing, parts=query["parts"])


class ExplanationQuery(Input):
    method = fields.method()


class Explanation(ListEndpoint):
    @operation("me.explain", "The sum behind a score", query=ExplanationQuery, answer=shapes.Pick)
    def get(self, movie: str, query: Asked) -> Data:
        entry = recommending.explain(self.taste(), film_id(movie), self.method(query))
        return payloads.entry(entry, parts=True)


class RowsQuery(ListQuery):
    offset = None  # type: ignore[assignment]
    rows = serializers.IntegerField(min_value=1, max_value=because_you_liked.CONSIDERED, default=3)


class LikedRow(serializers.Serializer):
    movie = shapes.Film(help_text="The liked film.")
    results = shapes.Pick(many=True)


class LikedRows(serializers.Serializer):
    results = LikedRow(many=True)


class BecauseYouLiked(ListEndpoint):
    @operation("me.rows", "Because you liked...", query=RowsQuery, answer=LikedRows)
    def get(self, query: Asked) -> Data:
        """A row of `n` films for each of a few recent favourites. No film appears twice."""
        found = because_you_liked.because_you_liked(self.taste(), self.wanted(query), query["rows"])
        return {
            "results": [
                {
                    "movie": payloads.film(row.film),
                    "results": [payloads.entry(each, parts=query["parts"]) for each in row.entries],
                }
                for row in found
            ]
        }


class ComparisonQuery(ListQuery):
    method = None  # type: ignore[assignment]


class ListsByMethod(serializers.Serializer):
    results = shapes.Picks(many=True)


class Comparison(ListEndpoint):
    @operation("me.compare", "Every method's list", query=ComparisonQuery, answer=ListsByMethod)
    def get(self, query: Asked) -> Data:
        taste, wanted = self.taste(), self.wanted(query)
        lists = [
            recommending.recommend(taste, replace(wanted, method=method))
            for method in recommender.METHODS
        ]
        return {"results": [payloads.listing(each, parts=query["parts"]) for each in lists]}
