"""A newcomer's first minute: picking a few favourites."""

from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST, require_safe

from movies.services.base.inputs import as_id
from movies.services.lists import browsing, starters
from movies.services.lists.queries import Query
from movies.stars import LIKED
from movies.views import cards, responses
from movies.views.lists import search_text, values_of
from movies.views.viewers import Viewer, viewer_of

FAVOURITE = 5.0
OFFERED = 24
FOLLOWING = 2
REMEMBERED = 240


@require_safe
def start(request: HttpRequest) -> HttpResponse:
    viewer = viewer_of(request)
    text, shown = search_text(request.GET), _shown(request.GET)
    if text:
        films = browsing.browse(Query(OFFERED), text).films
    else:
        films = starters.offer(viewer.taste, OFFERED, shown) or starters.offer(
            viewer.taste, OFFERED
        )
    context = {"cards": cards.plain(films), "q": text, "shown": shown, **_picks(viewer)}
    return render(request, "start/page.html", context)


@require_POST
def pick(request: HttpRequest, movie_id: int) -> HttpResponse:
    """A pick stays in its place, and a few films like it appear after it."""
    viewer, picked = viewer_of(request), "remove" not in request.POST
    viewer.rate(movie_id, FAVOURITE if picked else None)
    if not responses.is_htmx(request):
        return redirect(responses.came_from(request) or "start")
    films = [viewer.snapshot.catalogue.film(movie_id)]
    if picked:
        films += starters.following(viewer.taste, movie_id, FOLLOWING, _shown(request.POST))
    return render(request, "start/_picked.html", {"cards": cards.plain(films), **_picks(viewer)})


def _shown(params: QueryDict) -> list[int]:
    ids = values_of(params, "shown")[-REMEMBERED:]
    return [movie_id for movie_id in map(as_id, ids) if movie_id is not None]


def _picks(viewer: Viewer) -> dict[str, object]:
    liked = [film for film, stars in viewer.taste.ratings.items() if stars >= LIKED]
    latest = browsing.in_order(liked[::-1], Query(3)).films
    return {"picked": set(liked), "latest": latest, "likes_only": viewer.likes_only}
