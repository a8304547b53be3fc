import csv
import io
import zipfile

import pytest
from django.utils import timezone
from hypothesis import given, settings
from hypothesis import strategies as st

from movies.formats import limits, own
from movies.formats.entries import History, HistoryEntry
from movies.formats.history import read_history
from movies.formats.values import protect, unprotect
from movies.models import Movie
from movies.services.catalogue import films
from movies.services.imports import applying, corrections, exports
from movies.services.ratings import marks, raters, ratings
from movies.services.sharing import collections
from tests.imports.files import letterboxd
from tests.imports.steps import account, bring, stars

AWKWARD = [
    "=1+1",
    "-30-",
    "@home",
    "+1",
    "'71",
    "'=x",
    "3:10",
    "007",
    'A "b", c;',
    "None",
    "X (1999)",
]


@pytest.fixture
def full(ann):
    """An account with something of everything."""
    Movie.objects.bulk_create(Movie(id=9000 + n, title=title) for n, title in enumerate(AWKWARD))
    films.changed()
    bring(ann, letterboxd(("", "Heat", 1995, 2), ("", "Alien", 1979, 1), ("", "Barbie", 2023, 3)))
    for film in [26958, 2571, *range(9000, 9000 + len(AWKWARD))]:
        ratings.rate(ann, film, 3.5)
    for film, kind in [(2571, "seen"), (1, "seen"), (838, "watchlist"), (47, "hidden")]:
        marks.add(ann, film, kind)
    collections.add_films(collections.create(ann, "=Shelf", shared=True), [6, 838])
    collections.add_films(collections.create(ann, "Loft"), [6])
    collections.create(ann, "Empty")
    raters.choose_method(ann, "binary")
    return ann


def cells(data):
    return list(csv.reader(io.StringIO(data.decode("utf-8-sig"))))


@pytest.mark.parametrize("format", ["csv", "json"])
def test_an_export_makes_the_same_account_again(full, make_member, format):
    bob = make_member("bob")
    empty = account(bob)
    export = exports.export(full, format)
    batch = bring(bob, export.data, export.filename)
    assert not bob.collections.filter(shared=True).exists()
    bob.collections.filter(name="=Shelf").update(shared=True)
    assert account(bob) == account(full)
    assert exports.export(bob, format) == export
    assert [row.title for row in batch.rows.waiting()] == ["Barbie"]
    applying.undo(batch)
    assert account(bob) == empty


def test_another_sites_film_ids_are_not_trusted(ann):
    data = b"kind,title,year,stars,double_feature_id\nrating,Alien,1979,4,6\n"
    bring(ann, data)
    assert stars(ann) == {1214: 4}


@pytest.mark.parametrize("format", ["csv", "letterboxd"])
def test_no_cell_is_a_formula(full, format):
    everything = [cell for row in cells(exports.export(full, format).data) for cell in row]
    assert "'=1+1" in everything
    assert not [cell for cell in everything if cell.startswith(tuple("=+-@"))]


@settings(max_examples=200, derandomize=True, deadline=None)
@given(st.text("'=+-@ \t0:1a", max_size=6))
def test_protected_text_comes_back_exactly(text):
    assert unprotect(protect(text)) == text


def test_letterboxd_gets_rated_and_seen_films_once(full):
    header, *rows = cells(exports.export(full, "letterboxd").data)
    assert header == ["imdbID", "tmdbID", "Title", "Year", "Rating"]
    assert [row for row in rows if row[3] not in ("", "1996")] == [
        ["tt0113277", "", "Heat", "1995", "2.0"],
        ["", "", "Alien", "1979", "1.0"],
        ["tt0133093", "603", "The Matrix", "1999", "3.5"],
        ["", "", "Toy Story", "1995", ""],
        ["", "", "Barbie", "2023", "3.0"],
    ]


def test_a_history_too_long_for_letterboxd_is_split(full, monkeypatch):
    header, *rows = cells(exports.export(full, "letterboxd").data)
    monkeypatch.setattr(own, "LETTERBOXD_MAX_BYTES", 200)
    archive = zipfile.ZipFile(io.BytesIO(exports.export(full, "letterboxd").data))
    parts = [archive.read(name) for name in archive.namelist()]
    assert all(len(part) <= 200 and cells(part)[0] == header for part in parts)
    assert [row for part in parts for row in cells(part)[1:]] == rows


@pytest.mark.parametrize("format", ["csv", "json"])
def test_a_film_that_was_turned_down_stays_so(ann, make_member, format):
    corrections.choose(bring(ann, letterboxd(("2024-01-01", "Heat", 1995, 3))), 1, None)
    batch = bring(bob := make_member("bob"), exports.export(ann, format).data)
    assert (stars(bob), batch.rows.get().status) == ({}, "unmatched")


@pytest.mark.parametrize("write", [own.write_csv, own.write_json])
def test_the_fullest_collections_fit_the_limits_of_an_import(write, monkeypatch):
    """The account and every limit are a thousandth of their real size."""
    for name in ("MAX_FILE_BYTES", "MAX_ROWS", "MAX_EXPORT_ROWS", "MAX_CELLS"):
        monkeypatch.setattr(limits, name, getattr(limits, name) // 1000)
    monkeypatch.setattr(own, "_MAX_INDENTED_ENTRIES", own._MAX_INDENTED_ENTRIES // 1000)
    ids = {"imdb": "tt0111161", "tmdb": "123456", "movielens": "123456"}
    film = {"title": "The Shawshank Redemption", "year": 1994, "ids": ids, "film_id": 123456}
    name = "Films for a rainy Sunday with the children"
    collected = [HistoryEntry("collection", "", **film, collection=name)]
    rated = [HistoryEntry("rating", "", **film, stars=4.5, at=timezone.now())]
    entries = collected * (collections.MAX_FILMS_PER_MEMBER // 1000) + rated * 30
    data = write(History(own.SOURCE, entries, collections={name: False}))
    assert len(read_history(data, "export").entries) == 330
