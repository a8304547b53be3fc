"""Who is calling, and what they may reach."""

from typing import Any

from django.conf import settings
from django.contrib.auth.models import AnonymousUser, User
from rest_framework.authentication import BaseAuthentication, SessionAuthentication
from rest_framework.exceptions import AuthenticationFailed
from rest_framework.permissions import BasePermission
from rest_framework.request import Request

from movies.services.accounts import keys
from movies.services.accounts.keys import Scope

VISITOR = "visitor"
STAFF: tuple[str, ...] = (Scope.STAFF,)
MEMBERS: tuple[str, ...] = (Scope.MEMBER, Scope.STAFF)
SERVICES: tuple[str, ...] = (Scope.SERVICE, Scope.STAFF)
ANYONE: tuple[str, ...] = (VISITOR, *Scope)


class KeyAuthentication(BaseAuthentication):
    def authenticate(self, request: Request) -> tuple[User | AnonymousUser, keys.Grant] | None:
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
    if isinstance(request.auth, keys.Grant):
        return request.auth.scope
    if not request.user.is_authenticated:
        return VISITOR
    return Scope.STAFF if request.user.is_staff else Scope.MEMBER


def scopes_of(view: Any, method: str) -> tuple[str, ...]:
    """An operation's own scopes, or else its view's. An API-only site has no visitors."""
    scopes = getattr(getattr(view, method.lower(), None), "scopes", None) or view.scopes
    return tuple(each for each in scopes if each != VISITOR) if settings.API_ONLY else scopes


class HasScope(BasePermission):
    def has_permission(self, request: Request, view: Any) -> bool:
        scopes = scopes_of(view, request.method or "")
        if scope_of(request) in scopes:
            return True
        self.message = f"This needs a {' or '.join(scopes)} key."
        return False
