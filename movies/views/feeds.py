"""Addresses from which Radarr reads a member's lists."""

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe

from movies.errors import InvalidInput
from movies.services.base.inputs import as_id
from movies.services.lists.queries import MAX_RESULTS
from movies.services.sharing import feeds
from movies.views import links
from movies.views.responses import form_page
from movies.views.viewers import member


@form_page
@login_required
def index(request: HttpRequest) -> HttpResponse:
    rater = member(request)
    if request.method == "POST":
        size = as_id(request.POST.get("size", "20").strip())
        if not size or size > MAX_RESULTS:
            raise InvalidInput(f"The number of films must be from 1 to {MAX_RESULTS:,}.")
        feeds.create(rater, request.POST.get("kind", ""), size)
        return redirect("feeds")
    site_address = links.to_pass_on(request, "")
    context = {
        "feeds": [
            (feed, site_address + reverse("feed", args=[feed.token])) for feed in rater.feeds.all()
        ],
        "site_address": site_address,
        "is_local": links.is_local(site_address),
        "largest": MAX_RESULTS,
        "has_tmdb_ids": feeds.has_tmdb_ids(),
    }
    return render(request, "feeds/index.html", context)


@require_POST
@login_required
def revoke(request: HttpRequest, feed_id: int) -> HttpResponse:
    feeds.revoke(member(request), feed_id)
    messages.success(request, "That address no longer works.")
    return redirect("feeds")


@require_safe
def read(request: HttpRequest, token: str) -> HttpResponse:
    return JsonResponse(feeds.read(token), safe=False)
