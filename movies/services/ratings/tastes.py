"""What a list is made from: all that someone has said of films, and how current they want it."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from movies.errors import InvalidInput
from movies.models import Mark, Rater
from movies.services.base import sql
from movies.services.catalogue import films, snapshots
from movies.services.ratings import viewings
from movies.stars import half_stars

MAX_GIVEN_RATINGS = 20_000
WATCHED_THROUGH = 1.0  # the strength of a seen mark or a finished play
VIEWED = 0.2  # the strength of a look at a film's details
# Only the latest views count, so that a lot of browsing cannot outweigh what was watched.
VIEWS_THAT_COUNT = 30


@dataclass(frozen=True)
class Taste:
    ratings: Mapping[int, float] = field(default_factory=dict)  # film id -> stars, oldest first
    # Film id -> strength, oldest first. A strength of 0 only keeps the film out of the list.
    watched: Mapping[int, float] = field(default_factory=dict)
    hidden: frozenset[int] = frozenset()
    watchlist: frozenset[int] = frozenset()
    current: float = 1.0  # how much the lists favour what is current, from 0 to 1
    viewed: Sequence[int] = ()  # looked at and not played, oldest first; they stay in lists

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

    @cached_property
    def recent_views(self) -> list[int]:
        """The viewed films that count, oldest first. Anything else said of one outranks a view."""
        return [film for film in self.viewed if film not in self.dealt_with][-VIEWS_THAT_COUNT:]

    @cached_property
    def strengths(self) -> Mapping[int, float]:
        """The watches and then the views, which show the latest interest, with their strengths."""
        return {**self.watched, **dict.fromkeys(self.recent_views, VIEWED)}

    @property
    def is_personal(self) -> bool:
        """Whether there is a rating, a watch or a view to make a list from."""
        return bool(self.ratings or self.unrated_watches or self.recent_views)


def of(rater: Rater | int) -> Taste:
    """Read one rater's taste."""
    return of_each([rater if isinstance(rater, int) else rater.pk])[0]


def of_each(rater_ids: Sequence[int]) -> list[Taste]:
    """Read the tastes of up to a few thousand raters, in order, with two or three queries."""
    if not rater_ids:
        return []
    places = sql.placeholders(rater_ids)
    ratings: dict[int, dict[int, float]] = defaultdict(dict)
    for rater_id, movie_id, value in sql.rows(
        f"SELECT rater_id, movie_id, half_stars FROM movies_rating WHERE rater_id IN ({places})"
        " ORDER BY rated_at NULLS FIRST, id",
        rater_ids,
    ):
        ratings[rater_id][movie_id] = value / 2
    marks: dict[int, dict[str, list[int]]] = defaultdict(lambda: defaultdict(list))
    current_of: dict[int, float] = {}
    non_members: set[int] = set()
    for rater_id, user_id, current, kind, movie_id in sql.rows(
        'SELECT r.id, user_id, r."current", kind, movie_id FROM movies_rater r'
        f" LEFT JOIN movies_mark m ON rater_id = r.id WHERE r.id IN ({places})"
        " ORDER BY marked_at, m.id",
        rater_ids,
    ):
        current_of[rater_id] = current
        if user_id is None:
            non_members.add(rater_id)
        if kind:
            marks[rater_id][kind].append(movie_id)
    percents = viewings.percents(sorted(non_members))
    return [
        _with_viewings(from_marks(ratings[id], marks[id], current_of.get(id, 1.0)), percents[id])
        for id in rater_ids
    ]


def _with_viewings(taste: Taste, percent_of: Mapping[int, int | None]) -> Taste:
    if not percent_of:
        return taste
    played = {film: viewings.strength(far) for film, far in percent_of.items() if far is not None}
    viewed = [film for film in percent_of if film not in played]
    return replace(taste, watched={**played, **taste.watched}, viewed=viewed)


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
