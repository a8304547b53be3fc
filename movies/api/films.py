"""The catalogue, and what needs no account: similar films and lists from given ratings."""

from rest_framework import serializers

from movies.api import fields, paging, shapes
from movies.api.endpoint import Input, operation
from movies.api.lists import (
    Asked,
    FilterQuery,
    ForYouQuery,
    ListEndpoint,
    ListQuery,
    film_id,
    film_ids,
)
from movies.errors import InvalidInput, NotFound
from movies.models import Mark, Movie
from movies.services.accounts.permissions import Action
from movies.services.catalogue import crowd, films, snapshots
from movies.services.lists import browsing, listings, payloads, recommending, starters
from movies.services.lists.payloads import Data
from movies.services.ratings import tastes
from movies.services.ratings.tastes import Taste

STARTERS = 18
MAX_STARTERS = 100


class Public(ListEndpoint):
    needs = Action.BROWSE


class BrowseQuery(FilterQuery):
    q = fields.text("A title, perhaps with a year. Typos and accents are forgiven.")
    sort = serializers.ChoiceField(
        list(browsing.SORTS), required=False, help_text="By default by match, or else by fame."
    )


class Films(Public):
    @operation("movies.list", "Browse or search", query=BrowseQuery, answer=shapes.FilmPage)
    def get(self, query: Asked) -> Data:
        wanted = self.wanted(query, paging.PAGE_SIZE)
        page = browsing.browse(wanted, query.get("q", ""), query.get("sort", ""))
        results = [payloads.film(film) for film in page.films]
        return paging.counted(self.request, results, wanted.end, page.count)


class CrowdRatings(serializers.Serializer):
    count = serializers.IntegerField()
    average = shapes.number_or_null(f"From {crowd.PUBLIC_FROM} ratings up.")
    spread = serializers.ListField(
        child=serializers.IntegerField(), allow_null=True, help_text="From half a star to five."
    )


class OwnView(serializers.Serializer):
    stars = shapes.number_or_null()
    predicted_stars = shapes.number_or_null()
    marks = shapes.strings()


class FilmDetail(shapes.Film):
    aliases = shapes.strings()
    tags = shapes.strings()
    runtime = serializers.IntegerField(allow_null=True, help_text="In minutes.")
    ids = serializers.DictField(child=serializers.CharField(), help_text="Keys by source.")
    ratings = CrowdRatings()
    me = OwnView(allow_null=True, help_text="Only for a member.")


class OneFilm(Public):
    @operation("movies.read", "One film", answer=FilmDetail)
    def get(self, movie: str) -> Data:
        snapshot = snapshots.current()
        film = snapshot.catalogue.film(film_id(movie))
        details = Movie.objects.filter(pk=film.id).values("aliases", "tags", "runtime").first()
        if details is None:
            raise NotFound(f"{film} has just been deleted.")
        return {
            **payloads.film(film),
            **details,
            "ids": films.outside_ids([film.id])[film.id],
            "ratings": crowd.summaries([film.id])[film.id],
            "me": self._own_view(snapshot, film.id) if self.viewer else None,
        }

    def _own_view(self, snapshot: snapshots.Snapshot, movie_id: int) -> Data:
        taste = self.taste()
        (predicted,) = listings.predicted_stars(snapshot, taste, [movie_id], self.method({}))
        return {
            "stars": taste.ratings.get(movie_id),
            "predicted_stars": predicted,
            "marks": [kind for kind in Mark.Kind.values if movie_id in getattr(taste, kind)],
        }


class SimilarToOne(Public):
    @operation("movies.similar", "Films like one film", query=ListQuery, answer=shapes.RankedList)
    def get(self, movie: str, query: Asked) -> Data:
        wanted = self.wanted(query)
        listing = recommending.similar([film_id(movie)], wanted, taste=self.taste())
        return self.ranked(listing, wanted, query)


class BasketQuery(ListQuery):
    like = fields.film_names("Films to be like.", recommending.MAX_BASKET)
    unlike = fields.film_names("Films not to be like.", recommending.MAX_BASKET)


class SimilarToBasket(Public):
    @operation("movies.basket", "Films like a basket", query=BasketQuery, answer=shapes.RankedList)
    def get(self, query: Asked) -> Data:
        """Each result's `because` names the basket films that it comes from."""
        like, unlike = film_ids(query.get("like")), film_ids(query.get("unlike"))
        if not like and not unlike:
            raise InvalidInput("The basket is empty. Name some films: ?like=260,1196")
        wanted = self.wanted(query)
        listing = recommending.similar(like, wanted, unlike=unlike, taste=self.taste())
        return self.ranked(listing, wanted, query)


class GivenRatings(ForYouQuery):
    ratings = fields.given_ratings()


class ForGivenRatings(Public):
    @operation(
        "movies.recommend",
        "A list for given ratings",
        query=ForYouQuery,
        body=GivenRatings,
        answer=shapes.RankedList,
    )
    def post(self, query: Asked, body: Asked) -> Data:
        """Nothing is stored. Options go in the address or the body; the body wins."""
        asked = {**query, **body}
        wanted = self.wanted(asked)
        listing = recommending.recommend(tastes.given(body["ratings"]), wanted)
        return self.ranked(listing, wanted, asked)


class StartersQuery(Input):
    n = serializers.IntegerField(min_value=1, max_value=MAX_STARTERS, default=STARTERS)
    skip = fields.film_names("Films that were offered already.")


class StartersAfterPicks(StartersQuery):
    ratings = fields.given_ratings()


class StarterFilms(serializers.Serializer):
    results = shapes.Film(many=True)


class Starters(Public):
    @operation("movies.starters", "Films to start with", query=StartersQuery, answer=StarterFilms)
    def get(self, query: Asked) -> Data:
        """Well-known and varied films to pick favourites from. They follow a member's ratings."""
        return self._offer(self.taste(), query)

    @operation(
        "movies.more_starters",
        "Films to start with, after given picks",
        body=StartersAfterPicks,
        answer=StarterFilms,
    )
    def post(self, body: Asked) -> Data:
        """Nothing is stored."""
        return self._offer(tastes.given(body["ratings"]), body)

    def _offer(self, taste: Taste, asked: Asked) -> Data:
        offered = starters.offer(taste, asked["n"], film_ids(asked.get("skip")))
        return {"results": [payloads.film(film) for film in offered]}


class FilterChoices(serializers.Serializer):
    genres = shapes.strings()
    decades = serializers.ListField(child=serializers.IntegerField())


class Genres(Public):
    @operation("movies.genres", "The catalogue's genres and decades", answer=FilterChoices)
    def get(self) -> Data:
        catalogue = snapshots.current().catalogue
        return {"genres": catalogue.genres, "decades": catalogue.decades}
