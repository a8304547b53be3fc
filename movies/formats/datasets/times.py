"""A column of dates as Unix seconds, with 0 for none."""

import re
import time
import warnings
from collections.abc import Callable, Iterable
from functools import cached_property

import numpy as np
import pandas as pd
from pandas.tseries.api import guess_datetime_format

from movies.formats.datasets.options import NeedsAnswer
from movies.formats.dates import AmbiguousDates, DateOrder, date_order, parse_date
from movies.formats.values import is_blank, parse_whole

UNREADABLE = -1
# Numbers that are not Unix time: a spreadsheet's count of days, 20240131, 20240131235959.
_OTHER_NUMBERS = ((20_000, 80_000), (19e6, 21e6), (19e12, 21e12))
_DAY_OR_MONTH_FIRST = re.compile(r"\d\d? ?[/.-] ?\d")


class Times:
    def __init__(self, order: DateOrder | None, whole_column: Callable[[], Iterable[str]]) -> None:
        self._given = order
        self._whole_column = whole_column

    @cached_property
    def _order(self) -> DateOrder | None:
        """Whether day or month comes first. Any row may settle that, so this reads the file."""
        try:
            return self._given or date_order(self._whole_column())
        except AmbiguousDates as doubt:
            raise NeedsAnswer(f"{doubt} Say which comes first.", "date_order") from doubt

    def seconds(self, column: pd.Series) -> np.ndarray:
        """Return each cell's Unix time: 0 if it is blank, and `UNREADABLE` if it is no date."""
        if column.dtype.kind in "iuf":
            seconds = self._from_numbers(column.to_numpy(float))
        else:
            codes, texts = pd.factorize(column.astype(str))
            seconds = self._from_texts(pd.Series(texts, dtype=str).str.strip())[codes]
        plausible = (seconds >= 0) & (seconds < time.time() + 2 * 86_400)
        return np.where(plausible, seconds, UNREADABLE).astype(np.int64)

    def _from_numbers(self, numbers: np.ndarray) -> np.ndarray:
        given = numbers[numbers > 0]
        if len(given) and any(low <= given.min() <= given.max() < up for low, up in _OTHER_NUMBERS):
            distinct, codes = np.unique(numbers, return_inverse=True)
            return np.array([_seconds(f"{n:.14g}") if n else 0 for n in distinct])[codes]
        for _ in ("milliseconds", "microseconds", "nanoseconds"):
            numbers = np.where(numbers >= 1e11, numbers / 1000, numbers)
        return numbers

    def _from_texts(self, texts: pd.Series) -> np.ndarray:
        seconds = np.array(pd.to_numeric(texts, errors="coerce"), float)
        seconds[seconds > 0] = self._from_numbers(seconds[seconds > 0])
        left = texts[np.isnan(seconds)]
        left = _fill(seconds, left, left[left.str.match(r"\d{4}-\d\d-\d\d")], "ISO8601")
        order = self._order if any(map(_DAY_OR_MONTH_FIRST.match, left.tolist())) else None
        # A file seldom spells dates in more than a few ways, and pandas reads each at speed.
        for text in left.iloc[:: len(left) // 5 + 1].tolist():
            if spelling := _spelling(text, order):
                left = _fill(seconds, left, left, spelling)
        seconds[left.index] = [_seconds(text, order) for text in left.tolist()]
        return seconds


def _fill(seconds: np.ndarray, left: pd.Series, tried: pd.Series, spelling: str) -> pd.Series:
    """Put the dates that have this spelling into `seconds`, and return the others."""
    moments = pd.to_datetime(tried, format=spelling, errors="coerce", utc=True).dropna()
    seconds[moments.index] = moments.dt.as_unit("s").astype("int64")
    return left.drop(moments.index)


def _spelling(text: str, order: DateOrder | None) -> str | None:
    """Return the `strptime` pattern of a date, if pandas can tell it."""
    if parse_date(text, order) is None:
        return None
    with warnings.catch_warnings(action="ignore"):
        pattern = guess_datetime_format(text, dayfirst=order == "dmy" and not text[:4].isdigit())
    # pandas overrules `dayfirst` where one date does not fit it.
    return None if pattern and pattern.startswith("%m" if order == "dmy" else "%d/") else pattern


def _seconds(text: str, order: DateOrder | None = None) -> float:
    if is_blank(text):
        return 0
    moment = parse_date(text, order) or parse_date(str(parse_whole(text) or ""))
    return moment.timestamp() if moment else UNREADABLE
