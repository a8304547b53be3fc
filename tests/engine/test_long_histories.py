"""The memory of a query does not grow with the number of links that its films have."""

import tracemalloc

import numpy as np
import pytest

from recommender.binary import Binary
from recommender.centered import Centered
from recommender.neighbors import Neighbors

FILMS, RATED, LINKS_EACH = 21_000, 20_000, 400


@pytest.fixture(scope="module")
def arrays():
    rng = np.random.default_rng(0)
    linked = (np.arange(FILMS)[:, None] + 1 + 50 * np.arange(LINKS_EACH)) % FILMS
    links = Neighbors.from_table(linked, rng.random(linked.shape, np.float32))
    films = {"items": np.arange(FILMS), "counts": np.ones(FILMS, int), "means": np.full(FILMS, 3.0)}
    return films | links.to_arrays()


@pytest.mark.slow
@pytest.mark.parametrize("kind", [Centered, Binary])
def test_a_history_with_eight_million_links_takes_little_memory(arrays, kind):
    model = kind(arrays, {"neighbors": LINKS_EACH, "neighbors_used": 300, "holds": "cosines"})
    ratings = {film: 1 + film % 5 for film in range(RATED)}
    tracemalloc.start()
    try:
        picks = model.recommend(ratings, 1000)
        assert picks[-1].part_count >= 300
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert len(picks) == 1000
    assert peak < 120 * 2**20
