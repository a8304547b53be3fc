"""Rating and marking a film, from any page, with a receipt that says what changed."""

from datetime import datetime
from urllib.parse import urlsplit

from django.core import signing
from django.http import HttpRequest, HttpResponse, QueryDict
from django.urls import reverse
from django.views.decorators.http import require_POST

from movies.errors import InvalidInput, UserError
from movies.services.lists import changes
from movies.services.lists.changes import Changes
from movies.services.ratings import marks
from movies.services.ratings.tastes import Taste
from movies.stars import DISLIKED, half_stars
from movies.views import responses
from movies.views.lists import ListRequest
from movies.views.viewers import Viewer, viewer_of

MARKED = {
    ("watchlist", True): "On your watchlist:",
    ("watchlist", False): "Off your watchlist:",
    ("seen", True): "Marked as seen:",
    ("seen", False): "No longer marked as seen:",
    ("hidden", True): "You will not be offered",
    ("hidden", False): "You may again be offered",
}


@require_POST
def rate(request: HttpRequest, movie_id: int) -> HttpResponse:
    viewer, form = viewer_of(request), request.POST
    film, before = viewer.snapshot.catalogue.film(movie_id), viewer.taste
    was = before.ratings.get(movie_id)
    undo = None
    if "undo" in form:
        stars, rated_at = _unsigned(form["undo"])
        viewer.restore(movie_id, stars, rated_at)
        # A restored rating returns to its old place in time, which a score may depend on.
        after = viewer_of(request).taste
    else:
        stars = None if "remove" in form else half_stars(form.get("stars", "")) / 2
        rated_at = viewer.dates([movie_id]).get(movie_id) if was else None
        viewer.rate(movie_id, stars)
        after = before.with_rating(movie_id, stars)
        undo = ("undo", signing.dumps([was, rated_at and rated_at.isoformat()], salt=__name__))
    moved = _moved(request, viewer, before, after)
    state = {"film": movie_id, "stars": stars, "badges": _badges(moved) if before.ratings else {}}
    context = {
        "film": film,
        "words": _rating_words(stars, viewer.likes_only),
        "undo": undo,
        # A first rating replaces the whole list, which is no news film by film.
        "moved": moved if before.ratings and after.ratings else None,
        "first": not before.ratings and bool(moved),
    }
    return responses.receipt(request, movie_id, state, context)


@require_POST
def mark(request: HttpRequest, movie_id: int) -> HttpResponse:
    viewer, on = viewer_of(request), "remove" not in request.POST
    kind = marks.check_kind(request.POST.get("add" if on else "remove", ""))
    viewer.mark(movie_id, kind, on=on)
    context = {
        "film": viewer.snapshot.catalogue.film(movie_id),
        "words": MARKED[kind, on],
        "undo": ("remove" if on else "add", kind),
    }
    return responses.receipt(request, movie_id, {"film": movie_id, "mark": kind, "on": on}, context)


def _unsigned(token: object) -> tuple[float | None, datetime | None]:
    try:
        stars, rated_at = signing.loads(str(token), salt=__name__)
    except signing.BadSignature:
        raise InvalidInput("That cannot be undone. Rate the film again instead.") from None
    return stars, datetime.fromisoformat(rated_at) if rated_at else None


def _rating_words(stars: float | None, likes_only: bool) -> str:
    if stars is None:
        return "Removed your rating of"
    if likes_only:
        return "You liked" if stars > DISLIKED else "You disliked"
    return f"You gave {stars:g} star{'' if stars == 1 else 's'} to"


def _moved(request: HttpRequest, viewer: Viewer, before: Taste, after: Taste) -> Changes:
    """Changes in the list that is on the screen, or elsewhere, in the unfiltered one."""
    page = urlsplit(responses.came_from(request))
    params = QueryDict(page.query if page.path == reverse("home") else "")
    try:
        return changes.between(before, after, ListRequest(params, viewer).query)
    except UserError:
        # The rating is saved. That the page's filters have gone stale is no reason to deny it.
        return Changes([], [], [])


def _badges(moved: Changes) -> dict[int, str]:
    rose = {move.film.id: f"Up {(move.before or 0) - (move.after or 0)}" for move in moved.rose}
    return rose | {move.film.id: "New" for move in moved.came_in}
