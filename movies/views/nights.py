"""Movie night: a link, the people who joined it, and one list for them all."""

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST, require_safe

from movies.errors import InvalidInput, NotFound
from movies.services.sharing import nights
from movies.views import cards, links
from movies.views.lists import ListRequest
from movies.views.viewers import member, viewer_of


@require_safe
def index(request: HttpRequest) -> HttpResponse:
    rater = viewer_of(request).rater
    return render(request, "nights/index.html", {"nights": nights.of(rater) if rater else []})


@require_POST
@login_required
def start(request: HttpRequest) -> HttpResponse:
    night = nights.start(member(request), request.POST.get("name", "").strip() or "Movie night")
    return redirect("night", night.token)


@require_safe
def detail(request: HttpRequest, token: str) -> HttpResponse:
    viewer = viewer_of(request)
    try:
        night = nights.get(token)
    except NotFound:
        return render(request, "nights/ended.html", status=404)
    people = nights.people(night)
    context: dict[str, object] = {
        "viewer": viewer,
        "night": night,
        "is_host": viewer.rater == night.host,
    }
    if viewer.rater is None or viewer.rater not in people:
        return render(request, "nights/invitation.html", context)
    # Read before the list, so that a change in between is noticed by the next poll.
    revision = nights.revision(people)
    list_request = ListRequest(request.GET, viewer)
    rewatch = bool(request.GET.get("rewatch"))
    listing = nights.listing(night, viewer.rater, list_request.query, unseen=not rewatch)
    shown = cards.of_films(viewer, [pick.film for pick in listing.picks])
    for card, pick in zip(shown, listing.picks, strict=True):
        card.fits = [(each.name, round(100 * each.fit)) for each in pick.fits]
    context |= {
        "list": list_request,
        "people": people,
        "revision": revision,
        "rewatch": rewatch,
        "share": links.to_pass_on(request, request.path),
        "cards": shown,
        "has_more": listing.has_more,
    }
    return render(request, "nights/detail.html", context)


@require_safe
def poll(request: HttpRequest, token: str) -> HttpResponse:
    """Tell an open page to redraw its list if that has changed, or to reload if it has none."""
    try:
        people = nights.people(nights.get(token))
    except NotFound:
        people = []
    response = HttpResponse(status=204)
    if viewer_of(request).rater not in people:
        response["HX-Refresh"] = "true"
    elif request.GET.get("revision") != nights.revision(people):
        response["HX-Trigger"] = "stale"
    return response


@require_POST
@login_required
def act(request: HttpRequest, token: str) -> HttpResponse:
    night, rater = nights.get(token), member(request)
    match request.POST.get("action"):
        case "join":
            nights.join(night, rater)
            return redirect("night", token)
        case "leave":
            nights.leave(night, rater)
            messages.success(request, f"You left “{night}”.")
        case "end":
            nights.end(night, rater)
            messages.success(request, f"“{night}” has ended, and its link no longer works.")
        case _:
            raise InvalidInput("The action must be join, leave or end.")
    return redirect("nights")
