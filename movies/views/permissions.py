"""Lets templates ask what the viewer may do, as in `{% if may.add_films %}`."""

from functools import partial

from django.http import HttpRequest

from movies.services.accounts import permissions
from movies.services.accounts.permissions import Action


def may(request: HttpRequest) -> dict[str, object]:
    """Return one check for each action. A template runs only those that it names."""

    def allows(action: Action) -> bool:
        return permissions.allows(request.user, action)

    return {"may": {action.name.lower(): partial(allows, action) for action in Action}}
