"""What a sync brings in, and what it leaves alone."""

from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from movies.models import Job, Link, Movie, Server
from movies.services.catalogue import facts, films
from movies.services.connections import library, links, syncing
from movies.services.curation import merging
from movies.services.imports import applying, batches, uploads
from movies.services.jobs import queue
from movies.services.ratings import marks, ratings
from tests.connections.steps import TITLES, films_of, on, only_jellyfin, run
from tests.support.sample import ALIEN, ALIENS, HEAT, MATRIX, SEVEN, TOY_STORY


def test_the_library_comes_in_with_its_facts_and_without_twins(home):
    server = home.server
    server.largest_page = 3
    home.films[HEAT].imdb = "tt0113277"
    server.add("Heat: Director's Cut", 2017, imdb="tt0113277")
    new = {"plot": "A storm.", "director": "Ada Vale", "cast": ("Bo Lin",), "genres": ("Drama",)}
    server.add("The Long Tide", 2026, "tt9900001", "990001", **new)
    server.add("The Long Tide", 2026, tmdb="990001")
    server.add("Our Holiday", cast=("x" * 300,), imdb="unknown")
    assert home.sync() == "Attic is synced, with 10 films.\n"

    tide, holiday = Movie.objects.filter(pk__gte=10**9).order_by("-title")
    assert home.owned == {*TITLES, tide.pk, holiday.pk}
    assert (str(tide), str(holiday)) == ("The Long Tide (2026)", "Our Holiday")
    assert (tide.plot, tide.runtime, tide.age_rating) == ("A storm.", 100, "PG-13")
    assert [genre.name for genre in tide.genres.all()] == ["Drama"]
    assert films.outside_ids([tide.pk])[tide.pk] == {"imdb": "tt9900001", "tmdb": "990001"}
    people = facts.people([tide.pk])[tide.pk]
    assert (people["directors"][0].name, people["cast"][0].name) == ("Ada Vale", "Bo Lin")


def test_plays_and_ratings_come_in_and_a_second_sync_writes_only_its_status(home):
    home.play(HEAT, on(1))
    home.account.play(home.server.add("Heat", 1995), on(5))
    home.rate(HEAT, 9)
    home.rate(ALIEN, 1)
    home.account.viewing(home.films[MATRIX]).at = on(2)  # started, and not finished
    home.sync()
    assert (home.marked(), home.stars) == ({HEAT: on(5)}, {HEAT: 4.5, ALIEN: 0.5})

    with CaptureQueriesContext(connection) as queries:
        home.sync()
    writes = [q["sql"] for q in queries if q["sql"].startswith(("INSERT", "UPDATE", "DELETE"))]
    assert {sql.split('"')[1] for sql in writes} == {"movies_job", "movies_server", "movies_link"}
    assert {request.command for request in home.server.requests} == {"GET"}


@only_jellyfin
def test_a_favourite_is_five_stars_unless_it_has_a_rating(home):
    for movie_id in (HEAT, ALIEN):
        home.account.viewing(home.films[movie_id]).favourite = True
    home.rate(ALIEN, 7)
    home.sync()
    assert home.stars == {HEAT: 5, ALIEN: 3.5}


def test_changes_on_the_server_follow_and_nothing_is_removed(home):
    home.play(HEAT, on(1))
    home.play(ALIEN, on(1))
    home.rate(HEAT, 4)
    home.sync()
    home.play(HEAT, on(9))
    home.rate(HEAT, 8)
    del home.account.viewings[home.films[ALIEN]]
    home.sync()
    assert (home.marked(), home.stars) == ({HEAT: on(9), ALIEN: on(1)}, {HEAT: 4})


def test_what_the_member_set_or_removed_stays_so(home):
    ratings.rate(home.member, HEAT, 2)
    for movie_id in (HEAT, ALIEN, MATRIX):
        home.play(movie_id, timezone.now() + timedelta(hours=1))
        home.rate(movie_id, 10)
    home.sync()
    ratings.rate(home.member, ALIEN, 1)
    ratings.unrate(home.member, MATRIX)
    marks.remove(home.member, MATRIX, "seen")
    home.rate(HEAT, 8)
    home.rate(ALIEN, 8)
    home.sync()
    assert (home.stars, set(home.marked())) == ({HEAT: 2, ALIEN: 1}, {HEAT, ALIEN})

    links.unlink(home.link)
    home.sync()
    assert (home.stars, set(home.marked())) == ({HEAT: 2, ALIEN: 1}, {HEAT, ALIEN})


def test_only_a_play_after_saving_takes_a_film_off_the_watchlist(home):
    for movie_id in (HEAT, ALIEN, MATRIX):
        marks.add(home.member, movie_id, "watchlist")
    home.member.marks.update(marked_at=on(5))
    home.play(HEAT, on(1))
    home.play(ALIEN, on(9))
    home.play(MATRIX)
    home.sync()
    assert set(home.marked("watchlist")) == {HEAT, MATRIX}
    links.unlink(home.link, take_back=True)
    assert home.marked("watchlist") == dict.fromkeys([HEAT, ALIEN, MATRIX], on(5))


def test_taking_back_leaves_what_the_member_has_made_their_own(home):
    ratings.rate(home.member, SEVEN, 3)
    home.play(HEAT, on(1))
    home.rate(HEAT, 4)
    home.rate(ALIEN, 8)
    home.sync()
    home.rate(HEAT, 6)
    home.sync()
    ratings.rate(home.member, ALIEN, 4)
    assert not batches.of(home.member)
    undone = links.unlink(home.link, take_back=True)
    assert (undone.reverted, undone.left) == (2, 1)
    assert (home.stars, home.marked(), home.owned) == ({SEVEN: 3, ALIEN: 4}, {}, set())
    assert not home.member.imports.exists()


@only_jellyfin
def test_what_was_kept_can_be_seen_and_undone_as_an_import(home, client):
    home.rate(HEAT, 8)
    home.sync()
    links.unlink(home.link)
    assert (home.stars, home.owned) == ({HEAT: 4}, set())
    [batch] = batches.of(home.member)
    client.force_login(home.member.user)
    assert "Member on Attic" in client.get(f"/imports/{batch.pk}/").text
    applying.undo(batch)
    assert home.stars == {}


@only_jellyfin
def test_undoing_a_file_never_lets_the_server_replace_the_members_rating(home):
    ratings.apply([ratings.Change(home.member.pk, HEAT, 2, on(1))])
    file = uploads.start(home.member, b"Title,Year,Stars,Date\nHeat,1995,3.5,2024-03-15\n", "a.csv")
    applying.apply(file)
    home.play(HEAT, on(20))
    home.rate(HEAT, 10)
    home.sync()
    applying.undo(file)
    assert home.stars == {HEAT: 1}


def test_each_member_owns_and_gets_only_their_own(home, make_member):
    child, account = make_member("child"), home.server.account("Child")
    account.barred = {home.films[ALIEN], home.films[ALIENS]}
    account.play(home.films[TOY_STORY], on(1))
    home.connect()
    home.connect(token=account.token, user="child")
    home.sync()
    assert (home.owned, films_of(child)) == (set(TITLES), set(TITLES) - {ALIEN, ALIENS})
    assert (home.marked(), child.marks.get().movie_id) == ({}, TOY_STORY)


def test_a_film_that_is_corrected_merged_or_deleted_is_followed(home):
    wrong, unwanted = home.server.add("se7en.1080p"), home.server.add("Our Holiday", 2020)
    home.server.add("Fuego", 1995)
    home.sync()
    merging.merge(Movie.objects.get(title="Fuego").pk, HEAT)
    films.delete([Movie.objects.get(title=unwanted.title).pk])
    wrong.title, wrong.year = "Seven", 1995
    home.sync()
    assert home.owned == {*TITLES, SEVEN}
    assert not Movie.objects.filter(title=unwanted.title).exists()


def test_a_large_library_is_not_read_again_for_a_play_or_a_new_film(home, monkeypatch):
    monkeypatch.setattr(library, "SMALL_LIBRARY", 4)
    monkeypatch.setattr(library, "NEWEST", 2)
    home.sync()
    home.play(HEAT, on(1))
    home.server.add("Seven", 1995)
    home.server.sent = 0
    home.sync()
    assert (home.marked(), home.owned) == ({HEAT: on(1)}, {*TITLES, SEVEN})
    assert home.server.sent <= 4

    home.server.films.remove(home.films[ALIEN])
    home.server.add("Fargo", 1996)
    home.sync()
    assert ALIEN not in home.owned and len(home.owned) == len(TITLES) + 1

    home.films[MATRIX].plot, home.films[MATRIX].revision = "A red pill.", 2
    Link.objects.update(listed_at=timezone.now() - timedelta(hours=25))
    home.sync()
    assert Movie.objects.get(pk=MATRIX).plot == "A red pill."


@only_jellyfin
def test_a_sync_starts_by_itself_when_it_is_due_and_leaves_one_job(home, settings):
    home.sync()
    live = Job.objects.filter(kind="sync", state="queued")
    for day in (1, 2):
        syncing.start_if_due()
        assert not live.exists()
        Server.objects.update(tried_at=timezone.now() - timedelta(minutes=6))
        home.play(HEAT, on(day))
        syncing.start_if_due()
        queue.wait(live.get())
        assert home.marked() == {HEAT: on(day)}
    assert Job.objects.filter(kind="sync", automatic=True).count() == 1
    settings.SYNC_MINUTES = 0
    Server.objects.update(tried_at=None)
    syncing.start_if_due()
    assert not live.exists()


@pytest.mark.parametrize("with_api_key", [False, True])
def test_the_playlist_is_private_and_follows_the_list(home, with_api_key):
    server = home.server
    home.sync()
    assert server.playlists == {}
    token = getattr(server, "API_KEY", None) if with_api_key else None
    home.connect("--playlist", token=token)
    home.rate(ALIEN, 10)
    home.sync()
    [playlist] = server.playlists.values()
    assert (playlist.name, playlist.owner, playlist.is_public) == ("For you", home.account, False)
    assert next(iter(playlist.entries.values())) is home.films[ALIENS]

    home.play(ALIENS, on(1))
    home.sync()
    assert set(playlist.entries.values()) == {
        film for id, film in home.films.items() if id not in (ALIEN, ALIENS)
    }
    server.requests.clear()
    run("sync")
    assert {request.command for request in server.requests} == {"GET"}

    server.playlists.clear()
    home.sync()
    assert [len(each.entries) for each in server.playlists.values()] == [len(TITLES) - 2]
