"""The columns of a table that hold films' facts: which they are, and how each is to be read."""

import re
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import partial
from statistics import median

from movies.errors import InvalidInput
from movies.formats import facts
from movies.formats.age_ratings import youngest_age
from movies.formats.datasets import fact_cells
from movies.formats.datasets.notes import Faults
from movies.formats.facts import MAX_LENGTHS, MAX_PEOPLE_A_ROLE, NO_FACTS, ROLES, Facts, Value
from movies.formats.layout import Header, column_key
from movies.formats.values import is_blank, mostly, parse_number, unprotect

SAMPLE_ROWS = 1000
# A column whose usual length is above this does not hold minutes.
MAX_USUAL_MINUTES = 600

# Each fact's headings, the surest first. A table of ratings is searched only for the first text's,
# since there "language", "duration" or "summary" may be about the user or their review.
_HEADINGS = {
    "directors": (
        "directors director directedby directorname directornames",
        "regie regisseur realisateur regista direction",
    ),
    "writers": (
        "writers writer writtenby screenwriters screenwriter screenplay",
        "writername writernames screenplayby drehbuch scenariste",
    ),
    "cast": (
        "cast actors actor starring",
        "maincast leadingcast topcast castmembers actorname actornames actorsactresses leadactor"
        " darsteller besetzung acteurs reparto",
    ),
    "series": ("series franchise", "filmseries collection belongstocollection saga reihe"),
    "language": (
        "originallanguage",
        "language languages languagecode lang spokenlanguages spokenlanguage sprache langue idioma",
    ),
    "runtime": (
        "runtime runtimeminutes minutes",
        "runtimemins runtimemin runningtime length lengthminutes lengthmins lengthmin duration"
        " durationminutes durationmins durationmin mins laufzeit dauer duree duracion",
    ),
    "age_rating": (
        "agerating contentrating certificate certification mpaarating mpaa",
        "rated agecertification classification maturityrating officialrating bbfc fsk",
    ),
    "plot": (
        "plot overview synopsis",
        "plotsummary description summary storyline logline handlung resume sinopsis",
    ),
    "public_score": (
        "publicscore imdbrating imdbscore voteaverage",
        "averagerating avgrating tmdbrating tmdbscore audiencescore audiencerating userscore"
        " communityrating metascore",
    ),
    "public_votes": (
        "publicvotes imdbvotes numvotes votecount",
        "votes noofvotes numberofvotes tmdbvotes ratingcount numratings stimmen",
    ),
}
KNOWN = frozenset(key for tiers in _HEADINGS.values() for tier in tiers for key in tier.split())
# Only their cells show whether these are the cast, an age rating or a score.
_VAGUE = re.compile(r"(?:rating|score|stars?)(?:outof\d+|\d*)")
_NUMBERED = re.compile(r"(director|writer|actor|cast|star)s?\d{1,2}(?:name)?")
_ROLE_OF = {"director": "directors", "writer": "writers"}
_TOP = re.compile(r"(?:out of|/|[01] ?(?:-|–|to)) ?(\d{1,3})\)?$|%\)?$", re.IGNORECASE)
_NOT_KNOWN = frozenset(["unknown", "[]", "{}", "tbd", "tba", "not available", "<na>"])
_WORDS = {"runtime": "length", "public_score": "score", "public_votes": "number of votes"}

# The positions of the columns that hold each fact. Only people can be spread over several.
Positions = Mapping[str, Sequence[int]]


def describes_films(header: Header) -> bool:
    """Say whether a table names films' people or tells their plots."""
    return not sure_positions(header).keys().isdisjoint([*ROLES, "plot"])


def sure_positions(header: Header, taken: Sequence[int] = ()) -> dict[str, int]:
    """Return the position of each fact whose heading could mean nothing else in any table."""
    return _by_heading(header, taken, tiers=1)


def find(header: Header, rows: Sequence[Sequence[str]], taken: Sequence[int]) -> Positions:
    """Return where a list of films holds each fact, apart from the columns that are `taken`."""
    positions = {fact: [at] for fact, at in _by_heading(header, taken, tiers=2).items()}
    used = {*taken, *(at for (at,) in positions.values())}
    for at, name in enumerate(header.names):
        key = _key(name)
        if at in used:
            continue
        if numbered := _NUMBERED.fullmatch(key):
            positions.setdefault(_ROLE_OF.get(numbered[1], "cast"), []).append(at)
        elif _VAGUE.fullmatch(key) and (fact := _by_cells(key, _sample(rows, [at]))):
            positions.setdefault(fact, [at])
    return positions


def _key(heading: str) -> str:
    """Return a heading's key without the scale that may follow it, as in "Score (0-100)"."""
    return column_key(_TOP.sub("", heading))


def _by_heading(header: Header, taken: Sequence[int], tiers: int) -> dict[str, int]:
    free = {
        _key(name): at for at, name in reversed(list(enumerate(header.names))) if at not in taken
    }
    positions = {}
    for fact, headings in _HEADINGS.items():
        if fits := [free[key] for tier in headings[:tiers] for key in tier.split() if key in free]:
            positions[fact] = fits[0]
    return positions


def _by_cells(key: str, cells: Sequence[str]) -> str | None:
    """Return the fact that a column under a vague heading holds, if its cells show that."""
    if mostly(lambda cell: fact_cells.score(cell, 10), cells):
        # Stars are somebody's own opinion, and 6, 12 and 16 under "rating" are ages.
        are_ages = set(cells) <= {"0", "6", "7", "12", "15", "16", "18"} and key == "rating"
        return "age_rating" if are_ages else None if key.startswith("star") else "public_score"
    if key.startswith("star"):
        return "cast" if mostly(lambda cell: cell[0].isalpha() or cell[0] == "[", cells) else None
    return "age_rating" if mostly(lambda cell: youngest_age(cell) is not None, cells) else None


def _cell(row: Sequence[str], columns: Sequence[int]) -> str:
    """Return a row's text in these columns, which is empty if it only says "N/A" or the like."""
    cells = (unprotect(row[at].strip()) for at in columns if at < len(row))
    return "|".join(c for c in cells if not is_blank(c[:20]) and c[:20].lower() not in _NOT_KNOWN)


def _sample(rows: Sequence[Sequence[str]], columns: Sequence[int]) -> list[str]:
    """Return filled cells from all over the table, since it may be sorted by this column."""
    cells = (_cell(row, columns) for row in rows[:: len(rows) // SAMPLE_ROWS + 1])
    return list(filter(None, cells))


class FactReader:
    """Reads the facts of a table's rows, and notes each value that it cannot use.

    A whole column shows what one cell cannot: whether 8 is out of 10 or of 100, and whether a
    comma stands between two names or inside one.
    """

    def __init__(
        self, file: str, header: Header, positions: Positions, rows: Sequence[Sequence[str]]
    ) -> None:
        self._file, self._positions = file, positions
        self._unusable, self._shortened = Faults(file), Faults(file)
        self._remarks: list[str] = []
        self._parsers = {
            fact: self._parser(fact, header.names[columns[0]], _sample(rows, columns))
            for fact, columns in positions.items()
        }

    def read(self, line: int, row: Sequence[str]) -> Facts:
        values: dict[str, Value] = {}
        for fact, columns in self._positions.items():
            if cell := _cell(row, columns):
                if (value := self._value(fact, cell, line)) is None:
                    self._unusable.add(f"a value that cannot be the {_words(fact)}", line, cell)
                values[fact] = value
        return Facts.of(values) if values else NO_FACTS

    def notes(self) -> list[str]:
        return [
            *(f"{self._file}: {remark}" for remark in self._remarks),
            *self._unusable.notes("Left a fact out of"),
            *self._shortened.notes("Shortened"),
        ]

    def _value(self, fact: str, cell: str, line: int) -> Value:
        value = self._parsers[fact](cell)
        if isinstance(value, tuple) and len(value) > MAX_PEOPLE_A_ROLE:
            self._shortened.add(f"more than {MAX_PEOPLE_A_ROLE} names as the {fact}", line, cell)
        if fact == "plot" and len(cell) > (most := MAX_LENGTHS[fact]):
            self._shortened.add(f"a plot of more than {most:,} characters", line, cell)
            value = cell[: most - 1] + "…"
        with suppress(InvalidInput):
            return facts.tidy(fact, value)
        return None

    def _parser(self, fact: str, heading: str, sample: list[str]) -> Callable[[str], Value]:
        if fact in ROLES:
            return partial(fact_cells.names, surname_first=fact_cells.are_surname_first(sample))
        if fact == "public_score":
            top = _top_of_scale(heading, sample)
            if top != 10:
                self._remarks.append(f"The scores in “{heading[:40]}” were read as out of {top}.")
            return partial(fact_cells.score, top=top)
        if fact == "runtime" and median(_numbers(sample) or [0]) > MAX_USUAL_MINUTES:
            self._remarks.append(f"The numbers in “{heading[:40]}” are too large to be minutes.")
            return lambda cell: None
        parsers: dict[str, Callable[[str], Value]] = {
            "series": fact_cells.text,
            "language": fact_cells.language,
            "runtime": fact_cells.minutes,
            "age_rating": fact_cells.age_rating,
            "public_votes": fact_cells.votes,
        }
        return parsers.get(fact, str)


def _words(fact: str) -> str:
    return _WORDS.get(fact, fact.replace("_", " "))


def _numbers(cells: Sequence[str]) -> list[float]:
    return [number for number in map(parse_number, cells) if number is not None]


def _top_of_scale(heading: str, sample: list[str]) -> int:
    """Return what a column's bare scores are out of, by its heading or else by their size."""
    if stated := _TOP.search(heading):
        return int(stated[1] or 100)
    numbers = _numbers(sample)
    if numbers and median(numbers) > 10:
        return 100
    # Out of ten, twenty films would hardly all score five or less.
    return 5 if len(numbers) >= 20 and max(numbers) <= 5 else 10
