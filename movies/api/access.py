"""Who is calling the API. What they may do is decided in `services.accounts.permissions`."""

from typing import TYPE_CHECKING

from django.contrib.auth.models import AnonymousUser, User
from rest_framework.authentication import BaseAuthentication, SessionAuthentication
from rest_framework.exceptions import AuthenticationFailed
from rest_framework.permissions import BasePermission
from rest_framework.request import Request

from movies.services.accounts import keys, permissions
from movies.services.accounts.permissions import VISITOR, Action

if TYPE_CHECKING:  # that module imports this one, through the settings
    from rest_framework.views import APIView


class KeyAuthentication(BaseAuthentication):
    def authenticate(self, request: Request) -> tuple[User | AnonymousUser, keys.KeyGrant] | None:
        scheme, _, key = request.META.get("HTTP_AUTHORIZATION", "").partition(" ")
        # Any other scheme may be meant for a proxy in front of the site.
        if scheme.lower() != "bearer":
            return None
        grant = keys.check(key.strip())
        if grant is None:
            raise AuthenticationFailed("This key is unknown or has been revoked.")
        return grant.user or AnonymousUser(), grant

    def authenticate_header(self, request: Request) -> str:
        return "Bearer"


class LoginAuthentication(SessionAuthentication):
    def enforce_csrf(self, request: Request) -> None:
        # The check parses the body, and parsing asks who is calling. A failed check undoes this.
        request.user, request.auth = request._request.user, None
        super().enforce_csrf(request)


def scope_of(request: Request) -> str:
    """Return the scope of the caller's key, or else of their log-in."""
    return _key_scope(request) or permissions.scope_of(request.user)


def allows(request: Request, action: Action) -> bool:
    return permissions.allows(request.user, action, _key_scope(request))


def require(request: Request, action: Action) -> None:
    permissions.require(request.user, action, _key_scope(request))


def action_of(view: "APIView", method: str) -> Action:
    """Return the action that an operation `needs`: its own, or else its view's."""
    for declarer in (getattr(view, method.lower(), None), view):
        if action := getattr(declarer, "needs", None):
            return action
    raise TypeError(f"{type(view).__name__} does not say which action it needs.")


class IsAllowed(BasePermission):
    def has_permission(self, request: Request, view: "APIView") -> bool:
        action = action_of(view, request.method or "")
        if scope_of(request) == VISITOR:
            return allows(request, action)  # a refusal is then a 401, which asks for a key
        require(request, action)
        return True


def _key_scope(request: Request) -> str:
    return request.auth.scope if isinstance(request.auth, keys.KeyGrant) else ""
