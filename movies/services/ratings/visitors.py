"""The ratings and marks of someone with no account. They live in the session until log-in."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from typing import Any

from django.contrib.sessions.backends.base import SessionBase
from django.contrib.sessions.models import Session
from django.db import transaction
from django.utils import timezone

from movies.errors import InvalidInput
from movies.models import Mark, Rater
from movies.services.catalogue import snapshots
from movies.services.ratings import marks, ratings, tastes
from movies.services.ratings.tastes import Taste
from movies.stars import half_stars

MAX_FILMS = 500


def taste(session: SessionBase) -> Taste:
    rated = sorted(_ratings(session).items(), key=lambda item: item[1][1])
    marked = {kind: frozenset(film_ids(session, kind)) for kind in Mark.Kind.values}
    return Taste({int(film): value / 2 for film, (value, _) in rated}, **marked)


def rated_at(session: SessionBase, movie_id: int) -> datetime | None:
    rating = _ratings(session).get(str(movie_id))
    return datetime.fromisoformat(rating[1]) if rating else None


def rate(session: SessionBase, movie_id: int, stars: object, at: datetime | None = None) -> None:
    """Give or change a rating, or with None for `stars`, remove it."""
    snapshots.current().catalogue.film(movie_id)
    with _editing(session):
        rated = {film: each for film, each in _ratings(session).items() if film != str(movie_id)}
        if stars is not None:
            _check_room(len(rated))
            rated[str(movie_id)] = [half_stars(stars), (at or timezone.now()).isoformat()]
        session["ratings"] = rated


def film_ids(session: SessionBase, kind: str) -> list[int]:
    """The films with this mark, newest first."""
    return session.get(marks.check_kind(kind), [])


def mark(session: SessionBase, movie_id: int, kind: str, *, on: bool) -> None:
    snapshots.current().catalogue.film(movie_id)
    with _editing(session):
        others = [film for film in film_ids(session, kind) if film != movie_id]
        if on:
            _check_room(len(others))
        session[kind] = [movie_id, *others] if on else others


def adopt(session: SessionBase, rater: Rater) -> tuple[int, int]:
    """Move everything to an account. Returns how many ratings came along, and how many gave way.

    The account's own ratings stand: the visitor at a shared screen may have been someone else.
    """
    catalogue, own = snapshots.current().catalogue, tastes.of(rater).ratings
    given = [
        ratings.Change(rater.pk, int(film), value, datetime.fromisoformat(at))
        for film, (value, at) in _ratings(session).items()
        if int(film) in catalogue and own.get(int(film)) != value / 2
    ]
    new = [change for change in given if change.movie_id not in own]
    marked = [
        Mark(rater=rater, movie_id=film, kind=kind)
        for kind in Mark.Kind.values
        for film in reversed(film_ids(session, kind))
        if film in catalogue
    ]
    with transaction.atomic():
        ratings.apply(new)
        Mark.objects.bulk_create(marked, ignore_conflicts=True)
    for key in ("ratings", *Mark.Kind.values):
        session.pop(key, None)
    return len(new), len(given) - len(new)


@contextmanager
def _editing(session: SessionBase) -> Iterator[None]:
    """Change a session under a lock. Django's own saving loses one of two quick ratings."""
    with transaction.atomic():
        live = Session.objects.filter(pk=session.session_key, expire_date__gt=timezone.now())
        if stored := live.select_for_update().first():
            session.update(stored.get_decoded())
        yield
        if stored:
            session.save()
            session.modified = False


def _ratings(session: SessionBase) -> dict[str, list[Any]]:
    """Film id -> [half stars, ISO time]."""
    return session.get("ratings", {})


def _check_room(count: int) -> None:
    if count >= MAX_FILMS:
        raise InvalidInput(f"Without an account the limit is {MAX_FILMS} films. Sign up for more.")
