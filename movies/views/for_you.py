"""The front page: someone's recommendations."""

from dataclasses import dataclass

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from movies.services.base.inputs import as_id
from movies.services.catalogue.arrays import CatalogueFilm
from movies.services.lists import front_page, starters, unrated_films
from movies.services.lists.front_page import FrontPage
from movies.views import cards
from movies.views.lists import ListRequest
from movies.views.viewers import Viewer, as_rater, viewer_of

FIRST_SCREEN = 12  # picks above the rows
WELCOME_COVERS = 5


@dataclass(frozen=True)
class Row:
    id: str  # of its list in the page
    cards: list[cards.Card]
    favourite: CatalogueFilm | None = None


@require_safe
def home(request: HttpRequest) -> HttpResponse:
    return _page(request, viewer_of(request))


@require_safe
@login_required
def rater(request: HttpRequest, rater_id: int) -> HttpResponse:
    return _page(request, as_rater(request, rater_id))


def _page(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    list_request = ListRequest(request.GET, viewer)
    # The page's script sends this header when it draws the page again after a rating.
    rows_shown = filter(None, map(as_id, request.headers.get("Rows-Shown", "").split(",")))
    page = front_page.build(viewer.taste, list_request.query, list(rows_shown))
    picks = cards.of_entries(viewer, page.picks.entries, page.picks.method, reasons=True)
    welcome = not viewer.taste.ratings and not viewer.read_only
    context = {
        "viewer": viewer,
        "list": list_request,
        "listing": page.picks,
        "has_more": page.picks.has_more,
        "first": picks[:FIRST_SCREEN],
        "rest": picks[FIRST_SCREEN:],
        "rows": [row for row in _rows(viewer, page) if row.cards],
        "new_for_you": unrated_films.EXPLANATION,
        "welcome": welcome,
        "fan": cards.plain(starters.offer(viewer.taste, WELCOME_COVERS)) if welcome else [],
    }
    return render(request, "for_you.html", context)


def _rows(viewer: Viewer, page: FrontPage) -> list[Row]:
    rows, method = [], page.picks.method
    if page.saved:
        rows.append(
            Row("saved", cards.of_entries(viewer, page.saved.entries, method, reasons=True))
        )
    for row in page.favourites:
        basket = {"like": str(row.film.id)}
        similar = cards.of_entries(viewer, row.entries, method, reasons=True, basket=basket)
        rows.append(Row(f"like-{row.film.id}", similar, row.film))
    if page.unrated:
        unrated = cards.of_entries(viewer, page.unrated.entries, page.unrated.method, reasons=True)
        rows.append(Row("unrated", unrated))
    return rows
