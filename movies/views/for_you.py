"""The front page: someone's recommendations."""

from dataclasses import replace

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_safe

from movies.models import Rater
from movies.services.accounts import permissions
from movies.services.accounts.permissions import Action
from movies.services.catalogue.arrays import Film
from movies.services.lists import because_you_liked, recommending, starters, unrated_films
from movies.services.lists.listings import Entry, Listing
from movies.services.lists.queries import Query
from movies.services.ratings.raters import DEFAULT_METHOD
from movies.services.ratings.tastes import Taste
from movies.views import cards
from movies.views.lists import ListRequest
from movies.views.viewers import Viewer, viewer_of

FIRST_SCREEN = 12
ROW_LENGTH = 6


@require_safe
def home(request: HttpRequest) -> HttpResponse:
    return _page(request, viewer_of(request))


@require_safe
@login_required
def rater(request: HttpRequest, rater_id: int) -> HttpResponse:
    return _page(request, as_rater(request, rater_id))


def as_rater(request: HttpRequest, rater_id: int) -> Viewer:
    """Staff may see a data set's rater. Reasons show ratings, so never a member."""
    permissions.require(request.user, Action.SEE_DATASET_USERS)
    found = get_object_or_404(Rater.objects.in_use(), pk=rater_id, user=None)
    return Viewer(request.session, found, read_only=True)


def _page(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    asked = ListRequest(request.GET, viewer)
    query, taste = asked.query, viewer.taste
    listing = recommending.recommend(taste, replace(query, offset=0), viewer.snapshot)
    shelves = _shelves(taste, query, listing) if taste.ratings else []
    if query.offset:
        # What stood in a row of the first page does not come again.
        shelved = [entry.film.id for _, row in shelves for entry in row]
        later = replace(query, filters=replace(query.filters, exclude=shelved))
        listing, shelves = recommending.recommend(taste, later, viewer.snapshot), []
    whose = f"&rater={viewer.rater.pk}" if viewer.rater and viewer.read_only else ""
    why = f"method={query.method}{whose}"
    picks = cards.of_entries(viewer, listing.entries, why)
    welcome = not taste.ratings and not viewer.read_only
    context = {
        "viewer": viewer,
        "list": asked,
        "listing": listing,
        "has_more": listing.has_more,
        "first": picks[:FIRST_SCREEN],
        "rest": picks[FIRST_SCREEN:],
        "shelves": [
            (
                film,
                cards.of_entries(
                    viewer,
                    row,
                    f"{why}&like={film.id}" if film else f"method={DEFAULT_METHOD}{whose}",
                ),
            )
            for film, row in shelves
        ],
        "new_for_you": unrated_films.EXPLANATION,
        "welcome": welcome,
        "fan": cards.plain(starters.offer(taste, 5)) if welcome else [],
    }
    return render(request, "for_you.html", context)


def _shelves(taste: Taste, query: Query, top: Listing) -> list[tuple[Film | None, list[Entry]]]:
    """Rows of other films than the top picks: from favourites, then "New for you"."""
    shown = {entry.film.id for entry in top.entries}
    short = replace(query, n=ROW_LENGTH, offset=0)
    liked = because_you_liked.because_you_liked(taste, short, shown=shown)
    shown.update(entry.film.id for row in liked for entry in row.entries)
    new = unrated_films.for_you(
        taste, replace(short, filters=replace(short.filters, exclude=shown))
    )
    shelves: list[tuple[Film | None, list[Entry]]] = [(row.film, row.entries) for row in liked]
    return [*shelves, (None, new.entries)] if new.entries else shelves
