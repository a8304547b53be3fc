"""Someone's own films: the watchlist, ratings, marks and taste."""

from collections.abc import Sequence

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_safe

from movies.models import Mark
from movies.services.list_parameters.reading import RATING_SORT, STARS
from movies.services.lists import browsing, my_ratings, profiles, recommending
from movies.services.ratings import marks
from movies.stars import HALF_STARS
from movies.text import counted
from movies.views import cards, charts
from movies.views.lists import ListRequest
from movies.views.responses import form_page
from movies.views.viewers import viewer_of

GENRES_CHARTED = 20


@form_page
def watchlist(request: HttpRequest) -> HttpResponse:
    """Show the watchlist. A POST takes off the films that `marks.overtaken` finds on it."""
    viewer = viewer_of(request)
    overtaken = marks.overtaken(viewer.rater) if viewer.rater else Mark.objects.none()
    if request.method == "POST":
        if count := overtaken.delete()[0]:
            messages.success(request, f"Took {counted(count, 'film')} off your watchlist.")
        return redirect("watchlist")
    list_request = ListRequest(request.GET, viewer)
    listing = recommending.watchlist(viewer.taste, list_request.query)
    context = {
        "viewer": viewer,
        "list": list_request,
        "cards": cards.of_entries(viewer, listing.entries, listing.method, reasons=True),
        "overtaken": overtaken.values_list("movie__title", flat=True),
        "has_more": listing.has_more,
    }
    return render(request, "library/watchlist.html", context)


@require_safe
def marked(request: HttpRequest, kind: str) -> HttpResponse:
    viewer = viewer_of(request)
    list_request, ids = ListRequest(request.GET, viewer), viewer.marked(kind)
    page = browsing.in_order(ids, list_request.query)
    context = {
        "viewer": viewer,
        "list": list_request,
        "kind": kind,
        "label": cards.MARKS[kind],
        "any": bool(ids),
        "cards": cards.of_films(viewer, page.films),
        "count": page.count,
        "has_more": page.has_more,
    }
    return render(request, "library/marked.html", context)


@require_safe
def ratings(request: HttpRequest) -> HttpResponse:
    viewer = viewer_of(request)
    list_request = ListRequest(request.GET, viewer, also_takes=[RATING_SORT, STARS])
    page = my_ratings.select(viewer.taste, list_request.query)
    shown = cards.of_films(viewer, page.films)
    dates = viewer.dates([film.id for film in page.films])
    for card in shown:
        card.rated_at = dates.get(card.film.id)
    context = {
        "viewer": viewer,
        "list": list_request,
        "cards": shown,
        "count": page.count,
        "has_more": page.has_more,
        "sorts": my_ratings.SORTS,
        "star_values": [f"{value / 2:g}" for value in reversed(HALF_STARS)],
    }
    return render(request, "library/ratings.html", context)


@require_safe
def taste(request: HttpRequest) -> HttpResponse:
    viewer = viewer_of(request)
    profile = profiles.profile(viewer.taste)
    genres = profile.by_genre[:GENRES_CHARTED]
    differences = [*profile.liked_more, *profile.liked_less]
    pairs = list(zip(cards.plain([each.film for each in differences]), differences, strict=True))
    context = {
        "viewer": viewer,
        "profile": profile,
        "by_stars": charts.by_stars(profile.by_stars.values()),
        "by_genre": _charted(genres),
        "by_decade": _charted(profile.by_decade),
        "directors": _charted(profile.directors),
        "actors": _charted(profile.actors),
        "differences": [
            ("You liked these more than most", pairs[: len(profile.liked_more)]),
            ("You liked these less than most", pairs[len(profile.liked_more) :]),
        ],
    }
    return render(request, "library/taste.html", context)


def _charted(groups: Sequence[profiles.Group]) -> list[tuple[profiles.Group, charts.Bar]]:
    return list(zip(groups, charts.bars([group.count for group in groups]), strict=True))
