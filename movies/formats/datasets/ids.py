"""The ids of a data set's users and films. Two ids that a file tells apart are never made one."""

import re
from collections.abc import Sequence
from decimal import Decimal

from movies.formats.datasets import limits
from movies.formats.values import parse_whole

_NO_ID = {"", "-", "null", "nan", "n/a", "#n/a", "\\n"}
_CONTROL_CHARACTER = re.compile(r"[\x00-\x1f\x7f-\x9f]")
_FORMATTED_NUMBER = re.compile(r"\d+[.,]0+|[1-9]\d{0,2}(?:[.,'’\s]\d{3})+")
_EXPONENT = re.compile(r"\d(?:[.,](?P<decimals>\d{1,20}))?[eE]\+(?P<power>\d\d?)")


def clean_id(cell: str) -> str:
    """Return the id in a cell, or "" if the cell holds none that can be used."""
    key = cell.strip()
    is_usable = key.isdecimal() or not (
        key.lower() in _NO_ID or _CONTROL_CHARACTER.search(key) or _has_lost_digits(key)
    )
    return key if is_usable and len(key) <= limits.MAX_ID_LENGTH else ""


def _has_lost_digits(key: str) -> bool:
    """Say whether an id has been rounded, as a spreadsheet's 1.23457E+11 has.

    R writes 100000 as 1e+05, which is exact.
    """
    number = _EXPONENT.fullmatch(key)
    return bool(number and number["decimals"] and len(number["decimals"]) < int(number["power"]))


def unformatted(key: str) -> str:
    """Return "1200" for a spreadsheet's "1,200", "1200.0" or "1.200E+03", and other ids as is."""
    if key.isdecimal():
        return key
    if _FORMATTED_NUMBER.fullmatch(key) and (number := parse_whole(key)) is not None:
        return str(number)
    return f"{Decimal(key.replace(',', '.')):.0f}" if _EXPONENT.fullmatch(key) else key


def tidied(keys: Sequence[str]) -> Sequence[str]:
    """Return a column's distinct ids without a spreadsheet's formatting.

    If that would make two of them equal, the marks are part of the ids, and all stay as they are.
    """
    plain = [unformatted(key) for key in keys]
    return plain if len(set(plain)) == len(keys) else keys
