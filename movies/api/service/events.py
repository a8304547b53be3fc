"""What a service's users view and play."""

from typing import Annotated

from movies.api.endpoint import operation
from movies.api.service.endpoint import ServiceEndpoint, unchecked
from movies.services.base.records import Input
from movies.services.service_api import events, users
from movies.services.service_api.bulk import Outcome


class EventRows(Input):
    events: Annotated[list[object], unchecked(list[events.Event])]

    example = {
        "events": [
            {"user": "ann", "item": "alien", "type": "play", "progress": 0.95},
            {"user": "ann", "item": "aliens", "type": "view"},
        ]
    }


class Events(ServiceEndpoint):
    # A player may report each event by itself, and such a call is cheap.
    share_of_a_call = 0.1

    @operation("service.send_events", "Send views and plays")
    def post(self, body: EventRows) -> Outcome:
        """They count in the user's very next list. An unknown user is added."""
        return events.record(body.events)


class MergeRows(Input):
    merges: Annotated[list[object], unchecked(list[users.Merge])]

    example = {"merges": [{"visitor": "cookie-51", "user": "ann"}]}


class MergeUsers(ServiceEndpoint):
    @operation("service.merge_users", "Merge visitors into users")
    def post(self, body: MergeRows) -> Outcome:
        """Each visitor's events and ratings become the user's, and the visitor is no more."""
        return users.merge(body.merges)
