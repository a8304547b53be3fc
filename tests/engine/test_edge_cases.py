from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal
from pytest import approx

import recommender
from recommender import budget, signs
from recommender.neighbors import Neighbors
from tests.engine.frames import frame_of, random_frame

pytestmark = pytest.mark.filterwarnings("error")
each_size = pytest.mark.parametrize("neighbors", [None, 1, 200])


def items(picks):
    return [pick.item for pick in picks]


@each_size
@pytest.mark.parametrize("stars", [4, 3.3])
def test_a_film_with_equal_ratings_has_no_centered_neighbours(neighbors, stars):
    rows = [(user, "flat", stars) for user in range(7)]
    rows += [(user, film, 1 + user % 4) for user in range(7) for film in "ab"]
    model = recommender.train(frame_of(rows), "centered", neighbors)
    assert model.similar(["flat"]) == model.recommend({"flat": 5}) == []
    assert items(model.recommend({"a": 5})) == ["b"]
    assert np.isnan(model.predict({"a": 5}, ["flat"])).all()


@each_size
def test_one_co_rater_counts_against_whole_norms(method, neighbors):
    rows = [(1, "a", 5), (2, "a", 1), (1, "b", 5), (3, "b", 1), (4, "c", 3)]
    best = recommender.train(frame_of(rows), method, neighbors).similar(["a"])[0]
    assert (best.item, best.score) == ("b", approx(0.5))


@each_size
def test_a_film_is_not_its_own_neighbour(method, neighbors, worked_example):
    model = recommender.train(worked_example, method, neighbors)
    for film in model.items:
        assert film not in items(model.similar([film]))
        [own] = model.explain({film: 5}, [film])
        assert own is None or (own.score, own.parts) == (0, ())


def test_two_and_a_half_stars_is_a_dislike():
    model = recommender.train(frame_of([(1, "a", 2.5), (1, "b", 3), (1, "c", 0.5)]), "binary")
    assert model.predict({"a": 2.5}, ["b", "c"]).tolist() == [1, -1]


@each_size
def test_ties_go_to_more_ratings_then_the_lower_id(neighbors):
    raters = {1: [0, 1, 2, 3], 30: [0], 4: [0], 200: [1], 900: [0, 1, 8, 9]}  # all cosines are 0.5
    rows = [(user, film, 5) for film, users in raters.items() for user in users]
    model = recommender.train(frame_of(rows), "binary", neighbors)
    assert items(model.similar([1], 4)) == [900, 4, 30, 200][:neighbors]


def test_neighbors_limits_each_films_weights(method):
    frame = random_frame(0, users=60, films=80, density=1)
    exact, model = recommender.train(frame, method), recommender.train(frame, method, 3)
    film = model.items[0]
    assert model.info["neighbors"] == 3
    assert items(model.similar([film], 50)) == items(exact.similar([film], 3))


def test_a_binary_neighbourhood_that_would_take_too_long_is_refused(worked_example, monkeypatch):
    monkeypatch.setattr(signs, "MAX_COMPARISONS", 10)
    model = recommender.train(worked_example, "binary")
    with pytest.raises(ValueError, match="leave out the neighbourhood size"):
        model.recommend({"M3": 5, "M4": 2}, neighbors_used=1)


def test_past_the_budget_the_strongest_are_kept_and_counted(method, monkeypatch):
    frame = random_frame(0, users=60, films=300, density=1)
    monkeypatch.setattr(budget, "SIGN_BYTES", 0)
    assert recommender.train(frame, method).info["neighbors"] is None
    monkeypatch.setattr(budget, "PAIR_BYTES", 10_000)
    model = recommender.train(frame, method)
    assert model.info["neighbors"] == 200
    for name, array in recommender.train(frame, method, 200).arrays.items():
        assert_array_equal(model.arrays[name], array)


@each_size
def test_unknown_films_are_passed_over(method, neighbors, worked_example):
    model = recommender.train(worked_example, method, neighbors)
    assert model.recommend({"M9": 1, "M3": 5, 10**30: 2}) == model.recommend({"M3": 5}) != []
    assert model.similar(["M9", "M3", "M3"], exclude=[7]) == model.similar(["M3"])
    assert np.isnan(model.predict({"M3": 5}, ["M9", 3])).all()
    assert model.explain({"M3": 5}, ["M9"]) == [None]


@each_size
@pytest.mark.parametrize("member", [{}, {"M9": 5}])
def test_nothing_to_go_by_gives_nothing(method, neighbors, worked_example, member):
    model = recommender.train(worked_example, method, neighbors)
    assert model.recommend(member) == model.similar(member) == []
    assert np.isnan(model.predict(member, ["M1"])).all()
    assert np.isnan(model.scores(member)).all()
    assert model.explain(member, ["M1"]) == [None]


@each_size
def test_nothing_to_list(method, neighbors, worked_example):
    model = recommender.train(worked_example, method, neighbors)
    assert model.recommend({"M3": 5}, 0) == model.recommend({"M3": 5}, candidates=[]) == []
    assert model.recommend(dict.fromkeys(model.items, 4)) == []
    assert model.predict({"M3": 5}, []).shape == (0,)


@each_size
@pytest.mark.parametrize("rows", [[], [(1, 1, 5)]])
def test_an_empty_site(method, neighbors, rows, tmp_path):
    recommender.save(recommender.train(frame_of(rows), method, neighbors), tmp_path / "model")
    model = recommender.load(tmp_path / "model")
    assert model.recommend({1: 5}) == model.similar([1]) == []
    assert np.isnan(model.predict({1: 5}, [2])).all()


@pytest.mark.slow
@pytest.mark.parametrize(("method", "neighbors"), [("binary", 2), ("centered", None)])
def test_film_numbers_past_16_bits_and_pair_numbers_past_32(method, neighbors):
    film = np.arange(70_000).repeat(2)
    user = film // 2 * 2 + np.tile([0, 1], 70_000)
    frame = pd.DataFrame({"user": user, "item": film, "rating": 1 + 4 * (user % 2)})
    model = recommender.train(frame, method, neighbors)
    for one in (0, 65_535, 65_536, 69_999):
        assert [(pick.item, pick.score) for pick in model.similar([one])] == [(one ^ 1, 1)]


def test_weights_past_2_to_the_31_are_found(tmp_path):
    blocks, width = 2**26 + 1, 32
    films, weights = (  # sparse files, which take no room
        np.memmap(tmp_path / kind, kind, "w+", shape=(blocks, width)) for kind in ("u2", "f4")
    )
    for file in tmp_path.iterdir():
        file.unlink()
    films[-1, 5], weights[-1, 5] = 0, 0.25
    neighbors = Neighbors(np.array([0, blocks - 1, blocks]), films, weights)
    source = np.array([1])
    assert_array_equal(neighbors.sums(source, np.array([2.0])), [0.5, np.nan])
    assert neighbors.toward(source, np.array([0]))[0][1].tolist() == [0.25]


def test_threads_can_share_a_model(method):
    frame = random_frame(0, users=60, films=300, density=1)
    members = [dict(zip(rows.item, rows.rating, strict=True)) for _, rows in frame.groupby("user")]
    expected = list(map(recommender.train(frame, method).recommend, members))
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(recommender.train(frame, method).recommend, members)) == expected


def test_progress_rises_to_one_and_can_cancel(method):
    frame, reports = random_frame(0, users=60, films=300), []
    recommender.train(frame, method, 5, progress=reports.append)
    assert reports == sorted(reports) and (reports[0], reports[-1]) == (0, 1)

    def cancel(done):
        if done > 0.5:
            raise InterruptedError

    with pytest.raises(InterruptedError):
        recommender.train(frame, method, 5, progress=cancel)
