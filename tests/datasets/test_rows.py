"""Ratings as people and spreadsheets save them."""

import random
from datetime import UTC, datetime

import pytest
from django.core.management import CommandError

from movies.formats import layout
from movies.formats.datasets import spill, tables
from movies.models import Movie, Rating
from tests.datasets.samples import stars

CLEAN = "user,movie,rating\nann,A,4.5\nann,B,1\nbob,A,3\n"
EXPECTED = {("ann", "A"): 4.5, ("ann", "B"): 1, ("bob", "A"): 3}


def rated(*values):
    return "user,movie,rating\n" + "".join(f"u{n},A,{value}\n" for n, value in enumerate(values))


def dated(*dates):
    return "user;movie;rating;date\n" + "".join(f"u{n};A;4.5;{at}\n" for n, at in enumerate(dates))


def moments():
    return list(Rating.objects.order_by("rater__key").values_list("rated_at", flat=True))


@pytest.mark.parametrize(
    "text",
    [
        CLEAN.replace(",", ";").replace(".", ","),
        CLEAN.replace(",", "\t").encode("utf-16"),
        CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace(",", " , "),
        CLEAN.replace("\n", ",,\n"),
        CLEAN.replace("\n", "\n\n,,\n"),
        CLEAN.replace("user,movie,rating", "User ID,FILM,Stars"),
        "Our club's ratings\n\n" + CLEAN.rstrip(),
        CLEAN.replace("bob", "user,movie,rating\nbob"),
        CLEAN.removeprefix("user,movie,rating\n"),
        'user,movie,rating,note\nann,A,4.5,"two\nlines"\nann,B,1,"stray\nbob,A,3,\n',
    ],
)
def test_every_spelling_gives_the_clean_result(load, text):
    assert "Skipped" not in load(text)
    assert stars() == EXPECTED


def test_ids_stay_text_but_lose_what_a_spreadsheet_added(load):
    load('user,movie,rating\n007,A,4.5\n7,A,1\n8.0,B,2\n"1,200",B,3\nNA,B,4\n1e+05,B,5\n')
    assert stars() == {
        ("007", "A"): 4.5,
        ("7", "A"): 1,
        ("8", "B"): 2,
        ("1200", "B"): 3,
        ("NA", "B"): 4,
        ("100000", "B"): 5,
    }


@pytest.mark.parametrize(
    ("values", "options", "expected"),
    [
        ([1, 3, 5], [], [1, 3, 5]),
        ([0, 7, 10], [], [0.5, 3.5, 5]),
        ([25, 64, 100], [], [1.5, 3, 5]),
        (["8/10", "★★★½", "40%"], [], [4, 3.5, 2]),
        ([1, 2, 4], ["--scale", "4"], [1.5, 2.5, 5]),
        ([1, 0, 1], [], [5, 1, 5]),
        ([1, -1], [], [5, 1]),
        (["Up", "down", "👍", "FALSE"], [], [5, 1, 5, 1]),
        (["true", "false"], [], [5, 1]),
        ([1, 1], [], [5, 5]),
        ([17, 2], ["--scale", "likes"], [5, 5]),
    ],
)
def test_scales(load, values, options, expected):
    load(rated(*values), *options)
    assert [value for _, value in sorted(stars().items())] == expected


@pytest.mark.parametrize(
    ("heading", "cells", "expected"),
    [
        ("Rating (1-10)", [4, 3], [2, 1.5]),
        ("event_type", ["like", "Dislike"], [5, 1]),
        ("event_time", [1_600_000_000, 1_600_000_001], [5, 5]),
    ],
)
def test_a_plain_column_under_an_unusual_heading(load, heading, cells, expected):
    load(rated(*cells).replace("rating", heading))
    assert [value for _, value in sorted(stars().items())] == expected


@pytest.mark.parametrize("runtime", ["120", "1.20E+02", "120.4"])
def test_runtimes(load, runtime):
    load(f"user,movie,rating,runtime\nann,A,4.5,{runtime}\n")
    assert Movie.objects.get().runtime == 120


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("user,movie,subscribed\na,A,no\n", "Does “subscribed” hold ratings"),
        (rated(1, 2, 3), "from 1 to 3, on no plain scale"),
        (rated(-1, 0, 1), "no plain scale"),
        (rated(-9.5, -3, 7, 8, 10), "no plain scale"),
        (rated(0.1, 0.55, 1), "no plain scale"),
        (rated("good", "bad"), "Most rows cannot be used: 2 rows with a value that is no rating"),
        ("user,movie,rating,score\na,A,5,7\n", "could be “rating” or “score”"),
        ("user,movie,punkte\na,A,5\n", "Does “punkte” hold ratings"),
        ("Name,Film,Stars\nAnn,A,5\n", "no user column"),
        ("wer,was,rating\na,A,5\n", "no user column. The columns are: wer, was, rating"),
        ("user,movie,rating\na,A,4,5\nb,A,3,5\n", "more cells than columns"),
        ("1,2,978300760\n1,3,978300761\n", "no plain scale"),
        (dated("01/02/2020"), "--date-order"),
        (dated("13/02/2020", "02/13/2020"), "mix day first"),
    ],
)
def test_what_is_unclear_is_asked(load, text, cause):
    with pytest.raises(CommandError, match=cause):
        load(text)
    assert not Rating.objects.exists()


def test_a_persons_name_and_a_ratings_year_are_not_the_films(load):
    load("user,name,movie,rating,year\nu1,Ann,M1,4.5,2020\nu2,Bob,M1,2,2021\n")
    assert stars() == {("u1", "M1"): 4.5, ("u2", "M1"): 2}


def test_columns_can_be_named_or_numbered(load):
    options = ["--user-column", "Wer", "--film-column", "2", "--rating-column", "score"]
    load("wer,was,rating,score\na,A,5,7\n", *options)
    assert stars() == {("a", "A"): 3.5}


def test_bad_rows_are_counted_with_a_line_and_the_rest_is_loaded(load):
    good = "".join(f"u{n},A,4.5\n" for n in range(30))
    bad = "x,A,45\nx,B,NaN\n,A,3\nx,,3\nx,C\nx,D,4,5\n1.23457E+11,A,3\nx,E,1e999\nx,F,-1\n"
    said = load(f"user,movie,rating\n{good}\n{bad}")
    assert len(stars()) == 30 and "1 film (1 new" in said
    assert "Skipped 4 rows with a value that is no rating (out of 5) (line 33: “45”)" in said
    assert "Skipped 2 rows with no usable user id (line 35)" in said
    assert "Skipped 1 row with no usable film id (line 36)" in said
    assert "Skipped 1 row with no rating (line 37)" in said
    assert "Skipped 1 row with more cells than columns (line 38" in said


@pytest.mark.parametrize(
    ("tail", "cause"), [(b"a\0b,A,3\n", "Line 32 has a NUL"), (b"\xe9,A,3\n", "UTF-8")]
)
def test_damage_far_into_a_file(load, monkeypatch, tail, cause):
    monkeypatch.setattr(layout, "SAMPLE_BYTES", 100)
    with pytest.raises(CommandError, match=cause):
        load(rated(*[4.5] * 30).encode() + tail)


@pytest.mark.parametrize(
    "date",
    [
        "1581595200",
        "1581595200000",
        "2020-02-13T13:00:00+01:00",
        "2020-02-13 12:00:00",
        "2020/02/13 12:00",
        "13.02.2020 12:00",
        "2/13/2020 12:00 PM",
        "13 Feb 2020 12:00",
        "43874,5",
        "20200213120000",
    ],
)
def test_dates(load, date):
    load(dated(date, ""))
    assert moments() == [datetime(2020, 2, 13, 12, tzinfo=UTC), None]


def test_a_date_in_a_later_block_settles_the_order(load, monkeypatch):
    monkeypatch.setattr(tables, "BLOCK_CHARACTERS", 1)
    load(dated("01/02/2020", "03/03/2020", "25/02/2020"))
    assert [(at.day, at.month) for at in moments()] == [(1, 2), (3, 3), (25, 2)]


def test_a_bad_date_costs_only_the_date(load):
    said = load(dated("soon", "2999-01-01", "inf", "01/02/2020"), "--date-order", "mdy")
    assert moments() == [None, None, None, datetime(2020, 1, 2, tzinfo=UTC)]
    assert "Took no date from 3 rows" in said


@pytest.mark.parametrize("seed", range(3))
def test_blocks_and_groups_give_what_a_plain_reading_does(load, monkeypatch, seed):
    """Of repeated ratings the latest counts, and of equally late ones the last."""
    rng = random.Random(seed)
    monkeypatch.setattr(tables, "BLOCK_CHARACTERS", rng.randrange(2000, 5000))
    monkeypatch.setattr(spill, "GROUP_ROWS", rng.randrange(20, 600))
    rows = [
        (f"u{int(40 * rng.random() ** 3)}", f"f{rng.randrange(30)}", rng.randint(1, 10) / 2, time)
        for time in rng.choices([0, 10**9, 10**9 + 1, 10**9 + 2], k=1000)
    ]
    plain = {
        (user, film): (value, time)
        for user, film, value, time in sorted(rows, key=lambda row: row[3])
    }
    said = load(
        "user,item,rating,timestamp\n" + "".join(",".join(map(str, row)) + "\n" for row in rows)
    )
    assert stars() == {pair: value for pair, (value, _) in plain.items()}
    stored = Rating.objects.values_list("rater__key", "movie__title", "rated_at")
    assert all((at.timestamp() if at else 0) == plain[user, film][1] for user, film, at in stored)
    assert f"Left out {len(rows) - len(plain)} ratings" in said


@pytest.mark.parametrize("options", [[], ["--name", "service"]])
def test_ids_that_a_file_tells_apart_stay_apart(load, options):
    ids = ["12.345", "12345", "7.0", "7", "a b", "a  b"]
    load("user,movie,rating\n" + "".join(f"{id},{id},4.5\n" for id in ids), *options)
    assert sorted(user for user, _ in stars()) == sorted(ids)
    assert Movie.objects.count() == len(ids)


def test_a_services_ids_are_never_tidied(load):
    load("user,movie,rating\n7.0,1.200,4.5\n", "--name", "service")
    assert stars() == {("7.0", "1.200"): 4.5}


def test_a_spreadsheet_may_have_changed_the_ids_in_only_one_file(load):
    films = "id,title\n1200,Aliens (1986)\n007,Dr. No (1962)\n"
    load({"films.csv": films, "ratings.csv": 'user,item,rating\nu,"1,200",4.5\nu,7.0,2\n'})
    assert stars() == {("u", "Aliens"): 4.5, ("u", "Dr. No"): 2}


def test_a_title_with_an_invisible_joiner_is_a_film(load):
    title = "Lab \N{WOMAN}\N{ZERO WIDTH JOINER}\N{MICROSCOPE}"
    load(f"user,title,year,rating\nann,{title},2001,4.5\n")
    assert stars() == {("ann", title): 4.5}


@pytest.mark.parametrize("heading", ["feedback_type", "Event", "type", "what"])
def test_only_the_events_that_give_an_opinion_are_ratings(load, heading):
    events = ["like", "view", "view", "read", "star", "dislike", "click"]
    said = load(rated(*events).replace("rating", heading))
    assert stars() == {("u0", "A"): 5, ("u4", "A"): 5, ("u5", "A"): 1}
    assert "3 ratings and 3 views" in said
    assert "Left out 1 row with no like, dislike, view or play (“read”)" in said


@pytest.mark.parametrize(
    ("text", "cause", "answer", "expected"),
    [
        ("user,item,action\na,A,rent\n", "No row is a like.*--scale", ["--scale", "likes"], 1),
        (
            "user,item,event_type,value\na,A,view,1\na,B,like,1\n",
            "“value” or “event_type”.*--rating-column",
            ["--rating-column", "event_type"],
            1,
        ),
    ],
)
def test_events_that_may_be_likes_are_asked_about(load, text, cause, answer, expected):
    with pytest.raises(CommandError, match=cause):
        load(text)
    load(text, *answer)
    assert len(stars()) == expected
