"""Watches, the trend and the choice of how current a list is, on the pages and in the API."""

import pytest

from movies.services.imports import applying, exports, uploads
from movies.services.ratings import raters, tastes
from tests.pages.reading import films, link, mark, picks, rate, text
from tests.support.sample import ALIEN, ALIENS, AMELIE, HEAT, STAR_WARS, TOY_STORY
from tests.support.trends import rush_to_see


def test_watches_alone_make_a_personal_page(anyone):
    assert "is now your own" in text(mark(anyone, ALIEN, "seen"))
    assert "Came in" in text(mark(anyone, TOY_STORY, "seen"))
    page = anyone.get("/")
    assert ALIENS in picks(page) and len(set(films(page))) == len(films(page)) == 24 + 2 * 6
    assert "From the 2 films that you have seen" in text(page)
    assert "Pick your favourites" not in text(page)
    assert "Because you watched <b>Alien</b>" in page.text
    rows = [(shelf.row.lead_in, shelf.row.heading) for shelf in page.context["shelves"]]
    assert rows == [("Because you watched", "Toy Story"), ("Because you watched", "Alien")]
    assert "Alien watched" in text(anyone.get(f"/films/{ALIENS}/why/"))
    assert "The binary method needs ratings" in text(anyone.get("/?method=binary"))


def test_the_latest_watch_has_a_row_among_the_favourites(me):
    mark(me, AMELIE, "seen")
    for film in (HEAT, TOY_STORY, ALIEN):
        rate(me, film, 5)
    page = me.get("/?genre=Drama")
    assert [shelf.row.favourite.id for shelf in page.context["shelves"]] == [
        ALIEN,
        AMELIE,
        TOY_STORY,
    ]
    assert link(page, " like Alien") == f"/similar/?genre=Drama&like={ALIEN}"


def test_old_data_shows_no_trend_and_no_dial(anyone):
    rate(anyone, ALIEN, 5)
    words = text(anyone.get("/"))
    assert "Trending" not in words and "what is current" not in words


def test_a_stranger_gets_what_is_current_until_they_turn_it_off(anyone):
    assert picks(anyone.get("/"))[0] != AMELIE
    rush_to_see(AMELIE, people=60)
    page = anyone.get("/")
    assert picks(page)[0] == AMELIE
    assert "Popular right now" in text(page) and "Trending now" in text(page)
    came_from = {"Referer": "http://testserver/?decade=2000&current=1&page=2"}
    page = anyone.post("/current/", {"current": 0}, headers=came_from, follow=True)
    assert page.redirect_chain == [("http://testserver/?decade=2000", 302)]
    assert picks(page)[0] != AMELIE and "Well liked by everyone" in text(page)
    assert picks(anyone.get("/?current=1"))[0] == AMELIE


def test_the_trending_row_holds_what_the_picks_lack(me):
    for film in (ALIEN, STAR_WARS):
        rate(me, film, 5)
    rush_to_see(AMELIE, people=3)
    page = me.get("/")
    shelf = page.context["shelves"][0]
    assert (shelf.row.heading, [card.film.id for card in shelf.cards]) == ("Trending now", [AMELIE])
    assert "Trending" not in text(me.get("/?current=0"))


@pytest.mark.parametrize("address", ["/", "/?current=0.4"])
def test_the_why_page_adds_up_to_the_lists_score_with_the_trend(me, address):
    rush_to_see(ALIENS, people=60)
    rate(me, ALIEN, 5)
    mark(me, HEAT, "seen")
    mark(me, STAR_WARS, "hidden")
    page = me.get(address)
    entry = page.context["listing"].entries[0]
    why = me.get(link(page, f"/films/{ALIENS}/why/"))
    lines = [line.value for line, _ in why.context["score"].lines]
    assert entry.film.id == ALIENS and sum(lines) == pytest.approx(entry.score, abs=1e-5)
    assert "Trending many people here" in text(why) and "Hope not interested" in text(why)


def test_a_visitors_choice_moves_to_their_account(visitor, member):
    visitor.post("/current/", {"current": 0})
    visitor.post("/accounts/login/", {"username": "member", "password": "correct horse"})
    assert tastes.of(member).current == 0


@pytest.mark.parametrize("value", ["2", "-0.1", "nan", "lots"])
def test_a_bad_share_is_refused(me, value):
    for answer in (
        me.post("/current/", {"current": value}),
        me.get("/", {"current": value}),
        me.get("/api/v1/me/recommendations/", {"current": value}),
    ):
        assert answer.status_code == 400 and "from 0 to 1" in answer.text


def test_a_list_of_similar_films_refuses_a_share(me):
    answer = me.get(f"/api/v1/movies/{ALIEN}/similar/", {"current": 0})
    assert answer.status_code == 400 and "current" in answer.text


def test_the_api_takes_watches_and_the_choice(me, visitor):
    answer = visitor.post("/api/v1/recommendations/", {"watched": [ALIEN]}, "application/json")
    assert answer.json()["basis"] == "personal"
    assert answer.json()["results"][0]["reason"] == "Because you watched Alien"

    def first(params=""):
        return me.get(f"/api/v1/me/recommendations/{params}").json()["results"][0]["movie"]["id"]

    assert first() != AMELIE
    rush_to_see(AMELIE, people=60)
    assert first() == AMELIE
    assert me.patch("/api/v1/me/", {"current": 0}, "application/json").json()["current"] == 0
    assert first() != AMELIE == first("?current=1")


@pytest.mark.parametrize("format", ["csv", "json"])
def test_the_choice_is_exported_imported_and_undone(me, member, make_member, format):
    rate(me, ALIEN, 5)
    raters.choose_current(member, 0.4)
    export, other = exports.export(member, format), make_member("other")
    preview = uploads.preview(other, export.data, export.filename)
    applying.apply_at_once(preview)
    assert tastes.of(other).current == 0.4
    applying.undo(preview.batch)
    assert tastes.of(other).current == 1
