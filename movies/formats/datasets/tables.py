"""Reads a table of any length, a block of rows at a time."""

import csv
import io
import re
from collections.abc import Callable, Container, Hashable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import IO

import numpy as np
import pandas as pd

from movies.errors import InvalidInput
from movies.formats import layout, table
from movies.formats.archive import is_zip
from movies.formats.datasets import limits
from movies.formats.datasets.files import DataFile
from movies.formats.layout import Header, Layout, Record

BLOCK_CHARACTERS = 8 * 1024**2
# A row has something in this column if its cells have moved, as after an unquoted "4,5".
OVERFLOW = "overflow"
COLONS = "::"
_COLON_ROW = re.compile(r"\s*\d+::")


@contextmanager
def naming(file: DataFile) -> Iterator[None]:
    """Make errors say which file they are about."""
    try:
        yield
    except InvalidInput as error:
        if not str(error).startswith(str(file)):
            error.args = (f"{file}: {error}",)
        raise


@dataclass(frozen=True)
class LongTable:
    file: DataFile
    header: Header
    layout: Layout | None = None
    sheet: table.Table | None = None  # a workbook is read whole

    @property
    def has_colons(self) -> bool:
        return self.layout is not None and self.layout.separator == COLONS

    def blocks(
        self, columns: Mapping[str, int], progress: Callable[[float], None] = lambda done: None
    ) -> Iterator[pd.DataFrame]:
        """Yield frames of the given columns, indexed by line number.

        Each column holds categories of text, except that `time` may hold numbers.
        """
        columns = {**columns, OVERFLOW: len(self.header.names)}
        if self.layout is None:
            yield _from_records(self.sheet.rows if self.sheet else [], columns)
            return
        with self.file.open() as (stream, share_read):
            text = self.layout.open(stream)
            line = self.header.last_line
            try:
                while block := _next_block(text, quoted=not self.has_colons):
                    yield self._parse(block, self.layout.separator, columns, line)
                    line += block.count("\n")
                    progress(share_read())
            finally:
                text.detach()

    def _parse(
        self, block: str, separator: str, columns: Mapping[str, int], after_line: int
    ) -> pd.DataFrame:
        if "\0" in block:
            line = after_line + block.count("\n", 0, block.index("\0")) + 1
            raise InvalidInput(f"Line {line:,} has a NUL byte, so the file is damaged.")
        if self.has_colons:
            block, separator = block.replace(COLONS, "\x1f"), "\x1f"
        positions = range(columns[OVERFLOW] + 1)
        # A first row of empty cells keeps pandas from reading the ids 007 and 7 as one number.
        empty = separator.join("0" if at == columns.get("time") else "" for at in positions)
        heading = f"{separator.join(map(str, positions))}\n{empty}"
        kinds: dict[Hashable, str] = {
            str(at): "category" for fact, at in columns.items() if fact != "time"
        }
        try:
            frame = pd.read_csv(
                io.BytesIO(f"{heading}\n{block}".encode()),
                sep=separator,
                usecols=list(columns.values()),
                dtype=kinds,
                index_col=False,
                na_filter=False,
                skip_blank_lines=False,
                skipinitialspace=True,
                low_memory=False,
                quoting=csv.QUOTE_NONE if self.has_colons else csv.QUOTE_MINIMAL,
            ).iloc[1:]
        except pd.errors.ParserError:
            frame = pd.DataFrame()
        if len(frame) == block.count("\n"):
            frame = pd.DataFrame({fact: frame[str(at)] for fact, at in columns.items()})
        else:
            # A quote has joined lines. The slower reader tells a cell of several from a stray one.
            records = layout.read_records(layout.split_lines(block), separator)
            frame = _from_records(records, columns)
        frame.index += after_line
        return frame


class Numbering:
    """Numbers the distinct cells of a column, so that Python sees each once and not in every row.

    Cells that `clean` makes equal get one number. `what` names them if there are over `limit`.
    """

    def __init__(self, clean: Callable[[str], str], limit: int, what: str) -> None:
        self.numbers: dict[str, int] = {}
        self._clean = clean
        self._limit = limit
        self._what = what

    def __len__(self) -> int:
        return len(self.numbers)

    def of(self, column: pd.Series) -> np.ndarray:
        """Return each row's number, or -1 where its cell cleans to nothing."""
        numbers, clean = self.numbers, self._clean
        of_category = [
            numbers[text]
            if text in numbers
            else (numbers.setdefault(key, len(numbers)) if (key := clean(text)) else -1)
            for text in column.cat.categories.tolist()
        ]
        if len(numbers) > self._limit:
            raise InvalidInput(f"There are more than the limit of {self._limit:,} {self._what}.")
        return np.array([*of_category, -1], np.int32)[column.cat.codes.to_numpy()]


def open_table(file: DataFile, known: Container[str]) -> LongTable:
    """Work out a file's layout from its first rows. `known` holds the headings sought."""
    with naming(file):
        sample = file.head(layout.SAMPLE_BYTES)
        if is_zip(sample):
            sheet = table.read_table(file.read(), known, 2**20)
            return LongTable(file, sheet.header, sheet=sheet)
        sniffed = layout.sniff(sample, known)
        first = sample.decode(sniffed.encoding, "ignore").lstrip().partition("\n")[0]
        if _COLON_ROW.match(first):
            names = tuple(f"Column {at + 1}" for at in range(first.count(COLONS) + 1))
            sniffed = Layout(sniffed.encoding, COLONS, Header(names, 0, 0, present=False), ".")
        return LongTable(file, sniffed.header, sniffed)


def _next_block(text: IO[str], quoted: bool) -> str:
    """Return the next whole rows, each ending in a plain line break."""
    block = text.read(BLOCK_CHARACTERS)
    open_quote = quoted and block.count('"') % 2 == 1
    rest = []
    # A cell of several lines is finished, but a stray quote is not followed to the file's end.
    for _ in range(1000):
        rest.append(text.readline(limits.MAX_LINE_CHARACTERS))
        if len(rest[-1]) == limits.MAX_LINE_CHARACTERS:
            raise InvalidInput(f"A line is over {limits.MAX_LINE_CHARACTERS:,} characters long.")
        open_quote ^= quoted and rest[-1].count('"') % 2 == 1
        if not open_quote:
            break
    block += "".join(rest)
    if "\r" in block:
        block = block.replace("\r\n", "\n").replace("\r", "\n")
    return block if not block or block.endswith("\n") else block + "\n"


def _from_records(records: Iterable[Record], columns: Mapping[str, int]) -> pd.DataFrame:
    rows = list(records)
    cells = {
        fact: [row.cells[at] if at < len(row.cells) else "" for row in rows]
        for fact, at in columns.items()
    }
    return pd.DataFrame(cells, index=[row.line for row in rows], dtype="category")
