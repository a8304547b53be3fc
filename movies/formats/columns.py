"""A table's rows as entries, once it is known what each column means."""

import re
from dataclasses import dataclass

from movies.formats.dates import AmbiguousDates, DateOrder, date_order
from movies.formats.entries import (
    Answers,
    Entry,
    Kind,
    Question,
    clean_title,
    read_moment,
)
from movies.formats.layout import Record
from movies.formats.scales import read_stars
from movies.formats.table import Table
from movies.formats.values import is_blank, parse_imdb_id, parse_whole, parse_year, unprotect
from movies.titles.spelling import fold, split_year

# IMDb writes a title's type in the member's language.
_NOT_FILMS = {
    "a TV episode": re.compile(r"epi[sz]o|folge|aflevering|avsnitt|afsnit|odcinek|jakso|bolum"),
    "a TV series": re.compile(r"seri[ea]|^tv$|show$|season|sarja|dizi|sorozat"),
    "a video game": re.compile(r"game|videospiel|\bjeu|juego|gioco|jogo"),
}
_SUMS = frozenset(["total", "sum", "average", "mean"])


@dataclass(frozen=True)
class Columns:
    """The key of the column that holds each fact. A table need not have them all."""

    source: str
    title: str | None
    original_title: str | None = None
    year: str | None = "year"
    rating: str | None = None
    scale: float = 5
    lowest: float = 0
    unrated: Kind | None = None  # what a row without a rating is; None to skip it
    rated_on: tuple[str, ...] = ()  # the first of these that is filled in
    listed_on: tuple[str, ...] = ()
    imdb: str | None = None
    tmdb: str | None = None
    movielens: str | None = None
    type: str | None = None


def read_entries(table: Table, columns: Columns, answers: Answers, name: str = "") -> list[Entry]:
    """`name` is the file's, where there are several."""
    order = answers.date_order or _date_order(table, columns)
    prefix = f"{name}, line" if name else "Line"
    return [_entry(table, row, columns, order, f"{prefix} {row.line}") for row in table.rows]


def what_else(title_type: str) -> str:
    """What a title of this type is, if it is not a film."""
    folded = fold(title_type[:60])
    return next((what for what, words in _NOT_FILMS.items() if words.search(folded)), "")


def _date_order(table: Table, columns: Columns) -> DateOrder | None:
    keys = {*columns.rated_on, *columns.listed_on}
    try:
        return date_order(cell for key in sorted(keys) for cell in table.column(key))
    except AmbiguousDates as doubt:
        options = [("dmy", "The day, as in 31/12/2024"), ("mdy", "The month, as in 12/31/2024")]
        raise Question("date_order", f"{doubt} Which comes first?", options) from doubt


def _entry(
    table: Table, row: Record, columns: Columns, order: DateOrder | None, place: str
) -> Entry:
    def cell(key: str | None) -> str:
        return "" if is_blank(text := table.cell(row, key)) else text

    # Films are called "None", "Null" and "?".
    title, year_in_title = split_year(clean_title(unprotect(table.cell(row, columns.title))))
    year = parse_year(cell(columns.year)) or year_in_title
    original = clean_title(unprotect(cell(columns.original_title)))
    not_a_film = what_else(cell(columns.type))
    ids = {"imdb": parse_imdb_id(cell(columns.imdb)) or ""}
    if not not_a_film:  # TMDB numbers its series and its films alike
        for source, key in (("tmdb", columns.tmdb), ("movielens", columns.movielens)):
            number = parse_whole(cell(key))
            ids[source] = str(number) if number and number > 0 else ""

    kind: Kind = "rating"
    stars, skip = None, ""
    if rating := cell(columns.rating):
        stars, skip = read_stars(rating, columns.scale, columns.lowest)
    elif columns.unrated:
        kind = columns.unrated
    else:
        skip = "No rating."
    if table.overflows(row):
        stars, skip = None, "More cells than columns. Put quotes around a cell with a comma in it."
    elif not (title or original or any(ids.values())):
        skip = "No title or id."
    elif title.lower().rstrip(":") in _SUMS and not (year or any(ids.values())):
        skip = "This is a sum of the rows, not a film."

    dates = columns.rated_on if kind == "rating" else columns.listed_on
    at, note = read_moment(next(filter(None, map(cell, dates)), ""), order)
    return Entry(
        kind=kind,
        place=place,
        title=title or original,
        year=year,
        alias=original if title and title != original else "",
        ids={source: key for source, key in ids.items() if key},
        stars=stars,
        at=at,
        skip=skip,
        not_a_film=not_a_film,
        note=note,
    )
