"""What every template is given."""

from functools import partial

from django.conf import settings
from django.http import HttpRequest
from django.utils.functional import SimpleLazyObject

from movies.services.accounts import permissions
from movies.services.accounts.permissions import Action
from movies.services.catalogue.artwork import showing
from movies.views import stale_pages


def frame(request: HttpRequest) -> dict[str, object]:
    """Return what the page frame needs."""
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


def may(request: HttpRequest) -> dict[str, object]:
    """Return a check for each action, as in `{% if may.add_films %}`. Only those named are run."""

    def allows(action: Action) -> bool:
        return permissions.allows(request.user, action)

    return {"may": {action.name.lower(): partial(allows, action) for action in Action}}
