"""The three methods' lists side by side, and choosing one."""

from dataclasses import replace

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

import recommender
from movies.services.lists import recommending
from movies.views import cards, responses
from movies.views.lists import ListRequest
from movies.views.responses import form_page
from movies.views.viewers import viewer_of

LENGTH = 10


@form_page
def methods(request: HttpRequest) -> HttpResponse:
    viewer = viewer_of(request)
    if request.method == "POST":
        viewer.choose_method(request.POST.get("method", ""))
        messages.success(request, f"Your lists now use the {viewer.method} method.")
        return redirect(responses.came_from(request) or "methods")
    list_request = ListRequest(request.GET, viewer, LENGTH)
    # Franchises are not spread out here, because the scores are on show and should be in order.
    queries = [
        replace(list_request.query, method=name, spread=False) for name in recommender.METHODS
    ]
    listings = [recommending.recommend(viewer.taste, query, viewer.snapshot) for query in queries]
    all_cards = iter(cards.plain([entry.film for listing in listings for entry in listing.entries]))
    context = {
        "viewer": viewer,
        "list": list_request,
        "columns": [
            (listing.method, [(next(all_cards), entry.score) for entry in listing.entries])
            for listing in listings
        ],
        "current": viewer.taste.current,
        "personal": listings[0].basis == "personal",
        "has_more": any(listing.has_more for listing in listings),
    }
    return render(request, "methods.html", context)
