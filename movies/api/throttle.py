"""Rate limits, counted in each web process: no request waits for a cache, or fails with it."""

import threading
import time

from django.conf import settings
from rest_framework.request import Request
from rest_framework.throttling import BaseThrottle

from movies.api.access import allows, scope_of
from movies.services.accounts.attempts import address_of
from movies.services.accounts.keys import KeyGrant
from movies.services.accounts.permissions import Action

WINDOW_SECONDS = 60
TRUSTED_FACTOR = 10


class Allowances:
    """A token bucket for each caller, held as the time at which it is full again."""

    def __init__(self) -> None:
        self._full_at: dict[object, float] = {}
        self._swept_at = 0.0
        self._lock = threading.Lock()

    def take(self, caller: object, per_window: int, now: float) -> float:
        """Spend one call and return 0, or else return the seconds until there is one to spend."""
        with self._lock:
            if now - self._swept_at > WINDOW_SECONDS:
                self._full_at = {each: at for each, at in self._full_at.items() if at > now}
                self._swept_at = now
            debt = max(0.0, self._full_at.get(caller, now) - now) + WINDOW_SECONDS / per_window
            if debt > WINDOW_SECONDS:
                return debt - WINDOW_SECONDS
            self._full_at[caller] = now + debt
            return 0


allowances = Allowances()


class Throttle(BaseThrottle):
    def allow_request(self, request: Request, view: object) -> bool:
        rate, scope = settings.API_CALLS_PER_MINUTE, scope_of(request)
        if rate <= 0:
            return True
        if allows(request, Action.SEND_IN_BULK):
            rate *= TRUSTED_FACTOR
        rate = round(rate / getattr(view, "share_of_a_call", 1))
        self._wait = allowances.take((scope, _caller(request)), rate, time.monotonic())
        return not self._wait

    def wait(self) -> float:
        return self._wait


def _caller(request: Request) -> object:
    # By account where there is one, so that more keys bring a member no more calls.
    if request.user.is_authenticated:
        return request.user.pk
    if isinstance(request.auth, KeyGrant):
        return request.auth.key_id
    return address_of(request)
