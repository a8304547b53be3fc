"""Numbers and ids as people and spreadsheets write them."""

import re
from collections.abc import Callable, Sequence

FILM_YEARS = range(1870, 2101)
# Ids that show whose they are, whatever their column is called.
IMDB_ID = re.compile(r"\btt\d{7,8}\b", re.IGNORECASE)
TMDB_ADDRESS = re.compile(
    r"(?:tmdb|themoviedb)(?:://|:|\.org/(?:movie|(?P<tv>tv))/)(?P<id>\d{1,10})"
)

_FOUR_DIGITS = re.compile(r"(?<!\d)\d{4}(?!\d)")
_DECIMAL = re.compile(r"[+-]?(?:\d{1,15}(?:[.,]\d{0,20})?|[.,]\d{1,20})(?:[eE][+-]?\d{1,2})?")
_GROUPED = re.compile(r"\d{1,3}(?:[.,'’\s]\d{3}){1,5}")
_ANY_IMDB_ID = re.compile(r"\btt(\d{1,10})\b", re.IGNORECASE)
_CLOCK = re.compile(r"(\d{1,3}):(\d\d):(\d\d)")
_OTHER_SIGNS = str.maketrans("−．，", "-.,")
_BLANKS = frozenset(["", "-", "–", "—", "?", "n/a", "na", "nan", "null", "none", "#n/a", "\\n"])
# What a spreadsheet would run as a formula, or turn into a date, a time or a shorter number.
_NOT_TEXT_IN_A_SPREADSHEET = re.compile(r"'*(?:\s*[=+\-@]|[\t\r]|\d+(?:[:/.-]\d+)+$|0\d+$)")


def is_blank(text: str) -> bool:
    return text.strip().lower() in _BLANKS


def mostly(test: Callable[[str], object], cells: Sequence[str]) -> bool:
    """Say whether more than half of the cells pass a test."""
    return 2 * sum(bool(test(cell)) for cell in cells) > len(cells)


def parse_number(text: str) -> float | None:
    """Read a small number, such as a rating. Its comma or point is always the decimal mark."""
    text = text.strip().removeprefix("'").translate(_OTHER_SIGNS)
    return float(text.replace(",", ".")) if _DECIMAL.fullmatch(text) else None


def parse_whole(text: str) -> int | None:
    """Read a year, an id or a count. "1999", "1999.0", "1,999" and "1 999" are the same."""
    if (text := text.strip()).isdecimal() and len(text) <= 15:
        return int(text)
    if _GROUPED.fullmatch(text):
        return int(re.sub(r"\D", "", text))
    number = parse_number(text)
    # An exponent means that a spreadsheet has dropped digits.
    if number is None or not number.is_integer() or "e" in text.lower():
        return None
    return int(number)


def parse_year(text: str) -> int | None:
    """Return the year of "1999", "1,999", "1999-2003" or a date, if a film can be from it."""
    number = parse_whole(text)
    if number is None and (digits := _FOUR_DIGITS.search(text)):
        number = int(digits[0])
    return number if number in FILM_YEARS else None


def parse_seconds(text: str, unit: int = 1) -> int | None:
    """Return the seconds in "1:42:05", or in a number of units of `unit` seconds each."""
    if clock := _CLOCK.fullmatch(text):
        return 3600 * int(clock[1]) + 60 * int(clock[2]) + int(clock[3])
    count = parse_whole(text)
    return None if count is None else count * unit


def parse_imdb_id(text: str) -> str | None:
    """Return "tt0133093" for that id, for its bare number or for its address on IMDb."""
    number = int(match[1]) if (match := _ANY_IMDB_ID.search(text)) else parse_whole(text)
    return f"tt{number:07d}" if number and number > 0 else None


def protect(text: str) -> str:
    """Return text as a CSV cell that a spreadsheet keeps as text. `unprotect` undoes it."""
    return f"'{text}" if _NOT_TEXT_IN_A_SPREADSHEET.match(text) else text


def unprotect(text: str) -> str:
    return text[1:] if text.startswith("'") and _NOT_TEXT_IN_A_SPREADSHEET.match(text) else text
