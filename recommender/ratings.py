"""A frame of ratings, checked and laid out for building."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
import scipy.sparse as sp

from recommender.columns import with_standard_names
from recommender.ids import id_array, most_rated_first
from recommender.kernels import layout, read_only
from recommender.model import MAX_STARS, check_stars
from recommender.progress import Progress, silent
from recommender.threads import in_order, spans, thread_count

MAX_RATINGS = 2**31 - 1
CHUNK = 2**18  # entries in one thread's task


@dataclass(frozen=True)
class Ratings:
    """A users x films matrix in compressed rows, with one entry for each user and film.

    Films are numbered most rated first, then by id; users likewise. A user's entries are in the
    order of their film numbers, so nothing depends on the order of the frame.
    """

    items: np.ndarray  # each film's id
    counts: np.ndarray  # int64, ratings of each film
    user_ids: np.ndarray
    starts: np.ndarray  # int64; user u's entries are starts[u]:starts[u + 1]
    films: np.ndarray  # int32, each entry's film
    stars: np.ndarray  # float32, each entry's rating; NaN for a watch, where those are kept
    rows: np.ndarray  # int32, each entry's row in `timestamps`
    timestamps: pd.Series | None  # the frame's column

    @cached_property
    def users(self) -> np.ndarray:
        """int32, each entry's user."""
        return np.repeat(np.arange(len(self.user_ids), dtype=np.int32), np.diff(self.starts))

    @cached_property
    def times(self) -> np.ndarray | None:
        """float64, each entry's Unix time, or 0 if it has none; None if no two differ."""
        if self.timestamps is None or not len(self.rows):
            return None
        times = _seconds(self.timestamps)[self.rows]
        return times if times.min() < times.max() else None

    @cached_property
    def has_watches(self) -> bool:
        """Whether any entry has no stars."""
        return bool(np.isnan(self.stars.max(initial=0)))

    def without_watches(self) -> "Ratings":
        """Return only the entries that have stars."""
        if not self.has_watches:
            return self
        columns = {
            "user": self.user_ids.repeat(np.diff(self.starts)),
            "item": self.items[self.films],
            "rating": self.stars,
        }
        return prepare(pd.DataFrame(columns, copy=False))

    def matrix(self, values: np.ndarray) -> sp.csr_array:
        """Return the users x films matrix with these values as its entries."""
        shape = len(self.user_ids), len(self.items)
        return sp.csr_array((values, self.films, self.starts.astype(np.int32)), shape=shape)

    def totals(self, values: np.ndarray) -> np.ndarray:
        """Return 2 x films, float64: the sum of each film's values, and of their squares."""
        films = read_only(self.films, np.int32).view(np.uint32)
        totals = np.zeros((len(self.items), 2))
        layout.add_up(films, read_only(values, np.float32), totals)
        return totals.T


def prepare(
    frame: pd.DataFrame, progress: Progress = silent, keep_watches: bool = False
) -> Ratings:
    """Check the frame and lay it out. Of a user's ratings of one film, the newest is kept.

    Where times are equal or absent, the later row is the newer. A row with no stars is a watch,
    which never replaces a rating, and is dropped unless `keep_watches` is set.
    """
    progress(0)
    frame = with_standard_names(frame)
    if len(frame) > MAX_RATINGS:
        raise ValueError(f"There are {len(frame):,} ratings; the limit is {MAX_RATINGS:,}.")
    stars = _stars(frame["rating"])
    if not keep_watches and np.isnan(stars.max(initial=0)):
        return prepare(frame[~np.isnan(stars)], progress)
    parts = spans(len(frame), max(-(-len(frame) // min(thread_count(), 4)), CHUNK))
    users, films = in_order(lambda name: _number(frame[name], parts), ["user", "item"])
    progress(0.3)
    starts = np.concatenate([[0], users.counts.cumsum()])
    records = _by_user(users, films, stars, starts, parts)
    del stars
    progress(0.6)
    entries, repeats = _by_film(records, starts, len(films.ids))
    del records
    if repeats.any():
        suspects = np.flatnonzero(repeats[users.numbers][users.keys - users.lowest])
        pairs = pd.DataFrame({"user": users.keys[suspects], "item": films.keys[suspects]}, suspects)
        del entries, users, films
        return prepare(_without_repeats(frame, pairs), keep_watches=keep_watches)
    progress(1)
    numbers, bits, rows = entries
    return Ratings(
        films.ids,
        films.counts,
        users.ids,
        starts,
        numbers,
        bits.view(np.float32),
        rows,
        frame.get("timestamp"),
    )


def _stars(column: pd.Series) -> np.ndarray:
    try:
        with np.errstate(over="ignore"):
            stars = column.to_numpy(np.float32, na_value=np.nan)
    except (TypeError, ValueError, OverflowError) as error:
        raise ValueError(f"The column rating must hold numbers: {error}") from None
    # Unlike min and max, these two pass over the NaN of a watch.
    ends = [extreme.reduce(stars, initial=MAX_STARS) for extreme in (np.fmin, np.fmax)]
    check_stars(np.array(ends))
    return read_only(stars, np.float32)


def _seconds(column: pd.Series) -> np.ndarray:
    """Return timestamps as Unix times. A missing one is 0, and so older than the rest."""
    try:
        column = column.infer_objects()
        if not pd.api.types.is_numeric_dtype(column):
            dates = pd.to_datetime(column, utc=True, format="ISO8601")
            column = (dates - pd.Timestamp(0, unit="s", tz="UTC")).dt.total_seconds()
    except (TypeError, ValueError) as error:
        raise ValueError("The column timestamp must hold numbers or ISO dates.") from error
    seconds = column.to_numpy(np.float64, na_value=np.nan)
    known = np.isfinite(seconds)
    return seconds if known.all() else np.where(known, seconds, 0)


@dataclass(frozen=True)
class _Numbering:
    """A column of ids, numbered. Each row has a key, and key - lowest is an index of a table."""

    ids: np.ndarray  # by number
    counts: np.ndarray  # by number
    keys: np.ndarray
    lowest: int
    numbers: np.ndarray  # the table of each key's number
    part_counts: np.ndarray  # a table of counts for each part of the rows


def _number(column: pd.Series, parts: list[slice]) -> _Numbering:
    keys, lowest, size, ids = _keys(column)
    part_counts = np.zeros((len(parts), size), np.int32)
    for part, counts in zip(parts, part_counts, strict=True):
        layout.tally(keys[part], lowest, counts)
    counts = part_counts.sum(axis=0, dtype=np.int64)
    used = np.flatnonzero(counts)
    ids = used + lowest if ids is None else ids
    order = most_rated_first(ids, counts[used])
    numbers = np.zeros(size, np.uint32)
    numbers[used[order]] = np.arange(len(used))
    return _Numbering(ids[order], counts[used[order]], keys, lowest, numbers, part_counts)


def _keys(column: pd.Series) -> tuple[np.ndarray, int, int, np.ndarray | None]:
    """Return int64 keys, the lowest, the size of their range, and their ids unless they are ids."""
    if len(column) and isinstance(column.dtype, np.dtype) and column.dtype.kind == "i":
        ids = column.to_numpy()
        lowest, highest = int(ids.min()), int(ids.max())
        if highest - lowest < len(ids) // 4:  # close enough together to need no hashing
            return read_only(ids, np.int64), lowest, highest - lowest + 1, None
    try:
        codes, distinct = pd.factorize(column, size_hint=2**12)
    except TypeError as error:
        raise ValueError(f"The column {column.name} must hold integers or strings.") from error
    if len(codes) and codes.min() < 0:
        raise ValueError(f"The column {column.name} has no value in row {codes.argmin() + 1}.")
    if column.dtype == object and _has_odd_text(column.to_numpy()):
        seen: dict[object, int] = {}
        codes = np.array([seen.setdefault(value, len(seen)) for value in column])
        distinct = np.array(list(seen), object)
    return read_only(codes, np.int64), 0, len(distinct), id_array(np.asarray(distinct))


def _has_odd_text(ids: np.ndarray) -> bool:
    """pandas 2 hashes a column of strings as C does, and merges those with a NUL or surrogate."""
    try:
        return any(b"\0" in "".join(ids[part].tolist()).encode() for part in spans(len(ids), CHUNK))
    except (TypeError, UnicodeError) as error:
        return isinstance(error, UnicodeError)


def _by_user(
    users: _Numbering, films: _Numbering, stars: np.ndarray, starts: np.ndarray, parts: list[slice]
) -> np.ndarray:
    """Return ratings x 3, uint32: (film, rating's bits, row), grouped by user."""
    records = np.empty((len(stars), 3), np.uint32)
    cursors = users.part_counts.cumsum(axis=0, dtype=np.int32) - users.part_counts
    cursors += starts.astype(np.int32)[users.numbers]

    def deal(number: int) -> None:
        part = parts[number]
        by_user = users.keys[part], users.lowest, cursors[number]
        by_film = films.keys[part], films.lowest, films.numbers
        layout.deal(part.start, *by_user, *by_film, stars[part].view(np.uint32), records)

    list(in_order(deal, range(len(parts))))
    return records


def _by_film(
    records: np.ndarray, starts: np.ndarray, size: int
) -> tuple[list[np.ndarray], np.ndarray]:
    """Return the records' columns sorted by film within each user, and which users repeat one."""
    columns = [np.empty(len(records), np.int32) for _ in range(3)]
    repeats = np.zeros(len(starts) - 1, bool)
    edges = np.append(starts.searchsorted(range(0, len(records), CHUNK)), len(repeats))

    def sort(task: int) -> None:
        first, end = edges[task : task + 2]
        slots = np.empty(size, np.uint32)
        seen, seen_words = (np.zeros((size >> bits) + 1, np.int64) for bits in (6, 12))
        layout.sort_by_film(
            starts[first : end + 1], records, *columns, repeats[first:end], slots, seen, seen_words
        )

    list(in_order(sort, range(len(edges) - 1)))
    return columns, repeats


def _without_repeats(frame: pd.DataFrame, pairs: pd.DataFrame) -> pd.DataFrame:
    """Drop the rows that a newer rating replaces. `pairs` has the suspects' keys, by row."""
    frame = frame.filter(["user", "item", "rating", "timestamp"])
    pairs = pairs[pairs.duplicated(keep=False)]
    if "timestamp" in frame:
        pairs = pairs.iloc[_seconds(frame["timestamp"].iloc[pairs.index]).argsort(kind="stable")]
    is_rated = ~np.isnan(_stars(frame["rating"].iloc[pairs.index]))
    pairs = pairs.iloc[is_rated.argsort(kind="stable")]
    keep = np.ones(len(frame), bool)
    keep[pairs.index[pairs.duplicated(keep="last")]] = False
    return frame[keep]
