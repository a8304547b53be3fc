"""The fast code against plain dense versions, and the parts against their sums.

Expected values come from the frames and from formulas that are written out here.
"""

import numpy as np
import pandas as pd
import pytest
import scipy.sparse as sp

import recommender
from recommender import Film, holdout
from recommender.learned import factors, grades, regression, ridge, training
from recommender.learned.assembly import Choices
from recommender.learned.content import Content
from recommender.learned.histories import Histories
from recommender.learned.ridge import Pairs
from recommender.learned.settings import HalfLives, Learning
from recommender.learned.trend import Trend
from recommender.learned.trials import Case, Sample, Shortlists, Trial
from recommender.picks import Query
from recommender.progress import silent
from recommender.ratings import prepare
from tests.engine.frames import random_frame

SEEDS = range(4)
DAY, START = 86_400, 1_600_000_000
NOW = START + 30 * DAY
# What a build learns from 0.5, 1, ... 5 stars.
INTEREST = np.array([0.1, 0.1, 0.15, 0.2, 0.35, 0.5, 0.75, 1, 1.1, 1.2])


def timed_frame(seed, users=60, films=150):
    frame = random_frame(seed, users, films)
    order = np.random.default_rng(seed).permutation(len(frame))
    return frame.assign(timestamp=START + order * (NOW - START) / len(frame))


def histories_of(frame):
    return Histories.of(prepare(frame), Learning(), silent)


def dense(frame):
    """Return users x films interest, with the most rated film first."""
    table = frame.assign(interest=INTEREST[(2 * frame.rating).astype(int) - 1])
    table = table.pivot(index="user", columns="item", values="interest").sort_index(axis=1)
    return table[table.count().sort_values(ascending=False, kind="stable").index].fillna(0)


def random_films(rng, items):
    genres, tags = [f"genre {n}" for n in range(35)], list("abcdefgh")
    people = [f"Person {n}" for n in range(60)]
    return [
        Film(
            item,
            tuple(rng.choice(genres, rng.integers(4))),
            rng.choice([None, 1850, 1975, 1980, 2020, 2300]),
            tuple(rng.choice(tags, rng.integers(3))),
            f"Saga{rng.integers(40)} {rng.integers(9)}",
            directors=tuple(rng.choice(people, rng.integers(3))),
            cast=tuple(rng.choice(people, rng.integers(12))),
            series=rng.choice([None, None, "A", "B"]),
            language=rng.choice([None, "en", "ja"]),
            runtime=rng.choice([None, 1, 100, 900]),
            public_score=rng.choice([None, 2.5, 8.1]),
            public_votes=rng.choice([None, 0, 50, 900_000]),
        )
        for item in items
    ]


@pytest.fixture(scope="module", params=SEEDS[:2])
def model(request):
    """A third of its films are solved. Some have no ratings, no description, or came later."""
    rng, frame = np.random.default_rng(request.param), timed_frame(request.param)
    frame.loc[rng.random(len(frame)) < 0.1, "rating"] = np.nan
    films = random_films(rng, [*frame.item.unique()[5:].tolist(), *range(1000, 1030)])
    ratings = prepare(frame, keep_watches=True)
    built = training.train(ratings, 20, films[:-10], silent, solved=50).with_films(films)
    return built.with_activity([1029] * 4, [NOW] * 4)


def members(model):
    rng = np.random.default_rng(0)
    for size in (0, 1, 4, 30, len(model.items) - 12):
        films = rng.permutation(model.items)[:size].tolist()
        yield dict(zip(films, (rng.integers(1, 11, size) / 2).tolist(), strict=True))


def queries(model):
    """Yield each member's ratings twice: alone, and with marks and a time."""
    for ratings in members(model):
        others = [item for item in model.items.tolist() if item not in ratings]
        watched = {others[0]: 1, others[3]: 0.2, others[-2]: 1}
        yield ratings, {}
        yield ratings, {"watched": watched, "not_interested": others[1:3], "at": NOW + DAY}


def assert_adds_up(pick):
    assert sum(part.value for part in pick.parts) == pytest.approx(pick.score, abs=1e-9)
    assert pick.item not in [part.item for part in pick.parts]


def test_ndcg_by_hand():
    hits = np.array([[True, False, True], [False, True, False]])
    expected = [(1 + 1 / 2) / (1 + 1 / np.log2(3)), 1 / np.log2(3)]
    np.testing.assert_allclose(holdout.ndcg(hits, np.array([2, 1])), expected)


@pytest.mark.parametrize("seed", SEEDS)
def test_histories_are_oldest_first(seed):
    frame = timed_frame(seed, users=2500, films=20)
    ratings = prepare(frame)
    expected = frame.sort_values("timestamp").groupby("user").item.agg(list)[ratings.user_ids]
    histories = Histories.of(ratings, Learning(), silent)
    rows = np.split(ratings.items[histories.films], histories.starts[1:-1])
    assert [row.tolist() for row in rows] == expected.tolist()


@pytest.mark.parametrize(("users", "films"), [(3, 1), (50, 64), (2100, 131)])
def test_the_gram_matrix(users, films):
    frame = random_frame(0, users, films)
    x = dense(frame).to_numpy()
    np.testing.assert_allclose(ridge.gram(histories_of(frame), silent), x.T @ x, rtol=1e-4)


@pytest.mark.parametrize("learning", [Learning(0.4, 1.0, 0.5), Learning(2.0, 0.0, 0.0)])
def test_ridge_weights_are_each_films_regression_on_the_others(learning, monkeypatch):
    monkeypatch.setattr(ridge, "ROWS_AT_A_TIME", 16)
    frame = timed_frame(1)
    table = dense(frame).iloc[:, :70]
    x = table.to_numpy()
    gram = x.T @ x - np.outer(x.sum(0), x.sum(0)) / (len(x) + 30)
    for user, rows in frame.sort_values("timestamp").groupby("user"):
        films = table.columns.get_indexer(rows.item[rows.item.isin(table.columns)])
        values = table.loc[user].to_numpy()[films]
        gaps = np.abs(np.subtract.outer(*[np.arange(len(films))] * 2))
        near = (1 - gaps / 30).clip(0) * np.outer(values, values)
        gram[np.ix_(films, films)] += learning.closeness * (len(rows) > 1) * near
    gram += np.diag((80 + learning.penalty * (x * x).sum(0)) * (1 + 0.4 * learning.closeness))
    plain = np.zeros_like(gram)
    for film in range(70):
        others = np.arange(70) != film
        plain[others, film] = np.linalg.solve(gram[np.ix_(others, others)], gram[others, film])
    pairs = Pairs.of(histories_of(frame).head(70), silent)
    for k in (69, 5):
        weights = pairs.weights(learning, k, silent)
        chosen = np.take_along_axis(plain, weights.films.astype(int), 1)
        largest = np.sort(np.abs(plain))[:, -k:]
        np.testing.assert_allclose(np.sort(np.abs(chosen)), largest, atol=1e-6)
        raised = np.sign(chosen) * np.abs(chosen) ** (1 + learning.sharpness)
        rescaled = raised * ((chosen**2).sum(1) / (raised * chosen).sum(1))[:, None]
        np.testing.assert_allclose(weights.weights, rescaled, atol=1e-6)


@pytest.mark.parametrize("films", [10, 300])
def test_leading_vectors_are_close_to_the_best_of_their_rank(films):
    frame = random_frame(2, 200, films)
    x, histories = dense(frame).to_numpy(), histories_of(frame)
    x = x / np.sqrt((x * x).sum(0) + 15)
    vectors, _ = factors.leading(histories, histories.interest, 15, 8, silent)
    least = np.linalg.norm(np.linalg.eigvalsh(x.T @ x)[:-8])
    assert np.linalg.norm(x.T @ x - vectors @ vectors.T) < 1.01 * least + 1e-4


@pytest.mark.parametrize("seed", SEEDS)
def test_the_regression_on_words_is_a_weighted_ridge(seed):
    rng = np.random.default_rng(seed)
    x = (rng.random((300, 80)) < 0.05).astype(np.float32)
    targets, weights = rng.normal(size=(300, 3)), rng.random(300)
    expected = np.linalg.solve(x.T * weights @ x + 3 * np.eye(80), x.T * weights @ targets)
    solution = regression.sparse_ridge(sp.csr_array(x), targets, weights)
    np.testing.assert_allclose(solution, expected, atol=1e-3)


def test_the_trend_by_hand():
    trend = Trend.empty(HalfLives(quick=1, slow=2), np.zeros(3), counts=np.array([10, 20, 10]))
    # Film 0 has eight likes from two days ago, film 1 has four from today, and film 2 has one.
    films, times = np.repeat([0, 1, 2], [8, 4, 1]), np.repeat([NOW - 2 * DAY, NOW, NOW], [8, 4, 1])
    for part in (slice(5), slice(5, None)):
        trend = trend.counting(films[part], times[part], np.ones(13)[part])
    moment = trend.at(NOW)
    quick, slow = np.array([2 - 1.2, 4 - 1.2, 0]), np.array([4 - 1.2, 4 - 1.2, 0])
    np.testing.assert_allclose(moment.quick_trend, quick / (2.8 + 2), rtol=1e-6)
    np.testing.assert_allclose(moment.slow_trend, slow / (2.8 + 2), rtol=1e-6)
    np.testing.assert_allclose(
        np.exp(moment.lift), (quick + 0.3) / np.array([1.2, 2.1, 1.2]), rtol=1e-6
    )
    np.testing.assert_allclose(moment.people, [8 * 0.5 ** (2 / 7), 4, 0])
    np.testing.assert_allclose(trend.at(NOW + DAY).quick_trend, [0, 0.8 / 2.8, 0], rtol=1e-6)


def test_weights_from_shared_people_by_hand():
    films = [Film(1, directors=("A",)), Film(2, directors=("a", "B")), Film(3, directors=("C",))]
    model = recommender.train(pd.DataFrame(columns=["user", "item", "rating"]), films=films)
    # Both films' values x the word's rarity x a film's promise x the basket's coefficient.
    expected = 0.9 * 0.9 / 2**0.5 * 40 / 42 * 0.6 * 0.4
    assert [pick.score for pick in model.similar([1])] == pytest.approx([expected, 0])


def test_pulls_by_hand():
    def pulls(stars, marks=()):
        values, films = np.append(stars, np.full(len(marks), np.nan)), np.arange(10)
        query = Query(films[: len(values)], values, films[: len(values)], marks=np.array(marks))
        return grades.pulls(query, Learning(watch=0.5)).tolist()

    expected = [-0.4, -0.3, -0.2, -0.1, -0.03, 0.55, 0.775, 1, 1.125, 1.25]
    assert pulls(np.arange(1, 11) / 2) == pytest.approx(expected)
    assert pulls([5], [1, 0.2, -1]) == pytest.approx([1.25, 0.5, 0.1, -0.15])
    assert pulls([0.5]) == pytest.approx([-0.1 * 0.4**0.5])


def test_the_parts_of_every_score_add_up(model):
    for ratings, context in queries(model):
        totals = [pick.score for pick in model.explain(ratings, model.items, **context)]
        np.testing.assert_allclose(totals, model.scores(ratings, **context), atol=1e-9)
        for pick in model.recommend(ratings, 40, **context):
            assert_adds_up(pick)


def test_a_short_list_is_the_top_of_all_scores(model):
    for ratings, context in queries(model):
        left_out = [*ratings, *context.get("watched", ()), *context.get("not_interested", ())]
        scores = np.delete(model.scores(ratings, **context), model.positions(left_out))
        for n in (1, 3, 1000):
            listed = [pick.score for pick in model.recommend(ratings, n, **context)]
            np.testing.assert_allclose(listed, np.sort(scores)[::-1][:n], atol=1e-9)


def test_a_few_parts_are_those_of_the_whole_list(model):
    for ratings, context in queries(model):
        for pick in model.recommend(ratings, 3, **context):
            parts = sorted(pick.parts, key=lambda part: -abs(part.value))
            of_films = [part for part in parts if part.item is not None]
            reasons = [
                part
                for part in of_films
                if part.value > 0 and (part.label == "watched" or (part.rating or 0) > 2.5)
            ]
            assert pick.part_count == len(parts)
            assert list(pick.largest(4, offset=2)) == parts[2:6]
            assert list(pick.strongest(3, rated_above=2.5)) == reasons[:3]
            assert list(pick.most_negative(3)) == [part for part in of_films if part.value < 0][:3]


def test_validation_scores_films_as_a_query_does():
    ratings, rng = prepare(timed_frame(0)), np.random.default_rng(0)
    sample = Sample.of(ratings, np.arange(len(ratings.user_ids)), 10**6)
    content, choices = Content.of(random_films(rng, ratings.items.tolist())), Choices()
    trial = Trial(sample, sample.users > 0, content, choices, 50, 20, silent)
    films = trial.model.items[[0, 7, 30, 80]]
    cases = [Case("any", films, np.array([5, np.nan, 2, 4]), films, at) for at in (None, NOW)]
    shortlists = Shortlists.joined(list(trial.shortlists(cases, 40)))
    scores = shortlists.scores(*choices.blends())
    member = {films[0]: 5, films[2]: 2, films[3]: 4}
    for case, listed, row in zip(cases, shortlists.films, scores, strict=True):
        served = trial.model.scores(member, watched=[films[1]], at=case.at)
        np.testing.assert_allclose(row, served[listed], rtol=1e-4)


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
    assert loaded.recommend(ratings, at=NOW) == model.recommend(ratings, at=NOW)
    assert (
        loaded.predict(ratings, model.items).tolist()
        == model.predict(ratings, model.items).tolist()
    )
