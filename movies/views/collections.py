"""Named sets of films, kept by hand or from a file."""

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST, require_safe

from movies.errors import UserError
from movies.models import Collection
from movies.services.accounts import permissions
from movies.services.accounts.permissions import Action
from movies.services.catalogue import films
from movies.services.lists import recommending
from movies.services.sharing import collections
from movies.views import cards, responses
from movies.views.films import type_ahead
from movies.views.lists import ListRequest
from movies.views.viewers import member, viewer_of


@require_safe
def index(request: HttpRequest) -> HttpResponse:
    return _index(request)


def _index(request: HttpRequest, refusal: UserError | None = None) -> HttpResponse:
    viewer = viewer_of(request)
    context = {
        "viewer": viewer,
        "collections": collections.with_sizes(viewer.rater),
        "refusal": refusal,
        "typed": request.POST,
    }
    status = refusal.status if refusal else 200
    return render(request, "collections/index.html", context, status=status)


@require_POST
@login_required
def create(request: HttpRequest) -> HttpResponse:
    audience = request.POST.get("audience")
    if audience == "site":
        permissions.require(request.user, Action.KEEP_SITE_COLLECTIONS)
    owner = None if audience == "site" else member(request)
    name = request.POST.get("name", "")
    try:
        collection = collections.create(owner, name, shared=audience == "members")
    except UserError as refusal:
        return _index(request, refusal)
    return redirect("collection", collection.pk)


@require_safe
def detail(request: HttpRequest, collection_id: int) -> HttpResponse:
    viewer = viewer_of(request)
    collection = collections.get(viewer.rater, collection_id)
    ids = collections.film_ids(collection)
    text, matches = type_ahead(request)
    context = {"collection": collection, "held": set(ids), "q": text, "matches": matches}
    if request.headers.get("HX-Target") == "matches":
        return render(request, "collections/_matches.html", context)
    list_request = ListRequest(request.GET, viewer)
    listing = recommending.rank(viewer.taste, ids, list_request.query)
    context |= {
        "viewer": viewer,
        "list": list_request,
        "editable": collections.can_edit(
            collection, viewer.rater, manages_site=_manages_site(request)
        ),
        "cards": cards.of_entries(viewer, listing.entries, listing.method),
        "has_more": listing.has_more,
    }
    return render(request, "collections/detail.html", context)


@require_POST
@login_required
def change_films(request: HttpRequest, collection_id: int) -> HttpResponse:
    collection, adding = editable(request, collection_id), "remove" not in request.POST
    film = films.named(request.POST.get("add" if adding else "remove", ""))
    (collections.add_films if adding else collections.remove_films)(collection, [film.id])
    context = {
        "film": film,
        "words": f"{'Added to' if adding else 'Taken out of'} “{collection}”:",
        "undo": ("remove" if adding else "add", film.id),
    }
    state = {"film": film.id, "collection": collection.pk, "on": adding}
    return responses.receipt(request, film.id, state, context)


@require_POST
@login_required
def update(request: HttpRequest, collection_id: int) -> HttpResponse:
    collection = editable(request, collection_id)
    if "delete" in request.POST:
        collection.delete()
        messages.success(request, f"Deleted “{collection}”.")
        return redirect("collections")
    name, shared = request.POST.get("name"), "shared" in request.POST
    try:
        collections.update(collection, name=name, shared=shared)
    except UserError as refusal:
        messages.error(request, f"{refusal} Nothing was changed.")
    else:
        messages.success(request, "Saved.")
    return redirect("collection", collection.pk)


def _manages_site(request: HttpRequest) -> bool:
    return permissions.allows(request.user, Action.KEEP_SITE_COLLECTIONS)


def editable(request: HttpRequest, collection_id: int) -> Collection:
    return collections.editable(member(request), collection_id, manages_site=_manages_site(request))
