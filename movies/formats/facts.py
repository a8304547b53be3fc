"""What a source may say about a film: its title and ids, and its people, plot and other facts."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, fields

from movies.errors import InvalidInput
from movies.text import one_line
from movies.titles.spelling import with_year

ROLES = ("directors", "writers", "cast")
# Sources list people in order of billing, so those past this many are dropped.
MAX_PEOPLE_A_ROLE = 20
MAX_LENGTHS = {"series": 200, "age_rating": 20, "plot": 5000, "plot_url": 500, "trailer": 20}
MAX_NAME_LENGTH = 200
MAX_ALIASES = MAX_TAGS = 20
NUMBER_RANGES = {"runtime": (1, 100_000), "public_score": (0, 10), "public_votes": (0, 10**9)}

Value = str | int | float | Sequence[str] | None


@dataclass(frozen=True, slots=True)
class Facts:
    """One source's word on one film. None means that the source does not say.

    Making one tidies the text, and raises `InvalidInput` for a value that cannot be right.
    """

    directors: tuple[str, ...] | None = None
    writers: tuple[str, ...] | None = None
    cast: tuple[str, ...] | None = None
    series: str | None = None
    language: str | None = None  # ISO 639-1, such as "ja"
    runtime: int | None = None  # in minutes
    age_rating: str | None = None  # as its country writes it, such as "PG-13" or "12"
    plot: str | None = None
    plot_url: str | None = None  # the page that the plot is quoted from, for its credit
    trailer: str | None = None  # a YouTube id
    public_score: float | None = None  # out of 10
    public_votes: int | None = None

    def __post_init__(self) -> None:
        for name, value in self.stated().items():
            object.__setattr__(self, name, tidy(name, value))

    @classmethod
    def of(cls, values: Mapping[str, Value]) -> "Facts":
        """Return the facts with these values, by name, each of which `tidy` has returned."""
        facts = object.__new__(cls)
        for name in NAMES:
            object.__setattr__(facts, name, values.get(name))
        return facts

    def stated(self) -> dict[str, Value]:
        """Return the facts that the source does give, by name."""
        return {name: value for name in NAMES if (value := getattr(self, name)) is not None}


NAMES = tuple(fact.name for fact in fields(Facts))
NO_FACTS = Facts()
# The value that removes each fact.
EMPTY: dict[str, Value] = {
    name: () if name in ROLES else None if name in NUMBER_RANGES else "" for name in NAMES
}


@dataclass(slots=True)
class OutsideFilm:
    """A film as a source outside the catalogue describes it."""

    title: str = ""  # as people say it, and empty where the source gives only an id
    year: int | None = None
    aliases: tuple[str, ...] = ()
    genres: tuple[str, ...] = ()
    tags: tuple[str, ...] = ()
    ids: dict[str, str] = field(default_factory=dict)  # such as {"imdb": "tt0133093"}
    facts: Facts = NO_FACTS

    def __str__(self) -> str:
        return with_year(self.title, self.year)


def tidy(name: str, value: Value) -> Value:
    """Return one fact's value as it is stored, or raise `InvalidInput` if it cannot be right."""
    if value is None:
        return None
    if isinstance(value, tuple | list):
        return _tidy_names(value)
    if isinstance(value, int | float):
        least, most = NUMBER_RANGES[name]
        if not least <= value <= most:
            raise InvalidInput(f"The {_words(name)} must be from {least} to {most:,}, not {value}.")
        return value
    text = one_line(str(value))
    if name == "language":
        if not re.fullmatch(r"([a-zA-Z]{2})?", text):
            raise InvalidInput(f"A language is a two-letter code such as ja, not {text[:40]!r}.")
        return text.lower()
    if name == "plot_url" and text and not text.startswith(("https://", "http://")):
        raise InvalidInput(f"The plot's page must be a web address, not {text[:40]!r}.")
    if name == "trailer" and not re.fullmatch(r"[\w-]*", text, re.ASCII):
        raise InvalidInput(f"A trailer is a YouTube video's id, not {text[:40]!r}.")
    return _within(text.upper() if name == "age_rating" else text, MAX_LENGTHS[name], _words(name))


def _tidy_names(names: Iterable[str]) -> tuple[str, ...]:
    lines = (_within(one_line(name), MAX_NAME_LENGTH, "name") for name in names)
    return tuple(dict.fromkeys(filter(None, lines)))[:MAX_PEOPLE_A_ROLE]


def _within(text: str, most: int, what: str) -> str:
    if len(text) > most:
        raise InvalidInput(f"The {what} {text[:40]!r} is longer than {most:,} characters.")
    return text


def _words(name: str) -> str:
    return name.replace("_", " ")
