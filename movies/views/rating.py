"""Rating and marking a film from any page, with a receipt that says what changed and has Undo."""

from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from typing import Self, TypedDict
from urllib.parse import urlsplit

from django.core import signing
from django.http import HttpRequest, HttpResponse, QueryDict
from django.urls import reverse
from django.views.decorators.http import require_POST

from movies.errors import Conflict, InvalidInput, UserError
from movies.services.lists import changes
from movies.services.lists.changes import Changes
from movies.services.ratings import marks
from movies.services.ratings.film_states import FilmState
from movies.services.ratings.marks import WATCHLIST
from movies.services.ratings.tastes import Taste
from movies.stars import DISLIKED, LIKED, half_stars
from movies.views import responses
from movies.views.lists import ListRequest
from movies.views.viewers import Viewer, viewer_of

STARS = "stars"  # the subject of a change that is not to a mark
MARK_WORDS = {
    ("watchlist", True): "On your watchlist:",
    ("watchlist", False): "Off your watchlist:",
    ("seen", True): "Marked as seen:",
    ("seen", False): "No longer marked as seen:",
    ("hidden", True): "You will not be offered",
    ("hidden", False): "You may again be offered",
}


@require_POST
def rate(request: HttpRequest, movie_id: int) -> HttpResponse:
    """Give, change or remove a rating.

    Arrow keys can pause on the way to the stars that are meant. The script then sends the last
    receipt's Undo as `amends`, so that all the steps count as one change.
    """
    viewer, form = viewer_of(request), request.POST
    stars = None if "remove" in form else half_stars(form.get("stars", "")) / 2
    if "amends" in form:
        with suppress(Conflict):
            Undo.read(form["amends"], movie_id).apply(viewer)
    receipt = Receipt.begin(request, movie_id, STARS)
    viewer.rate(movie_id, stars)
    return receipt.answer()


@require_POST
def mark(request: HttpRequest, movie_id: int) -> HttpResponse:
    on = "remove" not in request.POST
    kind = marks.check_kind(request.POST.get("add" if on else "remove", ""))
    receipt = Receipt.begin(request, movie_id, kind)
    receipt.viewer.mark(movie_id, kind, on=on)
    return receipt.answer()


@require_POST
def undo(request: HttpRequest, movie_id: int) -> HttpResponse:
    step = Undo.read(request.POST.get("undo", ""), movie_id)
    receipt = Receipt.begin(request, movie_id, step.subject)
    step.apply(receipt.viewer)
    return receipt.answer(undo=None)


def stars_label(stars: float | None, likes_only: bool) -> str:
    """Return a rating in words, such as "4.5 stars" or "liked"."""
    if stars is None:
        return ""
    if likes_only:
        return "liked" if stars > DISLIKED else "disliked"
    return f"{stars:g} star{'' if stars == 1 else 's'}"


@dataclass(frozen=True)
class Receipt:
    """Notes how things stand before a change, in order to say afterwards what the change did."""

    request: HttpRequest
    viewer: Viewer
    movie_id: int
    subject: str  # STARS, or a kind of mark
    before: FilmState
    taste_before: Taste | None  # None for the watchlist, which does not reorder the list

    @classmethod
    def begin(cls, request: HttpRequest, movie_id: int, subject: str) -> Self:
        viewer = viewer_of(request)
        viewer.snapshot.catalogue.film(movie_id)
        taste = None if subject == WATCHLIST else viewer.read_taste()
        return cls(request, viewer, movie_id, subject, viewer.state_of(movie_id), taste)

    def answer(self, template: str = "films/_receipt_toast.html", **extra: object) -> HttpResponse:
        """Return the receipt. `extra` adds to the template's context, or overrides it."""
        after = self.viewer.state_of(self.movie_id)
        step = Undo(self.movie_id, self.subject, self.before, after)
        state: dict[str, object] = {
            "film": self.movie_id,
            "stars": after.stars,
            "marks": sorted(after.marks),
            "favourite": (after.stars or 0) >= LIKED,
            "label": stars_label(after.stars, self.viewer.likes_only),
        }
        context: dict[str, object] = {
            "film": self.viewer.snapshot.catalogue.film(self.movie_id),
            "words": self._words(after),
            "notes": self._notes(after),
            "undo": ("undo", step.token()) if after != self.before else None,
            "undo_address": reverse("undo", args=[self.movie_id]),
        }
        if self.taste_before is not None:
            taste = self.viewer.read_taste()
            moved = self._moved(self.taste_before, taste) if taste.is_personal else None
            # A first rating or watch replaces the whole list, which is no news film by film.
            context["first"] = not self.taste_before.is_personal and bool(moved)
            if self.taste_before.is_personal and moved is not None:
                context["moved"], state["badges"] = moved, _badges(moved)
        return responses.receipt(self.request, self.movie_id, state, context | extra, template)

    def _words(self, after: FilmState) -> str:
        if self.subject != STARS:
            return MARK_WORDS[self.subject, self.subject in after.marks]
        if after.stars is None:
            return "Removed your rating of"
        label = stars_label(after.stars, self.viewer.likes_only)
        return f"You {label}" if self.viewer.likes_only else f"You gave {label} to"

    def _notes(self, after: FilmState) -> list[str]:
        notes = []
        if self.before.stars not in (None, after.stars):
            notes.append(f"Before: {stars_label(self.before.stars, self.viewer.likes_only)}.")
        if self.subject != WATCHLIST and WATCHLIST in self.before.marks ^ after.marks:
            is_back = WATCHLIST in after.marks
            notes.append(f"It {'is back on' if is_back else 'has left'} your watchlist.")
        return notes

    def _moved(self, before: Taste, after: Taste) -> Changes:
        """Compare the list that is on the screen or, from any other page, the unfiltered one."""
        page = urlsplit(responses.came_from(self.request))
        params = QueryDict(page.query if page.path == reverse("home") else "")
        try:
            query = ListRequest(params, self.viewer).query
            saved = before.watchlist | after.watchlist
            return changes.between(before, after, query.without(saved))
        except UserError:
            # The rating is saved. That the page's filters have gone stale is no reason to deny it.
            return Changes([], [], [])


def _badges(moved: Changes) -> dict[int, str]:
    rose = {move.film.id: f"Up {(move.before or 0) - (move.after or 0)}" for move in moved.rose}
    return rose | {move.film.id: "New" for move in moved.came_in}


@dataclass(frozen=True)
class Undo:
    """One change to a film. It travels with its receipt, signed, so the server keeps nothing."""

    movie_id: int
    subject: str
    before: FilmState
    after: FilmState

    def token(self) -> str:
        values = [self.subject, _as_json(self.before), _as_json(self.after)]
        return signing.dumps(values, salt=f"undo {self.movie_id}", compress=True)

    @classmethod
    def read(cls, token: str, movie_id: int) -> Self:
        try:
            subject, before, after = signing.loads(token, salt=f"undo {movie_id}")
        except signing.BadSignature:
            raise InvalidInput("That cannot be undone. Rate or mark the film again.") from None
        return cls(movie_id, subject, _from_json(before), _from_json(after))

    def apply(self, viewer: Viewer) -> None:
        """Put the film back as it was, unless another tab or device has changed it since."""
        now = viewer.state_of(self.movie_id)
        if now == self.after:
            viewer.restore(self.movie_id, self.before)
        elif now != self.before:
            raise Conflict("You have changed this film again since, so nothing was undone.")


class _StateJson(TypedDict):
    stars: float | None
    marks: list[str]
    rated_at: str | None
    marked_at: dict[str, str]


def _as_json(state: FilmState) -> _StateJson:
    return {
        "stars": state.stars,
        "marks": sorted(state.marks),
        "rated_at": state.rated_at.isoformat() if state.rated_at else None,
        "marked_at": {kind: at.isoformat() for kind, at in state.marked_at.items()},
    }


def _from_json(values: _StateJson) -> FilmState:
    return FilmState(
        values["stars"],
        frozenset(values["marks"]),
        datetime.fromisoformat(values["rated_at"]) if values["rated_at"] else None,
        {kind: datetime.fromisoformat(at) for kind, at in values["marked_at"].items()},
    )
