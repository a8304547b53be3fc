"""A table's rows as entries, once it is known what each column means."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property

from movies.formats import words
from movies.formats.columns import Columns
from movies.formats.dates import AmbiguousDates, DateOrder, date_order
from movies.formats.entries import SITE_ID, HistoryEntry, Kind, Question, clean_title, read_moment
from movies.formats.layout import Record
from movies.formats.limits import Allowance
from movies.formats.scales import parse_rating, read_stars, read_thumb
from movies.formats.table import Table
from movies.formats.values import (
    IMDB_ID,
    TMDB_ADDRESS,
    is_blank,
    parse_imdb_id,
    parse_number,
    parse_seconds,
    parse_whole,
    parse_year,
    unprotect,
)
from movies.titles.spelling import split_year

# A play that is shorter than this is a preview or a false start.
LEAST_MINUTES_PLAYED = 20
LEAST_PERCENT_PLAYED = 70
NO_RATING = "No rating."


@dataclass
class RowReader:
    table: Table
    columns: Columns
    unrated: Kind | None = None  # what a row is if it has no rating and does not say
    label: str = ""  # the file or sheet, where an upload has several
    given_order: DateOrder | None = None
    not_films: str = ""  # what the rows are if they do not say, as on a sheet called "Series"

    def entries(self, allowance: Allowance) -> list[HistoryEntry]:
        rows = self.table.rows
        return self._telling_namesakes_apart([self.entry(row) for row in allowance.paced(rows)])

    def entry(self, row: Record) -> HistoryEntry:
        table, columns = self.table, self.columns
        # Not `_cell`, because films are called "None", "Null" and "?".
        title, year_in_title = split_year(clean_title(unprotect(table.cell(row, columns.title))))
        year = parse_year(self._cell(row, columns.year)) or year_in_title
        original = clean_title(unprotect(self._cell(row, columns.original_title)))
        not_a_film = self._what_else(row, title)
        ids = self._ids(row, is_film=not not_a_film)
        if ids and IMDB_ID.search(title):
            title = ""
        kind, stars, skip = self._opinion(row)
        if table.overflows(row):
            stars = None
            skip = "More cells than columns. Put quotes around a cell with a comma in it."
        elif not (title or original or ids):
            skip = "No title or id."
            title = "(entry without a film)" if table.row_word == "entry" else ""
        elif not (year or ids) and words.names_a_sum(title):
            skip = "This is a sum of the rows, not a film."
        elif extra := self._cell(row, columns.extra):
            skip = f"This is a preview or an extra ({clean_title(extra)[:40]}), not the film."
        at, note = read_moment(self._first(row, self._dates_of[kind]), self._date_order)
        return HistoryEntry(
            kind=kind,
            place=f"{self._place} {row.line}",
            title=title or original,
            year=year,
            alias=original if title and title != original else "",
            ids=ids,
            stars=stars,
            at=at,
            skip=skip,
            not_a_film=not_a_film,
            note=note,
        )

    @cached_property
    def _place(self) -> str:
        word = self.table.row_word
        return f"{self.label}, {word}" if self.label else word.capitalize()

    @cached_property
    def _dates_of(self) -> dict[Kind, tuple[str, ...]]:
        """For each kind of row, the columns that can date it, the best first."""
        columns = self.columns
        listed = (*columns.listed_on, *columns.dated)
        return {
            "rating": (*columns.rated_on, *columns.watched_on, *columns.dated),
            "watched": (*columns.watched_on, *columns.dated, *columns.listed_on),
            "watchlist": listed,
            "hidden": listed,
        }

    @cached_property
    def _date_order(self) -> DateOrder | None:
        cells = (cell for key in self.columns.dates for cell in self.table.column(key))
        try:
            return self.given_order or date_order(dict.fromkeys(cells))
        except AmbiguousDates as doubt:
            options = [("dmy", "The day, as in 31/12/2024"), ("mdy", "The month, as in 12/31/2024")]
            raise Question("date_order", f"{doubt} Which comes first?", options) from doubt

    def _cell(self, row: Record, key: str | None) -> str:
        if key is None:
            return ""
        text = self.table.cell(row, key)
        return "" if is_blank(text) else text[:400]

    def _first(self, row: Record, keys: Iterable[str]) -> str:
        """Return the first of these cells that is filled in with more than a tick."""
        for key in keys:
            if len(text := self._cell(row, key)) > (5 if key in self.columns.ticks else 1):
                return text
        return ""

    def _what_else(self, row: Record, title: str) -> str:
        columns = self.columns
        if any(parse_whole(self._cell(row, key)) for key in columns.episode_numbers):
            return "a TV episode"
        if title_type := self._first(row, columns.types):
            if what := words.what_else(title_type):
                return what
            if self._mixes_media and not words.may_be_a_film(title_type):
                return f"listed as “{clean_title(title_type)[:40]}”"
        elif self.not_films:
            return self.not_films
        if tmdb := TMDB_ADDRESS.search(self._cell(row, columns.ids.get("tmdb"))):
            return "a TV series" if tmdb["tv"] else ""
        # A table with ids needs no guess from the title.
        return "a TV episode" if not columns.ids and words.names_an_episode(title) else ""

    @cached_property
    def _mixes_media(self) -> bool:
        """Whether the types name films and other media, so that an unknown type is no film."""
        types = {text[:400] for key in self.columns.types[:1] for text in self.table.column(key)}
        return any(map(words.is_film_type, types)) and any(map(words.what_else, types))

    def _ids(self, row: Record, is_film: bool) -> dict[str, str]:
        cells = {source: self._cell(row, key) for source, key in self.columns.ids.items()}
        if self.columns.id_and_source:
            key, source = (self._cell(row, column) for column in self.columns.id_and_source)
            cells[source.lower()] = cells.get(source.lower()) or key
        ids = {}
        for source, text in cells.items():
            if source == "imdb":
                ids[source] = parse_imdb_id(text) or ""
            elif source in ("tmdb", "movielens") and is_film:  # a series can have a film's number
                address = TMDB_ADDRESS.search(text)
                number = int(address["id"]) if address else parse_whole(text)
                ids[source] = str(number) if number and number > 0 else ""
        return {source: key for source, key in ids.items() if key}

    def _opinion(self, row: Record) -> tuple[Kind, float | None, str]:
        """Return what kind of entry a row is, its stars, and why it is skipped if it is."""
        columns = self.columns
        rating = self._cell(row, columns.rating)
        # Sites and spreadsheets write 0, "0/10" or empty stars where there is no rating.
        written = parse_rating(rating)
        is_zero = written is not None and written.value == 0
        stars, problem = None, ""
        if rating and not is_zero:
            stars, problem = read_stars(rating, columns.scale, columns.lowest)
            if written is None:
                stars = read_thumb(rating)
        if stars := stars or self._thumb(row):
            return "rating", stars, ""
        if problem:
            return "rating", None, problem
        kind, skip = self._status(row)
        if kind == "watched":
            skip = skip or self._too_brief(row)
        if is_zero and skip == NO_RATING:
            skip = "A rating of 0 counts as no rating."
        return kind, None, skip

    def _thumb(self, row: Record) -> float | None:
        text = self._cell(row, self.columns.thumbs)
        return read_thumb(text, counted=self._thumbs_are_counted) if text else None

    @cached_property
    def _thumbs_are_counted(self) -> bool:
        """Whether thumbs are numbered 1 for down, 2 for up and 3 for two up, with 0 for none."""
        key = self.columns.thumbs
        return key == "thumbsvalue" or not {"2", "3"}.isdisjoint(self.table.column(key))

    def _status(self, row: Record) -> tuple[Kind, str]:
        """Return what a row without a rating is, and why it is skipped if it is."""
        columns = self.columns
        written = self._first(row, columns.statuses)
        status = words.status_of(written)
        ticks = {key: self._cell(row, key) for key in columns.ticks}
        ticked = [columns.ticks[key] for key, text in ticks.items() if words.is_yes(text)]
        if status == "watched" or status == "watchlist" or status == "hidden":
            return status, ""
        if status == "unfinished":
            return "watched", f"Its status is “{clean_title(written)[:40]}”, so it is not seen yet."
        if ticked:
            return ticked[0], ""
        if status is None and written and self.table.has("status"):
            return "watched", f"The status “{clean_title(written)[:40]}” is not a known one."
        if status == "unseen" or any(ticks[k] for k in ticks if columns.ticks[k] == "watched"):
            return "watchlist", "" if self.unrated == "watchlist" else "It is marked as not seen."
        favourite = any(words.is_yes(self._cell(row, key)) for key in columns.favourites)
        if favourite or self._first(row, columns.watched_on) or self._first(row, columns.played):
            return "watched", ""
        if self.unrated == "watched" and "watched" in columns.ticks.values():
            return "watched", "It is not marked as seen."
        if self.unrated:
            return self.unrated, ""
        return "rating", NO_RATING

    def _too_brief(self, row: Record) -> str:
        """Return why a play does not count as seeing the film, if it does not."""
        if any(words.is_yes(self._cell(row, key)) for key in self.columns.ticks):
            return ""
        percent = parse_number(self._cell(row, self.columns.percent_played).rstrip("%"))
        if percent is not None:
            return f"Only {percent:g}% was played." if percent < LEAST_PERCENT_PLAYED else ""
        times = [
            parse_seconds(self._cell(row, key), unit=60 if "min" in key else 1)
            for key in self.columns.played
        ]
        longest = max((seconds for seconds in times if seconds is not None), default=None)
        if longest is not None and longest < 60 * LEAST_MINUTES_PLAYED:
            return f"It was played for less than {LEAST_MINUTES_PLAYED} minutes."
        return ""

    def _telling_namesakes_apart(self, entries: list[HistoryEntry]) -> list[HistoryEntry]:
        """Add the site's own id to the entries that share a title and year but not that id."""
        if self.columns.own_id is None:
            return entries
        own_ids = self.table.column(self.columns.own_id)
        ids_of: dict[tuple[str, int | None], set[str]] = defaultdict(set)
        for entry, own_id in zip(entries, own_ids, strict=True):
            if own_id:
                ids_of[entry.title, entry.year].add(own_id)
        return [
            replace(entry, ids={SITE_ID: clean_title(own_id)})
            if own_id and not entry.ids and len(ids_of[entry.title, entry.year]) > 1
            else entry
            for entry, own_id in zip(entries, own_ids, strict=True)
        ]
