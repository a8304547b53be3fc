"""How a delimited file is laid out: its encoding, separator, header row and decimal mark."""

import csv
import io
import math
import re
from collections import Counter
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import islice
from typing import IO

import charset_normalizer

from movies.errors import InvalidInput
from movies.formats import limits
from movies.titles.spelling import fold

SEPARATORS = ",;\t|"
SAMPLE_BYTES = 1024 * 1024
HEADER_SEARCH_ROWS = 50
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
_NUMBER = re.compile(r"-?\d+(?:[.,]\d+)?")
# What only a row of data holds: an IMDb id, a date, or a title with its year.
_DATA = re.compile(r".*\btt\d{7,8}\b.*|\d{4}-\d\d-\d\d.*|.+ \((?:19|20)\d\d\)")
_DECIMAL_COMMA = re.compile(r"-?\d+,\d{1,2}")


@dataclass(slots=True)
class Record:
    """The trimmed cells of one row, and the lines of the file that it starts and ends on."""

    line: int
    last_line: int
    cells: list[str]


@dataclass(frozen=True)
class Header:
    names: tuple[str, ...]  # as written; "Column 1", ... where the file has no header row
    last_line: int  # data starts after this line
    known: int  # how many of the names the caller knows
    present: bool = True

    @property
    def keys(self) -> tuple[str, ...]:
        return tuple(column_key(name) for name in self.names)


@dataclass(frozen=True)
class Layout:
    encoding: str
    separator: str
    header: Header
    decimal: str

    def open(self, stream: IO[bytes]) -> io.TextIOWrapper:
        """Return a binary stream as text that starts at its first row of data."""
        text = io.TextIOWrapper(stream, encoding=self.encoding, newline="")
        for _ in range(self.header.last_line):
            text.readline()
        return text


def column_key(name: str) -> str:
    """Return one spelling for " Your Rating", "your_rating" and "YourRating"."""
    return fold(name[:200]).replace(" ", "")


def keys(names: str) -> tuple[str, ...]:
    """Return the column keys of the names in a text, which has spaces between them."""
    return tuple(map(column_key, names.split()))


def decode(data: bytes) -> tuple[str, str]:
    """Return the text of a file and the name of its encoding."""
    # By order, not by the library's guess at the language: titles come in all languages at once.
    readings = charset_normalizer.from_bytes(data, threshold=math.inf, cp_isolation=_ENCODINGS)
    best = min(readings, key=lambda reading: _ENCODINGS.index(reading.encoding), default=None)
    if best is None or "\0" in (text := str(best))[:1000].partition("\n")[0]:
        raise InvalidInput("This is not a text file in UTF-8, UTF-16 or Windows-1252.")
    return text.replace("\0", " "), "utf_8_sig" if best.encoding == "utf_8" else best.encoding


def sniff(sample: bytes, known: Container[str]) -> Layout:
    """Work out a file's layout from its first `SAMPLE_BYTES`. `known` holds the keys sought."""
    if len(sample) >= SAMPLE_BYTES and (end := sample.rfind(b"\n")) > 0:
        # Cut at a line break and an even length, which splits no character in any encoding.
        sample = sample[: end + end % 2]
    text, encoding = decode(sample)
    lines = split_lines(text)
    separator, header = find_separator(lines, known)
    rows = islice(read_records(lines, separator, header.last_line), 2000)
    commas = any(_DECIMAL_COMMA.fullmatch(cell) for row in rows for cell in row.cells)
    return Layout(encoding, separator, header, "," if commas else ".")


def split_lines(text: str) -> list[str]:
    lines = io.StringIO(text, newline="").readlines()
    if max(map(len, lines), default=0) > limits.MAX_LINE_LENGTH:
        raise InvalidInput(f"A line is over the limit of {limits.MAX_LINE_LENGTH:,} characters.")
    return lines


def read_records(lines: Sequence[str], separator: str, start: int = 0) -> Iterator[Record]:
    """Yield the rows that are not blank. A stray quote spoils its own line and no other."""
    read = partial(csv.reader, delimiter=separator, skipinitialspace=True)
    done, reread = start, 0
    while done < len(lines):
        first = done
        rest = (lines[index] for index in range(first, len(lines)))
        reader = read(rest, strict=True)
        try:
            for cells in reader:
                line, done = done + 1, first + reader.line_num
                if any(cells := [cell.strip() for cell in cells]):
                    yield Record(line, done, cells)
        except csv.Error:
            reread += first + reader.line_num - done - 1
            if reread > 10 * len(lines) + 100_000:
                raise InvalidInput(f"The quotes do not pair up, as on line {done + 1}.") from None
            cells = next(read([lines[done][: csv.field_size_limit()]]))
            done += 1
            yield Record(done, done, [cell.strip() for cell in cells])


def find_separator(lines: Sequence[str], known: Container[str]) -> tuple[str, Header]:
    """Return the separator that gives the most known columns, or else the most, with its header."""
    headers = {}
    for separator in SEPARATORS:
        rows = list(islice(read_records(lines, separator), HEADER_SEARCH_ROWS))
        headers[separator] = find_header(rows, known)
    return max(headers.items(), key=lambda item: (item[1].known, len(item[1].names)))


def find_header(rows: Sequence[Record], known: Container[str]) -> Header:
    """Return the row with the most known names, or else the first row as wide as the data."""
    if not rows:
        raise InvalidInput("The file is empty.")
    usual_width = Counter(_width(row) for row in rows).most_common(1)[0][0]
    first_wide = next(row for row in rows if _width(row) >= usual_width)

    def known_names(row: Record) -> int:
        # Neither a caption ("Films") nor a film with a column's name ("Rating,2019") is a header.
        caption = sum(map(bool, row.cells)) == 1 and _width(row) < usual_width - 1
        if caption or any(_NUMBER.fullmatch(cell) for cell in row.cells[:2]):
            return 0
        names = [cell for cell in row.cells[: limits.MAX_COLUMNS] if 0 < len(cell) <= 60]
        count = len({key for key in map(column_key, names) if key in known})
        # Among the data, a word such as "movie" or "star" is a value.
        among_data = row.line > (first_wide.line if usual_width > 1 else 3)
        if among_data and (count == 1 or any(map(_is_data, names))):
            return 0
        return count

    best = max(rows, key=known_names)
    if not known_names(best):
        best = first_wide
        if any(map(_is_data, best.cells[: limits.MAX_COLUMNS])):
            names = tuple(f"Column {number + 1}" for number in range(max(map(_width, rows))))
            return Header(names, best.line - 1, known=0, present=False)
    return Header(tuple(best.cells), best.last_line, known_names(best))


def _is_data(cell: str) -> bool:
    return bool(_NUMBER.fullmatch(cell) or _DATA.fullmatch(cell[:300]))


def _width(row: Record) -> int:
    return max((index + 1 for index, cell in enumerate(row.cells) if cell), default=0)
