"""What a list is made from: someone's ratings, and the films that they do not want in it."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from movies.errors import InvalidInput
from movies.models import Mark, Rater
from movies.services.base import sql
from movies.services.catalogue import films, snapshots
from movies.stars import half_stars

MAX_GIVEN_RATINGS = 20_000


@dataclass(frozen=True)
class Taste:
    ratings: Mapping[int, float] = field(default_factory=dict)  # film id -> stars, oldest first
    seen: frozenset[int] = frozenset()
    hidden: frozenset[int] = frozenset()
    watchlist: frozenset[int] = frozenset()

    @cached_property
    def dealt_with(self) -> frozenset[int]:
        """The films that are rated, seen or hidden. No list of picks offers them."""
        return self.seen.union(self.ratings, self.hidden)

    def with_rating(self, movie_id: int, stars: float | None) -> "Taste":
        ratings = {other: value for other, value in self.ratings.items() if other != movie_id}
        if stars is not None:
            ratings[movie_id] = stars
        return replace(self, ratings=ratings)


def of(rater: Rater | int) -> Taste:
    """Read one rater's taste."""
    return of_each([rater if isinstance(rater, int) else rater.pk])[0]


def of_each(rater_ids: Sequence[int]) -> list[Taste]:
    """Read the tastes of up to a few thousand raters, in order, with two queries."""
    if not rater_ids:
        return []
    among = f"WHERE rater_id IN ({', '.join(['%s'] * len(rater_ids))})"
    ratings: dict[int, dict[int, float]] = defaultdict(dict)
    for rater_id, movie_id, value in sql.rows(
        f"SELECT rater_id, movie_id, half_stars FROM movies_rating {among}"
        " ORDER BY rated_at NULLS FIRST, id",
        rater_ids,
    ):
        ratings[rater_id][movie_id] = value / 2
    marks: dict[tuple[int, str], list[int]] = defaultdict(list)
    for rater_id, kind, movie_id in sql.rows(
        f"SELECT rater_id, kind, movie_id FROM movies_mark {among}", rater_ids
    ):
        marks[rater_id, kind].append(movie_id)
    return [
        Taste(
            ratings[rater_id],
            **{kind: frozenset(marks[rater_id, kind]) for kind in Mark.Kind.values},
        )
        for rater_id in rater_ids
    ]


def given(ratings: Mapping[str, object]) -> Taste:
    """Return the taste of these film names and stars, oldest first, and store nothing."""
    if len(ratings) > MAX_GIVEN_RATINGS:
        raise InvalidInput(f"Give at most {MAX_GIVEN_RATINGS:,} ratings, not {len(ratings):,}.")
    stars = [half_stars(value) / 2 for value in ratings.values()]
    return Taste(
        dict(zip(films.resolve(ratings, snapshots.current().catalogue), stars, strict=True))
    )
