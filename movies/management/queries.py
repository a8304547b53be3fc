"""What `predict`, `recommend` and `similar` share: their options and their output."""

from abc import ABC, abstractmethod
from argparse import ArgumentParser
from collections.abc import Sequence
from typing import ClassVar

from movies.errors import InvalidFields, InvalidInput
from movies.management.base import SiteCommand
from movies.models import Collection
from movies.services.builds import rankers
from movies.services.catalogue import snapshots
from movies.services.list_parameters.filters import Caller
from movies.services.list_parameters.reading import (
    CURRENT,
    METHOD,
    NEIGHBORS_USED,
    OFFSET,
    ListParameters,
    N,
)
from movies.services.list_parameters.values import (
    Choice,
    FilmNames,
    Given,
    Parameter,
    Text,
)
from movies.services.lists import payloads, reasons
from movies.services.lists.listings import Listing, Term
from movies.services.lists.queries import Query
from movies.services.ratings import raters, tastes
from movies.services.ratings.tastes import MAX_GIVEN_RATINGS, Taste
from movies.services.sharing import collections

USER = Parameter("user", Text(), "A member's name, or a data set's user id.")
RATINGS = Parameter(
    "ratings", FilmNames(), "In place of a user: FILM=STARS,... oldest first.", MAX_GIVEN_RATINGS
)
WATCHED = Parameter(
    "watched", FilmNames(), "In place of a user: films seen, oldest first.", MAX_GIVEN_RATINGS
)


class Operator(Caller):
    """Whoever runs a command, and so may use any collection."""

    def collection(self, name: int | str) -> Collection:
        return collections.get_any(int(name))


def taste_from(given: Given) -> Taste:
    """Return the taste of --user, or else that of --ratings and --watched."""
    user = given.one(USER, None)
    if bool(user) == (RATINGS.name in given.texts or WATCHED.name in given.texts):
        raise InvalidInput("Give either --user or --ratings (or, for a list, --watched).")
    if user:
        return tastes.of(raters.find(user))
    stars_of: dict[str, str] = {}
    for pair in given.all(RATINGS):
        film, equals, stars = pair.rpartition("=")
        if not equals:
            raise InvalidInput(f"Write each rating as FILM=STARS, not {pair[:40]!r}.")
        if stars_of.setdefault(film, stars) != stars:
            raise InvalidInput(f"--ratings gives the film {film[:40]!r} two different ratings.")
    return tastes.given(stars_of, given.all(WATCHED))


def required_films(given: Given, parameter: Parameter[str]) -> list[int]:
    if names := given.all(parameter):
        return Operator().film_ids(names)
    raise InvalidInput(f"{_flag(parameter)} needs at least one film.")


class QueryCommand(SiteCommand, ABC):
    own_parameters: ClassVar[Sequence[Parameter[object]]]
    list_parameters = ListParameters([N, OFFSET, METHOD, NEIGHBORS_USED, CURRENT])

    @abstractmethod
    def listing(self, given: Given, query: Query) -> Listing: ...

    @property
    def flags(self) -> dict[str, Parameter[object]]:
        parameters = [*self.own_parameters, *self.list_parameters.by_name.values()]
        return {_flag(parameter): parameter for parameter in parameters}

    def add_arguments(self, parser: ArgumentParser) -> None:
        for flag, parameter in self.flags.items():
            kind = parameter.kind
            metavar = "|".join(kind.choices) if isinstance(kind, Choice) else None
            parser.add_argument(
                flag, dest=parameter.name, action="append", metavar=metavar, help=parameter.help
            )
        parser.add_argument("--explain", action="store_true", help="Show each score's terms.")
        parser.add_argument("--json", action="store_true", help="Print only JSON.")

    def handle(self, *, explain: bool, json: bool, **options: object) -> None:
        with snapshots.pinned():
            listing = self._answer(options)
        if listing.basis == "popular":
            films = "what is current" if listing.is_current else "well-liked films"
            self.stderr.write(f"There are no ratings to go by, so these are {films}.")
        if json:
            self.print_json(payloads.listing(listing, parts=explain))
            return
        for entry in listing.entries:
            score = "no prediction" if entry.score is None else f"{entry.score:.3f}"
            self.say(f"{entry.film.id} ({entry.film}): {score}")
            for term in entry.parts if explain else ():
                self.say(f"  {term.value:+8.3f}  {_arithmetic(term)}")

    def _answer(self, options: dict[str, object]) -> Listing:
        flag_of = {parameter.name: flag for flag, parameter in self.flags.items()}
        given = Given(
            {name: _texts(options[name]) for name in flag_of if options[name] is not None}
        )
        try:
            user = given.one(USER, None)  # whose films `--owned` means
            query = self.list_parameters.read(given, Operator(raters.find(user) if user else None))
            rankers.require(snapshots.current(), query.method)
            return self.listing(given, query)
        except InvalidFields as error:
            problems = {flag_of[name]: problem for name, problem in error.problems.items()}
            raise InvalidFields(problems) from None


def _flag(parameter: Parameter[object]) -> str:
    return parameter.flag or "--" + parameter.name.replace("_", "-")


def _texts(option: object) -> list[str]:
    """Return an option's occurrences. Django's `call_command` may pass a single bare value."""
    return [str(value) for value in (option if isinstance(option, list) else [option])]


def _arithmetic(term: Term) -> str:
    if term.film is None or term.weight is None or term.factor is None:
        return term.label
    why = term.label if term.rating is None else f"rated {term.rating:g}"
    if term.link:
        why += f". {reasons.link_words(term.link)}"
    return f"= {term.weight:6.3f} x {term.factor:+.3f}  {term.film.id} ({term.film}), {why}"
