"""Lists for a time: the trend, the member's dial, and data that is undated or has ended."""

import numpy as np
import pandas as pd
import pytest

import recommender
from recommender import Film

pytestmark = pytest.mark.slow

DAY, NOW = 86_400, 1_600_000_000
YEAR = 365 * DAY
CLASSICS, RELEASES = range(40), range(100, 130)
NEWEST = RELEASES[-1]


def ids(picks):
    return [pick.item for pick in picks]


@pytest.fixture(scope="module")
def frame():
    """A film comes out every ten days and is seen in its first weeks. Classics are always seen."""
    rng, rows = np.random.default_rng(0), []
    for user in range(300):
        joined, loves_classics = NOW - rng.uniform(0, 400) * DAY, user % 4 == 0
        for film in CLASSICS:
            seen = NOW - rng.uniform(0, 400) * DAY
            if joined < seen and rng.random() < (1 if loves_classics else 0.6) * 0.97**film:
                rows.append((user, film, seen))
        for film in () if loves_classics else RELEASES:
            seen = NOW - (10 * (NEWEST - film) + 4 - rng.exponential(6)) * DAY
            if joined < seen < NOW and rng.random() < 0.4:
                rows.append((user, film, seen))
    frame = pd.DataFrame(rows, columns=["user", "item", "timestamp"])
    return frame.assign(rating=rng.choice([4, 5], len(frame)))


@pytest.fixture(scope="module")
def model(frame):
    films = [Film(item, year=1950 + item if item in CLASSICS else 2020) for item in {*frame.item}]
    return recommender.train(frame, films=films)


def test_someone_unknown_gets_what_is_current(model):
    assert set(ids(model.recommend({}, 3))).isdisjoint(RELEASES[-2:])
    first = model.recommend({}, 3, at=NOW)[0]
    assert first.item in RELEASES[-2:]
    assert first.parts[0].label == "trending"


def test_the_build_finds_how_fast_the_trend_moves(model):
    assert model.info["half_lives"]["quick"] < 10


def test_what_a_film_gains_by_trending_is_a_part_of_its_own(model):
    member = dict.fromkeys(RELEASES[10:15], 5)
    [pick] = [pick for pick in model.recommend(member, 5, at=NOW) if pick.item == NEWEST]
    [timeless] = model.explain(member, [NEWEST])
    assert sum(part.value for part in pick.parts) == pytest.approx(pick.score, abs=1e-5)
    assert pick.parts[0].label == "trending"
    assert pick.parts[0].value > (pick.score - timeless.score) / 2


def test_a_member_can_turn_the_present_down_or_off(model):
    member, newest = dict.fromkeys(RELEASES[10:15], 5), model.positions([NEWEST])
    off, half, full = (model.scores(member, at=NOW, current=dial) for dial in (0, 0.5, 1))
    assert off.tolist() == model.scores(member).tolist()
    assert off[newest] < half[newest] < full[newest]
    assert set(ids(model.recommend(member, 2, at=NOW))) <= set(RELEASES[-3:])


def test_a_lover_of_old_films_is_not_flooded_with_new_ones(model):
    listed = ids(model.recommend(dict.fromkeys(CLASSICS[5:25], 5), 8, at=NOW))
    assert sum(item in RELEASES for item in listed) <= 2


def test_data_that_ended_years_ago_has_no_trend(model):
    assert model.has_trend(NOW + DAY)
    assert not model.has_trend(NOW + YEAR)
    assert model.recommend({0: 5}, at=NOW + 5 * YEAR) == model.recommend({0: 5})


@pytest.mark.parametrize("timestamp", [0, np.nan])
def test_data_without_times_has_no_trend(frame, timestamp):
    model = recommender.train(frame[frame.user < 30].assign(timestamp=timestamp))
    assert not model.has_trend(NOW)
    assert model.recommend({0: 5}, at=NOW) == model.recommend({0: 5})


@pytest.mark.parametrize("old_times", [0, np.nan, NOW - 10 * YEAR])
def test_a_few_fresh_ratings_beside_old_ones_make_the_trend(frame, old_times):
    old = frame[frame.user < 30].assign(timestamp=old_times)
    fresh = [(user, film, 5, NOW - 9 * DAY * film) for user in range(900, 905) for film in (0, 30)]
    fresh = pd.DataFrame(fresh, columns=["user", "item", "rating", "timestamp"])
    model = recommender.train(pd.concat([old, fresh]))
    assert model.items[model.trending(NOW) > 0].tolist() == [0]


def test_the_trend_follows_activity_with_no_rebuild(model):
    later, film = NOW + YEAR, CLASSICS[-1]
    updated = model.with_activity([film] * 40 + ["unknown"], [later] * 41)
    assert updated.trending(later)[model.positions([film])] == pytest.approx(40)
    assert updated.recommend({}, 1, at=later)[0].item == film
    assert not model.has_trend(later)


def test_one_persons_play_shows_nowhere(model):
    later = NOW + 2 * YEAR
    updated = model.with_activity([3], [later], [5])
    assert updated.scores({0: 5}, at=later) == pytest.approx(model.scores({0: 5}, at=later))
    assert not model.with_activity([3, 3], [later] * 2).has_trend(later)


def test_the_textbook_methods_have_no_trend(frame):
    model = recommender.train(frame, "binary").with_activity([0] * 9, [NOW] * 9)
    assert not model.has_trend(NOW)
    assert model.recommend({0: 5}, at=NOW, current=0.5) == model.recommend({0: 5})
