"""The rows of an Excel workbook, as text.

The XML is streamed here because openpyxl's reader builds each row, style and shared string whole
before its caller can count them, which lets a workbook of a few kilobytes take gigabytes.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from pathlib import PurePosixPath
from xml.parsers import expat

from openpyxl.styles.numbers import BUILTIN_FORMATS, is_date_format
from openpyxl.utils.cell import column_index_from_string
from openpyxl.utils.datetime import MAC_EPOCH, WINDOWS_EPOCH, from_excel

from movies.errors import InvalidInput
from movies.formats import limits
from movies.formats.archive import DAMAGE, Archive
from movies.formats.layout import Record
from movies.formats.limits import Allowance

# Excel's own limits.
MAX_CELLS_IN_A_ROW = 16_384
MAX_CELL_LENGTH = 32_767
_MAX_DEPTH = 50
_CHUNK_BYTES = 128 * 1024
_FOLDER = PurePosixPath("xl")


@dataclass(slots=True)
class _Element:
    tag: str  # without its namespace
    parent: str
    attributes: dict[str, str]
    text: str = ""


def read_sheets(archive: Archive, allowance: Allowance) -> dict[str, list[Record]]:
    """Return the rows that are not blank, for each sheet that has any."""
    try:
        book = _Workbook(archive, allowance)
        sheets = {
            name: list(allowance.paced(book.rows(path), are_rows=True))
            for path, name in book.sheet_names.items()
        }
    except (*DAMAGE, expat.ExpatError, LookupError) as error:
        raise InvalidInput("The workbook is damaged. Save it again, or as CSV.") from error
    return {name: rows for name, rows in sheets.items() if rows}


class _Workbook:
    def __init__(self, archive: Archive, allowance: Allowance) -> None:
        self._archive, self._allowance = archive, allowance
        self._paths = set(archive.paths)
        self._epoch: datetime = WINDOWS_EPOCH
        self.sheet_names = self._read_sheet_names()
        self._strings = self._read_shared_strings()
        self._date_styles = self._read_date_styles()

    def rows(self, path: PurePosixPath) -> Iterator[Record]:
        cells: list[str] = []
        value, line, column, count = "", 0, 0, 0
        for element in self._elements(path):
            if element.tag == "v" or _is_text(element):
                value = _within_a_cell(value + element.text)
            elif element.tag == "c":
                letters = element.attributes.get("r", "").rstrip("0123456789")
                column = column_index_from_string(letters) if letters else column + 1
                if (count := count + 1) > MAX_CELLS_IN_A_ROW:
                    raise InvalidInput(f"A row has more than {MAX_CELLS_IN_A_ROW:,} cells.")
                # One column past the limit is kept, so that a table that is too wide is noticed.
                if value and len(cells) < column <= limits.MAX_COLUMNS + 1:
                    cells += [""] * (column - len(cells) - 1)
                    cells.append(self._text(value, element.attributes))
                value = ""
            elif element.tag == "row":
                line = int(float(element.attributes.get("r", line + 1)))
                if any(cells):
                    self._allowance.spend(size=sum(map(len, cells)), cells=len(cells) // 4)
                    yield Record(line, line, cells)
                cells, column, count = [], 0, 0

    def _text(self, value: str, attributes: dict[str, str]) -> str:
        kind = attributes.get("t", "n")
        if kind == "s":
            return self._strings[int(value)]
        if kind == "b":
            return str(value == "1")
        if kind != "n":
            return value.strip()
        number = float(value)
        if attributes.get("s") in self._date_styles and 0 <= number < 1_000_000:
            return str(from_excel(number, self._epoch).isoformat())
        if value.isdecimal():
            return value  # a float would round a long id
        return str(int(number)) if number.is_integer() else str(number)

    def _read_sheet_names(self) -> dict[PurePosixPath, str]:
        targets = {
            link.attributes["Id"]: _FOLDER / link.attributes["Target"].removeprefix("/xl/")
            for link in self._elements(_FOLDER / "_rels/workbook.xml.rels")
            if link.tag == "Relationship"
        }
        names = {}
        for element in self._elements(_FOLDER / "workbook.xml"):
            attributes = {_local(name): value for name, value in element.attributes.items()}
            if element.tag == "sheet":
                names[targets[attributes["id"]]] = attributes["name"][:31]
            elif attributes.get("date1904") in ("1", "true"):
                self._epoch = MAC_EPOCH
        return names

    def _read_shared_strings(self) -> list[str]:
        strings, text = [], ""
        for element in self._elements(_FOLDER / "sharedStrings.xml"):
            if _is_text(element):
                text = _within_a_cell(text + element.text)
            elif element.tag == "si":
                self._allowance.spend(size=len(text))
                strings.append(text.strip())
                text = ""
        return strings

    def _read_date_styles(self) -> set[str]:
        """Return the numbers of the styles that show a number as a date or a time."""
        shows_date = {str(number): is_date_format(code) for number, code in BUILTIN_FORMATS.items()}
        styles = []
        for element in self._elements(_FOLDER / "styles.xml"):
            number = element.attributes.get("numFmtId", "0")
            if element.parent == "numFmts":
                shows_date[number] = is_date_format(element.attributes["formatCode"][:255])
            elif element.parent == "cellXfs":
                styles.append(shows_date.get(number, False))
        return {str(number) for number, is_date in enumerate(styles) if is_date}

    def _elements(self, path: PurePosixPath) -> Iterator[_Element]:
        """Yield each element of a part as it closes, so children come before their parent."""
        if path not in self._paths:
            return
        opened = [_Element("", "", {})]
        closed: list[_Element] = []

        def start(tag: str, attributes: dict[str, str]) -> None:
            if len(opened) > _MAX_DEPTH:
                raise ValueError("nested too deeply")
            opened.append(_Element(_local(tag), opened[-1].tag, attributes))

        def add_text(text: str) -> None:
            if opened[-1].tag in ("v", "t"):
                opened[-1].text = _within_a_cell(opened[-1].text + text)

        def refuse_doctype(*_: object) -> None:
            raise ValueError("a DOCTYPE could define entities that expand without end")

        parser = expat.ParserCreate()
        parser.buffer_text = True
        parser.StartElementHandler = start
        parser.EndElementHandler = lambda _: closed.append(opened.pop())
        parser.CharacterDataHandler = add_text
        parser.StartDoctypeDeclHandler = refuse_doctype
        unfinished_bytes = 0
        with self._archive.open(path) as stream:
            while True:
                chunk = stream.read(_CHUNK_BYTES)
                parser.Parse(chunk, not chunk)
                unfinished_bytes = 0 if closed else unfinished_bytes + len(chunk)
                if unfinished_bytes > limits.MAX_LINE_LENGTH:
                    raise ValueError("an element does not end")
                # Markup is thrown away as it is read, so it counts for less than text does.
                self._allowance.spend(size=len(chunk) // 4, cells=len(closed))
                yield from closed
                closed.clear()
                if not chunk:
                    return


def _local(name: str) -> str:
    return name.rpartition(":")[2]


def _is_text(element: _Element) -> bool:
    """Say whether this is part of a string, and not the guide to pronouncing it."""
    return element.tag == "t" and element.parent != "rPh"


def _within_a_cell(text: str) -> str:
    if len(text) > MAX_CELL_LENGTH:
        raise InvalidInput(f"A cell is over the limit of {MAX_CELL_LENGTH:,} characters.")
    return text
