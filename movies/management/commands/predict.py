from movies.management import queries
from movies.services.list_parameters.reading import METHOD, ListParameters
from movies.services.list_parameters.values import FilmNames, Given, Parameter
from movies.services.lists import recommending
from movies.services.lists.listings import Listing
from movies.services.lists.queries import MAX_RESULTS, Query

ITEMS = Parameter("items", FilmNames(), "The films to predict.", MAX_RESULTS)


class Command(queries.QueryCommand):
    help = "Predict a user's ratings of some films."
    own_parameters = (queries.USER, queries.RATINGS, ITEMS)
    list_parameters = ListParameters([METHOD], filters=())

    def listing(self, given: Given, query: Query) -> Listing:
        movie_ids = queries.required_films(given, ITEMS)
        return recommending.predict(queries.taste_from(given), movie_ids, query.method)
