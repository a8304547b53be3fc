"""Names, lengths, scores and other facts as people write them in the cells of a film table.

Each function returns the cell's value, or None if it holds none that can be used.
"""

import ast
import re
from collections.abc import Sequence
from contextlib import suppress

from movies.formats import languages
from movies.formats.values import is_blank, parse_number, parse_whole

_MAX_LITERAL_LENGTH = 100_000
_CLEAR_SEPARATOR = re.compile(r"[|;\n•·]| / |(?<=\w\w)/(?=\w\w)")
_COMMA = re.compile(r"[,，、](?! ?(?:[JS]r|II|III|IV)\b)")
_AND = re.compile(r" (?:and|&|und|et) ")
_REMARK = re.compile(r" ?\([^()]*\)")  # "Ridley Scott (uncredited)"
_PERSON_ID = re.compile(r"(?:nm|Q)?[0-9.]+")
_CLOCK = re.compile(r"(\d{1,2}):([0-5]\d)(?::([0-5]\d))?")
_HOURS_AND_MINUTES = re.compile(
    r"(?:pt)?(?:(?P<hours>\d{1,3}(?:[.,]\d+)?) ?(?:h|hrs?|hours?|std)\.?,? ?(?:and )?)?"
    r"(?:(?P<minutes>\d{1,5}(?:[.,]\d+)?) ?(?:m|mn|mins?|minutes?|minuten|minutos|['′])?\.?)?"
    r"(?: ?\b\d{1,2} ?s|(?<=m)\d{1,2}s)?"
)
_SHARE = re.compile(r"(.+?) ?(?:(?:/|out of) ?(\d{1,3})|%)")
_ABBREVIATED = re.compile(r"(.+?) ?([km])")


def names(cell: str, surname_first: bool) -> tuple[str, ...] | None:
    """Return the people of "A|B", "A, B and C", "['A', 'B']" or "Kubrick, Stanley"."""
    people = []
    pieces = _pieces(cell)
    for piece in pieces:
        parts = _COMMA.split(piece) if "," in piece or not piece.isascii() else [piece]
        if surname_first and len(parts) == 2:
            people.append(f"{parts[1]} {parts[0]}")
        elif len(pieces) > 1:
            people.append(piece)
        else:
            people += (name for part in parts for name in _split_at_and(part))
    usable = tuple(name.strip() for name in people if not is_blank(name))
    return usable if usable and not any(map(_PERSON_ID.fullmatch, usable)) else None


def are_surname_first(cells: Sequence[str]) -> bool:
    """Say whether a column's commas mostly stand inside names, as in "Kubrick, Stanley"."""
    splits = (_COMMA.split(piece) for cell in cells if "," in cell for piece in _pieces(cell))
    votes = [len(parts) == 2 and " " not in parts[0].strip() for parts in splits if len(parts) > 1]
    return 2 * sum(votes) > len(votes)


def text(cell: str) -> str | None:
    """Return a cell's text, or the name in it if a program has written a record there."""
    return next(iter(_literal_names(cell) or [cell]))


def language(cell: str) -> str | None:
    """Return the code of a language, or of the first of several."""
    first = next(iter(_pieces(cell)), "")
    return languages.recognise(re.split(r",| and ", first)[0])


def age_rating(cell: str) -> str | None:
    """Return the rating as it is written, but for the ".0" that a program adds to an age."""
    return cell.removesuffix(".0")


def minutes(cell: str) -> int | None:
    """Return the length of "117", "117 min", "1h 57m", "1:57", "1:57:20" or "PT1H57M"."""
    if clock := _CLOCK.fullmatch(cell):
        return round(60 * int(clock[1]) + int(clock[2]) + int(clock[3] or 0) / 60)
    if (whole := parse_whole(cell)) is not None:
        return whole
    if (number := parse_number(cell)) is not None:
        return round(number)
    length = _HOURS_AND_MINUTES.fullmatch(" ".join(cell.lower().split()))
    if not length:
        return None
    hours, rest = (parse_number(length[unit] or "") or 0 for unit in ("hours", "minutes"))
    return round(60 * hours + rest)


def score(cell: str, top: int) -> float | None:
    """Return a score out of 10. It is read as out of `top`, unless it says "4/5" or "85%"."""
    if share := _SHARE.fullmatch(cell):
        cell, top = share[1], int(share[2] or 100)
    number = parse_number(cell)
    return round(10 * number / top, 2) if number is not None and top else None


def votes(cell: str) -> int | None:
    """Return the count of "1234", "1,234", "1.2M" or "750K votes"."""
    count = cell.lower().removesuffix("votes").strip(" ()")
    if (short := _ABBREVIATED.fullmatch(count)) and (number := parse_number(short[1])) is not None:
        return round(number * (10**3 if short[2] == "k" else 10**6))
    return parse_whole(count)


def _pieces(cell: str) -> list[str]:
    """Return the parts of a cell that are plainly set apart, without remarks in brackets."""
    pieces = _literal_names(cell) or _CLEAR_SEPARATOR.split(_REMARK.sub("", cell))
    return [piece for piece in map(str.strip, pieces) if piece]


def _literal_names(cell: str) -> list[str]:
    """Return the names of a list or record as Python or JSON writes it, if the cell is one."""
    if cell.startswith(("[", "{")) and len(cell) <= _MAX_LITERAL_LENGTH:
        with suppress(ValueError, TypeError, SyntaxError, MemoryError, RecursionError):
            value = ast.literal_eval(cell.replace(": null", ": None"))
            items = value if isinstance(value, list | set) else [value]
            listed = (item.get("name") if isinstance(item, dict) else item for item in items)
            return [name for name in listed if isinstance(name, str)]
    return []


def _split_at_and(part: str) -> list[str]:
    """Split "Joel Coen and Ethan Coen", but not "Simon & Garfunkel"."""
    sides = _AND.split(part.strip().removeprefix("and "))
    return sides if len(sides) == 1 or all(" " in side for side in sides) else [part]
