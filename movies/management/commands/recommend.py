from movies.management import queries
from movies.services.list_parameters.values import Given
from movies.services.lists import recommending
from movies.services.lists.listings import Listing
from movies.services.lists.queries import Query


class Command(queries.QueryCommand):
    help = "List the best films for a user, or for ratings and watches given here."
    own_parameters = (queries.USER, queries.RATINGS, queries.WATCHED)

    def listing(self, given: Given, query: Query) -> Listing:
        return recommending.recommend(queries.taste_from(given), query)
