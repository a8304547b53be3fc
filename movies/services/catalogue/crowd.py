"""What everyone together thinks of each film. Every figure that others may see comes from here.

A data set's or a service's ratings count as soon as they are stored. Members' ratings count only as
the active model version has them, so no figure moves when a member rates a film.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from django.db.models import IntegerField
from django.db.models.functions import Cast, Coalesce, NullIf, Power

from movies.models import Dataset, Movie
from movies.services.base import sql
from movies.services.catalogue.arrays import Catalogue

# A film needs this many ratings before its average is shown or used to order films.
PUBLIC_FROM = 3
# Averages are drawn towards the site's mean by this many imaginary ratings.
DAMPING = 10
# A film's fame outside this site, in public votes. Where it has none, its sitelinks in Wikidata
# stand in: 3 of them count as about 600 votes, 30 as 100,000 and 70 as 700,000. That is a matter of
# judgement, so it serves to rank films and is never shown.
FAME_IN_VOTES = Coalesce(
    NullIf("public_votes", 0),
    Cast(50 * Power(Coalesce("lookup__sitelinks", 0), 2.25), IntegerField()),
    output_field=IntegerField(),
)
# The ratings that count, as one table. It is SQL because lists read it on every request.
_COUNTED = f"""(
    SELECT movie_id, half_stars, count FROM movies_tally JOIN movies_dataset d ON d.id = dataset_id
    WHERE d.state = '{Dataset.State.ACTIVE}' AND d.name <> '{Dataset.MEMBERS}'
    UNION ALL
    SELECT movie_id, half_stars, count FROM movies_membertally
    WHERE version_id = (SELECT active_version_id FROM movies_site)
) AS counted"""


@dataclass(frozen=True)
class Summary:
    """A film's ratings, as anyone may see them."""

    count: int = 0
    average: float | None = None
    spread: tuple[int, ...] | None = None  # counts from half a star to five


def summaries(movie_ids: Iterable[int]) -> dict[int, Summary]:
    """Return the present figures of these films, by id."""
    spreads = {movie_id: [0] * 10 for movie_id in movie_ids}
    for batch in sql.batches(list(spreads)):
        places = sql.placeholders(batch)
        query = f"SELECT movie_id, half_stars, count FROM {_COUNTED} WHERE movie_id IN ({places})"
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
    """Return how many ratings count."""
    return sql.rows(f"SELECT COALESCE(SUM(count), 0) FROM {_COUNTED}")[0][0]


def has_values_besides(*half_stars: int) -> bool:
    """Say whether any rating that counts has another value than these."""
    places = sql.placeholders(half_stars)
    query = f"SELECT 1 FROM {_COUNTED} WHERE count > 0 AND half_stars NOT IN ({places}) LIMIT 1"
    return bool(sql.rows(query, half_stars))


@dataclass(frozen=True, eq=False)
class Crowd:
    """Figures for every catalogue position, for ordering and filtering. Renewed at each rebuild."""

    counts: np.ndarray
    star_sums: np.ndarray
    likes: np.ndarray
    public_votes: np.ndarray  # see FAME_IN_VOTES
    public_scores: np.ndarray

    @cached_property
    def damped_averages(self) -> np.ndarray:
        """Each film's average, drawn towards the site's mean; 0 if it has too few ratings."""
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
        """Each film's likes, times the damped share of its ratings that are likes."""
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
    """Read the figures of every film in a catalogue."""
    rated = sql.rows(
        "SELECT movie_id, SUM(count), SUM(count * half_stars),"
        " SUM(CASE WHEN half_stars >= 8 THEN count ELSE 0 END)"
        f" FROM {_COUNTED} GROUP BY movie_id"
    )
    counts, half_star_sums, likes = _by_position(catalogue, rated, width=3)
    famous = Movie.objects.annotate(fame=FAME_IN_VOTES).filter(fame__gt=0)
    voted = famous.values_list("id", "fame", Coalesce("public_score", 0.0))
    votes, scores = _by_position(catalogue, list(voted), width=2)
    return Crowd(counts.astype(np.int64), half_star_sums / 2, likes, votes, scores)


def _by_position(catalogue: Catalogue, rows: Sequence[tuple], width: int) -> list[np.ndarray]:
    """Spread rows of a film id and `width` values over the catalogue, as one array for each."""
    movie_ids = np.array([row[0] for row in rows], np.int64)
    values = np.array([row[1:] for row in rows], float).reshape(len(rows), width)
    return [catalogue.by_position(movie_ids, column, 0.0) for column in values.T]
