"""A newcomer's first minute: picking a few favourites."""

from collections.abc import Sequence

from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import render
from django.views.decorators.http import require_POST, require_safe

from movies.services.base.inputs import as_ids
from movies.services.catalogue.arrays import CatalogueFilm
from movies.services.lists import browsing, starters
from movies.services.lists.queries import Query
from movies.stars import LIKED
from movies.views import cards, rating
from movies.views.lists import search_text, values_of
from movies.views.viewers import Viewer, viewer_of

FAVOURITE_STARS = 5.0
OFFERED = 24
FOLLOWING = 2  # films that one pick brings up
REMEMBERED = 240  # films that "Show me others" will not offer again
NAMED = 3  # latest favourites in the tray


@require_safe
def start(request: HttpRequest) -> HttpResponse:
    viewer, text, shown = viewer_of(request), search_text(request.GET), _shown(request.GET)
    taste = viewer.taste
    if text:
        films = browsing.best_matches(text, OFFERED)
    else:
        films = starters.offer(taste, OFFERED, shown) or starters.offer(taste, OFFERED)
    favourites = [film for film, stars in taste.ratings.items() if stars >= LIKED]
    context = {
        "viewer": viewer,
        "tiles": _tiles(viewer, films),
        "q": text,
        "shown": shown,
        "favourites": len(favourites),
        "latest": browsing.in_order(favourites[::-1], Query(NAMED)).films,
    }
    return render(request, "start/page.html", context)


@require_POST
def pick(request: HttpRequest, movie_id: int) -> HttpResponse:
    """Make a film a favourite or remove its rating. A new favourite brings up films like it."""
    picked = "remove" not in request.POST
    receipt = rating.Receipt.begin(request, movie_id, rating.STARS)
    viewer = receipt.viewer
    viewer.rate(movie_id, FAVOURITE_STARS if picked else None)
    following = []
    if picked:
        following = starters.following(viewer.taste, movie_id, FOLLOWING, _shown(request.POST))
    # The list is not on the screen yet, so the receipt says nothing about it.
    tiles = _tiles(viewer, following)
    return receipt.answer("start/_picked.html", tiles=tiles, moved=None, first=False)


def _shown(params: QueryDict) -> list[int]:
    return as_ids(",".join(values_of(params, "shown")))[-REMEMBERED:]


def _tiles(viewer: Viewer, films: Sequence[CatalogueFilm]) -> list[tuple[cards.Card, str, bool]]:
    """Return each film's card, the viewer's rating in words, and whether it is a favourite."""
    given = [viewer.taste.ratings.get(film.id) for film in films]
    return [
        (card, rating.stars_label(stars, viewer.likes_only), (stars or 0) >= LIKED)
        for card, stars in zip(cards.plain(films), given, strict=True)
    ]
