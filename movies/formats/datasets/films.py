"""Films as a data set describes them, in its list of films and its table of links."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from movies.errors import InvalidInput
from movies.formats import layout, table
from movies.formats.datasets import columns, fact_columns, limits, tables
from movies.formats.datasets.files import DataFile
from movies.formats.datasets.ids import clean_id, unformatted
from movies.formats.datasets.notes import Faults
from movies.formats.entries import clean_title
from movies.formats.facts import MAX_TAGS, NO_FACTS, Facts, OutsideFilm
from movies.formats.limits import too_many_rows
from movies.formats.values import (
    is_blank,
    parse_imdb_id,
    parse_whole,
    parse_year,
    unprotect,
)
from movies.titles.spelling import parse_title

# The order of the flags in MovieLens 100K's u.item.
_FLAGS = """unknown Action Adventure Animation Children Comedy Crime Documentary Drama Fantasy
Film-Noir Horror Musical Mystery Romance Sci-Fi Thriller War Western"""
FLAGGED_GENRES = _FLAGS.split()
SAME_GENRE = {"children's": "Children", "science fiction": "Sci-Fi", "film noir": "Film-Noir"}
# MovieLens lists this among the genres, but it says only how a film was shown.
TAG_NOT_GENRE = "imax"
NO_GENRE = {"(no genres listed)", "unknown", TAG_NOT_GENRE}


class FilmCells(NamedTuple):
    line: int
    cells: Mapping[str, str]  # those that name the film, such as its "title" and "year"
    facts: Facts = NO_FACTS


@dataclass(slots=True)
class FilmRow(OutsideFilm):
    key: str = field(kw_only=True)  # the data set's id for it
    key_is_title: bool = False  # so another row may be the same film, spelled another way


class FilmList:
    """Finds the film that an id in another of the data set's files means."""

    def __init__(self, films: Mapping[str, FilmRow], *, exact_ids: bool) -> None:
        self._films = films
        self._exact_ids = exact_ids

    def find(self, key: str) -> FilmRow | None:
        """Return the film with this id, even if a spreadsheet has dropped zeros or added marks."""
        film = self._films.get(key)
        return film if film or self._exact_ids else self._by_number.get(_as_number(key))

    @cached_property
    def _by_number(self) -> dict[str, FilmRow | None]:
        """The films by the number that their id spells, with None where two spell the same."""
        films: dict[str, FilmRow | None] = {}
        for key, film in self._films.items():
            number = _as_number(key)
            films[number] = None if number in films else film
        return films


def _as_number(key: str) -> str:
    plain = unformatted(key)
    return plain.lstrip("0") if plain.isdecimal() else key


def clean_tag(text: str) -> str:
    return clean_title(text).lower()[:100]


def describe(key: str, cells: Mapping[str, str]) -> FilmRow:
    """Return the film that these cells, by fact, describe."""
    title = parse_title(clean_title(unprotect(cells.get("title", ""))))
    film = FilmRow(title.name, title.year, title.aliases, ids=outside_ids(cells), key=key)
    if year := cells.get("year"):
        film.year = parse_year(year) or film.year
    tags = [clean_tag(tag) for tag in _split(cells.get("tags", ""))]
    genres = _split(cells.get("genres", ""))
    film.genres = tidy_genres(genres)
    if TAG_NOT_GENRE in map(str.lower, genres):
        tags.append(TAG_NOT_GENRE)
    film.tags = tuple(dict.fromkeys(tags))[:MAX_TAGS]
    return film


def tidy_genres(names: Iterable[str]) -> tuple[str, ...]:
    """Return genres under the catalogue's usual names, without those that say nothing."""
    tidy = (clean_title(name)[:100] for name in names)
    usual = (SAME_GENRE.get(name.lower(), name) for name in tidy if name)
    return tuple(dict.fromkeys(name for name in usual if name.lower() not in NO_GENRE))


def outside_ids(cells: Mapping[str, str]) -> dict[str, str]:
    """Return the IMDb and TMDB ids in these cells, in their usual form."""
    ids = {}
    if imdb := cells.get("imdb") and parse_imdb_id(cells["imdb"]):
        ids["imdb"] = imdb
    if (tmdb := cells.get("tmdb") and parse_whole(cells["tmdb"])) and tmdb > 0:
        ids["tmdb"] = str(tmdb)
    return ids


def title_as_id(title: str, year: str) -> str:
    """Return the id of a film that has none but its title, such as "Heat (1995)"."""
    title, year = " ".join(title.split()), unformatted(clean_id(year))
    return f"{title} ({year})" if title and year and not title.endswith(f"({year})") else title


def _split(cell: str) -> list[str]:
    names = cell.split("|") if "|" in cell else re.split("[,;]", cell)
    tidy = (clean_title(name.strip(" []'\""))[:100] for name in names if name)
    return [name for name in dict.fromkeys(tidy) if not is_blank(name)][:50]


def read(file: DataFile, notes: list[str]) -> dict[str, FilmRow]:
    """Return a list's films by id. What was skipped is added to `notes`."""
    faults, lost = Faults(str(file)), Faults(str(file))
    films: dict[str, FilmRow] = {}
    with tables.naming(file):
        for line, cells, facts in _film_rows(file, faults, notes):
            film = describe(clean_id(cells["film"]), cells)
            film.facts = facts
            note_lost_values(film, cells, line, lost)
            if not film.key:
                faults.add("no usable film id", line, cells["film"])
            elif not film.title:
                faults.add("no title", line, film.key)
            elif str(first := films.setdefault(film.key, film)) != str(film):
                raise InvalidInput(
                    f"Line {line:,} gives the id {film.key} to “{film}”,"
                    f" but “{first}” has it already."
                )
        if len(films) > limits.MAX_FILMS:
            raise too_many_rows(limits.MAX_FILMS)
        if faults.counts.total() > len(films):
            raise faults.too_many()
    notes += faults.notes() + lost.notes("Left a fact out of")
    return films


def note_lost_values(film: FilmRow, cells: Mapping[str, str], line: int, lost: Faults) -> None:
    """Note a year or an id that the row has, but that could not be read."""
    for fact, words, value in (
        ("year", "year", film.year),
        ("imdb", "IMDb id", film.ids.get("imdb")),
        ("tmdb", "TMDB id", film.ids.get("tmdb")),
    ):
        if value is None and not is_blank(cells.get(fact, "")):
            lost.add(f"a value that cannot be the {words}", line, cells[fact])


def add_links(file: DataFile, films: FilmList, notes: list[str]) -> None:
    """Give the films their IMDb and TMDB ids from a table such as MovieLens's links.csv."""
    faults = Faults(str(file))
    with tables.naming(file):
        links = table.read_table(file.read(), columns.KNOWN, limits.MAX_FILMS)
        for _, cells, _ in _cells(links, _positions(links, ["film", "imdb", "tmdb"]), faults):
            if film := films.find(clean_id(cells["film"])):
                film.ids.update(outside_ids(cells))
    notes += faults.notes()


def _film_rows(file: DataFile, faults: Faults, notes: list[str]) -> Iterator[FilmCells]:
    """Yield a list's rows. At its end, what was not read of its columns is added to `notes`."""
    without_header = ["film", "title", "genres"]
    if file.name == "u.item":
        yield from _flagged_rows(file)
    elif tables.open_table(file, columns.KNOWN).has_colons:
        for line, row in _split_rows(file, tables.COLONS):
            yield FilmCells(line, dict(zip(without_header, row, strict=False)))
    else:
        listing = table.read_table(file.read(), columns.KNOWN, limits.MAX_FILMS)
        header, positions = listing.header, _positions(listing, without_header)
        if "title" not in positions:
            raise InvalidInput(f"There is no title column. {columns.listed(header)}")
        rows, used = [row.cells for row in listing.rows], list(positions.values())
        fact_positions = fact_columns.find(header, rows, used)
        reader = fact_columns.FactReader(str(file), header, fact_positions, rows)
        yield from _cells(listing, positions, faults, reader)
        used += (at for fact in fact_positions.values() for at in fact)
        notes += columns.unused_note(file, header, used) + reader.notes()


def _split_rows(file: DataFile, separator: str) -> Iterator[tuple[int, list[str]]]:
    """Yield the rows of a file without quoting, whose titles may begin with a quotation mark."""
    lines = layout.split_lines(layout.decode(file.read())[0])
    return ((n, line.strip().split(separator)) for n, line in enumerate(lines, 1) if line.strip())


def _flagged_rows(file: DataFile) -> Iterator[FilmCells]:
    for line, row in _split_rows(file, "|"):
        if len(row) != 5 + len(FLAGGED_GENRES):
            raise InvalidInput(f"Line {line:,} does not have the 24 cells of MovieLens 100K.")
        genres = [name for name, flag in zip(FLAGGED_GENRES, row[5:], strict=True) if flag == "1"]
        yield FilmCells(line, {"film": row[0], "title": row[1], "genres": "|".join(genres)})


def _positions(listing: table.Table, without_header: list[str]) -> dict[str, int]:
    """Return the position of each fact. A table with no header has those of `without_header`."""
    header = listing.header
    if not header.present:
        facts = without_header[: len(header.names)]
        if facts[2:] == ["genres"] and any(row.cells[-1].isdecimal() for row in listing.rows[:50]):
            raise InvalidInput("Add a header row that names the columns, such as id, title, year.")
        return {fact: at for at, fact in enumerate(facts)}
    positions = columns.find(header, ["film", "id", "name", *columns.FILM_FACTS])
    if "title" not in positions and "name" in positions:
        positions["title"] = positions["name"]
    elif "title" not in positions and {"id", "film"} <= positions.keys():
        positions["title"] = positions.pop("film")
    for fact in ("film", "id", "imdb", "tmdb", "title"):
        # Outside ids that only some films have cannot stand for the list's own.
        is_patchy = fact in ("imdb", "tmdb") and fact in positions and "title" in positions
        if is_patchy and any(map(is_blank, listing.column(header.keys[positions[fact]]))):
            continue
        if fact in positions:
            return {**positions, "film": positions[fact]}
    raise InvalidInput(f"There is no film id column. {columns.listed(header)}")


def _cells(
    listing: table.Table,
    positions: Mapping[str, int],
    faults: Faults,
    reader: fact_columns.FactReader | None = None,
) -> Iterator[FilmCells]:
    by_title_and_year = positions["film"] == positions.get("title") and "year" in positions
    for row in listing.rows:
        if listing.overflows(row):
            faults.add("more cells than columns", row.line, ",".join(row.cells))
            continue
        width = len(row.cells)
        cells = {fact: row.cells[at] if at < width else "" for fact, at in positions.items()}
        if by_title_and_year:
            cells["film"] = title_as_id(cells["title"], cells["year"])
        yield FilmCells(row.line, cells, reader.read(row.line, row.cells) if reader else NO_FACTS)
