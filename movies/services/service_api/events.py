"""Takes in what a service's users view and play."""

from collections import Counter
from collections.abc import Sequence
from typing import Literal

import prometheus_client
from django.db import transaction
from pydantic import Field

from movies.services.ratings import viewings
from movies.services.service_api import users
from movies.services.service_api.bulk import Id, Outcome
from movies.services.service_api.users import Moment, UserAndItem
from movies.services.usage import tallies

RECEIVED = prometheus_client.Counter(
    "double_feature_events", "Events that were accepted, retries included.", ["type"]
)
REJECTED = prometheus_client.Counter(
    "double_feature_rejected_events", "Events that were reported as errors.", ["code"]
)


class Event(UserAndItem):
    """A user looked at an item's details, or played it."""

    type: Literal["view", "play"]
    at: Moment | None = None
    """ISO 8601 or Unix seconds. By default it is now."""
    progress: float | None = Field(None, ge=0, le=1)
    """How far a play got, from 0 to 1. A play without it was watched through."""
    list_id: Id | None = None
    """That of the list in which the user found the item."""

    def state(self) -> viewings.ViewingState:
        if self.type == "view":
            return viewings.ViewingState(None, self.at)
        return viewings.ViewingState(
            100 if self.progress is None else round(100 * self.progress), self.at
        )


def record(rows: Sequence[object]) -> Outcome:
    """Store events, and credit them to the lists that they name. An unknown user is added."""
    outcome = Outcome()
    events = outcome.sift(rows, Event.parse)
    with transaction.atomic():
        held = users.hold_rows(events, outcome)
        tallies.credit(
            (event.list_id, film, event.type) for (_, film), event in held if event.list_id
        )
        outcome.changed = viewings.add([(pair, event.state()) for pair, event in held])
    for event_type, count in Counter(event.type for _, event in held).items():
        RECEIVED.labels(event_type).inc(count)
    for code, count in Counter(error.code for error in outcome.errors).items():
        REJECTED.labels(code).inc(count)
    return outcome
