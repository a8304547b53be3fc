"""All that one person has said of one film: what its controls show, and what Undo puts back."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime

from django.db import transaction
from django.utils import timezone

from movies.models import Mark, Rater
from movies.services.ratings import marks, ratings
from movies.stars import half_stars


@dataclass(frozen=True)
class FilmState:
    """Two states are equal if they show the same stars and marks, whatever their dates."""

    stars: float | None = None
    marks: frozenset[str] = frozenset()
    rated_at: datetime | None = field(default=None, compare=False)
    marked_at: Mapping[str, datetime] = field(default_factory=dict, compare=False)


def of(rater: Rater, movie_id: int) -> FilmState:
    rating = rater.ratings.filter(movie=movie_id).first()
    marked_at = dict(rater.marks.filter(movie=movie_id).values_list("kind", "marked_at"))
    stars, rated_at = (rating.stars, rating.rated_at) if rating else (None, None)
    return FilmState(stars, frozenset(marked_at), rated_at, marked_at)


def restore(rater: Rater, movie_id: int, state: FilmState) -> None:
    """Put a film's rating and marks back as they were, with their dates."""
    value = None if state.stars is None else half_stars(state.stars)
    now = timezone.now()
    with transaction.atomic():
        change = ratings.Change(rater.pk, movie_id, value, state.rated_at)
        ratings.apply([change], keep_watchlist=True)
        for kind in set(Mark.Kind.values) - state.marks:
            marks.remove_many(rater.pk, [movie_id], kind)
        dates = {kind: state.marked_at.get(kind, now) for kind in state.marks}
        marks.put_back(
            [Mark(rater=rater, movie_id=movie_id, kind=k, marked_at=at) for k, at in dates.items()]
        )
