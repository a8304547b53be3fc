"""The ratings and marks of someone with no account. They live in the session until log-in.

The session holds "ratings", as {film id: [half stars, ISO time]}, a list of film ids for each kind
of mark, newest first, the chosen "method", and how much of what is "current" they want.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from datetime import datetime
from typing import NamedTuple

from django.contrib.sessions.backends.base import SessionBase
from django.contrib.sessions.models import Session
from django.db import transaction
from django.utils import timezone

from movies.errors import InvalidInput
from movies.models import Mark, Rater
from movies.services.catalogue import snapshots
from movies.services.ratings import marks, raters, ratings, tastes
from movies.services.ratings.film_states import FilmState
from movies.services.ratings.marks import WATCHLIST
from movies.services.ratings.tastes import Taste
from movies.stars import half_stars

MAX_FILMS = 500
SESSION_KEYS = ("ratings", "method", "current", *Mark.Kind.values)


class VisitorRating(NamedTuple):
    half_stars: int
    rated_at: datetime


@dataclass(frozen=True)
class Adoption:
    """What logging in did with a visitor's ratings and marks."""

    ratings_added: int
    ratings_passed_over: int  # the account had other stars for these films
    left_watchlist: int


def taste(session: SessionBase) -> Taste:
    stars = {film: rating.half_stars / 2 for film, rating in _ratings(session).items()}
    marked = {kind: reversed(film_ids(session, kind)) for kind in Mark.Kind.values}
    return tastes.from_marks(stars, marked, session.get("current", 1.0))


def dates(session: SessionBase) -> dict[int, datetime | None]:
    """Return when each rated film was rated."""
    return {film: rating.rated_at for film, rating in _ratings(session).items()}


def film_ids(session: SessionBase, kind: str) -> list[int]:
    """Return the films with this mark, newest first."""
    stored = session.get(marks.check_kind(kind), [])
    return list(dict.fromkeys(map(snapshots.current().catalogue.current_id, stored)))


def state_of(session: SessionBase, movie_id: int) -> FilmState:
    kinds = frozenset(kind for kind in Mark.Kind.values if movie_id in film_ids(session, kind))
    if rating := _ratings(session).get(movie_id):
        return FilmState(rating.half_stars / 2, kinds, rating.rated_at)
    return FilmState(marks=kinds)


def rate(session: SessionBase, movie_id: int, stars: float | None) -> None:
    """Give or change a rating, or with None for `stars`, remove it."""
    with _locked(session):
        state = state_of(session, movie_id)
        kinds = state.marks if stars is None else state.marks - {WATCHLIST}
        _store(session, movie_id, FilmState(stars, kinds))


def mark(session: SessionBase, movie_id: int, kind: str, *, on: bool) -> None:
    marks.check_kind(kind)
    with _locked(session):
        state = state_of(session, movie_id)
        kinds = (state.marks - {WATCHLIST}) | {kind} if on else state.marks - {kind}
        _store(session, movie_id, replace(state, marks=kinds))


def restore(session: SessionBase, movie_id: int, state: FilmState) -> None:
    with _locked(session):
        _store(session, movie_id, state)


def choose_method(session: SessionBase, method: str) -> None:
    raters.check_method(method)
    with _locked(session):
        session["method"] = method


def choose_current(session: SessionBase, current: float) -> None:
    with _locked(session):
        session["current"] = current


def has_anything(session: SessionBase) -> bool:
    return "current" in session or any(session.get(key) for key in SESSION_KEYS)


def adopt(session: SessionBase, rater: Rater) -> Adoption:
    """Move everything from the session to an account.

    The account's own ratings and choices stand, because the visitor at a shared screen may have
    been someone else.
    """
    catalogue, account = snapshots.current().catalogue, tastes.of(rater)
    different = [
        ratings.Change(rater.pk, film, *rating)
        for film, rating in _ratings(session).items()
        if film in catalogue and account.ratings.get(film) != rating.half_stars / 2
    ]
    new = [change for change in different if change.movie_id not in account.ratings]
    visitors_marks = [
        Mark(rater=rater, movie_id=film, kind=kind)
        for kind in sorted(Mark.Kind.values, key=lambda kind: kind == WATCHLIST)
        for film in reversed(film_ids(session, kind))
        if film in catalogue
    ]
    with transaction.atomic():
        ratings.apply(new)
        marks.add_many(visitors_marks)
        if session.get("method") and not rater.method:
            raters.choose_method(rater, session["method"])
        if "current" in session and account.current == 1:
            raters.choose_current(rater, session["current"])
    for key in SESSION_KEYS:
        session.pop(key, None)
    left_watchlist = account.watchlist.difference(marks.film_ids(rater, WATCHLIST))
    return Adoption(len(new), len(different) - len(new), len(left_watchlist))


@contextmanager
def _locked(session: SessionBase) -> Iterator[None]:
    """Change a session under a lock. Django's own saving loses one of two quick ratings."""
    with transaction.atomic():
        live = Session.objects.filter(pk=session.session_key, expire_date__gt=timezone.now())
        if stored := live.select_for_update().first():
            session.update(stored.get_decoded())
        yield
        if stored:
            session.save()
            session.modified = False


def _ratings(session: SessionBase) -> dict[int, VisitorRating]:
    """Return the session's ratings by film, oldest first."""
    stored = sorted(session.get("ratings", {}).items(), key=lambda item: item[1][1])
    current_id = snapshots.current().catalogue.current_id  # staff may have merged two films
    return {
        current_id(int(film)): VisitorRating(value, datetime.fromisoformat(at))
        for film, (value, at) in stored
    }


def _store(session: SessionBase, movie_id: int, state: FilmState) -> None:
    """Write one film's state. Where that changes nothing, no session is started."""
    snapshots.current().catalogue.film(movie_id)
    rated = _ratings(session)
    rated.pop(movie_id, None)
    if state.stars is not None:
        rated[movie_id] = VisitorRating(half_stars(state.stars), state.rated_at or timezone.now())
    values: dict[str, dict[str, list[int | str]] | list[int]] = {
        "ratings": {str(film): [value, at.isoformat()] for film, (value, at) in rated.items()}
    }
    for kind in Mark.Kind.values:
        films = film_ids(session, kind)
        if kind not in state.marks:
            values[kind] = [film for film in films if film != movie_id]
        elif movie_id not in films:
            values[kind] = [movie_id, *films]
    if max(map(len, values.values())) > MAX_FILMS:
        raise InvalidInput(f"Without an account the limit is {MAX_FILMS} films. Sign up for more.")
    for key, value in values.items():
        if value or session.get(key):
            session[key] = value
