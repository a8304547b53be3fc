"""Someone's own films: the watchlist, ratings, marks and taste."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from movies.services.lists import browsing, my_ratings, profiles, recommending
from movies.stars import HALF_STARS
from movies.views import cards, charts
from movies.views.lists import ListRequest
from movies.views.viewers import viewer_of

GENRES_CHARTED = 20


@require_safe
def watchlist(request: HttpRequest) -> HttpResponse:
    viewer = viewer_of(request)
    asked = ListRequest(request.GET, viewer)
    listing = recommending.watchlist(viewer.taste, asked.query)
    context = {
        "viewer": viewer,
        "list": asked,
        "cards": cards.of_entries(viewer, listing.entries, f"method={listing.method}"),
        "has_more": listing.has_more,
    }
    return render(request, "library/watchlist.html", context)


@require_safe
def marked(request: HttpRequest, kind: str) -> HttpResponse:
    viewer = viewer_of(request)
    asked, ids = ListRequest(request.GET, viewer), viewer.marked(kind)
    found = browsing.in_order(ids, asked.query)
    context = {
        "viewer": viewer,
        "list": asked,
        "kind": kind,
        "label": cards.MARKS[kind],
        "any": bool(ids),
        "cards": cards.of_films(viewer, found.films),
        "count": found.count,
        "has_more": found.has_more,
    }
    return render(request, "library/marked.html", context)


@require_safe
def ratings(request: HttpRequest) -> HttpResponse:
    viewer = viewer_of(request)
    asked = ListRequest(request.GET, viewer)
    found = my_ratings.select(
        viewer.taste,
        asked.query,
        sort=request.GET.get("sort") or "recent",
        text=asked.text,
        stars=request.GET.get("stars") or None,
    )
    shown = cards.of_films(viewer, found.films)
    dates = viewer.dates([film.id for film in found.films])
    for card in shown:
        card.rated_at = dates.get(card.film.id)
    context = {
        "viewer": viewer,
        "list": asked,
        "cards": shown,
        "count": found.count,
        "has_more": found.has_more,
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
        "differences": [
            ("You liked these more than most", pairs[: len(profile.liked_more)]),
            ("You liked these less than most", pairs[len(profile.liked_more) :]),
        ],
    }
    return render(request, "library/taste.html", context)


def _charted(groups: list[profiles.Group]) -> list[tuple[profiles.Group, charts.Bar]]:
    return list(zip(groups, charts.bars([group.count for group in groups]), strict=True))
