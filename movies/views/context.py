"""What the page frame needs on every page."""

from django.conf import settings
from django.http import HttpRequest

from movies.services.catalogue.artwork import showing


def frame(request: HttpRequest) -> dict[str, object]:
    match = request.resolver_match
    return {
        "has_pages": not settings.API_ONLY,
        "here": match.url_name if match else "",
        "artwork_notice": showing.notice,
    }
