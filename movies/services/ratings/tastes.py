"""What a list is made from: all that someone has said of films, and how current they want it."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from movies.errors import InvalidInput
from movies.models import Mark, Rater
from movies.services.base import sql
from movies.services.catalogue import films, snapshots
from movies.stars import half_stars

MAX_GIVEN_RATINGS = 20_000
WATCHED_THROUGH = 1.0  # the strength of a seen mark or a finished play


@dataclass(frozen=True)
class Taste:
    ratings: Mapping[int, float] = field(default_factory=dict)  # film id -> stars, oldest first
    # Film id -> strength, oldest first. A strength of 0 only keeps the film out of the list.
    watched: Mapping[int, float] = field(default_factory=dict)
    hidden: frozenset[int] = frozenset()
    watchlist: frozenset[int] = frozenset()
    current: float = 1.0  # how much the lists favour what is current, from 0 to 1

    @cached_property
    def seen(self) -> frozenset[int]:
        return frozenset(self.watched)

    @cached_property
    def dealt_with(self) -> frozenset[int]:
        """The films that are rated, seen or hidden. No list of picks offers them."""
        return self.seen.union(self.ratings, self.hidden)

    @cached_property
    def unrated_watches(self) -> list[int]:
        """The films, oldest first, that count as watched. A rating or a hiding outranks a watch."""
        return [
            film
            for film, strength in self.watched.items()
            if strength and film not in self.ratings and film not in self.hidden
        ]

    @property
    def is_personal(self) -> bool:
        """Whether there is a rating or a watch to make a list from."""
        return bool(self.ratings or self.unrated_watches)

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
    places = ", ".join(["%s"] * len(rater_ids))
    ratings: dict[int, dict[int, float]] = defaultdict(dict)
    for rater_id, movie_id, value in sql.rows(
        f"SELECT rater_id, movie_id, half_stars FROM movies_rating WHERE rater_id IN ({places})"
        " ORDER BY rated_at NULLS FIRST, id",
        rater_ids,
    ):
        ratings[rater_id][movie_id] = value / 2
    marks: dict[int, dict[str, list[int]]] = defaultdict(lambda: defaultdict(list))
    current_of: dict[int, float] = {}
    for rater_id, current, kind, movie_id in sql.rows(
        'SELECT r.id, r."current", kind, movie_id FROM movies_rater r'
        f" LEFT JOIN movies_mark m ON rater_id = r.id WHERE r.id IN ({places})"
        " ORDER BY marked_at, m.id",
        rater_ids,
    ):
        current_of[rater_id] = current
        if kind:
            marks[rater_id][kind].append(movie_id)
    return [from_marks(ratings[id], marks[id], current_of.get(id, 1.0)) for id in rater_ids]


def from_marks(
    ratings: Mapping[int, float], marks: Mapping[str, Iterable[int]], current: float
) -> Taste:
    """Return the taste of these ratings and of the films with each kind of mark, oldest first."""
    return Taste(
        ratings,
        watched=dict.fromkeys(marks[Mark.Kind.SEEN], WATCHED_THROUGH),
        hidden=frozenset(marks[Mark.Kind.HIDDEN]),
        watchlist=frozenset(marks[Mark.Kind.WATCHLIST]),
        current=current,
    )


def given(ratings: Mapping[str, object], watched: Sequence[str] = ()) -> Taste:
    """Return the taste of named films' stars and watches, both oldest first. Nothing is stored."""
    for what, count in {"ratings": len(ratings), "watches": len(watched)}.items():
        if count > MAX_GIVEN_RATINGS:
            raise InvalidInput(f"Give at most {MAX_GIVEN_RATINGS:,} {what}, not {count:,}.")
    catalogue = snapshots.current().catalogue
    stars = [half_stars(value) / 2 for value in ratings.values()]
    return Taste(
        dict(zip(films.resolve(ratings, catalogue), stars, strict=True)),
        dict.fromkeys(films.resolve(watched, catalogue), WATCHED_THROUGH),
    )
