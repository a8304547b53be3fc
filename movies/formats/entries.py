"""What every reader of a member's history gives back, and what it may have to ask first."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field, fields
from datetime import UTC, datetime, timedelta
from typing import Literal, TypeVar, get_args

from movies.errors import InvalidInput
from movies.formats import limits
from movies.formats.dates import DATE_ORDERS, DateOrder, parse_date
from movies.formats.values import FILM_YEARS, parse_number

Kind = Literal["rating", "watched", "watchlist", "hidden", "collection"]
# In `HistoryEntry.ids`, the writing site's own id. It finds no film, but it tells namesakes apart.
SITE_ID = "site"
KINDS: dict[str, Kind] = {kind: kind for kind in get_args(Kind)}
_Choice = TypeVar("_Choice", bound=str)
_UNSTORABLE = re.compile(r"[\x00-\x1f\ud800-\udfff]")


@dataclass(slots=True)
class HistoryEntry:
    """One thing that a file, or another service, says about a film."""

    kind: Kind
    place: str  # "ratings.csv, line 4"
    title: str = ""
    year: int | None = None
    alias: str = ""  # the original title
    ids: Mapping[str, str] = field(default_factory=dict)  # by source: imdb, tmdb, movielens
    stars: float | None = None
    at: datetime | None = None
    skip: str = ""  # why the row cannot be used
    not_a_film: str = ""  # what it is instead; it counts only if the catalogue has its IMDb id
    note: str = ""
    collection: str = ""
    is_id: bool = False  # the title is from a column of ids
    film_id: int | None = None  # on the site that wrote the file, which may be another one
    rejected: Sequence[int] = ()  # that site's films that the member said it is not


@dataclass(frozen=True)
class History:
    source: str
    entries: list[HistoryEntry]
    notes: tuple[str, ...] = ()
    method: str = ""
    current: float = 1.0  # how much the member's lists favour what is current
    collections: Mapping[str, bool] = field(default_factory=dict)  # whether each is shared


@dataclass(frozen=True)
class Answers:
    """What the member has said about a file that does not speak for itself."""

    title_column: str = ""
    rating_column: str = ""  # NO_RATINGS if there is none
    scale: float | None = None
    kind: Kind | None = None  # of the rows that have no rating
    date_order: DateOrder | None = None
    profile: str = ""  # whose rows to read, where the file holds several people's

    @classmethod
    def parse(cls, given: Mapping[str, object]) -> "Answers":
        """Read the answers of a form, a request or a command. An empty answer is none."""

        def text(name: str) -> str:
            return "" if given.get(name) is None else clean_title(str(given[name]))

        def choice(name: str, choices: Sequence[_Choice]) -> _Choice | None:
            if text(name) not in ("", *choices):
                raise InvalidInput(f"The {name} must be {' or '.join(choices)}.")
            return next((each for each in choices if each == text(name)), None)

        scale = parse_number(text("scale"))
        if text("scale") and not 1 <= (scale or 0) <= MAX_SCALE:
            raise InvalidInput(f"The scale is the best rating there is: 1 to {MAX_SCALE}.")
        return cls(
            title_column=text("title_column"),
            rating_column=text("rating_column"),
            scale=scale,
            kind=choice("kind", UNRATED_KINDS),
            date_order=choice("date_order", DATE_ORDERS),
            profile=text("profile"),
        )

    def given(self) -> dict[str, str | float]:
        """Return the answers that are not empty, by name."""
        return {name: value for name, value in asdict(self).items() if value}


ANSWER_NAMES = tuple(each.name for each in fields(Answers))
NO_RATINGS = "none"
UNRATED_KINDS: tuple[Kind, ...] = ("watchlist", "watched")
MAX_SCALE = 1000


class Question(InvalidInput):
    """The file can be read in several ways. `name` is the field of `Answers` that settles it."""

    code = "question"

    def __init__(self, name: str, text: str, options: Sequence[tuple[str, str]]) -> None:
        super().__init__(text)
        self.name = name
        self.options = list(options)  # (value, label)


def which_kind(text: str) -> Question:
    options = [("watchlist", "Films I want to see"), ("watched", "Films I have seen")]
    return Question("kind", f"{text} What are these films?", options)


def clean_title(text: str) -> str:
    """Return the text as one line that any database can store."""
    text = _UNSTORABLE.sub(" ", text[: 10 * limits.MAX_TITLE_LENGTH])
    return " ".join(text.split())[: limits.MAX_TITLE_LENGTH].rstrip()


def plausible_year(year: object) -> int | None:
    return year if isinstance(year, int) and year in FILM_YEARS else None


def read_moment(text: str, order: DateOrder | None = None) -> tuple[datetime | None, str]:
    """Return when something was rated or listed, or else a note on why the text does not say."""
    moment = parse_date(text, order)
    if moment and 0 <= moment.timestamp() < 86_400:
        return None, ""  # several sites write an unknown date as the first of January 1970
    if moment and moment.year >= 1900 and moment <= datetime.now(UTC) + timedelta(days=2):
        return moment, ""
    problem = "is not in the past" if moment else "could not be read"
    return None, f"The date “{clean_title(text)[:40]}” {problem}." if text else ""
