"""Every page sees one state of the site, stays private, and explains a user's mistake."""

from collections.abc import Callable

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.cache import add_never_cache_headers
from django.utils.deprecation import MiddlewareMixin

from movies.errors import TooMany, UserError
from movies.services.catalogue import snapshots
from movies.views import responses

HEADINGS = {
    403: "Not for your account",
    404: "Not showing here",
    409: "Not just now",
    429: "Too many tries",
}


def one_snapshot(
    get_response: Callable[[HttpRequest], HttpResponse],
) -> Callable[[HttpRequest], HttpResponse]:
    """Have each request work from one state of the catalogue and the model."""

    def middleware(request: HttpRequest) -> HttpResponse:
        with snapshots.pinned():
            return get_response(request)

    return middleware


class PageMiddleware(MiddlewareMixin):
    def process_view(
        self,
        request: HttpRequest,
        view: Callable[..., HttpResponse],
        args: tuple[object, ...],
        kwargs: dict[str, object],
    ) -> HttpResponse | None:
        """Keep a merged film's addresses working: redirect a visit, and give a form the new id."""
        old_id = kwargs.get("movie_id")
        if not isinstance(old_id, int):
            return None
        kwargs["movie_id"] = snapshots.current().catalogue.current_id(old_id)
        if kwargs["movie_id"] == old_id or request.method != "GET" or not request.resolver_match:
            return None
        return redirect(reverse(request.resolver_match.view_name, kwargs=kwargs, query=request.GET))

    def process_response(self, request: HttpRequest, response: HttpResponse) -> HttpResponse:
        if "Cache-Control" not in response:
            add_never_cache_headers(response)
        return response

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if not isinstance(error, UserError):
            return None
        if responses.is_htmx(request):
            return responses.error_toast(request, "_toast.html", {"message": error}, error.status)
        context = {
            "heading": HEADINGS.get(error.status, "That did not work"),
            "message": str(error),
            "back": responses.came_from(request),
        }
        response = render(request, "error.html", context, status=error.status)
        if isinstance(error, TooMany):
            response["Retry-After"] = error.retry_seconds
        return response
