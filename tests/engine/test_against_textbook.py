"""Seeded property tests: the fast code gives what `recommender.textbook` gives."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import recommender
from recommender import budget, nearest, neighbors, ratings, similarity, textbook, threads
from recommender.ranking import top
from tests.engine.frames import random_frame

SIMILARITIES = {"binary": textbook.binary_similarities, "centered": textbook.centered_similarities}


def table_of(frame):
    """Users x films, with the films in the order of the tie rule."""
    table = frame.pivot(index="user", columns="item", values="rating")
    counts = table.count()
    return table[sorted(table.columns, key=lambda item: (-counts[item], item))]


def strongest(similarities, k):
    """Each film's k highest similarities, as in a cut model."""
    cut = np.zeros_like(similarities)
    for film, weights in enumerate(similarities):
        highest = textbook.neighborhood(weights, np.ones(len(weights)), k)
        cut[film, highest] = weights[highest]
    return cut


def weights_of(model):
    """The model's weights as a dense matrix, read through `similar`."""
    positions = {item: i for i, item in enumerate(model.items.tolist())}
    weights = np.zeros((len(positions), len(positions)))
    for item, i in positions.items():
        for pick in model.similar([item], len(positions)):
            weights[i, positions[pick.item]] = pick.score
    return weights


def stored_weights(model):
    """The same, unrounded, for a model that stores its cosines."""
    starts, films, weights = (
        model.arrays[f"neighbors.{a}"] for a in ("starts", "films", "weights")
    )
    dense = np.zeros((len(model.items),) * 2)
    np.add.at(dense, (np.arange(len(dense)).repeat(np.diff(starts))[:, None], films), weights)
    return dense


class RandomCase:
    """A model of random shape, and what the textbook says of the same ratings."""

    def __init__(self, seed, method):
        self.rng = rng = np.random.default_rng(seed)
        users, films = rng.choice([1, 2, 5, 40, 90]), rng.choice([1, 2, 7, 63, 64, 65, 130])
        frame = random_frame(seed, users, films, rng.choice([0.1, 0.5, 2]), any_stars=seed % 2)
        stored = [None, None, 1, 3, 40, 1000][rng.integers(6)]
        self.trained_size = [None, None, 1, 3][rng.integers(4)]
        self.model = recommender.train(frame, method, stored, neighbors_used=self.trained_size)
        self.table = table_of(frame)
        self.items = self.table.columns.tolist()
        self.every_cosine = SIMILARITIES[method](self.table.to_numpy())
        self.cosines = strongest(self.every_cosine, stored)
        self.is_exact = stored is None or stored >= len(self.items) - 1

    def row(self, stars):
        return np.array([stars.get(item, np.nan) for item in self.items], float)

    def scores(self, stars, size):
        size = size or self.trained_size
        if self.model.method == "binary":
            return self.sums(stars, size)
        means = textbook.film_means(self.table.to_numpy())
        return textbook.centered_predictions(self.cosines, means, self.row(stars), size or 20)

    def sums(self, stars, size):
        """Only an exact `binary` scores a film that is linked to none of the member's."""
        member = self.row(stars)
        sums = textbook.binary_scores(self.cosines, member, size)
        if self.model.method == "binary" and self.is_exact:
            return sums
        return np.where(self.cosines[~np.isnan(member)].any(axis=0), sums, np.nan)


def assert_best_kept(kept, every_cosine, expected):
    """Float32 may order cosines that all but tie either way; any other difference is a fault."""
    assert_allclose(np.sort(kept), np.sort(expected), atol=2e-6)
    assert_allclose(kept[kept != 0], every_cosine[kept != 0], atol=2e-6)


def assert_list(picks, scores, items, barred, n):
    ranked = [i for i in np.argsort(-scores.round(10), kind="stable") if not np.isnan(scores[i])]
    expected = [i for i in ranked if items[i] not in barred][:n]
    assert [pick.item for pick in picks] == [items[i] for i in expected]
    assert_allclose([pick.score for pick in picks], scores[expected], atol=1e-9)
    for pick in picks:
        assert sum(part.value for part in pick.parts) == pytest.approx(pick.score, abs=1e-9)
        raising = [part for part in pick.parts if part.item is not None and part.value > 0]
        assert [part.value for part in pick.strongest(2)] == [part.value for part in raising[:2]]


@pytest.mark.parametrize("seed", range(40))
def test_weights_match(method, seed):
    case = RandomCase(seed, method)
    assert case.model.items.tolist() == case.items
    weights = weights_of(case.model)
    assert_best_kept(weights, case.every_cosine, case.cosines)
    if method == "binary":  # its dot products are whole numbers, so ties are exact
        assert_array_equal(weights != 0, case.cosines != 0)


@pytest.mark.parametrize("seed", range(40))
def test_queries_match(method, seed, monkeypatch):
    monkeypatch.setattr(nearest, "FEW_VOTES", 0 if seed % 4 else 10**9)
    if seed % 3 == 0:  # as for a very long history
        monkeypatch.setattr(nearest, "FEW_LINKS", 0)
        monkeypatch.setattr(nearest, "LINKS_AT_ONCE", 200)
        monkeypatch.setattr(neighbors, "LINKS_AT_ONCE", 200)
    case = RandomCase(seed, method)
    rng, model, items = case.rng, case.model, case.items
    if model.info.get("holds") != "signs":  # so that near ties fall the same way
        case.cosines = stored_weights(model)
    for share in (0.05, 0.3, 0.8):
        chosen = rng.permutation(items)[: int(share * len(items)) + 1].tolist()
        member = {item: rng.integers(1, 11) / 2 for item in chosen}
        size, least = [None, None, 1, 4, 10**20][rng.integers(5)], rng.choice([0, 0, 2, 5])
        options = {"neighbors_used": size, "min_ratings": least}
        too_rare = case.table.count().to_numpy() < least

        expected = np.where(too_rare, np.nan, case.scores(member, size))
        scores = model.scores(member, **options)
        assert_allclose(scores, expected, atol=1e-9)
        assert_allclose(model.predict(member, items, **options), expected, atol=1e-9)
        for explain in (model.explain, model.explain_prediction):
            explained = [p.score if p else np.nan for p in explain(member, items, **options)]
            assert_allclose(explained, expected, atol=1e-9)
        for n in (1, 4, 1000):
            assert_list(model.recommend(member, n, **options), scores, items, member, n)

        allowed, excluded = rng.random(len(items)) < 0.6, rng.choice(items, 3).tolist()
        barred = {*member, *excluded, *model.items[~allowed].tolist()}
        for candidates in (allowed, model.items[allowed].tolist()):
            picks = model.recommend(member, 5, candidates=candidates, exclude=excluded, **options)
            assert_list(picks, scores, items, barred, 5)

        like, unlike = chosen[::2], chosen[1::2]
        sums = case.sums(dict.fromkeys(like, 5) | dict.fromkeys(unlike, 1), size)
        picks = model.similar(like, 5, unlike=unlike, **options)
        assert_list(picks, np.where(too_rare, np.nan, sums), items, member, 5)


@pytest.mark.parametrize("dense_cost", [0, similarity.DENSE_ENTRY, 10**9])
@pytest.mark.parametrize("neighbors", [None, 10])
def test_every_way_of_multiplying_agrees(method, neighbors, dense_cost, monkeypatch):
    frame = random_frame(1, users=2500, films=300, density=0.1)
    monkeypatch.setattr(budget, "SIGN_BYTES", 0)
    monkeypatch.setattr(ratings, "CHUNK", 1000)
    monkeypatch.setattr(similarity, "DENSE_ENTRY", dense_cost)
    monkeypatch.setattr(similarity, "DENSE_RUN", dense_cost)
    kept = stored_weights(recommender.train(frame, method, neighbors))
    every_cosine = SIMILARITIES[method](table_of(frame).to_numpy())
    assert_best_kept(kept, every_cosine, strongest(every_cosine, neighbors))


@pytest.mark.parametrize("neighbors", [None, 10])
def test_a_model_depends_on_neither_row_order_nor_cores(method, neighbors, monkeypatch):
    frame = random_frame(2, users=2500, films=500, density=0.1)
    monkeypatch.setattr(ratings, "CHUNK", 1000)
    models = []
    for cores in (1, 7):
        for module in (threads, ratings):
            monkeypatch.setattr(module, "thread_count", lambda cores=cores: cores)
        shuffled = frame.sample(frac=1, random_state=cores)
        models.append(recommender.train(shuffled, method, neighbors))
    for name, array in models[0].arrays.items():
        assert_array_equal(array, models[1].arrays[name])


def test_shrunk_cosines_match():
    prepared = ratings.prepare(random_frame(3, users=200, films=150))
    x = prepared.matrix(prepared.stars).toarray().astype(float)
    lengths = np.linalg.norm(x, axis=0)
    expected = x.T @ x / (np.outer(lengths, lengths) + 50)
    np.fill_diagonal(expected, 0)
    kept = similarity.strongest(prepared, prepared.stars, 8, shrink=50)
    assert_allclose(kept.weights, -np.sort(-expected)[:, :8], atol=1e-6)


@pytest.mark.parametrize("seed", range(10))
def test_the_cut_to_n_matches_a_full_sort(seed):
    rng = np.random.default_rng(seed)
    scores = rng.integers(0, 10 ** (seed % 5 + 1), 5000) / 7
    scores[rng.random(5000) < [0, 0.9, 0.999][seed % 3]] = np.nan
    ranked = np.argsort(-scores, kind="stable")[: np.isfinite(scores).sum()]
    for n in (1, 10, 100, 10**30):
        assert_array_equal(top(scores, n, np.arange(5000)), ranked[:n])
