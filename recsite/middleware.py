"""What every request passes, whether it is for a page, the admin or the API."""

import logging
import re
import sys
import time
from collections.abc import Callable

from django.conf import settings
from django.db import InterfaceError, OperationalError
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.utils.cache import add_never_cache_headers
from django.utils.deprecation import MiddlewareMixin
from django.views import defaults

from movies.services.accounts import permissions
from movies.services.accounts.permissions import Action
from movies.services.operations import metrics
from recsite.chunked import MAX_BODY_BYTES

logger = logging.getLogger(__name__)
Handler = Callable[[HttpRequest], HttpResponse]

SLOW_SECONDS = 3
# What an API-only site keeps, beside the API and the admin.
STAFF_TOOLS = {
    "healthz",
    "readyz",
    "metrics",
    "join",
    "password_reset_confirm",
    "logout",
    "resume",
    "setup",
    "keys",
    "key_revoke",
}
FEED_PATH = re.compile(r"/feeds/[\w-]+\.json|/api/v1/feeds/[\w-]+/")


def feeds_under_any_name(get_response: Handler) -> Handler:
    """Let a feed be read under any host name, such as the one that another container uses.

    Checking the name keeps a stranger's page from reading this site through a name of their own,
    and from planting that name in links. A feed needs its secret token, and holds no link.
    """

    def middleware(request: HttpRequest) -> HttpResponse:
        if FEED_PATH.fullmatch(request.path_info):
            request.META["HTTP_HOST"] = "localhost"
        return get_response(request)

    return middleware


def edge(get_response: Handler) -> Handler:
    """Learn the client's address from the trusted proxies, and log and time the request."""

    def middleware(request: HttpRequest) -> HttpResponse:
        # Each proxy appends its own client. Whatever stands further left, anyone can have written.
        chain = request.META.get("HTTP_X_FORWARDED_FOR", "").split(",")
        if 0 < settings.PROXIES <= len(chain) and (client := chain[-settings.PROXIES].strip()):
            request.META["REMOTE_ADDR"] = client
        started = time.perf_counter()
        response = get_response(request)
        seconds = time.perf_counter() - started
        # The route, not the path, which may hold a secret token.
        route = f"/{request.resolver_match.route}" if request.resolver_match else "(no view)"
        metrics.count_request(route, request.method or "", response.status_code, seconds)
        logger.log(
            logging.WARNING if seconds > SLOW_SECONDS else logging.DEBUG,
            "%s %s answered %s in %.0f ms",
            request.method,
            route,
            response.status_code,
            1000 * seconds,
        )
        return response

    return middleware


class Gate(MiddlewareMixin):
    """Refuses what the site will not do, or cannot do just now."""

    def process_request(self, request: HttpRequest) -> HttpResponse | None:
        length = request.META.get("CONTENT_LENGTH") or ""
        is_large = length.isdecimal() and int(length[:20]) > MAX_BODY_BYTES
        if is_large and not permissions.allows(request.user, Action.SEND_IN_BULK):
            message = f"A request can hold at most {MAX_BODY_BYTES // 2**20} MB."
            return _refusal(request, 413, "too_large", message)
        return None

    def process_view(self, request: HttpRequest, *view: object) -> None:
        if settings.API_ONLY and not request.path_info.startswith(("/api/", "/admin/")):
            assert request.resolver_match
            if request.resolver_match.url_name not in STAFF_TOOLS:
                raise Http404

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        return _if_database_is_down(request, error)


def server_error(request: HttpRequest) -> HttpResponse:
    """Answer an error that nothing has caught, such as one from inside a middleware."""
    return _if_database_is_down(request, sys.exception()) or defaults.server_error(request)


def _if_database_is_down(request: HttpRequest, error: BaseException | None) -> HttpResponse | None:
    if not isinstance(error, OperationalError | InterfaceError):
        return None
    logger.error("The database failed a request: %s", error)
    response = _refusal(
        request, 503, "unavailable", "The database is not available. Try again in a moment."
    )
    response["Retry-After"] = 5
    return response


def _refusal(request: HttpRequest, status: int, code: str, message: str) -> HttpResponse:
    response: HttpResponse
    if request.path_info.startswith("/api/"):
        response = JsonResponse({"code": code, "detail": message, "fields": {}}, status=status)
    else:
        response = HttpResponse(message, "text/plain; charset=utf-8", status)
    add_never_cache_headers(response)
    return response
