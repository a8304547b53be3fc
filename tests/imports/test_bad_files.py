import contextlib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from movies.errors import InvalidInput
from movies.formats import limits
from movies.formats.history import read_film_list, read_history
from tests.imports.files import letterboxd, text, workbook, zipped

RATINGS = letterboxd(*[("2024-01-01", "Heat", 1995, 4)] * 30)
TRAKT = b'[{"rated_at": "2022-03-04", "rating": 7, "movie": {"title": "Heat", "ids": {"tmdb": 9}}}]'
OWN = b'{"format": "double-feature", "version": 1, "ratings": [{"title": "Heat", "stars": 4}]}'
REFUSED = {
    "empty": (b"", "empty"),
    "PDF": (b"%PDF-1.7", "a PDF"),
    "old Excel": (b"\xd0\xcf\x11\xe0 and so on", "Save it as CSV"),
    "binary": (bytes(range(256)), "not a text file"),
    "another table": (text("Name,Phone", "Ann,555"), "does not look like film ratings"),
    "data set": (text("userId,title,rating", "1,Heat,4", "2,Heat,3"), "several people"),
    "zipped data set": (
        zipped(
            {
                "movies.csv": text("movieId,title", "6,Heat (1995)"),
                "ratings.csv": text("userId,movieId,rating", "1,6,4", "2,6,3"),
            }
        ),
        "several people",
    ),
    "cut ZIP": (zipped({"ratings.csv": RATINGS})[:60], "damaged"),
    "photos": (zipped({"cat.png": b"x"}), "holds no CSV"),
    "cut JSON": (TRAKT[:40], "broken at line 1"),
    "other JSON": (b'{"name": "Ann"}', "does not hold a list of films"),
    "deep JSON": (b"[" * 21 + b"]" * 21, "nested"),
    "very deep JSON": (b"[" * 5000 + b"]" * 5000, "nested"),
    "later export": (b'{"format": "double-feature", "version": 2}', "later version"),
    "endless line": (b"Title,Rating" + b"," * 10**6, "A line is over the limit"),
    "unpaired quotes": (text("Title,Stars", *['a","b'] * 2000), "quotes do not pair up"),
    "other tables": (zipped({f"{n}.csv": b"a,b" for n in range(101)}), "full of other files"),
    "wide": (text("Title,Rating" + ",x" * 300, "Heat,4"), "200 columns"),
}


@pytest.mark.parametrize("case", REFUSED)
def test_a_file_that_is_no_use_is_refused_with_the_cause(case):
    data, cause = REFUSED[case]
    with pytest.raises(InvalidInput, match=cause):
        read_history(data, "upload")


@pytest.mark.parametrize(
    ("limit", "value", "data", "cause"),
    [
        ("MAX_FILE_BYTES", 100, RATINGS, "larger than"),
        ("MAX_UNPACKED_BYTES", 100, zipped({"ratings.csv": RATINGS}), "unpacks to more"),
        ("MAX_ARCHIVE_FILES", 1, zipped({"a.csv": RATINGS, "b.csv": RATINGS}), "limit of 1 files"),
        ("MAX_ROWS", 29, RATINGS, "29 rows"),
        ("MAX_ROWS", 59, zipped({"a.csv": RATINGS, "b.csv": RATINGS}), "59 rows"),
        ("MAX_ROWS", 2, workbook(A=[["Title", "Stars"], *[["Heat", 4]] * 3]), "2 rows"),
    ],
    ids=["size", "unpacked", "files", "rows", "rows of several files", "rows of a workbook"],
)
def test_limits(monkeypatch, limit, value, data, cause):
    assert read_history(data, "upload").entries
    monkeypatch.setattr(limits, limit, value)
    with pytest.raises(InvalidInput, match=cause):
        read_history(data, "upload")


@settings(max_examples=300, derandomize=True, deadline=None)
@given(
    st.sampled_from([RATINGS[:150], TRAKT, OWN, zipped({"ratings.csv": RATINGS})]),
    st.integers(0, 200),
    st.integers(0, 8),
    st.binary(max_size=4)
    | st.sampled_from([b"null", b"[]", b'"', b"1e999", b"9" * 30, b"\\u0000"]),
)
def test_a_damaged_file_is_refused_or_gives_rows_that_can_be_stored(data, at, lost, gained):
    damaged = data[:at] + gained + data[at + lost :]
    entries = []
    with contextlib.suppress(InvalidInput):
        entries += read_history(damaged, "ratings.csv").entries
    with contextlib.suppress(InvalidInput):
        rows, lines = read_film_list(damaged, "films.txt")
        entries += rows + lines
    for entry in entries:
        assert b"\0" not in (entry.title + entry.skip + entry.note).encode()
        assert entry.stars is None or entry.stars * 2 in range(1, 11)
