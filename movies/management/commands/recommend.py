from argparse import ArgumentParser

from movies.management import queries
from movies.services.lists import recommending
from movies.services.lists.listings import Listing


class Command(queries.QueryCommand):
    help = "List the best films for a user, or for ratings given here."

    def add_arguments(self, parser: ArgumentParser) -> None:
        queries.add_taste_options(parser)
        queries.add_list_options(parser)
        super().add_arguments(parser)

    def listing(self, options: queries.Options) -> Listing:
        return recommending.recommend(queries.taste_from(options), queries.query_from(options))
