"""Exports that have no rules of their own are read by what their columns say."""

import json
from datetime import UTC, date, datetime
from zoneinfo import ZoneInfo

import pytest

from movies.formats.dates import day_of
from movies.formats.entries import Answers, Question
from movies.formats.history import read_history
from tests.imports.files import IMDB, text, workbook, zipped

HEAT, ALIEN, UP = (
    {"title": t, "year": y} for t, y in [("Heat", 1995), ("Alien", 1979), ("Up", 2009)]
)
RATED, SEEN, PLANNED = (
    ("rating", "Heat", 4.5),
    ("watched", "Up", None),
    ("watchlist", "Alien", None),
)
EXPORTS = {
    "statuses and types": text(
        "media_id,source,media_type,title,score,status",
        "949,tmdb,movie,Heat,9,Completed",
        "14160,tmdb,movie,Up,,Completed",
        "348,tmdb,movie,Alien,,Planning",
        "578,tmdb,movie,Jaws,,Dropped",
        "OL1,openlibrary,book,Emma,8,Completed",
    ),
    "a status under the heading Watchlist": text(
        "Title,Type,Watchlist,Rating",
        "Heat,movie,completed,9",
        "Up,movie,completed,0",
        "Alien,movie,plan to watch,",
        "Lost,tv show,completed,8",
    ),
    "statuses and types under unknown headings": text(
        "title,section,where,score",
        "Heat,movie,completed,9",
        "Up,Documentary,completed,",
        "Alien,movie,plan_to_watch,0/10",
        "Jaws,Hörspiel,completed,7",
        "Emma,book,completed,8",
    ),
    "files that are named for other media, and a plain list": zipped(
        {
            "movie_ratings.csv": text("title,stars", "Heat,4.5"),
            "tv_ratings.csv": text("title,stars", "Fargo,4.5"),
            "my-books.csv": text("title,stars", "Emma,4.5"),
            "watched.txt": text("Up"),
            "watchlist.txt": text("Alien"),
            "README.txt": text("Jaws"),
        }
    ),
    "ticks": text(
        "Film,Stars,Checked,Watchlist",
        "Heat,4.5,yes,no",
        "Up,,yes,no",
        "Alien,,no,yes",
        "Jaws,,no,no",
    ),
    "wrapped films": {
        "movies": [
            {"status": "completed", "user_rating": 9, "movie": {**HEAT, "rating": 2}},
            {"status": "completed", "movie": UP},
            {"status": "plantowatch", "last_watched_at": None, "movie": ALIEN},
        ],
        "shows": [{"status": "completed", "show": {"title": "Lost"}}],
    },
    "lists of reviews and viewings": [
        {**HEAT, "lot": "movie", "reviews": [{"rating": "90"}]},
        {**UP, "lot": "movie", "seen_history": [{"ended_on": "2024-01-02"}]},
        {**ALIEN, "lot": "movie", "collections": ["Owned", "Watchlist"]},
    ],
    "named files": zipped(
        {
            "ratings.csv": text("title,userRating", "Heat,9"),
            "history.csv": text("title,watchedAt", "Up,2024-01-02"),
            "watchlist.csv": text("title,addedAt", "Alien,2024-01-02"),
            "searches.csv": text("title,device", "Jaws,Phone"),
        }
    ),
    "named sheets": workbook(
        Seen=[["Title", "Stars"], ["Heat", 4.5], ["Up"]],
        Wishlist=[["Title"], ["Alien"]],
        Series=[["Title", "Stars"], ["Lost", 3]],
    ),
}


def read(data, name="export", **answers):
    data = data if isinstance(data, bytes) else json.dumps(data).encode()
    return read_history(data, name, Answers.parse(answers))


def brought(history):
    return [(e.kind, e.title, e.stars) for e in history.entries if not (e.skip or e.not_a_film)]


@pytest.mark.parametrize("layout", EXPORTS)
def test_each_layout_gives_the_same_history(layout):
    assert brought(read(EXPORTS[layout])) == [RATED, SEEN, PLANNED]


def test_a_media_servers_library_gives_what_was_played_with_its_ids():
    played = {"Played": True, "LastPlayedDate": "2024-01-02T03:04:05Z"}
    items = [
        {"Name": "Up", "Type": "Movie", "ProviderIds": {"Tmdb": "14160"}, "UserData": played},
        {"Name": "Jaws", "Type": "Movie", "UserData": {"Played": False, "IsFavorite": True}},
    ]
    history = read({"Items": items})
    assert brought(history) == [SEEN]
    assert (history.entries[0].ids, history.entries[0].at.day) == ({"tmdb": "14160"}, 2)
    guids = [{"id": "imdb://tt0113277"}, {"id": "tmdb://949"}]
    item = {**HEAT, "ratingKey": "7", "rating": 3.0, "userRating": 9.0, "Guid": guids}
    (entry,) = read({"MediaContainer": {"Metadata": [item]}}).entries
    assert (entry.stars, entry.ids) == (4.5, {"imdb": "tt0113277", "tmdb": "949"})


def test_profiles_are_asked_about_and_thumbs_are_read():
    data = text(
        "Profile Name,Title Name,Rating Type,Star Value,Thumbs Value",
        "Mo,Heat,thumb,,2",
        "mo,Jaws,thumb,,1",
        "Mo,Up,star,0,0",
        "Jo,Heat,star,2,1",
    )
    with pytest.raises(Question, match="several people") as question:
        read(data)
    assert [value for value, _ in question.value.options] == ["Mo", "Jo"]
    assert brought(read(data, profile="Mo")) == [("rating", "Heat", 5), ("rating", "Jaws", 1)]


def test_previews_false_starts_and_episodes_are_not_seen_films():
    data = text(
        "Start Time,Duration,Title,Supplemental Video Type",
        "2024-01-02 20:00:00,01:30:00,Up,",
        "2024-01-02 20:00:00,00:00:09,Jaws,",
        "2024-01-02 20:00:00,00:30:00,Heat,TRAILER",
        "2024-01-02 20:00:00,00:50:00,Alien: Season 1: Pilot,",
    )
    assert brought(read(data)) == [SEEN]


@pytest.mark.parametrize("name", ["checkins.csv", "My Favourites.csv"])
def test_a_name_can_say_that_a_list_is_of_seen_films(name):
    assert brought(read(text(f"Position,{IMDB}", "1,tt1049413,,,Up"), name)) == [SEEN]


def test_every_line_of_a_plain_list_is_read():
    titles = read(text("1. Up (2009)", "- I, Robot", "1917"), kind="watched").entries
    assert [(e.title, e.year) for e in titles] == [("Up", 2009), ("I, Robot", None), ("1917", None)]
    ids = read(text("tt0113277", "tt1049413"), kind="watched").entries
    assert [entry.ids["imdb"] for entry in ids] == ["tt0113277", "tt1049413"]


def test_the_notes_name_the_columns_used_and_unused():
    notes = read(text("Title,Stars,Premiere night", "Heat,4,2024-01-02")).notes
    assert notes[0] == "Columns used: Title, Stars. Not used: Premiere night."


@pytest.mark.parametrize("zone", ["Pacific/Pago_Pago", "America/New_York", "Pacific/Kiritimati"])
def test_a_date_without_a_time_is_the_same_day_everywhere(zone):
    (entry,) = read(text("Title,Stars,Date", "Heat,4,2024-03-01")).entries
    assert day_of(entry.at, ZoneInfo(zone)) == date(2024, 3, 1)


def test_a_date_with_a_time_is_the_local_day():
    assert day_of(datetime(2024, 3, 1, 1, tzinfo=UTC), ZoneInfo("America/New_York")).day == 29


@pytest.mark.parametrize(
    ("heading", "brief", "whole"),
    [
        ("Minutes Watched", 2, 95),
        ("seconds_played", 95, 5700),
        ("Duration", "00:00:06", "01:36:00"),
        ("Progress", "3%", "100%"),
    ],
)
def test_a_false_start_is_not_a_viewing(heading, brief, whole):
    data = text(f"Title,Watched At,{heading}", f"Heat,2024-01-01,{brief}", f"Up,2024-01-02,{whole}")
    entries = read_history(data, "log.csv").entries
    assert [(entry.kind, entry.title) for entry in entries if not entry.skip] == [("watched", "Up")]


def test_a_date_is_known_by_its_values_unless_it_is_the_films():
    data = text("Title,In cinemas,Stars,Logged", "Heat,1995-12-15,4,2024-01-02")
    assert read_history(data, "log.csv").entries[0].at == datetime(2024, 1, 2, tzinfo=UTC)


@pytest.mark.parametrize("heading", ["Account No", "household_member", "Author", "Reviewed by"])
def test_people_who_rate_the_same_film_are_told_apart(heading):
    data = text(f"{heading},Title,Stars", "ann,Heat,4.5", "bob,Heat,2", "bob,Up,3")
    with pytest.raises(Question, match="several people"):
        read_history(data, "club.csv")


def test_whoever_picked_a_film_is_not_taken_for_its_rater():
    data = text("Picked by,Title,Stars", "ann,Heat,4.5", "bob,Up,3")
    assert len(read_history(data, "club.csv").entries) == 2
