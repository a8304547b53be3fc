"""Read-only addresses for a member's lists."""

from datetime import datetime
from typing import Annotated

from pydantic import Field
from typing_extensions import TypedDict

from movies.api import paging
from movies.api.endpoint import Endpoint, operation
from movies.api.paging import PAGED, Page
from movies.models import Feed
from movies.services.accounts.permissions import Action
from movies.services.base.records import Input, OneOf
from movies.services.lists.queries import MAX_RESULTS, Query
from movies.services.sharing import feeds

FeedKind = Annotated[str, OneOf(Feed.Kind.values)]


class NewFeed(Input):
    kind: FeedKind
    size: int = Field(20, ge=1, le=MAX_RESULTS)
    """How many top picks."""

    example = {"kind": "top", "size": 20}


class FeedAddress(TypedDict):
    id: int
    kind: FeedKind
    size: int
    url: str
    """Anyone who has this can read the list."""
    created_at: datetime


class Feeds(Endpoint):
    @operation("feeds.list", "My feeds", takes=PAGED)
    def get(self, query: Query) -> Page[FeedAddress]:
        return paging.page(self.request, query, self.rater.feeds.all(), self._show)

    @operation("feeds.create", "Make a feed", status=201)
    def post(self, body: NewFeed) -> FeedAddress:
        return self._show(feeds.create(self.rater, body.kind, body.size))

    def _show(self, feed: Feed) -> FeedAddress:
        return {
            "id": feed.pk,
            "kind": feed.kind,
            "size": feed.size,
            "url": self.link("api-feed-films", feed.token),
            "created_at": feed.created_at,
        }


class OneFeed(Endpoint):
    @operation("feeds.delete", "Revoke a feed")
    def delete(self, id: int) -> None:
        feeds.revoke(self.rater, id)


class FeedFilms(Endpoint):
    # The address is the secret, on an API-only site too.
    needs = Action.BROWSE
    permission_classes = ()

    @operation("feeds.read", "A feed, as Radarr reads it")
    def get(self, token: str) -> list[feeds.FeedFilm]:
        return feeds.read(token)
