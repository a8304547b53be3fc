import re

import pytest

from movies.models import Movie, Rater
from movies.services.catalogue import films as film_service
from movies.services.catalogue import franchises, snapshots
from movies.services.lists import recommending
from movies.services.lists.queries import Query
from movies.services.ratings import ratings, tastes
from movies.services.sharing import collections
from tests.pages.reading import films, link, mark, picks, rate, text, undo
from tests.support import sample
from tests.support.sample import ALIEN, ALIENS, AMELIE, STAR_WARS, TOY_STORY


def details(ids):
    return snapshots.current().catalogue.films(ids)


def test_someone_with_no_ratings_sees_well_liked_films_and_is_told_why(anyone):
    page = anyone.get("/")
    assert len(films(page)) == 24
    assert sample.SHAWSHANK in films(page)[:5]
    assert "You have no ratings yet" in text(page)


def test_a_rating_changes_the_very_next_list(anyone):
    before = picks(anyone.get("/"))
    rate(anyone, ALIEN, 5)
    page = anyone.get("/")
    assert picks(page) != before
    assert ALIENS in picks(page)
    assert ALIEN not in films(page)
    assert "Because you liked Alien" in text(page)
    assert len(re.findall(r"\d\.\d for you", text(page))) == len(films(page))


def test_rows_follow_favourites_and_no_film_appears_twice(me):
    for film, stars in {ALIEN: 5, TOY_STORY: 4.5, AMELIE: 1}.items():
        rate(me, film, stars)
    page = me.get("/")
    assert [shelf.row.favourite.id for shelf in page.context["shelves"]] == [ALIEN, TOY_STORY]
    assert len(set(films(page))) == len(films(page)) == 24 + 2 * 6


def test_saved_picks_move_to_a_row_of_their_own(anyone):
    rate(anyone, ALIEN, 5)
    before = picks(anyone.get("/"))
    for film in before[:4]:
        mark(anyone, film, "watchlist")
    page = anyone.get("/")
    assert not set(picks(page)) & set(before[:4]) and len(picks(page)) == 24
    saved = page.context["shelves"][0]
    assert {card.film.id for card in saved.cards} == set(before[:4])
    assert "On your watchlist" in text(page) and len(set(films(page))) == len(films(page))


def test_rows_on_the_screen_keep_their_subjects_while_they_are_liked(me):
    for film in (ALIEN, AMELIE, TOY_STORY):
        rate(me, film, 5)
    rate(me, AMELIE, 2)
    page = me.get("/", headers={"Rows-Shown": f"{ALIEN},{AMELIE},x,987654"})
    assert [shelf.row.favourite.id for shelf in page.context["shelves"]] == [ALIEN, TOY_STORY]


def test_pages_go_through_every_unrated_film_once(me):
    rate(me, STAR_WARS, 5)
    page = me.get("/")
    seen = films(page)
    while 'rel="next"' in page.text:
        page = me.get(link(page, 'rel="next"'))
        seen += films(page)
    assert sorted(seen) == sorted(Movie.objects.exclude(pk=STAR_WARS).values_list("pk", flat=True))
    assert "That is the whole list" in text(me.get("/?page=99"))


@pytest.mark.parametrize("path", ["/?", "/films/?", "/films/1/?", "/similar/?like=1&"])
def test_filters_apply_before_the_cut(me, path):
    rate(me, ALIEN, 5)
    page = me.get(f"{path}genre=comedy&without_genre=Romance&without_genre=Action&decade=1990")
    shown = details(films(page))
    assert len(shown) >= 12
    for film in shown:
        assert "Comedy" in film.genres and not {"Romance", "Action"} & set(film.genres)
        assert 1990 <= film.year <= 1999
    assert "Comedy No Romance No Action The 1990s" in text(page)
    assert "genre" not in link(page, "Clear filters")
    assert re.search(r'name="genre" value="Comedy" checked', page.text)


def test_the_dial_runs_from_famous_to_obscure(me):
    rate(me, ALIEN, 5)
    site = snapshots.current()
    famous, obscure = (
        site.crowd.counts[site.catalogue.positions(films(me.get(f"/?fame={fame}")))]
        for fame in ("famous", "obscure")
    )
    assert famous.min() > obscure.max()


def test_a_collection_filters_the_list(me, member):
    shelf = collections.create(member, "Shelf")
    collections.add_films(shelf, [ALIEN, ALIENS, AMELIE])
    rate(me, ALIEN, 5)
    assert films(me.get(f"/?collection={shelf.pk}")) == [ALIENS, AMELIE]


@pytest.mark.parametrize("kind", ["seen", "hidden"])
def test_marked_films_stay_away_until_undone(anyone, kind):
    rate(anyone, ALIEN, 5)
    receipt = mark(anyone, ALIENS, kind)
    assert ALIENS not in films(anyone.get("/"))
    assert films(anyone.get({"seen": "/seen/", "hidden": "/not-interested/"}[kind])) == [ALIENS]
    undo(anyone, receipt)
    assert ALIENS in films(anyone.get("/"))


def test_a_franchise_is_spread_over_screens():
    titles = [*["rocky"] * 4, *"abcdefghijklm"]
    order = franchises.spread_order(titles)
    assert order[:14] == [0, 1, *range(4, 14), 2, 3]
    assert sorted(order) == list(range(len(titles)))


def test_sequels_fill_neither_the_first_screen_nor_a_row(me):
    for film in (STAR_WARS, sample.EMPIRE, sample.JEDI, 2628, 4993, 5952, 7153, 1291, 1198):
        Movie.objects.filter(pk=film).update(title=f"Saga: Chapter {film}")
    film_service.changed()
    rate(me, STAR_WARS, 5)
    page = me.get("/")
    [row] = page.context["shelves"]
    assert sum("Saga" in card.film.title for card in page.context["first"]) == 2
    assert sum("Saga" in card.film.title for card in row.cards) <= 2


def test_unrated_films_get_a_row_of_their_own(me):
    titles = {900_000 + n: f"Opera {name} (2024)" for n, name in enumerate("ABCDEFGH")}
    sample.add_films(titles, {id: ["Musical"] for id in titles})
    rate(me, ALIEN, 5)
    page = me.get("/")
    assert "New for you" in text(page) and "Nobody here has rated these" in text(page)
    assert set(films(page)) & set(titles)


def test_staff_see_a_data_set_raters_list_and_can_change_nothing(staff, client_of):
    rater = Rater.objects.get(key="320")
    client = client_of(staff)
    page = client.get(f"/raters/{rater.pk}/")
    expected = recommending.recommend(tastes.of(rater), Query(24, spread=True))
    assert picks(page) == [entry.film.id for entry in expected.entries]
    assert "Because they liked" in text(page)
    assert "/rate/" not in page.text
    why = client.get(link(page, "/why/"))
    assert why.context["score"].total == pytest.approx(expected.entries[0].score, abs=1e-5)


def test_nobody_sees_a_members_list_and_only_staff_a_raters(member, staff, client_of, visitor):
    ratings.rate(member, ALIEN, 5)
    rater = Rater.objects.get(key="320")
    for path in ("/raters/{}/", "/films/1/why/?rater={}"):
        assert client_of(staff).get(path.format(member.pk)).status_code == 404
        assert client_of(member).get(path.format(rater.pk)).status_code == 403
        assert visitor.get(path.format(rater.pk)).status_code in (302, 403)
