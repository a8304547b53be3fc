"""The films that a file or some pasted lines name, for filling a collection."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from movies.formats import limits
from movies.formats.entries import HistoryEntry
from movies.formats.history import read_film_list
from movies.formats.values import FILM_YEARS, IMDB_ID, parse_imdb_id
from movies.services.base.inputs import as_id
from movies.services.catalogue import films, snapshots
from movies.services.catalogue.finding import Finder
from movies.titles.matching import Match
from movies.titles.spelling import split_year, with_year

MAX_LINES = 100_000
_OUTSIDE_ID = re.compile(r"\w+:\S+")


@dataclass(frozen=True)
class Unmatched:
    place: str  # "Line 4"
    text: str
    reason: str
    candidates: tuple[int, ...] = ()


@dataclass(frozen=True)
class FilmsInFile:
    movie_ids: list[int]  # in the file's order, each once
    unmatched: list[Unmatched]


def read(data: bytes, filename: str = "") -> FilmsInFile:
    """Match any export or table of films, or a text with one title or id on each line."""
    allowance = limits.Allowance(in_request=True, request_rows=MAX_LINES)
    rows, lines = read_film_list(data, filename, allowance)
    finder = Finder(snapshots.current())
    matches = [_match_row(entry, finder) for entry in allowance.paced(rows)]
    matches += allowance.paced(_match_lines(lines, finder))
    unmatched = [
        Unmatched(entry.place, _as_written(entry), match.reason, match.candidates)
        for entry, match in zip([*rows, *lines], matches, strict=True)
        if match.movie is None
    ]
    movie_ids = dict.fromkeys(match.movie for match in matches if match.movie is not None)
    return FilmsInFile(list(movie_ids), unmatched)


def _as_written(entry: HistoryEntry) -> str:
    return with_year(entry.title or next(iter(entry.ids.values()), ""), entry.year)


def _match_row(entry: HistoryEntry, finder: Finder) -> Match:
    if not (entry.title or entry.ids):
        return Match("unmatched", reason=entry.skip)
    return finder.find_entry(entry) or Match(
        "unmatched", reason=f"This is {entry.not_a_film}, not a film."
    )


def _match_lines(lines: Sequence[HistoryEntry], finder: Finder) -> Iterator[Match]:
    """Yield each line's match. A number such as 1917 is a title, unless the list is of ids."""
    catalogue = finder.snapshot.catalogue
    by_key = films.with_keys([line.title for line in lines])

    def by_id(text: str) -> tuple[int, ...]:
        if (number := as_id(text)) is None:
            return tuple(by_key.get(text, ()))
        film_id = catalogue.current_id(number)
        return (film_id,) if film_id in catalogue else ()

    def by_title(line: HistoryEntry) -> Match:
        title, year = split_year(line.title)
        return finder.find(replace(line, title=title, year=year))

    def is_surely_an_id(line: HistoryEntry) -> bool:
        if (number := as_id(line.title)) is not None:
            return line.is_id or number >= FILM_YEARS.stop
        return line.is_id or bool(_OUTSIDE_ID.fullmatch(line.title) and line.title in by_key)

    def is_like_a_title(line: HistoryEntry) -> bool:
        return as_id(line.title) in FILM_YEARS or by_title(line).movie is not None

    are_ids = all(
        as_id(line.title) is not None or line.title in by_key or IMDB_ID.search(line.title)
        for line in lines
    ) and not all(map(is_like_a_title, lines))
    for line in lines:
        owners = by_id(line.title)
        if not owners and IMDB_ID.search(line.title):
            yield finder.find(
                replace(line, title="", ids={"imdb": parse_imdb_id(line.title) or ""})
            )
        elif are_ids or (owners and is_surely_an_id(line)):
            yield _one_of(owners)
        elif (match := by_title(line)).movie is not None or not owners:
            yield match
        elif as_id(line.title) is None and match.status == "unmatched":
            yield _one_of(owners)
        else:
            reason = "No one film has this title. Among titles, it is not taken for an id."
            yield Match("unmatched", None, (*match.candidates, *owners), reason)


def _one_of(film_ids: tuple[int, ...]) -> Match:
    if len(film_ids) == 1:
        return Match("matched", film_ids[0])
    if film_ids:
        return Match("ambiguous", None, film_ids, "This could mean more than one film.")
    return Match("unmatched", reason="No film has this id.")
