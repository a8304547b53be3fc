import html
import json
import re

import pytest

from movies.models import Mark, Rating
from movies.services.catalogue import films as film_service
from movies.services.ratings import marks, ratings, tastes, visitors
from tests.pages.reading import HTMX, films, mark, my_stars, picks, post, rate, text, undo
from tests.support.sample import ALIEN, AMELIE, HEAT, MATRIX, TOY_STORY


def test_a_rating_can_be_given_changed_and_removed(anyone):
    assert "You gave 4.5 stars to Heat" in text(rate(anyone, HEAT, 4.5))
    rate(anyone, ALIEN, 3)
    rate(anyone, HEAT, 0.5)
    assert list(my_stars(anyone).items()) == [(HEAT, 0.5), (ALIEN, 3)]
    post(anyone, f"/films/{HEAT}/rate/", stars=0.5, remove=1)
    assert my_stars(anyone) == {ALIEN: 3}


def test_undo_restores_a_rating_and_its_place_in_time(anyone):
    rate(anyone, HEAT, 4)
    rate(anyone, ALIEN, 3)
    undo(anyone, rate(anyone, HEAT, 1))
    undo(anyone, post(anyone, f"/films/{HEAT}/rate/", remove=1))
    undo(anyone, rate(anyone, MATRIX, 5))
    assert list(my_stars(anyone).items()) == [(ALIEN, 3), (HEAT, 4)]


def test_the_receipt_tells_what_changed_in_the_list_on_the_screen(anyone):
    rate(anyone, ALIEN, 5)
    before = picks(anyone.get("/?genre=Comedy"))
    headers = {**HTMX, "HX-Current-URL": "http://testserver/?genre=Comedy"}
    receipt = anyone.post(f"/films/{TOY_STORY}/rate/", {"stars": 5}, headers=headers)
    after = picks(anyone.get("/?genre=Comedy"))
    moved = receipt.context["moved"]
    assert [move.film.id for move in moved.came_in] == [id for id in after if id not in before]
    assert {move.film.id for move in moved.left} == set(before) - set(after) - {TOY_STORY}
    assert moved.rose and all(after.index(m.film.id) < before.index(m.film.id) for m in moved.rose)
    assert f"Came in{moved.came_in[0].film.title}" in text(receipt)
    state = json.loads(html.unescape(re.search(r'data-state="(.*?)"', receipt.text)[1]))
    assert state["badges"][str(moved.came_in[0].film.id)] == "New"


def test_a_rating_is_saved_though_the_pages_filters_have_gone_stale(me):
    headers = {**HTMX, "HX-Current-URL": "http://testserver/?collection=999"}
    assert me.post(f"/films/{HEAT}/rate/", {"stars": 5}, headers=headers).status_code == 200
    assert my_stars(me) == {HEAT: 5}


def test_without_javascript_a_rating_returns_to_its_page_with_the_receipt(anyone):
    here = {"Referer": "http://testserver/films/?q=heat"}
    answer = anyone.post(f"/films/{HEAT}/rate/", {"stars": 4}, headers=here)
    assert answer.url == f"http://testserver/films/?q=heat#film-{HEAT}"
    page = anyone.get(answer.url)
    assert "You gave 4 stars to Heat" in text(page) and ">Undo</button>" in page.text


@pytest.mark.parametrize("referer", ["https://example.org/", "//example.org", "http://[", "x", ""])
def test_a_form_returns_to_no_other_site(me, referer):
    answer = me.post(f"/films/{HEAT}/rate/", {"stars": 4}, headers={"Referer": referer})
    assert answer.url == f"/films/{HEAT}/"


def test_the_watchlist_is_ranked_for_its_owner(anyone):
    for film in (1200, 3114):  # Aliens, Toy Story 2
        mark(anyone, film, "watchlist")
    rate(anyone, ALIEN, 5)
    assert films(anyone.get("/watchlist/")) == [1200, 3114]
    rate(anyone, ALIEN, 1)
    rate(anyone, TOY_STORY, 5)
    assert films(anyone.get("/watchlist/")) == [3114, 1200]
    undo(anyone, post(anyone, "/films/3114/mark/", remove="watchlist"))
    assert films(anyone.get("/watchlist/?genre=Animation")) == [3114]


@pytest.mark.parametrize(
    ("path", "fields"),
    [
        (f"/films/{HEAT}/rate/", {"stars": 4}),
        (f"/films/{HEAT}/mark/", {"add": "seen"}),
        (f"/films/{HEAT}/mark/", {"add": "hidden"}),
        (f"/start/{HEAT}/", {}),
    ],
)
def test_a_film_leaves_the_watchlist_until_that_is_undone(anyone, path, fields):
    mark(anyone, HEAT, "watchlist")
    receipt = post(anyone, path, **fields)
    assert "It has left your watchlist" in text(receipt)
    assert films(anyone.get("/watchlist/")) == []
    assert "It is back on your watchlist" in text(undo(anyone, receipt))
    assert films(anyone.get("/watchlist/")) == [HEAT]
    assert not my_stars(anyone) and not films(anyone.get("/seen/"))


def test_a_film_that_was_saved_again_survives_an_undone_rating(anyone):
    rate(anyone, HEAT, 4)
    mark(anyone, HEAT, "seen")
    mark(anyone, HEAT, "watchlist")
    undo(anyone, rate(anyone, HEAT, 2))
    assert (films(anyone.get("/watchlist/")), my_stars(anyone)) == ([HEAT], {HEAT: 4})
    assert "off the watchlist" not in text(anyone.get("/watchlist/"))


def test_the_watchlist_offers_to_drop_what_an_older_version_left_on_it(me, member):
    for film in (HEAT, ALIEN):
        mark(me, film, "watchlist")
    Mark.objects.create(rater=member, movie_id=HEAT, kind="seen")
    assert "you have rated, seen or hidden Heat." in text(me.get("/watchlist/"))
    assert films(me.post("/watchlist/", follow=True)) == [ALIEN]


def test_undo_can_be_sent_twice_and_never_takes_back_a_later_change(anyone):
    first = rate(anyone, HEAT, 3)
    second = rate(anyone, HEAT, 5)
    [token] = re.findall(r'name="undo" value="(.*?)"', first.text)
    refused = anyone.post(f"/films/{HEAT}/undo/", {"undo": token}, headers=HTMX)
    assert refused.status_code == 409 and my_stars(anyone) == {HEAT: 5}
    undo(anyone, second)
    undo(anyone, second)
    assert my_stars(anyone) == {HEAT: 3}


def test_a_change_that_changes_nothing_offers_no_undo(anyone):
    mark(anyone, HEAT, "seen")
    assert "Undo" not in text(mark(anyone, HEAT, "seen"))


def test_logging_in_keeps_the_method_and_applies_the_watchlist_rule(visitor, member):
    for film in (ALIEN, HEAT, MATRIX, AMELIE):
        marks.add(member, film, "watchlist")
    rate(visitor, ALIEN, 5)
    mark(visitor, HEAT, "hidden")
    mark(visitor, MATRIX, "seen")
    mark(visitor, MATRIX, "watchlist")
    visitor.post("/methods/", {"method": "centered"})
    fields = {"username": "member", "password": "correct horse"}
    page = visitor.post("/accounts/login/", fields, follow=True)
    assert tastes.of(member).watchlist == {MATRIX, AMELIE}
    assert "2 films that you rated, saw or hid left your watchlist" in text(page)
    assert "by the centered method" in text(page)


def test_signing_up_keeps_a_visitors_ratings_and_marks(visitor):
    stored = Rating.objects.count()
    rate(visitor, ALIEN, 5)
    rate(visitor, HEAT, 2)
    mark(visitor, AMELIE, "watchlist")
    before = picks(visitor.get("/"))
    assert Rating.objects.count() == stored
    password = "a long enough phrase"
    fields = {"username": "ada", "password1": password, "password2": password}
    page = visitor.post("/accounts/signup/", fields, follow=True)
    assert "We added your 2 ratings" in text(page)
    assert picks(page) == before
    taste = tastes.of(page.context["user"].rater)
    assert (list(taste.ratings.items()), taste.watchlist) == ([(ALIEN, 5), (HEAT, 2)], {AMELIE})
    visitor.post("/accounts/logout/")
    assert my_stars(visitor) == {}


def test_logging_in_never_overwrites_the_accounts_ratings(visitor, member):
    ratings.rate(member, ALIEN, 2)
    for film in (ALIEN, HEAT, MATRIX):
        rate(visitor, film, 5)
    film_service.delete([MATRIX])
    assert visitor.get("/").status_code == visitor.get("/taste/").status_code == 200
    fields = {"username": "member", "password": "correct horse"}
    page = visitor.post("/accounts/login/", fields, follow=True)
    assert tastes.of(member).ratings == {ALIEN: 2, HEAT: 5}
    assert "other ratings for 1 film" in text(page)


def test_two_overlapping_requests_of_a_visitor_both_count(visitor):
    rate(visitor, ALIEN, 5)
    slow_request = visitor.session
    assert visitors.taste(slow_request).ratings == {ALIEN: 5}
    rate(visitor, HEAT, 4)
    visitors.rate(slow_request, MATRIX, 3)
    assert my_stars(visitor) == {ALIEN: 5, HEAT: 4, MATRIX: 3}
    assert not slow_request.modified


def test_a_visitor_is_told_of_the_limit(visitor, monkeypatch):
    monkeypatch.setattr(visitors, "MAX_FILMS", 1)
    rate(visitor, ALIEN, 5)
    rate(visitor, ALIEN, 4)
    refused = visitor.post(f"/films/{HEAT}/rate/", {"stars": 5})
    assert refused.status_code == 400 and "Sign up for more" in text(refused)


def test_my_ratings_sort_filter_and_search(anyone):
    for film, stars in {HEAT: 3, ALIEN: 5, MATRIX: 1, AMELIE: 3}.items():
        rate(anyone, film, stars)
    for query, expected in {
        "": [AMELIE, MATRIX, ALIEN, HEAT],
        "sort=highest": [ALIEN, AMELIE, HEAT, MATRIX],
        "sort=lowest": [MATRIX, AMELIE, HEAT, ALIEN],
        "sort=oldest": [ALIEN, HEAT, MATRIX, AMELIE],
        "sort=title": [ALIEN, AMELIE, HEAT, MATRIX],
        "stars=3": [AMELIE, HEAT],
        "genre=Sci-Fi&year_from=1990": [MATRIX],
        "q=amelie": [AMELIE],
    }.items():
        assert films(anyone.get(f"/ratings/?{query}")) == expected, query


def test_my_taste_holds_the_figures_of_the_ratings(anyone):
    given = {HEAT: 0.5, ALIEN: 5, MATRIX: 4, TOY_STORY: 4}
    crowd = {id: [r.stars for r in Rating.objects.filter(movie=id)] for id in given}
    gaps = {id: given[id] - sum(stars) / len(stars) for id, stars in crowd.items()}
    anyone.get("/")
    for film, stars in given.items():
        rate(anyone, film, stars)
    page = anyone.get("/taste/")
    profile = page.context["profile"]
    assert {stars: n for stars, n in profile.by_stars.items() if n} == {0.5: 1, 4: 2, 5: 1}
    assert [(each.label, each.count) for each in profile.by_decade] == [("1970s", 1), ("1990s", 3)]
    [science] = [each for each in profile.by_genre if each.label == "Sci-Fi"]
    assert (science.count, science.average) == (2, 4.5)
    assert science.above_crowd == pytest.approx((gaps[ALIEN] + gaps[MATRIX]) / 2)
    assert [each.film.id for each in profile.liked_less] == [HEAT]
    assert profile.liked_more[0].film.id == ALIEN
    assert "You liked these less than most" in text(page)
