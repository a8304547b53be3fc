"""Whoever is looking at a page: a member, or a visitor whose ratings are in the session."""

from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import Any

from django.contrib import messages
from django.contrib.auth.models import User
from django.contrib.auth.signals import user_logged_in
from django.contrib.sessions.backends.base import SessionBase
from django.dispatch import receiver
from django.http import HttpRequest
from django.template.defaultfilters import pluralize

from movies.models import Rater
from movies.services.catalogue import snapshots
from movies.services.catalogue.snapshots import Snapshot
from movies.services.lists import my_ratings
from movies.services.ratings import marks, raters, ratings, scale, tastes, visitors
from movies.services.ratings.raters import DEFAULT_METHOD, check_method
from movies.services.ratings.tastes import Taste


@dataclass
class Viewer:
    session: SessionBase
    rater: Rater | None
    # Staff see a data set's rater through that rater's eyes, and may change nothing.
    read_only: bool = False

    @cached_property
    def snapshot(self) -> Snapshot:
        return snapshots.current()

    @cached_property
    def likes_only(self) -> bool:
        return scale.likes_only(self.snapshot)

    @cached_property
    def taste(self) -> Taste:
        """As it was when first read: this request's own changes do not alter it."""
        return tastes.of(self.rater) if self.rater else visitors.taste(self.session)

    @property
    def method(self) -> str:
        return (self.rater.method if self.rater else self.session.get("method")) or DEFAULT_METHOD

    def choose_method(self, method: str) -> None:
        if self.rater:
            raters.choose_method(self.rater, method)
        else:
            self.session["method"] = check_method(method)

    def dates(self, movie_ids: list[int]) -> dict[int, datetime | None]:
        if self.rater:
            return my_ratings.dates(self.rater, movie_ids)
        return {film: visitors.rated_at(self.session, film) for film in movie_ids}

    def rate(self, movie_id: int, stars: float | None) -> None:
        if not self.rater:
            visitors.rate(self.session, movie_id, stars)
        elif stars is None:
            ratings.unrate(self.rater, movie_id)
        else:
            ratings.rate(self.rater, movie_id, stars)

    def restore(self, movie_id: int, stars: float | None, rated_at: datetime | None) -> None:
        if self.rater:
            my_ratings.restore(self.rater, movie_id, stars, rated_at)
        else:
            visitors.rate(self.session, movie_id, stars, rated_at)

    def marked(self, kind: str) -> list[int]:
        if self.rater:
            return marks.film_ids(self.rater, kind)
        return visitors.film_ids(self.session, kind)

    def mark(self, movie_id: int, kind: str, *, on: bool) -> None:
        if self.rater:
            (marks.add if on else marks.remove)(self.rater, movie_id, kind)
        else:
            visitors.mark(self.session, movie_id, kind, on=on)


def viewer_of(request: HttpRequest) -> Viewer:
    return Viewer(request.session, member(request) if request.user.is_authenticated else None)


def member(request: HttpRequest) -> Rater:
    """The rater of someone who is known to be logged in."""
    assert isinstance(request.user, User)
    return raters.of_member(request.user)


@receiver(user_logged_in)
def keep_visitors_ratings(request: HttpRequest, user: User, **_: Any) -> None:
    if visitors.taste(request.session) == Taste():
        return
    kept, passed_over = visitors.adopt(request.session, raters.of_member(user))
    if kept:
        messages.success(request, f"We added your {kept} rating{pluralize(kept)} to your account.")
    if passed_over:
        films = f"{passed_over} film{pluralize(passed_over)}"
        messages.info(request, f"Your account had other ratings for {films}. Those stay.")
