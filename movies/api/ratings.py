"""A member's own ratings and marks."""

from collections.abc import Callable

from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.response import Response

from movies.api import fields, paging, shapes
from movies.api.endpoint import Endpoint, Input, operation
from movies.api.lists import Asked, FilterQuery, ListEndpoint, MethodQuery, film_id
from movies.errors import NotFound
from movies.models import Mark
from movies.services.catalogue import snapshots
from movies.services.lists import changes, my_ratings, payloads
from movies.services.lists.payloads import Data
from movies.services.ratings import marks, ratings, tastes


class OwnRating(serializers.Serializer):
    movie = shapes.Film()
    stars = serializers.FloatField()
    rated_at = serializers.DateTimeField(allow_null=True)


class OwnRatings(paging.Paged):
    results = OwnRating(many=True)


class RatingsQuery(FilterQuery):
    q = fields.text("Only films with a title like this.")
    stars = fields.Stars(required=False, help_text="Only ratings of these stars.")
    sort = serializers.ChoiceField(list(my_ratings.SORTS), default="recent")


class SeveralRatings(Input):
    ratings = fields.given_ratings()


def _rated(rated: my_ratings.Rated) -> Data:
    return {"movie": payloads.film(rated.film), "stars": rated.stars, "rated_at": rated.rated_at}


class Ratings(ListEndpoint):
    @operation("ratings.list", "My ratings", query=RatingsQuery, answer=OwnRatings)
    def get(self, query: Asked) -> Data:
        wanted = self.wanted(query, paging.PAGE_SIZE)
        page = my_ratings.page(
            self.rater,
            wanted,
            sort=query["sort"],
            text=query.get("q", ""),
            stars=query.get("stars"),
        )
        return paging.counted(self.request, list(map(_rated, page.ratings)), wanted.end, page.count)

    @operation("ratings.add", "Rate several films", body=SeveralRatings)
    def post(self, body: Asked) -> None:
        """All of them or, after an error, none. Other ratings stay as they are."""
        ratings.rate_many(self.rater, tastes.given(body["ratings"]).ratings)


class RatingQuery(MethodQuery):
    offset = None  # type: ignore[assignment]
    changes = fields.switch("Say what this did to the first `n` films of the list.")
    spread = fields.switch("Compare lists in the order that the pages show.")


class NewRating(Input):
    stars = fields.Stars()


class Move(serializers.Serializer):
    movie = shapes.Film()
    before = serializers.IntegerField(allow_null=True, help_text="Places count from 1.")
    after = serializers.IntegerField(allow_null=True)


class ListChanges(serializers.Serializer):
    came_in = Move(many=True)
    rose = Move(many=True)
    left = Move(many=True)


class RatingOutcome(serializers.Serializer):
    movie = shapes.Film()
    stars = shapes.number_or_null()
    previous = shapes.number_or_null("The stars that were there before.")
    changes = ListChanges(required=False, help_text="If asked for.")


class OneRating(ListEndpoint):
    @operation("ratings.read", "My rating of a film", answer=OwnRating)
    def get(self, movie: str) -> Data:
        film = snapshots.current().catalogue.film(film_id(movie))
        rating = self.rater.ratings.filter(movie=film.id).first()
        if rating is None:
            raise NotFound(f"You have not rated {film}.")
        return _rated(my_ratings.Rated(film, rating.stars, rating.rated_at))

    @operation(
        "ratings.set", "Rate a film", query=RatingQuery, body=NewRating, answer=RatingOutcome
    )
    def put(self, movie: str, query: Asked, body: Asked) -> Data:
        stars = body["stars"]
        outcome = self._write(movie, query, lambda film: ratings.rate(self.rater, film, stars))
        return outcome | {"stars": stars}

    @operation(
        "ratings.delete",
        "Remove a rating",
        query=RatingQuery,
        responses={200: RatingOutcome, 204: None},
    )
    def delete(self, movie: str, query: Asked) -> Response | None:
        """The answer has a body only with `changes`. Removing no rating is not an error."""
        outcome = self._write(movie, query, lambda film: ratings.unrate(self.rater, film))
        return Response(outcome | {"stars": None}) if query["changes"] else None

    def _write(self, movie: str, query: Asked, write: Callable[[int], float | None]) -> Data:
        film = snapshots.current().catalogue.film(film_id(movie))
        outcome: Data = {"movie": payloads.film(film)}
        if not query["changes"]:
            return outcome | {"previous": write(film.id)}
        before, wanted = self.taste(), self.wanted(query)
        wanted.filters.allowed(snapshots.current())  # a bad filter must fail before the write
        outcome["previous"] = write(film.id)
        moved = changes.between(before, self.taste(), wanted)
        return outcome | {"changes": payloads.changes(moved)}


with_kinds = extend_schema(
    parameters=[OpenApiParameter("kind", str, OpenApiParameter.PATH, enum=Mark.Kind.values)]
)


@with_kinds
class Marks(Endpoint):
    @operation("marks.list", "Marked films", query=paging.PageQuery, answer=shapes.FilmPage)
    def get(self, kind: str, query: Asked) -> Data:
        """Newest first. The kinds are watchlist, seen and hidden (not interested)."""
        marked = marks.film_ids(self.rater, kind)
        catalogue = snapshots.current().catalogue
        return paging.page(
            self.request, query, marked, lambda id: payloads.film(catalogue.film(id))
        )


@with_kinds
class OneMark(Endpoint):
    @operation("marks.set", "Mark a film")
    def put(self, kind: str, movie: str) -> None:
        marks.add(self.rater, film_id(movie), kind)

    @operation("marks.delete", "Undo a mark")
    def delete(self, kind: str, movie: str) -> None:
        marks.remove(self.rater, film_id(movie), kind)
