from argparse import ArgumentParser

from movies.errors import InvalidInput
from movies.management import queries
from movies.services.lists import recommending
from movies.services.lists.listings import Listing


class Command(queries.QueryCommand):
    help = "List the films most like one film, or a basket of them."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--items", type=queries.words, required=True, metavar="FILMS")
        parser.add_argument(
            "--unlike", type=queries.words, default=[], metavar="FILMS", help="and least like these"
        )
        queries.add_list_options(parser)
        super().add_arguments(parser)

    def listing(self, options: queries.Options) -> Listing:
        like, unlike = options["items"], options["unlike"]
        if not like:
            raise InvalidInput("--items needs at least one film.")
        recommending.check_basket(len(like), len(unlike))
        return recommending.similar(
            queries.film_ids(like), queries.query_from(options), unlike=queries.film_ids(unlike)
        )
