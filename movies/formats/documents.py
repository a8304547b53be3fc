"""JSON files as tables, so that one set of rules reads them and spreadsheets alike."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

import orjson

from movies.errors import InvalidInput
from movies.formats import limits
from movies.formats.headings import keys_of
from movies.formats.layout import Header, Record, column_key, decode
from movies.formats.limits import Allowance
from movies.formats.table import Table

# After any byte-order mark and UTF-16's zeros. A list of titles may begin with "[REC]".
_JSON_START = re.compile(rb'[\s\0\xef\xbb\xbf\xfe\xff]*(?:\{[\s\0]*["}]|\[[\s\0]*[\[\]{"])')
_CELLS_FOR_A_CONTAINER = 4
_MAX_VALUES_IN_AN_OBJECT = 100  # on average

# An item may wrap what it is about in an object, as in {"rating": 9, "movie": {"title": ...}}.
# They are listed from the most specific, because an episode comes with its show.
_SUBJECTS = ("episode", "season", "show", "movie", "film", "item", "media", "metadata")
_SUBJECT_TYPES = _SUBJECTS[:5]
# Only these facts are taken from it. Its rating and its status are not the member's.
_SUBJECT_FACTS = frozenset(keys_of("title", "name", "original", "year", "imdb", "tmdb", "type"))
_ID_OBJECTS = frozenset(["ids", "providerids", "externalids"])
# Objects, or lists of them, that hold what the member did.
_MEMBERS_OBJECTS = frozenset(["userdata", "seenhistory", "history", "watches", "reviews", "review"])

Path = tuple[str, ...]


def is_json(data: bytes) -> bool:
    return bool(_JSON_START.match(data[:4096]))


def read_json(data: bytes, allowance: Allowance) -> object:
    """Return the parsed document. Its values are counted first, as each takes about 90 bytes."""
    objects, values = data.count(b"{"), data.count(b",")
    if values > limits.MAX_ROWS + _MAX_VALUES_IN_AN_OBJECT * objects:
        raise InvalidInput(f"The JSON has a list of more than {limits.MAX_ROWS:,} values.")
    containers = objects + data.count(b"[")
    allowance.spend(size=len(data), cells=values + _CELLS_FOR_A_CONTAINER * containers)
    too_deep = InvalidInput(f"The JSON is nested more than {limits.MAX_JSON_DEPTH} levels deep.")
    try:
        document = orjson.loads(decode(data)[0])
    except orjson.JSONDecodeError as error:
        if "depth" in error.msg or "recursion" in error.msg:
            raise too_deep from error
        raise InvalidInput(f"The JSON is broken at line {error.lineno}: {error.msg}.") from error
    level = [document] if isinstance(document, dict | list) else []
    for _ in range(limits.MAX_JSON_DEPTH):
        level = [
            child
            for parent in level
            for child in (parent.values() if isinstance(parent, dict) else parent)
            if isinstance(child, dict | list)
        ]
    if level:
        raise too_deep
    return document


def tables_of(document: object, allowance: Allowance, name: str = "") -> Iterator[Table]:
    """Yield a table for each list in a document, named by the key that holds it."""
    if isinstance(document, dict):
        for key, value in document.items():
            yield from tables_of(value, allowance, key[:40])
    elif isinstance(document, list):
        table = _as_table(document, allowance, name)
        if table.columns:
            yield table


def as_text(value: object) -> str:
    return str(value).strip() if isinstance(value, str | int | float) else ""


def _as_table(items: Sequence[object], allowance: Allowance, name: str) -> Table:
    positions: dict[str, int] = {}
    rows = []
    for number, item in enumerate(allowance.paced(items, are_rows=True), start=1):
        facts = _facts(item)
        for heading in facts:
            # A rich export has more fields than a table may have columns, and needs few of them.
            if len(positions) < limits.MAX_COLUMNS:
                positions.setdefault(heading, len(positions))
        rows.append(Record(number, number, [facts.get(heading, "") for heading in positions]))
    # Values that the file spells out have been counted, but the gaps between them have not.
    allowance.spend(cells=100 + len(rows) * len(positions) // 8)
    only_text = all(isinstance(item, str) for item in items)
    return Table(Header(tuple(positions), 0, known=0, present=not only_text), rows, name, "entry")


def _facts(item: object) -> dict[str, str]:
    """Return an item's values as one flat row, by heading."""
    if not isinstance(item, dict):
        return {"Title": item.strip()} if isinstance(item, str) else {}
    subject = next((name for name in _SUBJECTS if isinstance(item.get(name), dict)), "")
    facts: dict[str, str] = {}
    for path, text in _leaves(item, ()):
        heading = _heading(path, subject)
        if "://" in text and heading in facts:  # a list of addresses, one for each site's id
            text = f"{facts[heading][:200]} {text}"
        if text or heading not in facts:
            facts[heading] = text
    if subject in _SUBJECT_TYPES:
        facts["type"] = facts.get("type") or subject
    if show := facts.get("show.title"):
        facts["title"] = f"{show}: {facts.get('title', '')}".removesuffix(": ")
    return facts


def _leaves(value: object, path: Path) -> Iterator[tuple[Path, str]]:
    if isinstance(value, dict):
        for key, child in value.items():
            if isinstance(child, dict | list):
                yield from _leaves(child, (*path, key[:60]))
            else:
                yield (*path, key[:60]), "" if child is None else str(child).strip()
    elif isinstance(value, list):
        if any(isinstance(child, dict) for child in value[:1]):
            for child in value[-10:]:  # of several viewings or reviews, the last one counts
                yield from _leaves(child, path)
        else:
            yield path, "|".join(map(as_text, value[:20]))


@lru_cache(maxsize=4096)
def _heading(path: Path, subject: str) -> str:
    """Return the name that a spreadsheet would give to the value at this path."""
    *parents, last = map(column_key, path)
    in_subject = parents[:1] == [subject]
    inner = parents[in_subject:]
    if len(inner) == 1 and inner[0] in _ID_OBJECTS:
        return f"{path[-1]} id"
    if in_subject and not inner and last in _SUBJECT_FACTS:
        return last
    if parents == ["user"]:
        return " ".join(path)
    if _MEMBERS_OBJECTS.issuperset(parents) and not (parents and last in _SUBJECT_FACTS):
        return path[-1]
    return ".".join(path)
