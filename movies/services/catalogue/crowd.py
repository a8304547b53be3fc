"""What everyone together thinks of each film."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from movies.services.base import sql
from movies.services.catalogue.arrays import Catalogue

# With fewer ratings than this, an average would give away one person's.
PUBLIC_FROM = 3
# Averages are drawn towards the site's mean by this many imaginary ratings.
DAMPING = 10
ACTIVE_TALLIES = "movies_tally JOIN movies_dataset d ON d.id = dataset_id AND d.state = 'active'"


@dataclass(frozen=True)
class Summary:
    """A film's ratings, as anyone may see them."""

    count: int = 0
    average: float | None = None
    spread: tuple[int, ...] | None = None  # counts from half a star to five


def summaries(movie_ids: Iterable[int]) -> dict[int, Summary]:
    """Up-to-the-moment figures for these films."""
    spreads = {movie_id: [0] * 10 for movie_id in movie_ids}
    for batch in sql.batches(list(spreads)):
        marks = ", ".join(["%s"] * len(batch))
        query = (
            f"SELECT movie_id, half_stars, count FROM {ACTIVE_TALLIES} WHERE movie_id IN ({marks})"
        )
        for movie_id, half_stars, count in sql.rows(query, batch):
            spreads[movie_id][half_stars - 1] += count
    return {movie_id: _summary(spread) for movie_id, spread in spreads.items()}


def _summary(spread: list[int]) -> Summary:
    count = sum(spread)
    if count < PUBLIC_FROM:
        return Summary(count)
    total = sum(half_stars * times for half_stars, times in enumerate(spread, start=1))
    return Summary(count, total / count / 2, tuple(spread))


def total_ratings() -> int:
    return sql.rows(f"SELECT COALESCE(SUM(count), 0) FROM {ACTIVE_TALLIES}")[0][0]


@dataclass(frozen=True, eq=False)
class Crowd:
    """Figures for every catalogue position, for ordering and filtering. Renewed at each rebuild."""

    counts: np.ndarray
    star_sums: np.ndarray
    likes: np.ndarray
    public_votes: np.ndarray
    public_scores: np.ndarray

    @cached_property
    def damped_averages(self) -> np.ndarray:
        mean = self.star_sums.sum() / max(1, self.counts.sum())
        damped = (self.star_sums + DAMPING * mean) / (self.counts + DAMPING)
        return np.where(self.counts >= PUBLIC_FROM, damped, 0)

    @cached_property
    def by_fame(self) -> np.ndarray:
        """Positions, most rated first."""
        return np.lexsort((-self.public_votes, -self.counts))

    @cached_property
    def by_liking(self) -> np.ndarray:
        """Positions, with the films that many people like, and few do not, first."""
        return np.lexsort((-self.public_votes, -self.counts, -self.liking))

    @cached_property
    def liking(self) -> np.ndarray:
        public = self.counts >= PUBLIC_FROM
        return np.where(public, self.likes**2 / (self.counts + DAMPING), 0)

    @cached_property
    def obscurity(self) -> np.ndarray:
        """The share of all ratings that go to better-known films: 0 for the most rated, up to 1."""
        weights = next(
            (each for each in (self.counts, self.public_votes) if each.any()),
            np.ones(len(self.counts)),
        )[self.by_fame]
        shares = np.empty(len(weights))
        shares[self.by_fame] = (weights.cumsum() - weights) / max(1, weights.sum())
        return shares


def read(catalogue: Catalogue) -> Crowd:
    counts, half_star_sums, likes = _columns(
        catalogue,
        3,
        "SELECT movie_id, SUM(count), SUM(count * half_stars),"
        " SUM(CASE WHEN half_stars >= 8 THEN count ELSE 0 END)"
        f" FROM {ACTIVE_TALLIES} GROUP BY movie_id",
    )
    votes, scores = _columns(
        catalogue,
        2,
        "SELECT id, public_votes, COALESCE(public_score, 0) FROM movies_movie"
        " WHERE public_votes > 0",
    )
    return Crowd(counts.astype(np.int64), half_star_sums / 2, likes, votes, scores)


def _columns(catalogue: Catalogue, width: int, query: str) -> np.ndarray:
    """Spread rows of (film id, values...) over the catalogue's positions."""
    rows = sql.rows(query)
    positions = catalogue.positions(row[0] for row in rows)
    values = np.array([row[1:] for row in rows], float).reshape(len(rows), width)
    columns = np.zeros((width, len(catalogue)))
    columns[:, positions[positions >= 0]] = values[positions >= 0].T
    return columns
