from statistics import harmonic_mean

import pytest

from movies.models import MovieNight
from movies.services.lists.queries import Query
from movies.services.ratings import marks, ratings
from movies.services.sharing import collections, nights
from tests.pages.reading import HTMX, films, text
from tests.support.sample import ALIEN, ALIENS, AMELIE, HEAT, MATRIX, SEVEN, TOY_STORY


@pytest.fixture
def friend(site, make_member):
    return make_member("friend")


@pytest.fixture
def night(me, member, friend, client_of):
    ratings.rate(member, ALIEN, 5)
    ratings.rate(friend, TOY_STORY, 5)
    address = me.post("/nights/new/", {"name": "Friday"}).url
    client_of(friend).post(f"{address}attendance/", {"action": "join"})
    return address


def test_the_link_shows_an_invitation_until_one_joins(night, visitor, staff, client_of):
    guest = client_of(staff)
    for page in (visitor.get(night), guest.get(night)):
        assert "member invites you" in text(page)
        assert films(page) == [] and "friend" not in text(page)
    assert f"/accounts/signup/?next={night}" in visitor.get(night).text
    page = guest.post(f"{night}attendance/", {"action": "join"}, follow=True)
    assert [name for name, _ in page.context["cards"][0].fits] == ["member", "friend", "staff"]


def test_dislikes_are_always_left_out_and_seen_films_by_choice(night, me, member, friend):
    shelf = collections.create(member, "Shelf")
    collections.add_films(shelf, [ALIEN, ALIENS, AMELIE, HEAT, MATRIX, SEVEN, TOY_STORY])
    ratings.rate(friend, HEAT, 2.5)
    marks.add(friend, SEVEN, "hidden")
    marks.add(friend, MATRIX, "seen")
    address = f"{night}?collection={shelf.pk}"
    assert set(films(me.get(address))) == {ALIENS, AMELIE}
    assert set(films(me.get(f"{address}&rewatch=1"))) == {ALIENS, AMELIE, ALIEN, MATRIX, TOY_STORY}


def test_the_list_is_in_order_of_the_harmonic_mean_and_pages_without_repeats(night, me, member):
    found = nights.listing(MovieNight.objects.get(), member, Query(300)).picks
    means = [harmonic_mean(each.fit for each in pick.fits) for pick in found]
    assert [pick.score for pick in found] == pytest.approx(sorted(means, reverse=True))
    fits = {pick.film.id: [each.fit for each in pick.fits] for pick in found}
    assert fits[ALIENS][0] > fits[ALIENS][1] and fits[3114][0] < fits[3114][1]  # Toy Story 2
    paged = [id for page in range(1, 14) for id in films(me.get(night, {"page": page}))]
    assert sorted(paged) == sorted(fits)


def test_the_page_gives_away_no_ones_rating(night, me, friend):
    def cards():
        page = me.get(night, {"rewatch": 1, "genre": "Animation"})
        return {card.film.id: card for card in page.context["cards"]}

    assert cards()[TOY_STORY].stars is None
    assert not any(card.reason for card in cards().values())
    assert "Because" not in text(me.get(night))


def test_everyone_is_told_what_the_others_can_tell_before_taking_part(night, me, visitor):
    for page in (me.get("/nights/"), visitor.get(night)):
        assert "can tell what the others have seen, and what they disliked or hid" in text(page)


def poll(client, night, revision):
    """Return what an open page is told to do."""
    answer = client.get(f"{night}poll/", {"revision": revision}, headers=HTMX)
    return "reload" if "HX-Refresh" in answer else answer.get("HX-Trigger")


def test_an_open_page_is_told_of_each_change_to_its_list(night, me, friend):
    for change, told in [
        (lambda: marks.add(friend, HEAT, "watchlist"), None),
        (lambda: marks.add(friend, SEVEN, "hidden"), "stale"),
        (lambda: marks.add(friend, MATRIX, "seen"), "stale"),
        (lambda: ratings.rate(friend, TOY_STORY, 1), "stale"),
        (lambda: nights.leave(MovieNight.objects.get(), friend), "stale"),
    ]:
        revision = me.get(night).context["revision"]
        change()
        assert poll(me, night, revision) == told


def test_people_leave_and_only_the_host_ends_it(night, me, friend, client_of):
    guest, revision = client_of(friend), me.get(night).context["revision"]
    assert guest.post(f"{night}attendance/", {"action": "end"}).status_code == 409
    guest.post(f"{night}attendance/", {"action": "leave"})
    assert poll(guest, night, revision) == "reload"
    assert "friend" not in text(me.get(night))
    assert "Friday" in text(me.get("/nights/"))
    me.post(f"{night}attendance/", {"action": "end"})
    assert poll(me, night, revision) == "reload"
    assert guest.get(night).status_code == 404
