import random
from collections import Counter
from datetime import UTC, datetime

import pytest
from django.db import IntegrityError, transaction

from movies.errors import InvalidInput, NotFound
from movies.models import Rater, Rating, Site, Tally
from movies.services.builds import training_data
from movies.services.catalogue import films, snapshots
from movies.services.ratings import counting, ratings, tastes
from movies.stars import from_scale
from tests.support.sample import ALIEN, HEAT, MATRIX


def tallies():
    rows = Tally.objects.exclude(count=0).values_list("dataset", "movie", "half_stars", "count")
    return {row[:3]: row[3] for row in rows}


def recount():
    return Counter(Rating.objects.values_list("rater__dataset", "movie", "half_stars"))


def test_a_rating_can_be_given_changed_and_removed(member):
    assert ratings.rate(member, ALIEN, 4.5) is None
    assert ratings.rate(member, ALIEN, "2") == 4.5
    assert tastes.of(member).ratings == {ALIEN: 2}
    assert ratings.unrate(member, ALIEN) == 2
    assert tastes.of(member).ratings == {}


def test_a_taste_lists_ratings_oldest_first(member):
    for film, stars in [(MATRIX, 5), (HEAT, 4), (ALIEN, 3), (MATRIX, 4)]:
        ratings.rate(member, film, stars)
    assert list(tastes.of(member).ratings) == [HEAT, ALIEN, MATRIX]


@pytest.mark.parametrize("stars", [0, 0.3, 5.5, -1, "nan", "inf", "", None, True, 10**400, [4]])
def test_stars_off_the_scale_are_refused(member, stars):
    with pytest.raises(InvalidInput, match=r"steps of 0\.5"):
        ratings.rate(member, ALIEN, stars)
    assert not member.ratings.exists()


@pytest.mark.parametrize("film", [999_999, -1, 10**30])
def test_an_unknown_film_cannot_be_rated(member, film):
    with pytest.raises(NotFound, match=str(film)):
        ratings.rate(member, film, 4)


@pytest.mark.parametrize("values", [{"half_stars": 11}, {"half_stars": 0}, {"movie_id": ALIEN}])
def test_constraints_hold_the_scale_and_one_rating_a_film(member, values):
    ratings.rate(member, ALIEN, 4)
    with pytest.raises(IntegrityError), transaction.atomic():
        Rating.objects.create(**{"rater": member, "movie_id": HEAT, "half_stars": 5, **values})


@pytest.mark.parametrize(
    ("value", "maximum", "half_stars"), [(7, 10, 7), (0, 10, 1), (75, 100, 8), (0.35, 1, 4)]
)
def test_other_scales_round_half_up(value, maximum, half_stars):
    assert from_scale(value, maximum) == half_stars


def test_tallies_follow_any_run_of_changes(member, make_member):
    people, rng = [member, make_member("second")], random.Random(1)
    for _ in range(40):
        ratings.apply(
            [
                ratings.Change(
                    rng.choice(people).pk,
                    rng.choice([ALIEN, HEAT, MATRIX]),
                    rng.choice([None, 1, 7, 10]),
                )
                for _ in range(rng.randint(1, 5))
            ]
        )
    ratings.delete_rater(people[1])
    films.delete([HEAT])
    assert tallies() == recount()


def test_repeating_a_rating_is_not_a_change(member):
    ratings.rate(member, ALIEN, 4)
    before = Site.load().rating_changes
    ratings.rate(member, ALIEN, 4)
    assert Site.load().rating_changes == before


def test_the_fast_reader_gives_what_the_orm_gives(member):
    before_1970 = datetime(1969, 7, 20, 20, 17, 40, tzinfo=UTC)
    for rater in (member.pk, Rater.objects.first().pk):
        ratings.apply(
            [ratings.Change(rater, ALIEN, 1), ratings.Change(rater, HEAT, 9, before_1970)]
        )
    counting.choose(member, counts_alone=True)
    counting.settle()
    frame = training_data.read(snapshots.current().catalogue)
    plain = [
        (row.rater_id, row.movie_id, row.stars, row.rated_at.timestamp() if row.rated_at else 0)
        for row in Rating.objects.all()
    ]
    assert sorted(frame.itertuples(index=False, name=None)) == sorted(plain)
