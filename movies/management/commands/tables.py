from argparse import ArgumentParser

from movies.errors import InvalidInput
from movies.management.base import SiteCommand
from movies.services.datasets import method_tables
from movies.services.list_parameters.values import split_at_commas
from recommender.datasets import WORKED_EXAMPLE
from recommender.tables import USERS_PRINTED


class Command(SiteCommand):
    help = "Print the textbook methods' tables: binarized and centred ratings, and similarities."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add(
            "dataset",
            nargs="?",
            default=WORKED_EXAMPLE,
            help="worked-example (the default), demo, or the name of an imported data set",
        )
        add("--items", type=split_at_commas, default=[], metavar="FILMS", help="only these films")
        add("--users", type=int, default=USERS_PRINTED, metavar="N", help="rows (%(default)s)")

    def handle(self, *, dataset: str, items: list[str], users: int, **options: object) -> None:
        if users < 1:
            raise InvalidInput(f"--users must be 1 or more, not {users}.")
        for line in method_tables.as_text(dataset, items, users).splitlines():
            self.say(line)
