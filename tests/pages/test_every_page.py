"""What holds for all pages: bad input, privacy, escaping, odd sites and query counts."""

import re

import pytest
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext

from movies.models import Movie, Rating
from movies.services.catalogue import films as film_service
from movies.services.catalogue import snapshots
from movies.services.ratings import marks, ratings
from movies.services.sharing import collections, feeds, nights
from tests.pages.reading import HTMX, films, my_stars, rate, text
from tests.support import sample
from tests.support.sample import ALIEN, HEAT

LISTS = [
    "/",
    "/films/",
    "/films/1/",
    "/similar/?like=1",
    "/methods/",
    "/watchlist/",
    "/ratings/",
    "/seen/",
    "/not-interested/",
]
PAGES = [*LISTS, "/start/", "/taste/", "/similar/", "/collections/", "/nights/", "/search/?q=a"]
ODD = ["\0", "nan", "-1", "9" * 30, "9" * 5000, "²", "٣", "1,,x", "<b>", "\ufffd", "1e999", " "]


def members_pages(member):
    shelf, night = collections.create(member, "Shelf"), nights.start(member)
    return ["/feeds/", f"/collections/{shelf.pk}/", f"/nights/{night.token}/"]


@pytest.mark.parametrize(
    ("query", "status", "cause"),
    [
        ("method=magic", 400, "Unknown method 'magic'"),
        ("genre=Polka", 400, "Unknown genre 'Polka'"),
        ("fame=very", 400, "Unknown fame"),
        ("page=-1", 400, "bad “page”"),
        ("page=99999999", 400, "bad “page”"),
        ("year_from=abc", 400, "bad “year_from”"),
        ("year_from=2000&year_to=1990", 400, "backwards"),
        ("collection=7", 404, "no collection 7"),
    ],
)
def test_a_bad_address_names_its_cause_on_every_list(me, query, status, cause):
    for path in LISTS:
        answer = me.get(f"{path}{'&' if '?' in path else '?'}{query}")
        assert (answer.status_code, cause in text(answer)) == (status, True), path


@pytest.mark.parametrize(
    ("path", "status", "cause"),
    [
        ("/films/987654/", 404, "no film with the id 987654"),
        (f"/films/{10**30}/", 404, "no film"),
        ("/films/987654/why/", 404, "no film"),
        ("/films/?sort=best", 400, "Unknown sort"),
        ("/ratings/?stars=0.3", 400, "steps of 0.5"),
        ("/similar/?like=987654", 404, "no film"),
        ("/similar/?like=1&unlike=1", 400, "both like and unlike"),
        ("/similar/?like=" + ",".join(map(str, range(10_000))), 400, "at most 200"),
        (f"/collections/{10**30}/", 404, "no collection"),
        ("/nights/none/", 404, "has ended"),
        ("/nowhere/", 404, "no page at this address"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_what_is_not_there_is_named(visitor, path, status, cause):
    answer = visitor.get(path)
    assert answer.status_code == status and cause in text(answer)


@pytest.mark.parametrize("stars", ["0.3", "NaN", "0", "5.5", "", "many"])
def test_bad_stars_are_refused_in_a_toast_and_change_nothing(anyone, stars):
    rate(anyone, HEAT, 4)
    answer = anyone.post(f"/films/{HEAT}/rate/", {"stars": stars}, headers=HTMX)
    assert (answer.status_code, answer["HX-Retarget"]) == (400, "#toast")
    assert "Stars must be 0.5 to 5" in text(answer)
    assert my_stars(anyone) == {HEAT: 4}


@pytest.mark.slow
def test_odd_values_never_break_a_page_or_a_form(staff, client_of):
    client = client_of(staff)
    rate(client, ALIEN, 5)
    _, shelf, night = members_pages(staff)
    asked = {
        "/": "genre without_genre decade year_to fame collection method page",
        "/ratings/": "q sort stars",
        "/similar/": "like unlike q",
        "/start/": "shown q",
        "/films/1/why/": "rater like page method",
        "/search/": "q",
    }
    posted = {
        "/films/1/rate/": "stars amends",
        "/films/1/undo/": "undo",
        "/films/1/mark/": "add remove",
        "/start/1/": "shown",
        "/methods/": "method",
        "/current/": "current",
        "/feeds/": "kind size",
        "/collections/new/": "name",
        f"{shelf}films/": "add remove",
        f"{shelf}edit/": "name",
        f"{shelf}file/": "file",
        "/nights/new/": "name",
        f"{night}attendance/": "action",
        "/theme/": "theme",
    }
    for send, names_of in ((client.get, asked), (client.post, posted)):
        for path, names in names_of.items():
            for fields in ({name: value} for name in names.split() for value in ODD):
                assert send(path, fields, headers=HTMX).status_code < 500, (path, fields)


def test_a_form_without_its_token_is_explained(site):
    answer = Client(enforce_csrf_checks=True).post("/films/1/rate/", {"stars": 5})
    assert answer.status_code == 403 and "That form has expired" in text(answer)


def test_a_fault_gets_the_error_page(site, monkeypatch):
    monkeypatch.setattr(snapshots, "current", lambda: 1 / 0)
    answer = Client(raise_request_exception=False).get("/")
    assert answer.status_code == 500 and "The projector has jammed" in text(answer)


def test_no_page_may_be_cached_or_holds_inline_code(me, member):
    rate(me, ALIEN, 5)
    for path in [*PAGES, *members_pages(member), "/films/1/why/"]:
        page = me.get(path)
        assert page.status_code == 200, path
        assert {"private", "no-store"} <= set(page["Cache-Control"].split(", ")), path
        assert not re.search(r"<style|<script(?![^>]* src=)|\s(style|on[a-z]+)=", page.text), path


def test_titles_and_names_stay_text(site, make_member, client_of):
    markup = '<i id="x">{0}&'
    Movie.objects.update(title=f"{markup}: {markup}", aliases=[markup], tags=[markup])
    film_service.set_genres({ALIEN: [markup], 1: [markup]})
    film_service.changed()
    member = make_member(markup)
    client = client_of(member)
    pages = [rate(client, ALIEN, 5), rate(client, HEAT, 5)]
    shelf, night = collections.create(member, markup), nights.start(member, markup)
    client.post(f"/collections/{shelf.pk}/films/", {"add": 1})
    paths = [*PAGES, "/films/1/why/", f"/collections/{shelf.pk}/", f"/nights/{night.token}/"]
    pages += [client.get(path) for path in paths]
    pages += [client.get(path, {"q": markup}) for path in ("/films/", "/search/", "/similar/")]
    for page in pages:
        assert page.status_code == 200 and "<i id" not in page.text.lower(), page.request


def test_an_empty_site_and_one_without_a_model_have_every_page(make_member, client):
    member = make_member("first")
    client.force_login(member.user)
    paths = [*PAGES, *members_pages(member)]
    for path in paths:
        assert client.get(path).status_code == (404 if "1" in path and path in PAGES else 200)
    assert "No films yet" in text(client.get("/"))
    sample.add_films({1: "Toy Story (1995)", 2: "Untitled"})
    assert 'aria-label="4.5 stars"' in client.get("/").text
    rate(client, 2, 4.5)
    assert [client.get(path).status_code for path in paths] == [200] * len(paths)
    assert films(client.get("/")) == [1] and "No model is ready yet" in text(client.get("/"))


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize("a_dislike", [False, True])
def test_a_site_of_likes_shows_no_stars(me, a_dislike):
    rated = Rating.objects.values_list("rater_id", "movie_id")
    ratings.apply([ratings.Change(rater, film, 10) for rater, film in rated])
    if a_dislike:
        rate(me, HEAT, 1)
    sample.rebuild()
    assert "You liked Alien" in text(rate(me, ALIEN, 5))
    for path in [*PAGES, "/films/1/why/"]:
        page = me.get(path)
        assert not re.search(r'class="(stars?|predicted|histogram)\b', page.text), path
        assert not re.search(r"[\d.]+ stars?\b|five stars", text(page)), path
    assert 'aria-label="Like"' in me.get("/").text


@pytest.mark.django_db(transaction=True)
def test_a_new_site_with_only_five_star_ratings_still_asks_for_stars(make_member, client):
    sample.add_films({1: "Toy Story (1995)", 2: "Jumanji (1995)"})
    ratings.rate(make_member("first"), 1, 5)
    sample.rebuild()
    assert 'aria-label="4.5 stars"' in client.get("/").text


@pytest.mark.slow
def test_query_counts_stay_flat_as_rows_double(me, member, make_member, settings):
    settings.TMDB_KEY = "a key"
    ids = iter(Movie.objects.order_by("-pk").values_list("pk", flat=True))
    shelf, night = collections.create(member, "Shelf"), nights.start(member)
    paths = [*PAGES, "/feeds/", f"/collections/{shelf.pk}/", f"/nights/{night.token}/"]
    paths += ["/films/1/why/", f"/feeds/{feeds.create(member, 'watchlist').token}.json"]

    def counts_after_adding(rows):
        for _ in range(rows):
            film = next(ids)
            friend = make_member(f"friend{film}")
            for rater in (member, friend):
                ratings.rate(rater, film, 5)
            for kind in ("watchlist", "seen", "hidden"):
                marks.add(member, next(ids), kind)
            collections.add_films(shelf, [film])
            collections.create(friend, "Theirs", shared=True)
            feeds.create(member, "top")
            nights.join(night, friend)
            nights.join(nights.start(friend), member)
        counts = {}
        for path in paths:
            me.get(path)
            with CaptureQueriesContext(connection) as queries:
                assert me.get(path).status_code == 200
            counts[path] = len(queries)
        return counts

    few = counts_after_adding(4)
    assert counts_after_adding(4) == few
    assert max(few.values()) <= 17


def test_the_theme_is_remembered(visitor):
    assert 'data-theme="dark"' in visitor.post("/theme/", {"theme": "dark"}, follow=True).text
    assert "data-theme" not in visitor.post("/theme/", {"theme": "auto"}, follow=True).text
