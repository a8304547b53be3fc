"""Calling a Wikimedia service within its limits. One that is pressed too hard bans us for a day."""

import time
from collections.abc import Callable, Mapping
from datetime import UTC, datetime

from django.utils import timezone

from movies.errors import Conflict
from movies.models import UpdateState
from movies.services.base import web

# After each call we rest this many times as long as it took, so we use half of the time allowed.
REST_FACTOR = 1
# The seconds to wait before each new try, when a service that did answer has stopped.
OUTAGE_WAITS = (2, 15, 60)
# These bound the waiting when a service asks for a pause. Past them, the update ends for now.
USUAL_PAUSE, LONGEST_PAUSE, MOST_PAUSES = 60, 300, 5
TOO_MANY, UNAVAILABLE = 429, (502, 503)

# This is called often, with what is being waited for if anything. It raises if the work should end.
Heartbeat = Callable[[str], None]


class SourceIsDown(Conflict):
    """A source cannot be used just now."""


class PacedClient:
    """Makes one call at a time, rests between calls, and obeys Retry-After even after a restart."""

    def __init__(self, name: str, client: web.Client, heartbeat: Heartbeat) -> None:
        self._name, self._client, self._heartbeat = name, client, heartbeat
        self._rested_at = 0.0
        self._has_answered = False

    def request(
        self,
        method: str,
        *,
        params: web.Parameters | None = None,
        form: Mapping[str, str] | None = None,
    ) -> web.Answer:
        """Return the answer to a call, which is repeated after a pause or a short outage."""
        outage_waits = list(OUTAGE_WAITS if self._has_answered else OUTAGE_WAITS[:1])
        for _ in range(MOST_PAUSES + len(outage_waits)):
            self._sit_out_pause()
            self._wait(self._rested_at - time.monotonic())
            try:
                return self._timed_request(method, params, form)
            except web.Failure as failure:
                if seconds := _pause_asked_for(failure):
                    pauses = UpdateState.load().pauses
                    UpdateState.change(pauses=pauses | {self._name: time.time() + seconds})
                elif _is_outage(failure) and outage_waits:
                    self._wait(outage_waits.pop(0), f"{self._name} is not answering")
                else:
                    raise
        raise SourceIsDown(f"{self._name} is too busy just now, and keeps asking for a pause.")

    def down(self, failure: web.Failure) -> SourceIsDown:
        return SourceIsDown(f"{self._name} is not available. {failure}")

    def _timed_request(
        self, method: str, params: web.Parameters | None, form: Mapping[str, str] | None
    ) -> web.Answer:
        began = time.monotonic()
        try:
            answer = self._client.request(method, params=params, form=form)
        finally:
            ended = time.monotonic()
            self._rested_at = ended + REST_FACTOR * (ended - began)
        self._has_answered = True
        return answer

    def _sit_out_pause(self) -> None:
        until = UpdateState.load().pauses.get(self._name, 0)
        if until - time.time() > LONGEST_PAUSE:
            moment = timezone.localtime(datetime.fromtimestamp(until, UTC))
            raise SourceIsDown(
                f"{self._name} has asked not to be called before {moment:%d %b, %H:%M %Z}."
            )
        self._wait(until - time.time(), f"{self._name} has asked for a pause")

    def _wait(self, seconds: float, reason: str = "") -> None:
        until = time.monotonic() + seconds
        while (left := until - time.monotonic()) > 0:
            self._heartbeat(reason)
            time.sleep(min(left, 0.2))
        self._heartbeat("")


def _pause_asked_for(failure: web.Failure) -> float:
    if not isinstance(failure, web.Refused):
        return 0
    if failure.retry_after is not None:
        return max(failure.retry_after, 1)
    return USUAL_PAUSE if failure.http_status == TOO_MANY else 0


def _is_outage(failure: web.Failure) -> bool:
    if isinstance(failure, web.Refused):
        return failure.http_status in UNAVAILABLE
    return isinstance(failure, web.Unreachable)
