"""Whoever is looking at a page: a member, or a visitor whose ratings are in the session."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property

from django.contrib import messages
from django.contrib.auth.models import User
from django.contrib.auth.signals import user_logged_in
from django.contrib.sessions.backends.base import SessionBase
from django.dispatch import receiver
from django.http import HttpRequest
from django.shortcuts import get_object_or_404

from movies.models import Link, Rater
from movies.services.accounts import attempts, permissions
from movies.services.accounts.permissions import Action
from movies.services.catalogue import snapshots
from movies.services.catalogue.snapshots import Snapshot
from movies.services.connections import playing, requesting
from movies.services.lists import my_ratings
from movies.services.ratings import film_states, marks, raters, ratings, scale, tastes, visitors
from movies.services.ratings.film_states import FilmState
from movies.services.ratings.raters import DEFAULT_METHOD
from movies.services.ratings.tastes import Taste
from movies.text import counted


@dataclass
class Viewer:
    """Reads and changes one person's ratings and marks, wherever they are stored."""

    session: SessionBase
    rater: Rater | None
    # Staff see a data set's rater through that rater's eyes, and may change nothing.
    read_only: bool = False
    # The page's `current` parameter, if it has one, which the links to its sums pass on.
    current_param: str = ""
    address: str = ""  # against which a new visitor's session counts

    @property
    def who(self) -> str:
        """The word for this person in a reason."""
        return "they" if self.read_only else "you"

    @cached_property
    def snapshot(self) -> Snapshot:
        return snapshots.current()

    @cached_property
    def likes_only(self) -> bool:
        return scale.likes_only(self.snapshot)

    @cached_property
    def taste(self) -> Taste:
        """The taste as it was when first read. This request's own changes do not alter it."""
        return self.read_taste()

    @cached_property
    def links(self) -> list[Link]:
        """The member's accounts on media servers."""
        return playing.links_of(self.rater) if self.rater else []

    @cached_property
    def may_request(self) -> bool:
        return self.rater is not None and requesting.server_for(self.rater) is not None

    def showings(self, movie_ids: Sequence[int]) -> dict[int, playing.Showing]:
        """Return where the member can play each of these films, if anywhere."""
        return playing.of_films(self.links, movie_ids)

    def read_taste(self) -> Taste:
        return tastes.of(self.rater) if self.rater else visitors.taste(self.session)

    @property
    def method(self) -> str:
        return (self.rater.method if self.rater else self.session.get("method")) or DEFAULT_METHOD

    def choose_method(self, method: str) -> None:
        if self.rater:
            raters.choose_method(self.rater, method)
        else:
            visitors.choose_method(self._session_to_change(), method)

    def choose_current(self, current: float) -> None:
        if self.rater:
            raters.choose_current(self.rater, current)
        else:
            visitors.choose_current(self._session_to_change(), current)

    def dates(self, movie_ids: list[int]) -> dict[int, datetime | None]:
        """Return when these films were rated."""
        if self.rater:
            return my_ratings.dates(self.rater, movie_ids)
        return visitors.dates(self.session)

    def marked(self, kind: str) -> list[int]:
        """Return the films with this mark, newest first."""
        if self.rater:
            return marks.film_ids(self.rater, kind)
        return visitors.film_ids(self.session, kind)

    def state_of(self, movie_id: int) -> FilmState:
        if self.rater:
            return film_states.of(self.rater, movie_id)
        return visitors.state_of(self.session, movie_id)

    def rate(self, movie_id: int, stars: float | None) -> None:
        if not self.rater:
            visitors.rate(self._session_to_change(), movie_id, stars)
        elif stars is None:
            ratings.unrate(self.rater, movie_id)
        else:
            ratings.rate(self.rater, movie_id, stars)

    def mark(self, movie_id: int, kind: str, *, on: bool) -> None:
        if self.rater:
            (marks.add if on else marks.remove)(self.rater, movie_id, kind)
        else:
            visitors.mark(self._session_to_change(), movie_id, kind, on=on)

    def restore(self, movie_id: int, state: FilmState) -> None:
        if self.rater:
            film_states.restore(self.rater, movie_id, state)
        else:
            visitors.restore(self._session_to_change(), movie_id, state)

    def _session_to_change(self) -> SessionBase:
        """Return a visitor's session. Each is stored, so an address can start only so many."""
        if not visitors.has_anything(self.session):
            attempts.spend({attempts.VISITORS_BY_ADDRESS: self.address})
        return self.session


def viewer_of(request: HttpRequest) -> Viewer:
    rater = member(request) if request.user.is_authenticated else None
    current, address = request.GET.get("current", ""), attempts.address_of(request)
    return Viewer(request.session, rater, current_param=current, address=address)


def user_of(request: HttpRequest) -> User:
    """Return the account of someone who is known to be logged in."""
    assert isinstance(request.user, User)
    return request.user


def member(request: HttpRequest) -> Rater:
    """Return the rater of someone who is known to be logged in."""
    return raters.of_member(user_of(request))


def as_rater(request: HttpRequest, rater_id: int) -> Viewer:
    """Let staff see a data set's rater. A list's reasons show ratings, so never a member."""
    permissions.require(request.user, Action.SEE_DATASET_USERS)
    rater = get_object_or_404(Rater.objects.in_use(), pk=rater_id, user=None)
    return Viewer(request.session, rater, True, request.GET.get("current", ""))


@receiver(user_logged_in)
def adopt_visitors_ratings(request: HttpRequest, user: User, **_: object) -> None:
    """Move what someone did as a visitor to their account, and tell them."""
    if not visitors.has_anything(request.session):
        return
    adoption = visitors.adopt(request.session, raters.of_member(user))
    if added := adoption.ratings_added:
        messages.success(request, f"We added your {counted(added, 'rating')} to your account.")
    if count := adoption.ratings_passed_over:
        films = counted(count, "film")
        messages.info(request, f"Your account had other ratings for {films}. Those stay.")
    if count := adoption.left_watchlist:
        films = counted(count, "film")
        messages.info(request, f"{films} that you rated, saw or hid left your watchlist.")
