"""What the page frame needs on every page."""

from django.conf import settings
from django.http import HttpRequest
from django.utils.functional import SimpleLazyObject

from movies.services.catalogue.artwork import showing
from movies.views import stale_pages


def frame(request: HttpRequest) -> dict[str, object]:
    match = request.resolver_match
    return {
        "has_pages": not settings.API_ONLY,
        "here": match.url_name if match else "",
        "artwork_notice": showing.notice,
        # An error page can be drawn before the request has been given its user.
        "drawn_for": SimpleLazyObject(
            lambda: stale_pages.drawn_for(request) if hasattr(request, "user") else ""
        ),
    }
