"""Movie night: a link, the people who joined it, and one list for them all."""

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST, require_safe

from movies.errors import InvalidInput
from movies.services.sharing import nights
from movies.views import cards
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
    viewer, night = viewer_of(request), nights.get(token)
    people = nights.people(night)
    context: dict[str, object] = {
        "viewer": viewer,
        "night": night,
        "is_host": viewer.rater == night.host,
    }
    if viewer.rater is None or viewer.rater not in people:
        return render(request, "nights/invitation.html", context)
    company = "-".join(str(person.pk) for person in people)
    if request.headers.get("HX-Trigger") == "people":
        unchanged = request.GET.get("company") == company
        return HttpResponse(status=204, headers={} if unchanged else {"HX-Refresh": "true"})
    asked = ListRequest(request.GET, viewer)
    rewatch = bool(request.GET.get("rewatch"))
    listing = nights.listing(night, viewer.rater, asked.query, unseen=not rewatch)
    shown = cards.of_films(viewer, [pick.film for pick in listing.picks])
    for card, pick in zip(shown, listing.picks, strict=True):
        card.fits = [(each.name, round(100 * each.fit)) for each in pick.fits]
    context |= {
        "list": asked,
        "people": people,
        "company": company,
        "rewatch": rewatch,
        "share": request.build_absolute_uri(request.path),
        "cards": shown,
        "has_more": listing.has_more,
    }
    return render(request, "nights/detail.html", context)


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
