"""Requests from a page that was drawn for a member who is no longer the one logged in.

A member's page names them in each of its forms and in a header of its script's requests. If that
log-in has ended, or another member's has replaced it, the request reaches no view. A form's fields
wait in a signed cookie while the member logs in again, and `resume` then sends them once more.
"""

from dataclasses import asdict, dataclass
from datetime import timedelta
from urllib.parse import urlencode

from django.conf import settings
from django.contrib import messages
from django.core import signing
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render, resolve_url
from django.urls import reverse
from django.utils.deprecation import MiddlewareMixin
from django.views.decorators.http import require_safe
from django_htmx.http import HttpResponseClientRedirect

from movies.views import responses

FIELD, HEADER, COOKIE = "drawn_for", "Drawn-For", "waiting_form"
WAIT = timedelta(hours=1)
MAX_COOKIE_BYTES = 3500
# These forms do the same whoever sends them.
FOR_ANYONE = {
    "login",
    "logout",
    "signup",
    "join",
    "password_reset",
    "password_reset_confirm",
    "theme",
}


@dataclass(frozen=True)
class WaitingForm:
    drawn_for: str
    action: str
    fields: list[tuple[str, str]]


def drawn_for(request: HttpRequest) -> str:
    """Return what a page drawn now says of its viewer: a member's id, or nothing for a visitor."""
    return str(request.user.pk or "")


class StalePageMiddleware(MiddlewareMixin):
    """Comes after the CSRF check, so that no other site can leave a form waiting."""

    def process_view(self, request: HttpRequest, view: object, *_: object) -> HttpResponse | None:
        assert request.resolver_match
        # The API's views do their own CSRF check, and read the body themselves.
        if request.resolver_match.url_name in FOR_ANYONE or getattr(view, "csrf_exempt", False):
            return None
        expected = request.headers.get(HEADER) or request.POST.get(FIELD)
        if not expected or expected == drawn_for(request):
            return None
        cause = "Your log-in has ended"
        if request.user.is_authenticated:
            cause = f"That page was opened by another member, and {request.user} is logged in now"
        if request.method == "POST":
            return _ask_to_log_in(request, expected, cause)
        context = {"cause": cause, "log_in": _log_in_address(responses.came_from(request))}
        return responses.error_toast(request, "_logged_out.html", context, status=403)


@require_safe
def resume(request: HttpRequest) -> HttpResponse:
    """Send the waiting form again. With none waiting, return to the page that it came from."""
    form = _waiting_form(request)
    response: HttpResponse
    if form and form.drawn_for == drawn_for(request):
        response = render(request, "resume.html", {"form": form})
    else:
        if form:
            messages.info(request, "The change that was waiting is not yours, so it was not made.")
        page = responses.if_on_this_site(request, request.GET.get("page", ""))
        response = redirect(page or settings.LOGIN_REDIRECT_URL)
    response.delete_cookie(COOKIE, path=reverse("resume"))
    return response


def _ask_to_log_in(request: HttpRequest, expected: str, cause: str) -> HttpResponse:
    address = _log_in_address(responses.came_from(request))
    response: HttpResponse
    response = (
        HttpResponseClientRedirect(address) if responses.is_htmx(request) else redirect(address)
    )
    if cookie := _as_cookie(request, expected):
        messages.warning(request, f"{cause}. Log in again, and your change will be made.")
        response.set_cookie(
            COOKIE,
            cookie,
            max_age=WAIT,
            path=reverse("resume"),
            secure=settings.SESSION_COOKIE_SECURE,
            httponly=True,
            samesite="Lax",
        )
    else:
        messages.warning(request, f"{cause}, so nothing was changed. Log in and send it again.")
        response.delete_cookie(COOKIE, path=reverse("resume"))
    return response


def _log_in_address(page: str) -> str:
    afterwards = f"{reverse('resume')}?{urlencode({'page': page})}"
    return f"{resolve_url(settings.LOGIN_URL)}?{urlencode({'next': afterwards})}"


def _as_cookie(request: HttpRequest, expected: str) -> str | None:
    """Return the posted form as a cookie's value, or None if it has a file, a password or bulk."""
    if request.FILES or any("password" in name for name in request.POST):
        return None
    fields = [
        (name, value)
        for name, values in request.POST.lists()
        for value in values
        if name not in ("csrfmiddlewaretoken", FIELD)
    ]
    form = WaitingForm(expected, request.get_full_path(), fields)
    cookie = signing.dumps(asdict(form), salt=COOKIE, compress=True)
    return cookie if len(cookie) <= MAX_COOKIE_BYTES else None


def _waiting_form(request: HttpRequest) -> WaitingForm | None:
    try:
        return WaitingForm(
            **signing.loads(request.COOKIES.get(COOKIE, ""), salt=COOKIE, max_age=WAIT)
        )
    except signing.BadSignature:
        return None
