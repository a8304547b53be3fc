"""Every filter that a list takes.

A filter is a function under one of two decorators, which say how its repeats combine. It turns a
value into a `Condition`: the filter in words, and its mask over the catalogue. From that alone it
appears in the pages' addresses and summaries, in both APIs with their schema, and in the commands.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Generic, TypeVar

import numpy as np

from movies.formats import languages
from movies.formats.facts import NUMBER_RANGES
from movies.formats.limits import MAX_NAME_LENGTH
from movies.models import Collection, Rater
from movies.services.catalogue import fact_columns, films, people, snapshots
from movies.services.catalogue.snapshots import Snapshot
from movies.services.list_parameters.catalogue_values import (
    AgeRatings,
    Genres,
    Languages,
    PersonNames,
    SeriesNames,
)
from movies.services.list_parameters.values import (
    Choice,
    FilmNames,
    Given,
    Parameter,
    RowIds,
    Switch,
    Text,
    Whole,
)
from movies.services.lists import owned as owned_films
from movies.services.lists.queries import FAME, Condition, of_fame
from movies.services.ratings.raters import DEFAULT_METHOD
from movies.services.sharing import collections
from movies.text import counted

T = TypeVar("T")
MAX_REPEATS = 20
MAX_GENRES = 100
MAX_ALTERNATIVES = 100
MAX_FILMS = 100_000
MAX_ITEMS = 10_000
YEAR = Whole(1, 9999)
MINUTES = Whole(*NUMBER_RANGES["runtime"])


@dataclass(frozen=True)
class Caller:
    """A member or a visitor who asks for a list. Subclasses name or see things in other ways."""

    rater: Rater | None = None
    method: str = DEFAULT_METHOD

    def collection(self, name: int | str) -> Collection:
        return collections.get(self.rater, int(name))

    def film_ids(self, names: Sequence[str]) -> list[int]:
        return films.resolve(names, snapshots.current().catalogue)


@dataclass(frozen=True)
class Filter(Generic[T]):
    parameter: Parameter[T]
    make: Callable[[Caller, list[T]], list[Condition]]
    in_service: Parameter[T] | None = None  # where a service names the values in its own ids

    def conditions(self, given: Given, caller: Caller) -> list[Condition]:
        values = given.all(self.parameter)
        return self.make(caller, values) if values else []

    def for_service(self) -> "Filter[T]":
        return replace(self, parameter=self.in_service or self.parameter)


FILTERS: list[Filter] = []


def each_applies(
    parameter: Parameter[T], in_service: Parameter[T] | None = None
) -> Callable[[Callable[[Caller, T], Condition]], Filter[T]]:
    """Register a filter on one value. If it is repeated, a film has to pass for every value."""

    def register(condition: Callable[[Caller, T], Condition]) -> Filter[T]:
        def make(caller: Caller, values: list[T]) -> list[Condition]:
            return [condition(caller, value) for value in values]

        FILTERS.append(Filter(parameter, make, in_service))
        return FILTERS[-1]

    return register


def taken_together(
    parameter: Parameter[T], in_service: Parameter[T] | None = None
) -> Callable[[Callable[[Caller, list[T]], Condition]], Filter[T]]:
    """Register a filter on a list of values. If it is repeated, the list grows."""

    def register(condition: Callable[[Caller, list[T]], Condition]) -> Filter[T]:
        FILTERS.append(Filter(parameter, lambda *given: [condition(*given)], in_service))
        return FILTERS[-1]

    return register


@taken_together(
    Parameter("genre", Genres(), "Only films in any of these genres.", MAX_GENRES, "--genres")
)
def genre(caller: Caller, names: list[str]) -> Condition:
    return Condition(
        " or ".join(names), lambda snapshot: snapshot.catalogue.in_any_genre(set(names))
    )


@each_applies(
    Parameter("without_genre", Genres(), "No film in these genres.", MAX_GENRES, "--without-genres")
)
def without_genre(caller: Caller, name: str) -> Condition:
    return Condition(f"No {name}", lambda snapshot: ~snapshot.catalogue.in_any_genre({name}))


@each_applies(
    Parameter("decade", Whole(10, 9990, 10), "Only films of a decade, such as 1950.", MAX_REPEATS)
)
def decade(caller: Caller, first_year: int) -> Condition:
    return _between(f"The {first_year}s", first_year, first_year + 9)


@each_applies(Parameter("year_from", YEAR, "Only films from this year on.", MAX_REPEATS))
def year_from(caller: Caller, year: int) -> Condition:
    return _between(f"From {year}", year, YEAR.most)


@each_applies(Parameter("year_to", YEAR, "Only films up to this year.", MAX_REPEATS))
def year_to(caller: Caller, year: int) -> Condition:
    return _between(f"Up to {year}", YEAR.least, year)


def _between(words: str, first: int, last: int) -> Condition:
    """Return the condition for a range of years. A film with no known year is in none."""
    return Condition(
        words,
        lambda snapshot: (snapshot.catalogue.years >= first) & (snapshot.catalogue.years <= last),
    )


@each_applies(Parameter("fame", Choice("fame", FAME), "How well known the films are.", MAX_REPEATS))
def fame(caller: Caller, level: str) -> Condition:
    return of_fame(level)


@each_applies(
    Parameter("min_ratings", Whole(0, 10**9), "Only films with this many ratings.", MAX_REPEATS)
)
def min_ratings(caller: Caller, least: int) -> Condition:
    words = f"{least:,} or more ratings" if least else ""
    return Condition(words, lambda snapshot: snapshot.crowd.counts >= least)


@each_applies(
    Parameter[int | str](
        "collection", RowIds(), "Only films in the collection with this id.", MAX_REPEATS
    ),
    in_service=Parameter(
        "collection", Text(MAX_NAME_LENGTH), "Only items in this named collection.", MAX_REPEATS
    ),
)
def collection(caller: Caller, name: int | str) -> Condition:
    chosen = caller.collection(name)
    movie_ids = collections.film_ids(chosen)
    return Condition(f"In “{chosen}”", lambda snapshot: snapshot.catalogue.mask(movie_ids))


@each_applies(
    Parameter[int | str](
        "without_collection", RowIds(), "No film of the collection with this id.", MAX_REPEATS
    ),
    in_service=Parameter(
        "without_collection",
        Text(MAX_NAME_LENGTH),
        "No item of this named collection.",
        MAX_REPEATS,
    ),
)
def without_collection(caller: Caller, name: int | str) -> Condition:
    chosen = caller.collection(name)
    movie_ids = collections.film_ids(chosen)
    return Condition(f"Not in “{chosen}”", lambda snapshot: ~snapshot.catalogue.mask(movie_ids))


@taken_together(
    Parameter("exclude", FilmNames(), "Films to leave out.", MAX_FILMS),
    in_service=Parameter("exclude", Text(), "Items to leave out.", MAX_ITEMS),
)
def exclude(caller: Caller, names: list[str]) -> Condition:
    movie_ids = set(caller.film_ids(names))
    words = f"Without {counted(len(movie_ids), 'film')}"
    return Condition(words, lambda snapshot: ~snapshot.catalogue.mask(movie_ids))


@each_applies(
    Parameter(
        "person",
        PersonNames(),
        "Only films that this person, given by name or id, directed, wrote or played in.",
        MAX_REPEATS,
    )
)
def person(caller: Caller, name: str) -> Condition:
    chosen = people.named(name)
    movie_ids = people.film_ids(chosen)
    return Condition(f"By or with {chosen}", lambda snapshot: snapshot.catalogue.mask(movie_ids))


@taken_together(
    Parameter("series", SeriesNames(), "Only films of any of these series.", MAX_ALTERNATIVES)
)
def series(caller: Caller, names: list[str]) -> Condition:
    return Condition(
        f"Series: {' or '.join(names)}",
        lambda snapshot: fact_columns.of(snapshot).series.is_any_of(names),
    )


@taken_together(
    Parameter(
        "language",
        Languages(),
        "Only films in any of these languages, such as ja or Japanese.",
        MAX_ALTERNATIVES,
    )
)
def language(caller: Caller, codes: list[str]) -> Condition:
    return Condition(
        f"In {' or '.join(map(languages.name_of, codes))}",
        lambda snapshot: fact_columns.of(snapshot).language.is_any_of(codes),
    )


@each_applies(Parameter("runtime_from", MINUTES, "At least this many minutes long.", MAX_REPEATS))
def runtime_from(caller: Caller, minutes: int) -> Condition:
    return _lasting(f"{minutes} min or more", minutes, MINUTES.most)


@each_applies(Parameter("runtime_to", MINUTES, "At most this many minutes long.", MAX_REPEATS))
def runtime_to(caller: Caller, minutes: int) -> Condition:
    return _lasting(f"Up to {minutes} min", MINUTES.least, minutes)


def _lasting(words: str, least: int, most: int) -> Condition:
    """Return the condition for a range of lengths. A film with no known length is in none."""

    def mask(snapshot: Snapshot) -> np.ndarray:
        runtime = fact_columns.of(snapshot).runtime
        return (runtime >= least) & (runtime <= most)

    return Condition(words, mask)


@taken_together(
    Parameter(
        "age_rating",
        AgeRatings(),
        "Only films with any of these age ratings, such as G or PG-13.",
        MAX_ALTERNATIVES,
    )
)
def age_rating(caller: Caller, names: list[str]) -> Condition:
    return Condition(
        f"Rated {' or '.join(names)}",
        lambda snapshot: fact_columns.of(snapshot).age_rating.is_any_of(names),
    )


@each_applies(
    Parameter(
        "suitable_for",
        Whole(0, 120),
        "Only films whose age rating suits a viewer of this age. One without a rating is left out.",
        MAX_REPEATS,
    )
)
def suitable_for(caller: Caller, viewer_age: int) -> Condition:
    def mask(snapshot: Snapshot) -> np.ndarray:
        columns = fact_columns.of(snapshot)
        suitable = {name for name, age in columns.ages.items() if age <= viewer_age}
        return columns.age_rating.is_any_of(suitable)

    return Condition(f"Suitable for {f'age {viewer_age}' if viewer_age else 'all ages'}", mask)


@each_applies(
    Parameter(
        "owned",
        Switch(),
        "True for only the films that your linked media server accounts can play, false for the"
        " rest.",
    )
)
def owned(caller: Caller, is_owned: bool) -> Condition:
    return owned_films.condition(caller.rater, is_owned)
