"""Dates in any usual spelling. Whether 01/02/2024 is in January is never guessed."""

import re
import warnings
from collections.abc import Iterable
from datetime import UTC, date, datetime, time, timedelta, tzinfo
from functools import lru_cache
from typing import Literal, get_args

from dateutil import parser

from movies.errors import InvalidInput

DateOrder = Literal["dmy", "mdy"]
DATE_ORDERS: tuple[DateOrder, ...] = get_args(DateOrder)

_YEAR_LAST = re.compile(r"(\d{1,2}) ?([/.-]) ?(\d{1,2}) ?\2 ?(\d{4}|\d{2})(?!\d)")
_NUMBER = re.compile(r"\d{1,14}(?:[.,]\d+)?")
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_SPREADSHEET_EPOCH = datetime(1899, 12, 30, tzinfo=UTC)


class AmbiguousDates(InvalidInput):
    """Nothing in a column shows whether the day or the month comes first."""


def date_order(texts: Iterable[str]) -> DateOrder | None:
    """Return the order that a column's dates prove, or None if it changes none of them."""
    proven: dict[DateOrder, str] = {}
    doubtful = ""
    for text in texts:
        if not (match := _YEAR_LAST.match(text.strip())):
            continue
        first, second = int(match[1]), int(match[3])
        if second > 12 >= first:
            proven["mdy"] = text
        elif first > 12 >= second or match[2] == ".":  # dots are a day-first habit everywhere
            proven["dmy"] = text
        elif first != second and first <= 12:
            doubtful = doubtful or text
    if len(proven) == 1:
        return next(iter(proven))
    if proven:
        raise AmbiguousDates(
            f"The dates mix day first ({proven['dmy']}) and month first ({proven['mdy']})."
        )
    if doubtful:
        raise AmbiguousDates(f"The date {doubtful} could have the day or the month first.")
    return None


def parse_date(text: str, order: DateOrder | None = None) -> datetime | None:
    """Return the moment in UTC, or None if the text is not a whole date.

    `order` is what `date_order` returned for the text's column.
    """
    text = text.strip()
    if not text or len(text) > 64:
        return None
    try:
        moment = _from_number(text) if _NUMBER.fullmatch(text) else _from_words(text, order)
        if moment is None:
            return None
        return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)
    except (ValueError, ArithmeticError):
        return None


def day_of(moment: datetime, zone: tzinfo) -> date:
    """Return the day on which something happened, for someone in this time zone.

    A date without a time is kept as midnight in UTC, and is the same day everywhere.
    """
    in_utc = moment.astimezone(UTC)
    return (in_utc if in_utc.time() == time.min else moment.astimezone(zone)).date()


def _from_number(text: str) -> datetime | None:
    number = float(text.replace(",", "."))
    if 20_000 <= number < 80_000:  # a spreadsheet's day count, 1954 to 2119
        return _SPREADSHEET_EPOCH + timedelta(seconds=round(number * 86_400))
    if len(text) in (8, 14) and text.startswith(("19", "20")):
        return datetime.strptime(text.ljust(14, "0"), "%Y%m%d%H%M%S")
    if number >= 1e8:  # Unix time, in seconds or milliseconds
        return _EPOCH + timedelta(seconds=number / 1000 if number >= 1e11 else number)
    return None


@lru_cache(maxsize=4096)  # the parser is slow, and many rows share a day
def _from_words(text: str, order: DateOrder | None) -> datetime | None:
    try:
        return datetime.fromisoformat(text)
    except ValueError:
        pass
    day_first = order == "dmy" and bool(_YEAR_LAST.match(text))
    # The parser fills in what is missing, so a partial date shows by its two readings.
    with warnings.catch_warnings(action="ignore", category=parser.UnknownTimezoneWarning):
        first, second = (
            parser.parse(text, dayfirst=day_first, default=default)
            for default in (datetime(2000, 1, 1), datetime(2004, 3, 3))
        )
    return first if first == second else None
