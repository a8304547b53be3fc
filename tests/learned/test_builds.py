"""Builds on little, odd or no data, and what validation chooses."""

import numpy as np
import pandas as pd
import pytest

import recommender
from recommender import Film
from recommender.learned.series import series
from recommender.learned.settings import SETTINGS
from tests.engine.frames import frame_of

CATALOGUE = [
    Film(1, ("Horror",), 1978, title="Night Shift"),
    Film(2, ("Horror",), 1981, title="Night Shift II"),
    Film(3, ("horror",), 1980),
    Film(4, ("Horror",), 2020),
    Film(5, ("Comedy",), 1978, ("heist", "Paris")),
    Film(6, ("Drama",), 2001, ("paris", "heist")),
    Film(7),
]


def ids(picks):
    return [pick.item for pick in picks]


def test_with_no_ratings_series_then_genre_then_year_decide():
    model = recommender.train(frame_of([]), films=CATALOGUE)
    assert ids(model.similar([1], 3)) == ids(model.recommend({1: 5}, 3)) == [2, 3, 4]
    assert ids(model.similar([5], 1)) == [6]
    assert ids(model.recommend({1: 1}))[-3:] == [4, 3, 2]
    assert model.info["validation"] is None


def test_nothing_at_all():
    model = recommender.train(frame_of([]))
    assert model.recommend({1: 5}) == model.similar([1]) == []
    assert model.predict({1: 5}, [1, "x"]).tolist() == [3.5, 3.5]


def test_films_added_later_are_like_those_known_from_the_start():
    whole = recommender.train(frame_of([]), films=CATALOGUE)
    later = recommender.train(frame_of([]), films=[CATALOGUE[0], *CATALOGUE[4:]])
    later = later.with_films([*CATALOGUE, *CATALOGUE])
    assert sorted(later.items) == list(range(1, 8))
    assert ids(later.similar([2], 3)) == ids(whole.similar([2], 3))
    assert later.with_films(CATALOGUE) is later


def test_a_club_of_five(sample, demo_films):
    frame = sample[sample.user.isin([2, 4, 5, 8, 15])].sample(200, random_state=0)
    model = recommender.train(frame, films=[demo_films[item] for item in sample.item.unique()])
    listed = ids(model.recommend({1: 5, 364: 5}, 5))  # Toy Story and The Lion King
    assert all("Children" in demo_films[item].genres for item in listed)
    assert frame[frame.item.isin(ids(model.recommend({}, 5)))].rating.mean() >= 4


def test_likes_have_no_stars(sample):
    model = recommender.train(sample[sample.user < 60].assign(rating=5))
    assert not model.has_stars
    assert 1196 in ids(model.recommend({260: 5}, 5))


@pytest.mark.slow
def test_thumbs_have_stars(sample):
    model = recommender.train(sample.assign(rating=np.where(sample.rating > 3, 5, 1)))
    assert model.has_stars
    assert model.predict({260: 5}, [1196]) > model.predict({260: 1}, [1196])


@pytest.mark.slow
def test_the_order_of_rows_does_not_matter(sample, sample_model):
    shuffled = recommender.train(sample.sample(frac=1, random_state=0))
    assert shuffled.info == sample_model.info
    assert shuffled.recommend({1: 5, 260: 2}) == sample_model.recommend({1: 5, 260: 2})


@pytest.mark.slow
def test_the_newest_rating_counts_most_only_where_the_data_has_times(sample, sample_model):
    forward, backward = {1: 5, 296: 5, 260: 5}, {260: 5, 296: 5, 1: 5}
    empire = sample_model.positions([1196])
    assert sample_model.scores(forward)[empire] > sample_model.scores(backward)[empire]
    timeless = recommender.train(sample.assign(timestamp=0))
    np.testing.assert_allclose(timeless.scores(forward), timeless.scores(backward), atol=1e-9)


@pytest.mark.slow
def test_validation_moves_away_from_a_bad_default(sample, sample_model, monkeypatch):
    bad = SETTINGS.timeless._replace(long=SETTINGS.timeless.long._replace(stars=6))
    monkeypatch.setitem(vars(SETTINGS), "timeless", bad)
    retuned = recommender.train(sample)
    assert retuned.info["blends"]["timeless long"]["stars"] < 5
    assert retuned.info["validation"] > 0.85 * sample_model.info["validation"]


@pytest.mark.slow
def test_validation_sees_through_meaningless_ratings(sample, sample_model):
    films = np.random.default_rng(0).choice(sample.item.unique(), len(sample))
    assert recommender.train(sample.assign(item=films)).info["validation"] < 0.1
    assert sample_model.info["validation"] > 0.25


@pytest.mark.slow
def test_large_data_is_sampled(sample, monkeypatch):
    monkeypatch.setitem(vars(SETTINGS), "max_ordered", len(sample) // 3)
    monkeypatch.setitem(vars(SETTINGS), "trial_ratings", len(sample) - 1)
    monkeypatch.setitem(vars(SETTINGS), "calendar_ratings", len(sample) - 1)
    monkeypatch.setitem(vars(SETTINGS), "trial_films", 100)
    model = recommender.train(sample)
    assert model.info["validation"] > 0.15
    assert {1196, 1210} <= set(ids(model.similar([260], 5)))


@pytest.mark.slow
def test_users_who_all_rate_alike():
    rows = [(user, film, 4 + film % 2, film) for user in range(600) for film in range(12)]
    model = recommender.train(pd.DataFrame(rows, columns=["user", "item", "rating", "timestamp"]))
    assert np.isfinite(model.scores({0: 4})).all()
    np.testing.assert_allclose(model.predict({0: 4, 1: 5}, [2, 3]), [4, 5], atol=0.05)


def test_neighbors_limits_every_table(sample):
    model = recommender.train(sample[sample.user < 30], neighbors=7)
    assert model.info["neighbors"] == 7
    assert {model.arrays[f"{name}.films"].shape[1] for name in ("ridge", "next", "alike")} == {7}


@pytest.mark.slow
def test_progress_rises_in_small_steps_and_can_cancel(sample):
    steps = [0]
    recommender.train(sample, progress=steps.append)
    assert 0 <= np.diff(steps).min() <= np.diff(steps).max() < 0.15
    assert steps[-1] == 1

    def cancel(done):
        if done > 0.5:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        recommender.train(sample, progress=cancel)


@pytest.mark.parametrize(
    "titles",
    [
        ("Alien (1979)", "Aliens", "Alien³ (a.k.a. Alien 3) (1992)", "Alien: Resurrection"),
        ("Godfather, The (1972)", "The Godfather: Part II", "The Godfather Part III"),
        ("Harry Potter and the Goblet of Fire", "Harry Potter and the Deathly Hallows: Part 1"),
        ("The Dark Knight", "Dark Knight Rises, The"),
        ("Брат", "Брат 2"),
    ],
)
def test_sequels_share_a_series(titles):
    assert len({series(title) for title in titles} - {""}) == 1


@pytest.mark.parametrize(
    "titles",
    [
        ("Star Wars", "Star Trek"),
        ("Apollo 13", "Apollo 18"),
        ("Beauty and the Beast", "American Beauty"),
        ("What I Like", "What I Saw"),
        ("The 39 Steps", "The 400 Blows"),
        ("Around the World in 80 Days", "Around the World in 18 Holes"),
    ],
)
def test_other_films_do_not(titles):
    assert len({series(title) for title in titles}) == 2
