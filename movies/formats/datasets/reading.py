"""Everything that a data set's files say, read and checked."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import IO

from movies.errors import InvalidInput
from movies.formats.datasets import columns, films, ids, imdb, layouts, ratings, tables, tags
from movies.formats.datasets.files import DataFile
from movies.formats.datasets.films import FilmList, FilmRow
from movies.formats.datasets.options import ReadingOptions
from movies.formats.datasets.ratings import RatingRows
from movies.formats.datasets.spill import Spill
from movies.formats.layout import column_key
from movies.text import counted
from movies.titles.spelling import parse_title

# Takes the share of the work that is done, and the name of its present stage.
Report = Callable[[float, str], None]


@dataclass(frozen=True)
class Contents:
    films: list[FilmRow]
    notes: list[str]  # for the operator
    ratings: RatingRows | None = None
    rated: dict[int, FilmRow] = field(default_factory=dict)  # one of `films`, by its number there
    has_links: bool = False


def read(
    files: Sequence[DataFile], options: ReadingOptions, scratch: IO[bytes], report: Report
) -> Contents:
    """Read a data set. Its ratings go into `scratch`, and can be read while that stays open."""
    if imdb.is_among(files):
        note = f"Took the films with {options.min_votes:,} votes or more."
        return Contents(imdb.read(files, options.min_votes, report), [note])
    known = columns.KNOWN | set(map(column_key, options.columns.values()))
    parts = layouts.identify(files, known, has_ratings=bool(options.columns or options.scale))
    notes = [f"Not used: {', '.join(map(str, parts.unused[:10]))}."] if parts.unused else []
    report(0, "Reading films")
    by_key = films.read(parts.films, notes) if parts.films else {}
    rows, rated = None, {}
    if parts.ratings:
        rows = ratings.read(
            tables.open_table(parts.ratings, known),
            options,
            Spill(scratch),
            notes,
            lambda done: report(0.1 + 0.8 * done, "Reading ratings"),
        )
        rated = _among_listed(rows.films, FilmList(by_key, exact_ids=options.exact_ids))
        unlisted = [film for film in rated.values() if film.key not in by_key]
        if parts.films and unlisted:
            notes.append(_note_unlisted(unlisted, len(rated), parts.films))
        by_key.update((film.key, film) for film in unlisted)
    elif not by_key:
        raise InvalidInput(f"{parts.films} holds no films.")
    else:
        notes.append("Only films were read. Ratings need a table with a user and a film column.")
    listed = FilmList(by_key, exact_ids=options.exact_ids)
    if parts.links:
        films.add_links(parts.links, listed, notes)
    if parts.tags:
        try:
            tags.add_tags(parts.tags, listed, lambda done: report(0.9 + 0.1 * done, "Reading tags"))
        except InvalidInput as error:
            notes.append(f"The tags were left out. {error}")
    keys = list(by_key) if options.exact_ids else ids.tidied(list(by_key))
    for film, key in zip(by_key.values(), keys, strict=True):
        film.key = key
        _read_key(film, options)
    return Contents(list(by_key.values()), notes, rows, rated, parts.links is not None)


def _among_listed(rated: dict[int, FilmRow], listed: FilmList) -> dict[int, FilmRow]:
    """Return the listed film for each rated one, or the rated one itself if it is not listed."""
    rated_keys = {film.key for film in rated.values()}

    def entry_for(film: FilmRow) -> FilmRow:
        entry = listed.find(film.key)
        # Where the ratings have both 007 and 7, those are two films.
        return entry if entry and (entry.key == film.key or entry.key not in rated_keys) else film

    return {number: entry_for(film) for number, film in rated.items()}


def _note_unlisted(unlisted: list[FilmRow], rated: int, file: DataFile) -> str:
    """Return a note on the rated films that the list lacks. It is an error if that is most."""
    example = f"such as {unlisted[0].key!r}"
    if 2 * len(unlisted) > rated:
        raise InvalidInput(
            f"{len(unlisted):,} of the {rated:,} rated films are not in {file}, {example}."
            " Do the two files belong together?"
        )
    return f"{file} does not list {counted(len(unlisted), 'rated film')}, {example}."


def _read_key(film: FilmRow, options: ReadingOptions) -> None:
    """Use what an id such as tt0133093 or "Heat (1995)" says about its film."""
    if re.fullmatch(r"tt\d{7,10}", film.key):
        film.ids.update(films.outside_ids({"imdb": film.key}))
    elif not film.key.isdecimal():
        title = parse_title(film.key)
        if title.year and not film.title:
            film.title, film.year, film.aliases = title.name, title.year, title.aliases
        film.key_is_title = title.name == film.title and not options.exact_ids
