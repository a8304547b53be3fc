"""A film that is rated, seen or hidden leaves the watchlist."""

import pytest

from movies.models import Mark
from movies.services.ratings import marks, ratings
from movies.services.sharing import feeds
from tests.support.sample import ALIEN, HEAT

WAYS = {
    "rated": lambda rater: ratings.rate(rater, HEAT, 4),
    "rated with others": lambda rater: ratings.rate_many(rater, {HEAT: 1}),
    "seen": lambda rater: marks.add(rater, HEAT, "seen"),
    "hidden": lambda rater: marks.add(rater, HEAT, "hidden"),
}


@pytest.mark.parametrize("way", WAYS)
def test_the_film_leaves_one_watchlist_and_its_feed_and_can_be_saved_again(
    member, make_member, way
):
    housemate = make_member("housemate")
    for rater, film in ((member, HEAT), (member, ALIEN), (housemate, HEAT)):
        marks.add(rater, film, "watchlist")
    WAYS[way](member)
    assert marks.film_ids(member, "watchlist") == [ALIEN]
    assert marks.film_ids(housemate, "watchlist") == [HEAT]
    [item] = feeds.read(feeds.create(member, "watchlist").token)
    assert item["year"] == 1979

    marks.add(member, HEAT, "watchlist")
    ratings.unrate(member, HEAT)
    assert marks.film_ids(member, "watchlist") == [HEAT, ALIEN]


def test_entries_that_an_older_version_kept_are_told_from_films_to_watch_again(member):
    marks.add(member, HEAT, "watchlist")
    Mark.objects.create(rater=member, movie_id=HEAT, kind="seen")
    ratings.rate(member, ALIEN, 5)
    marks.add(member, ALIEN, "watchlist")
    assert [entry.movie_id for entry in marks.overtaken(member)] == [HEAT]
