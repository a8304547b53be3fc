"""The front page: someone's recommendations."""

from dataclasses import dataclass
from urllib.parse import urlsplit

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe

from movies.services.base.inputs import as_ids
from movies.services.list_parameters.reading import CURRENT
from movies.services.lists import front_page, recommending, starters, trending
from movies.services.lists.front_page import Row
from movies.services.lists.queries import Query
from movies.services.ratings.raters import DEFAULT_METHOD
from movies.views import cards, responses
from movies.views.lists import ListRequest
from movies.views.rows import ROW_MAKERS, owned_films
from movies.views.viewers import Viewer, as_rater, viewer_of

FIRST_SCREEN = 12  # picks above the rows
WELCOME_COVERS = 5


@dataclass(frozen=True)
class Shelf:
    """A row as the page draws it."""

    row: Row
    cards: list[cards.Card]
    more: str  # the address of the whole list, with the page's filters


@require_safe
def home(request: HttpRequest) -> HttpResponse:
    return _page(request, viewer_of(request))


@require_safe
@login_required
def rater(request: HttpRequest, rater_id: int) -> HttpResponse:
    return _page(request, as_rater(request, rater_id))


@require_POST
def choose_current(request: HttpRequest) -> HttpResponse:
    """Store how much of what is current someone wants, and go back to the top of their list."""
    current = CURRENT.kind.read(request.POST.get("current", ""))
    viewer_of(request).choose_current(current)
    how = {0.0: "ignore", 1.0: "favour"}.get(current, "give less weight to")
    messages.success(request, f"Your lists now {how} what is current.")
    page = urlsplit(responses.came_from(request) or reverse("home"))
    params = QueryDict(page.query, mutable=True)
    for name in (CURRENT.name, "page"):
        params.pop(name, None)
    return redirect(page._replace(query=params.urlencode(safe=",")).geturl())


def _page(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    list_request, taste = ListRequest(request.GET, viewer), viewer.taste
    query = list_request.query
    # The page's script sends this header when it draws the page again after a rating.
    rows_shown = as_ids(request.headers.get("Rows-Shown", ""))
    leads_with_owned = viewer.links and not request.GET.get("owned")
    page = front_page.build(
        taste,
        query,
        ROW_MAKERS,
        leading=owned_films if leads_with_owned else None,
        rater=viewer.rater,
        on_screen=rows_shown,
        who=viewer.who,
    )
    picks = cards.of_entries(viewer, page.picks.entries, page.picks.method, reasons=True)
    welcome = not taste.is_personal and not viewer.read_only
    context = {
        "viewer": viewer,
        "list": list_request,
        "listing": page.picks,
        "has_more": page.picks.has_more,
        "first": picks[:FIRST_SCREEN],
        "rest": picks[FIRST_SCREEN:],
        "leading_shelves": [_shelf(list_request, row) for row in page.leading_rows],
        "shelves": [_shelf(list_request, row) for row in page.rows],
        "has_dial": _has_dial(viewer, query),
        "current": recommending.share_of_current(taste, query),
        "welcome": welcome,
        "fan": cards.plain(starters.offer(taste, WELCOME_COVERS)) if welcome else [],
    }
    return render(request, "for_you.html", context)


def _shelf(list_request: ListRequest, row: Row) -> Shelf:
    basket = {"like": str(row.favourite.id)} if row.favourite else None
    method = row.method or list_request.query.method
    films = cards.of_entries(list_request.viewer, row.entries, method, reasons=True, basket=basket)
    more = urlsplit(row.more)
    params = list_request.params_without("page", *QueryDict(more.query))
    params.update(QueryDict(more.query))
    return Shelf(row, films, row.more and more._replace(query=params.urlencode(safe=",")).geturl())


def _has_dial(viewer: Viewer, query: Query) -> bool:
    """Say whether to offer the choice of how current the list is. It needs a trend to matter."""
    return (
        not viewer.read_only and query.method == DEFAULT_METHOD and trending.exists(viewer.snapshot)
    )
