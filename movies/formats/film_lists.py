"""Plain lists, with one title or id on each line, as people type and paste them."""

import re
from dataclasses import replace
from itertools import pairwise

from movies.formats.layout import Header, Record, decode, read_records, split_lines
from movies.formats.table import Table
from movies.formats.values import IMDB_ID, parse_year

_BULLETS = re.compile(
    r"^(?:#?\d{1,4}[.)] +|\d{1,4}[.)](?=[A-Z])|#\d+ +|[-*+–—>] +|[•·▪◦☐☑✓✔✅] *|\[[ xX]?\] +)+"
)
# Titles begin like this too, as "12 Monkeys" and "2001: A Space Odyssey" do.
_POSSIBLE_RANK = re.compile(r"[#(\[]?(\d{1,5})[.):\]]?(?: ?[-–—,;])? +(?=\S)")
_LIST_HEADER = Header(("Title",), last_line=0, known=0, present=False)


def is_list(table: Table) -> bool:
    """Say whether a table is really lines of text, whose commas belong to the titles."""
    if table.header.known > 1 or (table.header.known and sum(map(bool, table.header.names)) > 1):
        return False
    rows = table.rows[:200]
    split = [row for row in rows if sum(map(bool, row.cells)) > 1]
    with_values = [row for row in split if any(map(_is_value, row.cells))]
    return 2 * len(with_values) <= len(rows) and (bool(rows) or len(table.header.names) == 1)


def as_list(table: Table, text_file: bytes | None) -> Table:
    """Return a table of one column, "Title", that holds each whole line without its bullet.

    `text_file` is the file that `table` came from, unless that is a workbook or JSON.
    """
    header = table.header
    if text_file is not None:
        rows = list(read_records(split_lines(decode(text_file)[0]), "\t"))
    else:
        rows = [Record(header.last_line, 0, list(header.names))] * header.present + table.rows
    if header.known:
        rows = [row for row in rows if row.line > header.last_line]
    texts = _without_ranks([" ".join(row.cells).strip()[:1000] for row in rows])
    lines = [
        replace(row, cells=[_BULLETS.sub("", text, count=1) or text])
        for row, text in zip(rows, texts, strict=True)
    ]
    return replace(table, header=_LIST_HEADER, rows=lines)


def _without_ranks(lines: list[str]) -> list[str]:
    """Take the leading numbers off, if most of the lines count up from 1 or down to it."""
    starts = [_POSSIBLE_RANK.match(line) for line in lines]
    numbers = [int(start[1]) for start in starts if start]
    steps = sum(abs(after - before) == 1 for before, after in pairwise(numbers))
    if 1 not in numbers or 2 * steps < len(lines):
        return lines
    return [line[start.end() if start else 0 :] for line, start in zip(lines, starts, strict=True)]


def _is_value(cell: str) -> bool:
    """Say whether a cell is a number, a date or an id. A year may be the end of a title."""
    if len(cell) == 4 and parse_year(cell):
        return False
    return bool(re.fullmatch(r"[\d .,:/%★½T+Z-]+", cell[:40]) or IMDB_ID.search(cell[:200]))
