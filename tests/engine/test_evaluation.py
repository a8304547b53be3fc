"""`evaluate`: what it hides, what its figures mean, and a caller's own models."""

import json
from dataclasses import asdict
from functools import partial

import numpy as np
import pandas as pd
import pytest
from pytest import approx

import recommender
from recommender import Film, holdout
from recommender.evaluation import (
    HELD_OUT,
    MOST_LIKED,
    NEW_USERS,
    NEWEST,
    TRENDING,
    as_frame,
    baselines,
    evaluate,
    plot,
)
from tests.engine.frames import frame_of, random_frame

DAY = 86400
UNDATED = random_frame(0, users=60, films=60, density=2)


def by_name(rows):
    return {(row.split, row.method): row for row in rows}


@pytest.fixture(scope="module")
def rows(demo):
    """The figures for the 200 most rated films."""
    famous = demo.ratings.item.value_counts().index[:200]
    return by_name(evaluate(demo.ratings[demo.ratings.item.isin(famous)]))


@pytest.fixture(scope="module")
def fashions():
    """Everyone likes one new film a day, for 100 days. Thirty old films have more likes."""
    old = [(user, f"old {n}", 5, 1000 + n) for user in range(100, 110) for n in range(30)]
    new = [
        (user, f"new {day}", 4 + user % 2, (day + 1 + user) * DAY)
        for user in range(8)
        for day in range(100)
        if day + user < 100
    ]
    return pd.DataFrame(old + new, columns=["user", "item", "rating", "timestamp"])


class Fixed:
    """A caller's model that gives everyone the same answers."""

    def __init__(self, frame, films=(), stars=3.0):
        self.films, self.stars = films, stars

    def recommend(self, ratings, n):
        return self.films

    def predict(self, ratings, items):
        return [self.stars] * len(items)


def test_ndcg_by_hand():
    hits = np.array([[True, False, True], [False, True, False]])
    expected = [(1 + 1 / 2) / (1 + 1 / np.log2(3)), 1 / np.log2(3)]
    np.testing.assert_allclose(holdout.ndcg(hits, np.array([2, 1])), expected)


@pytest.mark.slow
def test_the_calendar_comes_first_and_each_split_has_the_methods_that_suit_it(rows):
    methods = ["learned", "binary", "centered"]
    assert list(rows) == [
        *((NEWEST, method) for method in [*methods, TRENDING, MOST_LIKED]),
        *((NEW_USERS, method) for method in ["learned", TRENDING, MOST_LIKED]),
        *((HELD_OUT, method) for method in [*methods, MOST_LIKED]),
    ]
    for row in rows.values():
        predicts = row.method in ("learned", "centered") and row.split != NEW_USERS
        assert (row.rmse is not None) == predicts
        for figure in filter(None, (row.ndcg, row.recall, row.rmse, row.coverage, row.popularity)):
            assert 0 <= figure.low <= figure.value <= figure.high < 1.3
        assert row.ndcg.low < row.ndcg.high
        json.dumps(asdict(row), allow_nan=False)


@pytest.mark.slow
def test_the_default_wins_on_held_out_users(rows):
    learned, crowd = rows[HELD_OUT, "learned"], rows[HELD_OUT, MOST_LIKED]
    assert learned.ndcg.low > crowd.ndcg.high
    assert learned.coverage.low > crowd.coverage.high
    assert learned.popularity.high < crowd.popularity.low
    assert learned.rmse.value < rows[HELD_OUT, "centered"].rmse.value


def test_hidden_ratings_reach_no_model():
    """Each user's films are theirs alone, so only a leak could find them."""
    frame = frame_of((user, f"{user} {n}", 4 + n % 2) for n in range(40) for user in range(8))
    rows = evaluate(frame.assign(timestamp=range(len(frame))))
    assert {row.split for row in rows} == {NEWEST, HELD_OUT}
    assert {row.ndcg.value for row in rows} == {0}


def test_a_calendar_cut_shows_a_model_all_of_the_past_and_nobodys_future(fashions):
    cuts = set()

    class Spy:
        def __init__(self, frame):
            self.frame = frame

        def recommend(self, ratings, n, at=None):
            if at is not None:
                cuts.add(at)
                assert self.frame.timestamp.max() == at
                past = fashions[fashions.timestamp <= at]
                assert len(self.frame) == len(past)
                assert list(ratings) in past.groupby("user").item.agg(list).tolist()
            return []

    evaluate(fashions, methods=[], models={"spy": Spy})
    assert len(cuts) == 4


def test_trending_finds_what_the_most_liked_list_misses(fashions):
    rows = by_name(evaluate(fashions, methods=[]))
    assert rows[NEWEST, MOST_LIKED].ndcg.value == 0
    assert rows[NEWEST, TRENDING].ndcg.value > 0.4
    assert rows[NEWEST, TRENDING].users == 8


def test_a_trend_is_slow_where_bursts_foretell_nothing():
    """Film 0 is liked all along, and each other film on one day only."""
    likes = [(0, day) for day in range(200)] + [(day, day) for day in range(1, 200)] * 5
    films, days = np.array(likes).T
    assert baselines.trend(films, days * float(DAY), 200).argmax() == 0


def test_ratings_without_a_date_do_not_move_the_cuts(fashions):
    undated = frame_of((user, "old 0", 3) for user in range(1000, 9000)).assign(timestamp=0)
    few, many = (
        by_name(evaluate(pd.concat([fashions, extra]), methods=[]))[NEWEST, TRENDING]
        for extra in (undated[:1], undated)
    )
    assert few.ndcg == many.ndcg


def test_likes_without_times_have_no_calendar_no_stars_and_no_centered():
    frame = frame_of((user, film, 5) for user in range(6) for film in range(10))
    steps = []
    rows = evaluate(frame, films=[Film(n) for n in range(20)], progress=steps.append)
    assert [row.method for row in rows] == ["learned", "binary", MOST_LIKED]
    assert {(row.split, row.users, row.rmse) for row in rows} == {(HELD_OUT, 6, None)}
    assert (rows[-1].ndcg.value, rows[-1].recall.value, rows[-1].popularity.value) == (1, 1, 1)
    assert rows[-1].coverage.value <= 0.5
    assert steps == sorted(steps)
    assert steps[-1] == 1


def test_a_callers_model_gets_the_figures_worked_out_by_hand():
    """Everyone likes all ten films and has two hidden, so a list of all ten finds both."""
    frame = frame_of((user, film, 4 + user % 2) for user in range(6) for film in range(10))
    models = {
        "all": partial(Fixed, films=range(10), stars=4.5),
        "one": partial(Fixed, films=[0], stars=9),
        "one, ten times": partial(Fixed, films=[0] * 10),
    }
    rows = {row.method: row for row in evaluate(frame, methods=[], models=models)}
    assert (rows["all"].recall.value, rows["all"].rmse.value) == (1, 0.5)
    assert rows["one"].rmse.value == approx(np.sqrt(0.5))  # 9 stars count as 5
    assert rows["one"].coverage.value == 0.1
    assert rows["one, ten times"].ndcg == rows["one"].ndcg


@pytest.mark.slow
def test_a_sweep_gives_what_models_trained_with_each_size_give():
    swept = evaluate(UNDATED, methods=["centered"], neighbors_used=[5, 1])
    assert [(row.method, row.neighbors_used) for row in swept] == [
        ("centered", 1), ("centered", 5), (MOST_LIKED, None)
    ]  # fmt: skip
    models = {
        f"size {size}": partial(recommender.train, method="centered", neighbors_used=size)
        for size in (1, 5)
    }
    trained = evaluate(UNDATED, methods=[], models=models)
    assert [(row.ndcg, row.rmse) for row in swept] == [(row.ndcg, row.rmse) for row in trained]
    assert swept[0].rmse != swept[1].rmse
    assert as_frame(swept).rmse.tolist()[:2] == [row.rmse.value for row in swept[:2]]

    ndcg, rmse = plot(swept).axes
    assert [line.get_label() for line in ndcg.lines] == ["centered", MOST_LIKED]
    assert rmse.lines[0].get_xydata().tolist() == [
        [1, swept[0].rmse.value],
        [5, swept[1].rmse.value],
    ]
    with pytest.raises(ValueError, match="nothing to plot"):
        plot(trained)


def test_the_least_number_of_ratings_holds_for_every_list():
    methods = ["binary", "centered"]
    for row in evaluate(UNDATED, methods=methods, min_ratings=30):
        assert row.popularity.value >= 30 / 60
    assert {row.coverage.value for row in evaluate(UNDATED, methods=methods, min_ratings=61)} == {0}


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"methods": ["pearson"]}, "Unknown method 'pearson'"),
        ({"methods": "binary"}, "list of names"),
        ({"neighbors_used": [5, 0]}, "neighbors_used must be"),
        ({"neighbors_used": range(1, 10**12)}, "at most 20"),
        ({"min_ratings": -1}, "min_ratings must be"),
        ({"models": {"binary": Fixed}}, "built-in"),
        ({"models": {"mine": Fixed(None)}}, "function that trains"),
        ({"models": {"mine": partial(Fixed, films=["nothing"])}}, "'nothing', which is no film"),
        ({"models": {"mine": partial(Fixed, stars=[3, 4])}}, "one number for each film"),
    ],
)
def test_a_bad_option_is_refused(options, cause):
    with pytest.raises(ValueError, match=cause):
        evaluate(UNDATED, **{"methods": [], **options})


@pytest.mark.parametrize(
    ("users", "films", "stars"), [(0, 0, 5), (4, 20, 5), (9, 9, 5), (9, 20, 3)]
)
def test_too_little_data_is_refused(users, films, stars):
    frame = frame_of((user, film, stars) for user in range(users) for film in range(films))
    with pytest.raises(ValueError, match="too few ratings to evaluate"):
        evaluate(frame)
