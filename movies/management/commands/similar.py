from movies.management import queries
from movies.services.list_parameters.reading import (
    METHOD,
    NEIGHBORS_USED,
    OFFSET,
    ListParameters,
    N,
)
from movies.services.list_parameters.values import FilmNames, Given, Parameter
from movies.services.lists import recommending
from movies.services.lists.listings import Listing
from movies.services.lists.queries import Query

LIKE = Parameter("items", FilmNames(), "Films to be like.", recommending.MAX_BASKET)
UNLIKE = Parameter("unlike", FilmNames(), "Films not to be like.", recommending.MAX_BASKET)


class Command(queries.QueryCommand):
    help = "List the films most like one film, or a basket of them."
    own_parameters = (LIKE, UNLIKE)
    list_parameters = ListParameters([N, OFFSET, METHOD, NEIGHBORS_USED])

    def listing(self, given: Given, query: Query) -> Listing:
        like = queries.required_films(given, LIKE)
        unlike = queries.Operator().film_ids(given.all(UNLIKE))
        return recommending.similar(like, query, unlike=unlike)
