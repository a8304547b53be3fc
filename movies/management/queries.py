"""What `predict`, `recommend` and `similar` share: their options and their output."""

from abc import ABC, abstractmethod
from argparse import ArgumentParser
from typing import Any

from movies.errors import InvalidInput
from movies.management.base import SiteCommand
from movies.services.builds import rankers
from movies.services.catalogue import films, snapshots
from movies.services.lists import payloads
from movies.services.lists.listings import Entry, Listing, Term
from movies.services.lists.queries import FAME, Filters, Query
from movies.services.ratings import raters, tastes
from movies.services.ratings.raters import DEFAULT_METHOD
from movies.services.ratings.tastes import Taste
from movies.services.sharing import collections

Options = dict[str, Any]


def words(text: str) -> list[str]:
    """The items of a comma-separated option."""
    return [word.strip() for word in text.split(",") if word.strip()]


def film_ids(names: list[str]) -> list[int]:
    return films.resolve(names, snapshots.current().catalogue)


def add_taste_options(parser: ArgumentParser) -> None:
    source = parser.add_mutually_exclusive_group(required=True)
    source.add_argument("--user", help="a member's name, or a data set's user id")
    source.add_argument("--ratings", type=words, help="FILM=STARS,... with the oldest first")


def taste_from(options: Options) -> Taste:
    if options["user"] is not None:
        return tastes.of(raters.find(options["user"]))
    given = {}
    for pair in options["ratings"]:
        film, equals, stars = pair.rpartition("=")
        if not equals:
            raise InvalidInput(f"Write each rating as FILM=STARS, not {pair[:40]!r}.")
        given[film] = stars
    return tastes.given(given)


def add_list_options(parser: ArgumentParser) -> None:
    parser.add_argument("-n", type=int, default=10, help="how many films (default: 10)")
    parser.add_argument("--offset", type=int, default=0, help="skip this many first")
    parser.add_argument("--genres", type=words, default=[], help="only films in one of these")
    parser.add_argument("--without-genres", type=words, default=[], metavar="GENRES")
    parser.add_argument("--year-from", type=int, metavar="YEAR")
    parser.add_argument("--year-to", type=int, metavar="YEAR")
    parser.add_argument("--fame", choices=FAME, default="any")
    parser.add_argument("--collection", type=int, metavar="ID", help="only films in it")
    parser.add_argument("--exclude", type=words, default=[], metavar="FILMS")


def query_from(options: Options) -> Query:
    only = None
    if options["collection"] is not None:
        only = collections.film_ids(collections.get_any(options["collection"]))
    filters = Filters(
        genres=options["genres"],
        without_genres=options["without_genres"],
        year_from=options["year_from"],
        year_to=options["year_to"],
        fame=options["fame"],
        only=only,
        exclude=film_ids(options["exclude"]),
    )
    return Query(options["n"], options["offset"], options["method"], filters)


class QueryCommand(SiteCommand, ABC):
    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--method",
            default=DEFAULT_METHOD,
            help="learned (the default), binary or centered",
        )
        parser.add_argument("--explain", action="store_true", help="show each score's terms")
        parser.add_argument("--json", action="store_true", help="print JSON only")

    @abstractmethod
    def listing(self, options: Options) -> Listing: ...

    def handle(self, **options: Any) -> None:
        rankers.require(snapshots.current(), options["method"])
        listing = self.listing(options)
        if listing.basis == "popular":
            self.stderr.write("There are no ratings to go by, so these are well-liked films.")
        if options["json"]:
            self.print_json(payloads.listing(listing, parts=options["explain"]))
            return
        for entry in listing.entries:
            score = "no prediction" if entry.score is None else f"{entry.score:.3f}"
            self.say(f"{entry.film.id} ({entry.film}): {score}")
            if options["explain"]:
                self._explain(entry)

    def _explain(self, entry: Entry) -> None:
        for term in entry.parts:
            self.say(f"  {term.value:+8.3f}  {_arithmetic(term)}")


def _arithmetic(term: Term) -> str:
    if term.film is None or term.weight is None or term.factor is None:
        return term.label
    why = term.label if term.rating is None else f"rated {term.rating:g}"
    return f"= {term.weight:6.3f} x {term.factor:+.3f}  {term.film.id} ({term.film}), {why}"
