from movies.management import queries
from movies.services.list_parameters.filters import min_ratings
from movies.services.list_parameters.reading import METHOD, NEIGHBORS_USED, ListParameters
from movies.services.list_parameters.values import FilmNames, Given, Parameter
from movies.services.lists import recommending
from movies.services.lists.listings import Listing
from movies.services.lists.queries import MAX_RESULTS, Query

ITEMS = Parameter("items", FilmNames(), "The films to predict.", MAX_RESULTS)


class Command(queries.QueryCommand):
    help = "Predict a user's ratings of some films."
    own_parameters = (queries.USER, queries.RATINGS, ITEMS)
    list_parameters = ListParameters([METHOD, NEIGHBORS_USED], filters=[min_ratings])

    def listing(self, given: Given, query: Query) -> Listing:
        movie_ids = queries.required_films(given, ITEMS)
        taste = queries.taste_from(given)
        return recommending.predict(
            taste, movie_ids, query.method, query.neighbors_used, query.filters
        )
