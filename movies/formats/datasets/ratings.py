"""Reads and checks a whole file of ratings or events, before anything is written."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from movies.errors import InvalidInput
from movies.formats.datasets import (
    columns,
    fact_columns,
    films,
    limits,
    plays,
    scales,
    spill,
    tables,
    times,
)
from movies.formats.datasets.films import FilmRow
from movies.formats.datasets.ids import clean_id, tidied
from movies.formats.datasets.notes import Faults
from movies.formats.datasets.options import LIKES, PLAYS, THUMBS, NeedsAnswer, ReadingOptions
from movies.formats.datasets.tables import OVERFLOW, LongTable, Numbering
from movies.formats.entries import clean_title
from movies.formats.facts import NAMES
from movies.formats.layout import column_key
from movies.formats.scales import RATING_KEY
from movies.formats.values import parse_number
from movies.text import counted

# With more bad rows than this, the file is not being read as it was meant.
MAX_BAD_SHARE = 0.5
_EVERY_ROW = f"To count every row, give the scale as “{LIKES}” or “{PLAYS}”."
_SERIAL = re.compile(r"\S*\d\s*")


@dataclass(frozen=True)
class RatingRows:
    rows: spill.Spill
    users: Sequence[str]  # by number
    films: dict[int, FilmRow]  # by number, as far as this file describes them
    half_stars: np.ndarray  # of each value's number; 0 for one that is no rating
    kinds: np.ndarray  # of each value's number: a view, a play or neither, as in `plays`
    scale: str
    ids: str  # "imdb" or "tmdb" where the file shows that its film ids are those
    has_colons: bool


def read(
    table: LongTable,
    options: ReadingOptions,
    rows: spill.Spill,
    notes: list[str],
    progress: Callable[[float], None],
) -> RatingRows:
    """Read a table's ratings into `rows`. What was left out is added to `notes`."""
    with tables.naming(table.file):
        reader = _Reader(table, options, rows)
        for block in table.blocks(reader.positions, progress):
            reader.add(block)
        rating_rows = reader.finish()
    notes += reader.notes + reader.faults.notes() + reader.undated.notes("Took no date from")
    return rating_rows


class _Reader:
    """Takes a table's blocks one by one. The scale is settled once every value has been seen."""

    def __init__(self, table: LongTable, options: ReadingOptions, rows: spill.Spill) -> None:
        self.table, self.options, self.rows = table, options, rows
        self.positions = columns.of_ratings(table, options)
        # A column of events is read as thumbs, views and plays. Its other rows are no fault.
        self.has_events = "event" in self.positions
        if self.has_events:
            self.positions["rating"] = self.positions.pop("event")
        self.notes: list[str] = []
        self.faults, self.undated = Faults(str(table.file)), Faults(str(table.file))
        self.users = Numbering(clean_id, limits.MAX_RATERS, "users")
        self.keys = Numbering(clean_id, limits.MAX_FILMS, "films")
        self.values = Numbering(str.strip, limits.MAX_DISTINCT_RATINGS, "different ratings")
        self.times = times.Times(options.date_order, self._all_dates)
        self.progress = plays.ProgressColumn()
        self.films: dict[int, FilmRow] = {}
        # For each film, the line of its first row, and that row's cells in the columns of facts.
        self.fact_cells: dict[int, tuple[int, list[str]]] = {}
        self.facts = [fact for fact in NAMES if fact in self.positions]
        self.lost = Faults(str(table.file))
        self.goes_by_title: bool | None = None
        self.value_counts = np.zeros(0, np.int64)
        self.value_lines: dict[int, int] = {}

    def add(self, block: pd.DataFrame) -> None:
        block = self._without_clutter(block)
        rows = np.zeros(len(block), spill.ROW)
        rows["user"] = self.users.of(block["user"])
        rows["film"] = self.keys.of(self._film_ids(block))
        if "rating" in block:
            rows["value"] = self.values.of(block["rating"])
        rows["percent"] = 100
        if "progress" in block:
            # A row of totals is skipped below, and must not settle the column's scale.
            named = (rows["user"] >= 0) & (rows["film"] >= 0)
            rows["percent"][named] = self.progress.percents(block["progress"][named])
        good = np.ones(len(block), bool)
        for cause, bad, fact in (
            ("more cells than columns", _where(block[OVERFLOW], str.strip), OVERFLOW),
            ("no usable user id", rows["user"] < 0, "user"),
            ("no usable film id", rows["film"] < 0, "film"),
            ("no rating", rows["value"] < 0, "rating"),
            ("a progress outside 0 to 100%", rows["percent"] == plays.UNREADABLE, "progress"),
        ):
            _note(self.faults, cause, block, fact, bad & good)
            good &= ~bad
        if not good.all():
            block, rows = block[good], rows[good]
        if "time" in block:
            seconds = self.times.seconds(block["time"])
            _note(self.undated, "an unreadable or future date", block, "time", seconds < 0)
            rows["time"] = seconds.clip(0)
        self._describe_films(block, rows["film"])
        self.value_counts = spill.add_counts(self.value_counts, rows["value"])
        for at in _firsts(rows["value"]):
            self.value_lines.setdefault(rows["value"].item(at), block.index[at])
        self.rows.add(rows)

    def finish(self) -> RatingRows:
        keys = list(self.keys.numbers)
        film_at = self.positions["film"]
        ids = next((name for name in ("imdb", "tmdb") if self.positions.get(name) == film_at), "")
        # MovieTweetings looks like MovieLens 1M, but its ids are IMDb's and its scale is 0 to 10.
        tweets = self.table.has_colons and all(re.fullmatch(r"\d{7,8}", key) for key in keys)
        counts = dict(zip(self.values.numbers, self.value_counts.tolist(), strict=False))
        scale = self._scale(counts, tweets)
        half_stars, kinds = self._meanings(counts, scale)
        is_used = (half_stars > 0) | (kinds != plays.NEITHER)
        # A film that only bad rows name is not made.
        rated = np.zeros(len(keys), bool)
        for run in self.rows.runs():
            rated[run["film"][is_used[run["value"]]]] = True
        numbers = rated.nonzero()[0].tolist()
        users = list(self.users.numbers)
        self._read_facts()
        return RatingRows(
            rows=self.rows,
            users=users if self.options.exact_ids else tidied(users),
            films={at: self.films.get(at) or FilmRow(key=keys[at]) for at in numbers},
            half_stars=half_stars,
            kinds=kinds,
            scale=scale,
            ids="imdb" if tweets else ids,
            has_colons=self.table.has_colons,
        )

    def _meanings(self, counts: dict[str, int], scale: str) -> tuple[np.ndarray, np.ndarray]:
        """Return each value's half stars and kind, and account for the values with neither."""
        texts = list(counts) or [""]
        half_stars = np.array([scales.half_stars(text, scale) for text in texts], np.int8)
        usable = len(self.rows)
        kinds = np.full(len(texts), plays.PLAY if scale == PLAYS else plays.NEITHER, np.int8)
        if self.has_events and scale == THUMBS:
            kinds = plays.kinds(texts)
            if usable and not half_stars.any() and plays.PLAY not in kinds:
                raise _nothing_to_learn(texts)
        others = {
            texts[at]: line
            for at, line in self.value_lines.items()
            if not half_stars[at] and kinds[at] == plays.NEITHER
        }
        if self.has_events and others:
            self._leave_out_events({text: counts[text] for text in others})
        else:
            for text, line in others.items():
                cause = f"a value that is no rating ({scales.in_words(scale)})"
                self.faults.add(cause, line, text, counts[text])
                usable -= counts[text]
        bad = self.faults.counts.total()
        if bad > MAX_BAD_SHARE * (bad + usable):
            raise self.faults.too_many()
        if not usable:
            raise InvalidInput("It holds no ratings.")
        return half_stars, kinds

    def _leave_out_events(self, counts: dict[str, int]) -> None:
        """Note the rows, such as shares, that are none of the events that are stored."""
        self.notes.append(
            f"{self.table.file}: Left out {counted(sum(counts.values()), 'row')} with no like,"
            f" dislike, view or play ({_quoted(list(counts))}). {_EVERY_ROW}"
        )

    def _scale(self, counts: dict[str, int], tweets: bool) -> str:
        if self.has_events:
            return self.options.scale or THUMBS
        if "rating" not in self.positions:
            if self.options.scale not in ("", LIKES, PLAYS):
                raise NeedsAnswer("There is no rating column. Say which it is.", "rating_column")
            return self.options.scale or (PLAYS if "progress" in self.positions else LIKES)
        if self.options.scale or tweets:
            return self.options.scale or "10"
        heading = RATING_KEY.fullmatch(self.table.header.keys[self.positions["rating"]])
        if heading and heading["top"]:
            return heading["top"]
        movielens = (
            self.table.has_colons
            or self.table.file.name == "u.data"
            or set(self.table.header.keys) == {"userid", "movieid", "rating", "timestamp"}
        )
        values = {parse_number(text) for text in counts}
        if movielens and values <= {n / 2 for n in range(1, 11)} and values != {1}:
            return "5"
        return scales.recognise(counts)

    def _without_clutter(self, block: pd.DataFrame) -> pd.DataFrame:
        """Return the block without empty rows, or the headers of files pasted together."""
        clutter = _where(block["user"], lambda text: not text.strip())
        clutter &= _where(block["film"], lambda text: not text.strip()) if clutter.any() else False
        names = [self.table.header.names[self.positions[fact]] for fact in ("user", "film")]
        clutter |= ((block["user"] == names[0]) & (block["film"] == names[1])).to_numpy()
        if not clutter.any():
            return block
        rest = block[~clutter]
        for fact in rest.select_dtypes("category"):
            rest[fact] = rest[fact].cat.remove_unused_categories()
        return rest

    def _film_ids(self, block: pd.DataFrame) -> pd.Series:
        """Return each row's film id. Where films go by title, the year is part of it."""
        heading = column_key(self.table.header.names[self.positions["film"]])
        if "year" not in block:
            return block["film"]
        if self.goes_by_title is None and len(block):
            looks_like_ids = _where(block["film"], _SERIAL.fullmatch).mean() > 0.5
            self.goes_by_title = self.positions.get("title") == self.positions["film"] or (
                "title" not in block and heading in ("movie", "film") and not looks_like_ids
            )
        if not self.goes_by_title:
            return block["film"]
        codes, pairs = pd.factorize(pd.MultiIndex.from_frame(block[["film", "year"]]))
        ids = np.array([films.title_as_id(*pair) for pair in pairs], object)
        return pd.Series(ids[codes], dtype="category")

    def _describe_films(self, block: pd.DataFrame, numbers: np.ndarray) -> None:
        """Take what each film's first row says about it."""
        if facts := [fact for fact in (*columns.FILM_FACTS, *self.facts) if fact in block]:
            keys = list(self.keys.numbers)
            new = [at for at in _firsts(numbers) if numbers.item(at) not in self.films]
            firsts = block[facts].iloc[new]
            rows = zip(numbers[new].tolist(), firsts.index, firsts.to_dict("records"), strict=True)
            for number, line, cells in rows:
                film = self.films[number] = films.describe(keys[number], cells)
                films.note_lost_values(film, cells, line, self.lost)
                self.fact_cells[number] = line, [cells[fact] for fact in self.facts]

    def _read_facts(self) -> None:
        file, header = str(self.table.file), self.table.header
        names = tuple(header.names[self.positions[fact]] for fact in self.facts)
        reader = fact_columns.FactReader(
            file,
            replace(header, names=names),
            {fact: [at] for at, fact in enumerate(self.facts)},
            [cells for _, cells in self.fact_cells.values()],
        )
        for number, (line, cells) in self.fact_cells.items():
            self.films[number].facts = reader.read(line, cells)
        self.notes += columns.unused_note(file, header, self.positions.values())
        self.notes += reader.notes() + self.lost.notes("Left a fact out of")

    def _all_dates(self) -> Iterator[str]:
        # Through a second stream, for the first is part of the way through the file.
        for block in self.table.blocks({"time": self.positions["time"]}):
            texts = block["time"].drop_duplicates().astype(str)
            yield from texts[~texts.str[: len("31 / 12 / 2024")].duplicated()].tolist()


def _nothing_to_learn(events: list[str]) -> NeedsAnswer:
    doubt = f"No row is a like, a dislike or a play: they say {_quoted(events)}."
    return NeedsAnswer(f"{doubt} {_EVERY_ROW}", "scale")


def _quoted(events: list[str]) -> str:
    return ", ".join(f"“{clean_title(text)[:40]}”" for text in events[:5])


def _where(column: pd.Series, test: Callable[[str], object]) -> np.ndarray:
    """Return which rows pass a test, which is run once for each distinct cell."""
    passed = [bool(test(text)) for text in column.cat.categories.tolist()]
    return np.array([*passed, False])[column.cat.codes.to_numpy()]


def _firsts(numbers: np.ndarray) -> list[int]:
    """Return the index at which each distinct number first occurs."""
    return np.flatnonzero(~pd.Series(numbers).duplicated()).tolist()


def _note(faults: Faults, cause: str, block: pd.DataFrame, fact: str, bad: np.ndarray) -> None:
    if bad.any():
        at = bad.argmax()
        faults.add(cause, block.index[at], str(block[fact].iloc[at]), int(bad.sum()))
