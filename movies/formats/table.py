"""The one reader of tables: delimited text and Excel workbooks become rows of trimmed text."""

from collections.abc import Container, Iterable
from dataclasses import dataclass, replace
from functools import cached_property

from movies.errors import InvalidInput
from movies.formats import layout, limits
from movies.formats.archive import Archive, is_zip
from movies.formats.layout import Header, Record
from movies.formats.limits import Allowance
from movies.formats.values import is_blank

SAMPLE_CELLS = 50
# What finding the header of one more table costs, and what a line costs beside its cells.
_CELLS_FOR_A_TABLE, _CELLS_FOR_A_LINE = 500, 3
_OTHER_FORMATS = {
    b"\xd0\xcf\x11\xe0": "an old or password-protected Office file",
    b"%PDF": "a PDF",
    b"\x89PNG": "an image",
    b"\xff\xd8\xff": "an image",
    b"\x1f\x8b": "a gzip archive",
}


@dataclass(frozen=True)
class Table:
    header: Header
    rows: list[Record]
    name: str = ""  # of a workbook's sheet, or of a list in a JSON object
    row_word: str = "line"  # what a person would call one of its rows

    @cached_property
    def columns(self) -> dict[str, int]:
        """The position of each column key, in order. Of two with one name, the first counts."""
        positions: dict[str, int] = {}
        for index, key in enumerate(self.header.keys):
            if key:
                positions.setdefault(key, index)
        return positions

    def has(self, *keys: str) -> bool:
        return all(key in self.columns for key in keys)

    def first_of(self, *keys: str) -> str | None:
        return next((key for key in keys if key in self.columns), None)

    def heading(self, key: str) -> str:
        """Return a column's name as the file writes it."""
        return self.header.names[self.columns[key]]

    def cell(self, row: Record, key: str | None) -> str:
        """Return a row's text in a column, or "" if the table or the row lacks that column."""
        index = self.columns.get(key or "")
        return row.cells[index] if index is not None and index < len(row.cells) else ""

    def column(self, key: str | None) -> list[str]:
        return [self.cell(row, key) for row in self.rows]

    def sample(self, key: str) -> list[str]:
        """Return the first filled cells of a column, cut short, to judge the column by."""
        return self._samples[self.columns[key]]

    @cached_property
    def _samples(self) -> list[list[str]]:
        samples: list[list[str]] = [[] for _ in self.header.names]
        for row in self.rows:
            for sample, cell in zip(samples, row.cells, strict=False):
                if cell and len(sample) < SAMPLE_CELLS and not is_blank(cell):
                    sample.append(cell[:200])
        return samples

    def overflows(self, row: Record) -> bool:
        """Say whether cells have moved, as they do after an unquoted "Godfather, The" or "4,5"."""
        return any(row.cells[len(self.header.names) :])


def read_table(data: bytes, known: Container[str], max_rows: int | None = None) -> Table:
    """Return a file's table, or a workbook's likeliest sheet. `known` holds the keys sought."""
    tables = read_tables(data, known, Allowance(max_rows=max_rows))
    return max(tables, key=lambda table: table.header.known)


def read_tables(data: bytes, known: Container[str], allowance: Allowance) -> list[Table]:
    """Return one table for a text file, and one for each sheet of a workbook that is not empty."""
    for magic, what in _OTHER_FORMATS.items():
        if data.startswith(magic):
            raise InvalidInput(f"This is {what}, not a table. Save it as CSV or .xlsx.")
    if is_zip(data):
        tables = _read_workbook(data, known, allowance)
    else:
        tables = [_read_text(data, known, allowance)]
    return [_unfolded(table, known, allowance) for table in tables]


def check_columns(names: tuple[str, ...]) -> None:
    if any(names[limits.MAX_COLUMNS :]):
        raise InvalidInput(f"The table has more than the limit of {limits.MAX_COLUMNS} columns.")


def _read_text(data: bytes, known: Container[str], allowance: Allowance) -> Table:
    line_count = max(data.count(b"\n"), data.count(b"\r"))
    separators = max(data.count(separator.encode()) for separator in layout.SEPARATORS)
    cells = separators + _CELLS_FOR_A_LINE * line_count + _CELLS_FOR_A_TABLE
    allowance.spend(size=len(data), cells=cells)
    lines = layout.split_lines(layout.decode(data)[0])
    separator, header = layout.find_separator(lines, known)
    rows = layout.read_records(lines, separator, header.last_line)
    return _table(header, allowance.paced(rows, are_rows=True))


def _read_workbook(data: bytes, known: Container[str], allowance: Allowance) -> list[Table]:
    from movies.formats import workbook  # openpyxl is slow to import, and seldom needed

    archive = Archive(data, "The workbook")
    if not archive.is_workbook:
        raise InvalidInput("This is not an Excel workbook. Save it as CSV or .xlsx.")
    tables = []
    for name, rows in workbook.read_sheets(archive, allowance).items():
        allowance.spend(cells=_CELLS_FOR_A_TABLE)
        header = layout.find_header(rows[: layout.HEADER_SEARCH_ROWS], known)
        tables.append(_table(header, rows, name))
    if not tables:
        raise InvalidInput("The workbook is empty.")
    return tables


def _unfolded(table: Table, known: Container[str], allowance: Allowance) -> Table:
    """Split the rows of a CSV that a spreadsheet opened with each whole line in one cell."""
    rows = [Record(table.header.last_line, 0, list(table.header.names)), *table.rows]
    if not table.header.present or any(any(row.cells[1:]) for row in rows):
        return table
    lines = [" ".join(row.cells[0].splitlines()) for row in rows]
    separator, header = layout.find_separator(lines[: layout.HEADER_SEARCH_ROWS], known)
    if header.known < 2:
        return table
    allowance.spend(cells=sum(line.count(separator) for line in lines))
    records = (
        replace(rows[record.line - 1], cells=record.cells)
        for record in layout.read_records(lines, separator, header.last_line)
    )
    return _table(replace(header, last_line=rows[header.last_line - 1].line), records, table.name)


def _table(header: Header, rows: Iterable[Record], name: str = "") -> Table:
    check_columns(header.names)
    # Files that were pasted together repeat their header.
    names = list(header.names)
    data = [row for row in rows if row.line > header.last_line and row.cells != names]
    return Table(replace(header, names=header.names[: limits.MAX_COLUMNS]), data, name)
