"""Answers that work both for the page's script and without JavaScript."""

import json
from collections.abc import Mapping

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.http import require_http_methods

from movies.views.storage import RECEIPT

# For a view that both shows a form and takes it.
form_page = require_http_methods(["GET", "HEAD", "POST"])


def is_htmx(request: HttpRequest) -> bool:
    """Return whether a script sent the request, and so wants a fragment of a page."""
    return request.headers.get("HX-Request") == "true"


def came_from(request: HttpRequest) -> str:
    """Return the address of the page of this site that sent the request, or nothing."""
    url = request.headers.get("HX-Current-URL") or request.headers.get("Referer", "")
    return if_on_this_site(request, url)


def if_on_this_site(request: HttpRequest, url: str) -> str:
    """Return a full address without its fragment, or nothing if it leads elsewhere."""
    is_ours = url.isprintable() and url_has_allowed_host_and_scheme(url, request.get_host())
    return url.partition("#")[0] if is_ours and "://" in url else ""


def error_toast(
    request: HttpRequest, template: str, context: Mapping[str, object], status: int
) -> HttpResponse:
    """Return an error for the corner of the page, whatever the request meant to replace."""
    response = render(request, template, {**context, "level": "error"}, status=status)
    response["HX-Retarget"] = "#toast"
    return response


def receipt(
    request: HttpRequest,
    movie_id: int,
    state: Mapping[str, object],
    context: Mapping[str, object],
    template: str = "films/_receipt_toast.html",
) -> HttpResponse:
    """Say what was done to a film, with a way to undo it.

    The page's script shows `state` on the film's controls. Without a script, the browser returns
    to its page, where the receipt is a message.
    """
    context = {**context, "state": json.dumps(state), "level": "success"}
    if is_htmx(request):
        return render(request, template, context)
    messages.success(request, render_to_string("films/_receipt.html", context, request), RECEIPT)
    page = came_from(request)
    return redirect(f"{page}#film-{movie_id}" if page else reverse("film", args=[movie_id]))
