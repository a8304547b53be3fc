import json
import time
from datetime import timedelta

import pytest
from django.db.models import F

from movies.models import Artwork, ExternalId, Job
from movies.services.builds import rebuilds
from movies.services.catalogue.artwork import job, schedule, showing, tmdb
from movies.services.jobs import queue
from tests.support.sample import add_films

TOKEN = "a.long-read_access.token"


def as_json(**values):
    return json.dumps(values).encode()


def result(title, date, poster, votes=0):
    return {"title": title, "release_date": date, "poster_path": poster, "vote_count": votes}


def stint():
    return queue.wait(schedule.start_if_due())


def let_pass(time):
    Job.objects.update(finished_at=F("finished_at") - time)
    Artwork.objects.update(fetched_at=F("fetched_at") - time, due_at=F("due_at") - time)


def paths():
    return dict(Artwork.objects.values_list("pk", "poster_path"))


@pytest.fixture(autouse=True)
def key(db, settings, monkeypatch):
    settings.TMDB_KEY = TOKEN
    monkeypatch.setattr(tmdb, "REQUESTS_PER_SECOND", 1000)
    monkeypatch.setattr(tmdb, "TIMEOUT_SECONDS", 60)


@pytest.fixture
def films(outside):
    """Add films 1 to `count`, each with the same id at TMDB and a poster there."""

    def add(count):
        add_films({id: f"Film {id} (2000)" for id in range(1, count + 1)})
        for id in range(1, count + 1):
            ExternalId.objects.create(movie_id=id, source="tmdb", key=str(id))
            outside.answers[f"/movie/{id}"] = as_json(poster_path=f"/{id}.jpg", overview="A plot.")

    return add


def test_without_a_key_nothing_is_fetched_or_shown(films, settings, outside):
    films(1)
    stint()
    settings.TMDB_KEY = ""
    let_pass(timedelta(days=160))
    assert schedule.start_if_due() is None
    assert (showing.for_films([1]), showing.notice(), len(outside.requests)) == ({}, None, 1)


def test_posters_and_plots_are_fetched_once(films, outside):
    films(2)
    outside.answers["/movie/2"] = as_json(poster_path=None, overview="")
    stint()
    art = showing.Art(f"{outside.url}/w342/1.jpg", f"{outside.url}/w500/1.jpg", "A plot.")
    assert showing.for_films([1, 2, 3]) == {1: art}
    assert outside.requests[0].headers["Authorization"] == f"Bearer {TOKEN}"
    assert "not endorsed" in showing.notice().text
    assert schedule.start_if_due() is None
    add_films({3: "Untitled"})
    stint()
    assert len(outside.requests) == 2


def test_films_are_found_by_imdb_id_or_by_title_and_year(outside, settings):
    settings.TMDB_KEY = "0" * 32
    titles = ["Alien (1979)", "Heat (1995)", "Emma (1996)", "Matrix, The (1999)", "Rare (1950)"]
    add_films(dict(enumerate(titles, 1)))
    ExternalId.objects.create(movie_id=1, source="tmdb", key="9")
    ExternalId.objects.create(movie_id=1, source="imdb", key="tt0078748")
    found = {
        "Heat": [result("Heat", "1986-03-14", "/86.jpg"), result("Heat", "1995-12-15", "/95.jpg")],
        "Emma": [result("Emma", "1996-08-02", f"/{votes}.jpg", votes) for votes in (500, 200)],
        "The Matrix": [result("The Matrix", "1999-01-01", f"/{n}.jpg", n) for n in (2, 9000)],
        "Rare": [result("Rare Birds", "1950-01-01", "/no.jpg"), result("Rare", "", "/no.jpg")],
    }
    outside.answers = {
        "/movie/9": as_json(imdb_id="tt0000001", poster_path="/wrong.jpg"),
        "/find/tt0078748": as_json(movie_results=[{"poster_path": "/alien.jpg"}]),
        "/search/movie": lambda asked: asked.reply(as_json(results=found[asked.query["query"]])),
    }
    stint()
    assert paths() == {1: "/alien.jpg", 2: "/95.jpg", 3: "", 4: "/9000.jpg", 5: ""}
    assert all(asked.query["api_key"] == "0" * 32 for asked in outside.requests)


def test_a_429_ends_the_stint_for_as_long_as_tmdb_asks(films, outside):
    films(20)
    poster = outside.answers["/movie/1"]
    outside.answers["/movie/1"] = lambda asked: asked.reply(b"", 429, {"Retry-After": 600})
    stint()
    assert len(outside.requests) <= job.FILMS_AT_ONCE and 1 not in paths()
    let_pass(timedelta(seconds=300))
    assert schedule.start_if_due() is None
    let_pass(timedelta(seconds=301))
    outside.answers["/movie/1"] = poster
    stint()
    assert len(showing.for_films(range(30))) == 20


def test_requests_keep_to_the_rate(films, monkeypatch):
    films(8)
    monkeypatch.setattr(tmdb, "REQUESTS_PER_SECOND", 20)
    started = time.monotonic()
    stint()
    assert time.monotonic() - started >= 8 / 20


def test_a_film_without_an_answer_is_tried_later_and_keeps_what_it_had(films, outside, monkeypatch):
    films(3)
    stint()
    let_pass(timedelta(days=151))
    monkeypatch.setattr(tmdb, "TIMEOUT_SECONDS", 0.3)
    outside.answers["/movie/1"] = lambda asked: outside.closing.wait(60)
    outside.answers["/movie/2"] = lambda asked: asked.reply(b"", 500)
    outside.answers["/movie/3"] = b"<html>"
    assert stint().result["rest"] == job.OUTAGE_REST_SECONDS
    assert len(showing.for_films([1, 2, 3])) == 3
    monkeypatch.setattr(tmdb, "TIMEOUT_SECONDS", 60)
    outside.answers = {"/movie/1": as_json(poster_path="/new.jpg")}
    let_pass(job.RETRY_AFTER)
    stint()
    assert paths() == {1: "/new.jpg", 2: "", 3: ""}


def test_nothing_is_shown_or_kept_for_six_months(films):
    films(1)
    stint()
    let_pass(timedelta(days=180))
    assert showing.for_films([1]) == {}
    showing.forget_expired()
    assert not Artwork.objects.exists()


def test_odd_answers_are_not_stored_as_they_come(films, outside):
    films(1)
    outside.answers["/movie/1"] = as_json(poster_path='/../x"onload=.jpg', overview="a\0b\ud800")
    stint()
    assert showing.for_films([1]) == {1: showing.Art("", "", "a b?")}


def test_a_refused_key_is_reported_and_not_tried_at_once_again(films, outside):
    films(1)
    outside.answers["/movie/1"] = lambda asked: asked.reply(b"{}", 401)
    assert "refuses the key" in stint().error
    assert schedule.start_if_due() is None and not Artwork.objects.exists()


def test_it_gives_way_to_a_waiting_job(films):
    films(20)

    def ask_for_a_rebuild(_):
        if Artwork.objects.exists():
            rebuilds.request()

    queue.wait(schedule.start_if_due(), ask_for_a_rebuild)
    assert Artwork.objects.count() == job.FILMS_AT_ONCE
    assert schedule.start_if_due() is None
    queue.cancel(rebuilds.latest())
    stint()
    assert Artwork.objects.count() == 20
