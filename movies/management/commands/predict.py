from argparse import ArgumentParser

from movies.errors import InvalidInput
from movies.management import queries
from movies.services.lists import recommending
from movies.services.lists.listings import Listing


class Command(queries.QueryCommand):
    help = "Predict a user's ratings of some films."

    def add_arguments(self, parser: ArgumentParser) -> None:
        queries.add_taste_options(parser)
        parser.add_argument("--items", type=queries.words, required=True, metavar="FILMS")
        super().add_arguments(parser)

    def listing(self, options: queries.Options) -> Listing:
        if not options["items"]:
            raise InvalidInput("--items needs at least one film.")
        asked = queries.film_ids(options["items"])
        return recommending.predict(queries.taste_from(options), asked, options["method"])
