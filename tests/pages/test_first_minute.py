import re

from movies.services.catalogue import franchises, snapshots
from tests.pages.reading import my_stars, post, text
from tests.support.sample import ALIEN, ALIENS, TOY_STORY


def tiles(response):
    return [int(id) for id in re.findall(r'id="pick-(\d+)"', response.text)]


def test_the_first_films_are_varied(visitor):
    shown = snapshots.current().catalogue.films(tiles(visitor.get("/start/")))
    assert len(set(franchises.of(snapshots.current(), [film.id for film in shown]))) == 24
    assert len({film.year // 10 for film in shown}) >= 6
    assert len({genre for film in shown for genre in film.genres}) >= 14


def test_a_pick_brings_up_new_films_like_it(anyone):
    shown = tiles(anyone.get("/start/"))
    answer = post(anyone, f"/start/{ALIEN}/", shown=shown)
    following = tiles(answer)
    assert len(following) == 2
    assert not set(following) & {*shown, ALIENS}
    assert "You gave 5 stars to Alien" in text(answer)
    assert "1 favourite Alien" in text(anyone.get("/start/"))
    assert my_stars(anyone) == {ALIEN: 5}
    assert tiles(post(anyone, f"/start/{ALIEN}/", remove=1)) == []
    assert my_stars(anyone) == {}


def test_the_offer_follows_the_picks_without_javascript(visitor):
    answer = visitor.post(f"/start/{TOY_STORY}/", headers={"Referer": "http://testserver/start/"})
    assert answer.url.startswith("http://testserver/start/")
    shown = tiles(visitor.get("/start/"))
    assert 3114 in shown and TOY_STORY not in shown  # Toy Story 2


def test_others_are_new_and_a_favourite_can_be_named(visitor):
    first = tiles(visitor.get("/start/"))
    assert not set(first) & set(tiles(visitor.get("/start/", {"shown": first})))
    assert tiles(visitor.get("/start/?q=aliens"))[0] == ALIENS
