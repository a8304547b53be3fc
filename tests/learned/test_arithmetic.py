"""The fast code against plain dense versions, and the parts against their sums."""

import numpy as np
import pytest

import recommender
from recommender import Film
from recommender.learned import factors, grades, ridge, training
from recommender.learned.histories import CROWD, Histories
from recommender.learned.ridge import Pairs, Setting
from recommender.progress import silent
from recommender.ratings import prepare
from tests.engine.frames import random_frame

SEEDS = range(4)


def timed_frame(seed, users=60, films=150):
    frame = random_frame(seed, users, films)
    return frame.assign(timestamp=np.random.default_rng(seed).permutation(len(frame)))


def rows_of(histories):
    edges = histories.starts[1:-1]
    return zip(np.split(histories.films, edges), np.split(histories.interest, edges), strict=True)


def dense(histories):
    x = np.zeros((len(histories), histories.size))
    for user, (films, values) in enumerate(rows_of(histories)):
        x[user, films] = values
    return x


def random_model(seed):
    """Half of its films are solved, and some have no ratings, no description, or came later."""
    rng, frame = np.random.default_rng(seed), timed_frame(seed)
    genres, tags = [f"genre {n}" for n in range(35)], list("abcdefgh")
    films = [
        Film(
            item,
            tuple(rng.choice(genres, rng.integers(4))),
            rng.choice([None, 1850, 1975, 1980, 2020, 2300]),
            tuple(rng.choice(tags, rng.integers(3))),
            f"Saga{rng.integers(40)} {rng.integers(9)}",
        )
        for item in [*frame.item.unique()[5:].tolist(), *range(1000, 1030)]
    ]
    return training.train(prepare(frame), 20, films[:-10], silent, solved=50).with_films(films)


@pytest.fixture(scope="module", params=SEEDS)
def model(request):
    return random_model(request.param)


def members(model):
    rng = np.random.default_rng(0)
    for size in (0, 1, 4, 30, len(model.items) - 3):
        films = rng.permutation(model.items)[:size].tolist()
        yield dict(zip(films, (rng.integers(1, 11, size) / 2).tolist(), strict=True))


def assert_adds_up(pick):
    assert sum(part.value for part in pick.parts) == pytest.approx(pick.score, abs=1e-9)
    assert pick.item not in [part.item for part in pick.parts]


@pytest.mark.parametrize("seed", SEEDS)
def test_histories_are_oldest_first(seed):
    frame = timed_frame(seed, users=2500, films=20)
    ratings = prepare(frame)
    expected = frame.sort_values("timestamp").groupby("user").item.agg(list)[ratings.user_ids]
    found = [ratings.items[films].tolist() for films, _ in rows_of(Histories.of(ratings, silent))]
    assert found == expected.tolist()


@pytest.mark.parametrize(("users", "films"), [(3, 1), (50, 64), (2100, 131)])
def test_the_gram_matrix(users, films):
    histories = Histories.of(prepare(random_frame(0, users, films)), silent)
    x = dense(histories)
    np.testing.assert_allclose(ridge.gram(histories, silent), x.T @ x, rtol=1e-4)


@pytest.mark.parametrize("setting", [Setting(0.4, 1.0), Setting(2.0, 0.0)])
def test_ridge_weights_are_each_films_regression_on_the_others(setting, monkeypatch):
    monkeypatch.setattr(ridge, "ROWS_AT_A_TIME", 16)
    head = Histories.of(prepare(timed_frame(1)), silent).head(70)
    x = dense(head)
    gram = x.T @ x - np.outer(x.sum(0), x.sum(0)) / (len(x) + CROWD)
    for (films, values), dated in zip(rows_of(head), head.dated, strict=True):
        gaps = np.abs(np.subtract.outer(*[np.arange(len(films))] * 2))
        near = (1 - gaps / ridge.WINDOW).clip(0) * np.outer(values, values)
        gram[np.ix_(films, films)] += setting.closeness * dated * near
    penalty = ridge.BASE_PENALTY + setting.penalty * (x * x).sum(0)
    gram += np.diag(penalty * (1 + ridge.CLOSENESS_PENALTY * setting.closeness))
    expected = np.zeros_like(gram)
    for film in range(70):
        others = np.arange(70) != film
        expected[others, film] = np.linalg.solve(gram[np.ix_(others, others)], gram[others, film])
    pairs = Pairs.of(head, silent)
    for k in (69, 5):
        found = pairs.weights(setting, k, silent)
        kept = np.take_along_axis(expected, found.films.astype(int), 1)
        np.testing.assert_allclose(found.weights, ridge.sharpened(kept), atol=1e-6)
        largest = np.sort(np.abs(expected))[:, -k:]
        np.testing.assert_allclose(np.sort(np.abs(kept)), largest, atol=1e-6)


@pytest.mark.parametrize("films", [10, 300])
def test_leading_vectors_are_close_to_the_best_of_their_rank(films):
    histories = Histories.of(prepare(random_frame(2, 200, films)), silent)
    x = dense(histories)
    x /= np.sqrt((x * x).sum(0) + 15)
    vectors, _ = factors.leading(histories, histories.interest, 15, 8, silent)
    least = np.linalg.norm(np.linalg.eigvalsh(x.T @ x)[:-8])
    assert np.linalg.norm(x.T @ x - vectors @ vectors.T) < 1.01 * least + 1e-4


def test_the_parts_of_every_score_add_up(model):
    for ratings in members(model):
        picks = model.explain(ratings, model.items)
        np.testing.assert_allclose([p.score for p in picks], model.scores(ratings), atol=1e-9)
        for pick in model.recommend(ratings, 40):
            assert_adds_up(pick)


def test_a_short_list_is_the_top_of_all_scores(model):
    for ratings in members(model):
        scores = np.delete(model.scores(ratings), model.positions(ratings))
        for n in (1, 3, 1000):
            found = [pick.score for pick in model.recommend(ratings, n)]
            np.testing.assert_allclose(found, np.sort(scores)[::-1][:n], atol=1e-9)


def test_the_parts_of_a_basket_add_up(model):
    like, unlike = model.items[[0, 70, -1]].tolist(), model.items[[3, -15]].tolist()
    picks = model.similar(like, 1000, unlike=unlike)
    assert len(picks) == len(model.items) - 5
    for pick in picks:
        assert_adds_up(pick)


def test_predictions_are_on_the_scale_and_add_up(model):
    asked = [*model.items[::9].tolist(), "unknown"]
    for ratings in [*members(model), *(dict.fromkeys(model.items.tolist(), s) for s in (0.5, 5))]:
        stars = model.predict(ratings, asked)
        assert ((stars >= 0.5) & (stars <= 5)).all()
        picks = model.explain_prediction(ratings, asked)
        np.testing.assert_allclose([pick.score for pick in picks], stars, atol=1e-9)
        for pick in picks:
            assert_adds_up(pick)


def test_a_rated_film_is_predicted_without_its_rating(model):
    ratings = list(members(model))[3]
    for film, stars in zip(ratings, model.predict(ratings, ratings), strict=True):
        others = {item: rating for item, rating in ratings.items() if item != film}
        assert stars == pytest.approx(model.predict(others, [film])[0], abs=1e-8)


def test_a_saved_model_gives_the_same_answers(model, tmp_path):
    recommender.save(model, tmp_path / "model")
    loaded, ratings = recommender.load(tmp_path / "model"), list(members(model))[3]
    assert loaded.recommend(ratings) == model.recommend(ratings)
    assert (
        loaded.predict(ratings, model.items).tolist()
        == model.predict(ratings, model.items).tolist()
    )


def test_every_dislike_pushes_and_every_like_pulls():
    pulls = grades.pull(np.arange(1, 11) / 2)
    assert (np.diff(pulls) > 0).all()
    assert (pulls > 0).tolist() == [False] * 5 + [True] * 5
