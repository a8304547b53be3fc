"""A member's links to other services: making one, what it has brought, and its posters."""

from collections.abc import Callable
from dataclasses import asdict

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.paginator import Paginator
from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path, reverse
from django.utils.cache import patch_cache_control
from django.views.decorators.http import require_POST, require_safe
from django_htmx.http import HttpResponseClientRedirect

from movies.errors import InvalidInput, UserError
from movies.services.connections import diaries, history, kinds, links, posters, servers, syncing
from movies.views import requesting, responses
from movies.views.responses import form_page
from movies.views.viewers import member

PAGE_SIZE = 100
WAITING_CODE = "waiting_code"  # in the session
POSTER_SECONDS = 7 * 24 * 3600


@require_safe
@login_required
def index(request: HttpRequest) -> HttpResponse:
    own = list(links.of(member(request)))
    unlinked = servers.media_servers().exclude(pk__in=[link.server_id for link in own])
    context = {
        "links": [(link, history.totals(link), syncing.is_under_way(link.server)) for link in own],
        "unlinked": [(server, kinds.KINDS[server.kind].label) for server in unlinked],
        "media_kinds": kinds.MEDIA_SERVERS,
        "offers_diary": (diary := diaries.server()) and all(link.server != diary for link in own),
        "has_letterboxd": diary is not None,
    }
    return render(request, "connections/index.html", context)


@require_POST
@login_required
def start(request: HttpRequest, server_id: int) -> HttpResponse:
    remember_code(request, links.start(servers.get(server_id), member(request)))
    return redirect("link_code")


@form_page
@login_required
def code(request: HttpRequest) -> HttpResponse:
    def finish(ticket: str) -> str:
        if link := links.finish(ticket, member(request)):
            messages.success(request, f"You are linked as {link}.")
        return reverse("connections") if link else ""

    return code_page(request, finish, reverse("connections"))


@require_POST
@login_required
def follow_diary(request: HttpRequest) -> HttpResponse:
    try:
        link = diaries.follow(member(request), request.POST.get("name", ""))
        messages.success(request, f"You are linked as {link}.")
    except UserError as error:
        messages.error(request, str(error))
    return redirect("connections")


def remember_code(request: HttpRequest, pending: links.Pending) -> None:
    request.session[WAITING_CODE] = asdict(pending)


def code_page(request: HttpRequest, finish: Callable[[str], str], back: str) -> HttpResponse:
    """Show the session's code. A POST, which the page sends by itself, asks if it was entered.

    `finish` takes the code's ticket, and returns the address to go on to, or nothing to wait.
    """
    if WAITING_CODE not in request.session:
        return go_to(request, back)
    pending = links.Pending(**request.session[WAITING_CODE])
    if request.method == "POST":
        try:
            onwards = finish(pending.ticket)
        except UserError as error:
            messages.error(request, str(error))
            onwards = back
        if onwards:
            request.session.pop(WAITING_CODE, None)
            return go_to(request, onwards)
        if responses.is_htmx(request):
            return HttpResponse(status=204)
        messages.warning(request, "The code has not been entered there yet.")
    return render(request, "connections/code.html", {"pending": pending, "back": back})


def go_to(request: HttpRequest, address: str) -> HttpResponse:
    """Send the whole page to an address, even if its script made the request."""
    return HttpResponseClientRedirect(address) if responses.is_htmx(request) else redirect(address)


@require_safe
@login_required
def brought_in(request: HttpRequest, link_id: int) -> HttpResponse:
    link = links.get(member(request), link_id)
    changes = history.brought_in(link).select_related("movie")
    page = Paginator(changes, PAGE_SIZE).get_page(request.GET.get("page"))
    return render(request, "connections/brought_in.html", {"link": link, "changes": page})


@require_POST
@login_required
def act(request: HttpRequest, link_id: int) -> HttpResponse:
    link = links.get(member(request), link_id)
    match action := request.POST.get("action"):
        case "sync":
            syncing.request(link.server)
        case "start_playlist" | "stop_playlist":
            links.choose_playlist(link, wanted=action == "start_playlist")
        case "keep" | "take_back":
            undone = links.leave(link, take_back=action == "take_back")
            outcome = undone or "What it brought in stays, and is listed under Import and export."
            messages.success(request, f"{link.server} is unlinked. {outcome}")
        case _:
            raise InvalidInput("That is not something that can be done with a link.")
    return redirect("connections")


@require_safe
@login_required
def poster(request: HttpRequest, item_id: int) -> FileResponse:
    file = posters.file_for(member(request), item_id)
    response = FileResponse(file.open("rb"), content_type=posters.MEDIA_TYPES[file.suffix])
    patch_cache_control(response, private=True, max_age=POSTER_SECONDS)
    return response


urlpatterns = [
    path("connections/", index, name="connections"),
    path("connections/servers/<int:server_id>/link/", start, name="link_start"),
    path("connections/code/", code, name="link_code"),
    path("connections/links/<int:link_id>/", brought_in, name="link"),
    path("connections/links/<int:link_id>/change/", act, name="link_act"),
    path("connections/letterboxd/", follow_diary, name="link_diary"),
    path("films/<int:movie_id>/request/", requesting.film_request, name="film_request"),
    path("posters/<int:item_id>/", poster, name="poster"),
]
