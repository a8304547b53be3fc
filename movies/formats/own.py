"""Double Feature's own export, both ways, and the file that Letterboxd takes."""

import csv
import io
import zipfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain

import orjson

from movies.errors import InvalidInput
from movies.formats import limits
from movies.formats.columns import Columns
from movies.formats.documents import as_text
from movies.formats.entries import KINDS, Answers, History, HistoryEntry, clean_title
from movies.formats.layout import Header, Record
from movies.formats.limits import Allowance
from movies.formats.rows import NO_RATING, RowReader
from movies.formats.table import Table
from movies.formats.values import parse_number, parse_whole, protect, unprotect

SOURCE = "Double Feature"
FORMAT, VERSION = "double-feature", 1
LETTERBOXD_MAX_BYTES = 1_000_000

_SOURCES = ("imdb", "tmdb", "movielens")
_IDS = (*(f"{source}_id" for source in _SOURCES), "double_feature_id", "rejected_ids")
_FIELDS = ("title", "year", "stars", "date", *_IDS)
_SECTIONS = {
    "ratings": "rating",
    "watched": "watched",
    "watchlist": "watchlist",
    "hidden": "hidden",
}
# Rows that name no film: "name" holds a choice, or the collection, which may be empty.
_CURRENT = "current"
_METHOD, _PRIVATE, _SHARED = "method", "private collection", "shared collection"
_COLUMNS = Columns(
    "title",
    year="year",
    ids={source: f"{source}id" for source in _SOURCES},
    rating="stars",
    lowest=0.5,
    dated=("date",),
)
_HEADER = ("kind", *_FIELDS, "name")
# Indenting makes a file half as large again, and a large one has to fit the limit on uploads.
_MAX_INDENTED_ENTRIES = 20_000

Cell = str | int | float | None


def write_csv(history: History) -> bytes:
    nothing = [None] * len(_FIELDS)
    rows = chain(
        [_HEADER],
        ([entry.kind, *_facts(entry), entry.collection] for entry in history.entries),
        (
            [_SHARED if shared else _PRIVATE, *nothing, name]
            for name, shared in history.collections.items()
        ),
        [[_METHOD, *nothing, history.method]] if history.method else [],
        [[_CURRENT, *nothing, history.current]] if history.current != 1 else [],
    )
    return "".join(_csv_lines(rows)).encode("utf-8-sig")  # without the mark, Excel garbles accents


def write_json(history: History) -> bytes:
    films: dict[tuple[str, str], list[dict[str, Cell]]] = {}
    for entry in history.entries:
        facts = zip(_FIELDS, _facts(entry), strict=True)
        film: dict[str, Cell] = {name: value for name, value in facts if value is not None}
        films.setdefault((entry.kind, entry.collection), []).append(film)
    document = {
        "format": FORMAT,
        "version": VERSION,
        "method": history.method,
        "current": history.current,
        **{section: films.get((kind, ""), []) for section, kind in _SECTIONS.items()},
        "collections": [
            {"name": name, "shared": shared, "films": films.get(("collection", name), [])}
            for name, shared in history.collections.items()
        ],
    }
    indent = orjson.OPT_INDENT_2 if len(history.entries) <= _MAX_INDENTED_ENTRIES else 0
    return orjson.dumps(document, option=indent | orjson.OPT_APPEND_NEWLINE)


def write_letterboxd(entries: Iterable[HistoryEntry]) -> tuple[bytes, str]:
    """Return a file for Letterboxd and its extension: a CSV or, if that is too large, a ZIP."""
    header, *lines = (
        line.encode()
        for line in _csv_lines(
            [
                ("imdbID", "tmdbID", "Title", "Year", "Rating"),
                *(
                    (e.ids.get("imdb"), e.ids.get("tmdb"), e.title, e.year, e.stars)
                    for e in entries
                ),
            ]
        )
    )
    parts = [bytearray(header)]
    for line in lines:
        if len(parts[-1]) + len(line) > LETTERBOXD_MAX_BYTES:
            parts.append(bytearray(header))
        parts[-1] += line
    if len(parts) == 1:
        return bytes(parts[0]), "csv"
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for number, part in enumerate(parts, start=1):
            archive.writestr(f"letterboxd-{number}.csv", bytes(part))
    return packed.getvalue(), "zip"


def is_own_table(table: Table) -> bool:
    return table.has("kind", "doublefeatureid")


def read_table(table: Table, answers: Answers, allowance: Allowance) -> History:
    entries, collections, method, current = [], {}, "", 1.0
    reader = RowReader(table, _COLUMNS, "watched", given_order=answers.date_order)
    for row in allowance.paced(table.rows):
        entry, kind = reader.entry(row), table.cell(row, "kind").lower()
        name = clean_title(unprotect(table.cell(row, "name")))[: limits.MAX_NAME_LENGTH].rstrip()
        if kind == _METHOD:
            method = name
        elif kind == _CURRENT:
            if (share := parse_number(name)) is not None and 0 <= share <= 1:
                current = share
            else:
                entries.append(replace(entry, skip="“current” must be a number from 0 to 1."))
        elif not name and kind in (_PRIVATE, _SHARED, "collection"):
            entries.append(replace(entry, skip="The collection has no name."))
        elif kind in (_PRIVATE, _SHARED):
            collections[name] = kind == _SHARED
        elif kind not in KINDS:
            entries.append(replace(entry, skip=f"“{clean_title(kind)[:40]}” is not a kind of row."))
        else:
            rejected = map(parse_whole, table.cell(row, "rejectedids").split("|", 100)[:100])
            entry.kind, entry.not_a_film = KINDS[kind], ""
            entry.film_id = parse_whole(table.cell(row, "doublefeatureid"))
            entry.rejected = tuple(film for film in rejected if film is not None)
            if kind == "collection":
                collections.setdefault(name, False)
                entry.collection = name
            elif kind == "rating" and entry.stars is None:
                entry.skip = entry.skip or NO_RATING
            entries.append(entry)
    return History(SOURCE, entries, method=method, current=current, collections=collections)


def read_document(
    document: Mapping[str, object], answers: Answers, allowance: Allowance
) -> History:
    """Read the JSON export by turning it into the table that the CSV export is."""
    if parse_whole(as_text(document.get("version"))) != VERSION:
        raise InvalidInput("This export is damaged, or from a later version of Double Feature.")
    rows = enumerate(allowance.paced(_document_rows(document), are_rows=True), start=1)
    records = [Record(number, number, cells) for number, cells in rows]
    table = Table(Header(_HEADER, 0, len(_HEADER)), records, row_word="entry")
    return read_table(table, answers, allowance)


def _document_rows(document: Mapping[str, object]) -> Iterator[list[str]]:
    def cells(kind: str, film: Mapping[str, object], name: object = "") -> list[str]:
        title, *others = (as_text(film.get(field)) for field in _FIELDS)
        return [kind, protect(title), *others, protect(as_text(name)[:1000])]

    for section, kind in _SECTIONS.items():
        yield from (cells(kind, film) for film in _objects(document.get(section)))
    collections = _objects(document.get("collections"))
    for collection in collections:
        name = collection.get("name")
        yield from (cells("collection", film, name) for film in _objects(collection.get("films")))
    for collection in collections:
        kind = _SHARED if collection.get("shared") is True else _PRIVATE
        yield cells(kind, {}, collection.get("name"))
    yield cells(_METHOD, {}, document.get("method"))
    yield cells(_CURRENT, {}, document.get("current", 1))


def _objects(items: object) -> list[Mapping[str, object]]:
    if not isinstance(items, list):
        return []
    return [item if isinstance(item, dict) else {} for item in items]


def _facts(entry: HistoryEntry) -> tuple[Cell, ...]:
    """Return an entry's values in the order of `_FIELDS`."""
    date = entry.at.isoformat().replace("+00:00", "Z") if entry.at else None
    ids = map(entry.ids.get, _SOURCES)
    rejected = "|".join(map(str, entry.rejected)) or None
    return (entry.title, entry.year, entry.stars, date, *ids, entry.film_id, rejected)


def _csv_lines(rows: Iterable[Sequence[Cell]]) -> Iterator[str]:
    line = io.StringIO()
    writer = csv.writer(line)
    for row in rows:
        writer.writerow(protect(cell) if isinstance(cell, str) else cell for cell in row)
        yield line.getvalue()
        line.seek(0)
        line.truncate()
