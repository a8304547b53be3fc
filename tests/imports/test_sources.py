"""Each site's export is recognised and read."""

import json
from datetime import UTC, datetime

import pytest

from movies.formats.entries import Answers, Question
from movies.formats.history import read_history
from tests.imports.files import (
    IMDB,
    LETTERBOXD,
    letterboxd,
    letterboxd_list,
    text,
    workbook,
    zipped,
)


def facts(history):
    return [(e.kind, e.title, e.year, e.stars) for e in history.entries]


def test_a_letterboxd_zip_gives_current_ratings_and_leaves_out_deleted_ones():
    diary = text(
        f"{LETTERBOXD},Rating,Rewatch,Tags,Watched Date", "2020-01-02,Heat,1995,u,1,,,2020-01-01"
    )
    files = {
        "ratings.csv": letterboxd(("2024-02-03", "Heat", 1995, 4.5)),
        "watched.csv": letterboxd_list(("Alien", 1979)),
        "watchlist.csv": letterboxd_list(("Someday", "")),
        "diary.csv": diary,
        "likes/films.csv": letterboxd_list(("Emma", 1996)),
        "deleted/ratings.csv": letterboxd(("2019-01-01", "Cats", 2019, 5)),
    }
    for folder in ("", "letterboxd-ann/"):
        history = read_history(zipped({folder + n: data for n, data in files.items()}), "a.zip")
        assert facts(history) == [
            ("rating", "Heat", 1995, 4.5),
            ("watched", "Alien", 1979, None),
            ("watchlist", "Someday", None, None),
            ("watched", "Heat", 1995, None),
        ]
        assert history.entries[0].at == datetime(2024, 2, 3, tzinfo=UTC)


def test_a_letterboxd_zip_with_files_saved_again():
    header = f"{LETTERBOXD},Rating"
    files = {
        "Ratings.xlsx": workbook(Sheet=[header.split(","), ["", "Heat", 1995, "u", 4.5]]),
        "Diary.csv": text(header, "2020-01-02,Heat,1995,u,1", encoding="utf-16"),
        "Deleted/ratings.csv": letterboxd(("2019-01-01", "Cats", 2019, 5)),
        "likes/films.csv": letterboxd_list(("Emma", 1996)),
    }
    assert facts(read_history(zipped(files), "a.zip")) == [
        ("rating", "Heat", 1995, 4.5),
        ("watched", "Heat", 1995, None),
    ]


def test_liked_films_are_left_out_of_even_a_partial_zip():
    files = {"ratings.csv": letterboxd(), "likes/films.csv": letterboxd_list(("Emma", 1996))}
    assert read_history(zipped(files), "a.zip").entries == []


def test_only_its_name_says_what_a_letterboxd_list_is():
    data = letterboxd_list(("Alien", 1979))
    assert read_history(data, "Watchlist (1).csv").entries[0].kind == "watchlist"
    assert read_history(data, "watched.csv").entries[0].kind == "watched"
    with pytest.raises(Question, match="file's name"):
        read_history(data, "films.csv")
    assert read_history(data, "films.csv", Answers(kind="watched")).entries[0].kind == "watched"


def test_a_letterboxd_list_is_read_after_its_preamble():
    data = text(
        "Letterboxd list export v7",
        "Date,Name,Tags,URL,Description",
        "2024-01-01,Rainy days,,https://boxd.it/l,",
        "",
        "Position,Name,Year,URL,Description",
        "1,Alien,1979,https://boxd.it/a,",
    )
    assert facts(read_history(data, "rainy.csv")) == [("watchlist", "Alien", 1979, None)]


def test_a_file_with_only_its_header_is_an_empty_history():
    assert read_history(letterboxd(), "ratings.csv").entries == []


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_imdb_ratings_in_any_language(encoding):
    data = text(
        IMDB,
        "tt0211915,7,2025-01-02,Die fabelhafte Welt der Amélie,Amélie,,Film,8.3,2001",
        "tt12345678,9,2025-01-03,Pilot,Pilot,,Fernsehepisode,8.0,2020",
        encoding=encoding,
    )
    film, episode = read_history(data, "x.csv").entries
    assert (film.title, film.alias, film.stars) == ("Die fabelhafte Welt der Amélie", "Amélie", 3.5)
    assert film.ids == {"imdb": "tt0211915"}
    assert episode.not_a_film == "a TV episode"


def test_imdbs_old_layout_and_its_lists():
    old = text(
        '"position","const","created","Title","Title type","You rated","IMDb Rating","Year"',
        '"1","tt0113277","Tue Jun  2 00:00:00 2015","Heat","Feature Film","1","8.2","1995"',
        '"2","tt0078748","Wed Jun  3 00:00:00 2015","Alien","Feature Film","","8.5","1979"',
    )
    history = read_history(old, "x.csv")
    assert facts(history) == [("rating", "Heat", 1995, 0.5), ("watchlist", "Alien", 1979, None)]
    assert history.entries[0].at == datetime(2015, 6, 2, tzinfo=UTC)


def test_tmdb_gives_the_members_rating_and_no_film_id_for_a_series():
    data = text(
        "TMDb ID,IMDb ID,Type,Name,Release Date,Rating,Your Rating,Date Rated",
        "949,,movie,Heat,1995-12-15T00:00:00Z,7.9,4.5,2021-01-01T10:00:00Z",
        "949,,tv,Cold,2001-01-01T00:00:00Z,7.9,8.0,2021-01-01T10:00:00Z",
    )
    film, series = read_history(data, "x.csv").entries
    assert (film.year, film.stars, film.ids) == (1995, 2.5, {"tmdb": "949"})
    assert (series.ids, series.not_a_film) == ({}, "a TV series")


def test_movielens_ratings_and_wishlist():
    rated = text("movie_id,imdb_id,tmdb_id,rating,average_rating,title", "6,113277,949,2,3.9,Heat")
    wished = text("movie_id,imdb_id,tmdb_id,average_rating,title", "6,0113277,949,3.9,Heat (1995)")
    (entry,) = read_history(rated, "x.csv").entries
    assert (entry.stars, entry.ids) == (2, {"imdb": "tt0113277", "tmdb": "949", "movielens": "6"})
    assert facts(read_history(wished, "x.csv")) == [("watchlist", "Heat", 1995, None)]


def test_trakt_pages_folders_and_single_files():
    heat = {"title": "Heat", "year": 1995, "ids": {"imdb": "tt0113277", "tmdb": 949}}
    rating = {"rated_at": "2022-03-04T05:06:07.000Z", "rating": 7, "movie": heat}
    show = {"listed_at": "2022-03-04T05:06:07.000Z", "show": {**heat, "ids": {"tmdb": 949}}}
    archive = zipped(
        {
            "ratings-movies-1.json": [rating, {"rated_at": None, "rating": 2, "movie": None}],
            "ann/watched/history.json": [{"watched_at": "2022-01-01T00:00:00Z", "movie": heat}],
            "lists-watchlist.json": [show],
            "lists-list-7-worst.json": [{"listed_at": "2022-01-01T00:00:00Z", "movie": heat}],
        }
    )
    rated, empty, watched, listed = read_history(archive, "x.zip").entries
    assert (rated.stars, rated.at) == (3.5, datetime(2022, 3, 4, 5, 6, 7, tzinfo=UTC))
    assert empty.skip == "No title or id."
    assert watched.kind == "watched"
    assert (listed.not_a_film, listed.ids) == ("a TV series", {})
    alone = read_history(json.dumps([rating]).encode("utf-16"), "x.json")
    assert facts(alone) == [("rating", "Heat", 1995, 3.5)]
