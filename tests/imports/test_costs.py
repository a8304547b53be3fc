"""Small files stay cheap to read, however they are built."""

import contextlib
import io
import random
import sys
import tracemalloc
import zipfile

import pytest

from movies.errors import InvalidInput
from movies.formats.history import read_history
from tests.imports.files import workbook, zipped
from tests.imports.test_matching import MATCHER

BOOK = workbook(A=[["Title", "Stars"]])
PIECES = [
    "Aa: ",
    " - ",
    "(b) ",
    ", The",
    "Part 2",
    "é",
    " or ",
    "1999 ",
    "'s ",
    ". ",
    '"',
    ",",
    "\n",
]


def sheet(rows, strings=""):
    with zipfile.ZipFile(io.BytesIO(BOOK)) as book:
        parts = {name: book.read(name) for name in book.namelist()}
    parts["xl/worksheets/sheet1.xml"] = f"<w><sheetData>{rows}</sheetData></w>".encode()
    parts["xl/sharedStrings.xml"] = f"<sst><si><t>{strings}</t></si></sst>".encode()
    return zipped(parts)


def packed_with(method):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", method) as archive:
        archive.writestr("ratings.csv", b"a" * 1000)
    return packed.getvalue()


BOMBS = {
    "bzip2": (lambda: packed_with(zipfile.ZIP_BZIP2), "unusual method"),
    "LZMA": (lambda: packed_with(zipfile.ZIP_LZMA), "unusual method"),
    "long string": (lambda: sheet('<row><c t="s"><v>0</v></c></row>' * 999, "a" * 10**6), "A cell"),
    "far column": (lambda: sheet('<row><c r="XFD1"><v>1</v></c></row>' * 2000), "empty"),
    "endless row": (lambda: sheet(f"<row>{'<c/>' * 10**6}</row>"), "A row has more"),
    "deep XML": (lambda: sheet("<a>" * 10**5), "damaged"),
    "many numbers": (lambda: zipped({"a.json": b'[{"a":[' + b"1," * 10**6 + b"1]}]"}), "a list of"),
}


@pytest.mark.parametrize("bomb", BOMBS)
def test_a_small_file_that_would_grow_is_refused_in_little_memory(bomb):
    make, cause = BOMBS[bomb]
    data = make()
    tracemalloc.start()
    try:
        with pytest.raises(InvalidInput, match=cause):
            read_history(data, "upload")
        assert tracemalloc.get_traced_memory()[1] < 30_000_000
    finally:
        tracemalloc.stop()


def calls(work, *arguments):
    """Count the function calls that some work makes, which unlike its time is repeatable."""
    events = []
    sys.setprofile(lambda *_: events.append(None))
    try:
        with contextlib.suppress(InvalidInput):
            work(*arguments)
    finally:
        sys.setprofile(None)
    return len(events)


@pytest.mark.parametrize("seed", range(20))
def test_work_grows_no_faster_than_the_input(seed):
    chance = random.Random(seed)
    piece = "".join(chance.choices(PIECES, k=chance.randint(1, 3))) if seed else "Aa: "

    def match(times):
        MATCHER.match(piece * times, 1995)

    def read(times):
        read_history(f"Title,Stars\n{piece * times},4\n".encode() * times, "a.csv")

    match(1), calls(read, 1)  # what is built on first use is not counted
    assert calls(match, 64) < 8 * calls(match, 16)
    assert calls(read, 16) < 8 * calls(read, 8)


def test_a_damaged_workbook_is_refused_or_read():
    chance = random.Random(0)
    row = '<row r="1"><c r="A1" t="s"><v>0</v></c><c r="B1" s="0"><v>4.5</v></c></row>'
    refusals = 0
    for _ in range(100):
        at = chance.randrange(len(row))
        gained = chance.choice(["", "9" * 30, "-", "e999", "<c>", '"', "nan"])
        try:
            read_history(sheet(row[:at] + gained + row[at + 1 :], "Title"), "a.xlsx")
        except InvalidInput:
            refusals += 1
    assert refusals
