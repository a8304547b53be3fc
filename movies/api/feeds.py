"""Read-only addresses for a member's lists."""

from rest_framework import serializers

from movies.api import paging
from movies.api.endpoint import Endpoint, Input, operation
from movies.api.lists import Asked
from movies.models import Feed
from movies.services.accounts.permissions import Action
from movies.services.lists.payloads import Data
from movies.services.lists.queries import MAX_RESULTS
from movies.services.sharing import feeds


class NewFeed(Input):
    kind = serializers.ChoiceField(Feed.Kind.values)
    size = serializers.IntegerField(
        min_value=1, max_value=MAX_RESULTS, default=20, help_text="How many top picks."
    )


class FeedAddress(serializers.Serializer):
    id = serializers.IntegerField()
    kind = serializers.ChoiceField(Feed.Kind.values)
    size = serializers.IntegerField()
    url = serializers.URLField(help_text="Anyone who has this can read the list.")
    created_at = serializers.DateTimeField()


class FeedAddresses(paging.Paged):
    results = FeedAddress(many=True)


class Feeds(Endpoint):
    @operation("feeds.list", "My feeds", query=paging.PageQuery, answer=FeedAddresses)
    def get(self, query: Asked) -> Data:
        return paging.page(self.request, query, self.rater.feeds.all(), self._show)

    @operation("feeds.create", "Make a feed", body=NewFeed, answer=FeedAddress, status=201)
    def post(self, body: Asked) -> Data:
        return self._show(feeds.create(self.rater, **body))

    def _show(self, feed: Feed) -> Data:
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


class FeedFilm(serializers.Serializer):
    title = serializers.CharField()
    year = serializers.IntegerField(allow_null=True)
    imdb_id = serializers.CharField(allow_null=True)
    id = serializers.IntegerField(required=False, help_text="On TMDB, where known.")


class FeedFilms(Endpoint):
    # The address is the secret, on an API-only site too.
    needs = Action.BROWSE
    permission_classes = ()

    @operation("feeds.read", "A feed, as Radarr reads it", answer=FeedFilm(many=True))
    def get(self, token: str) -> list[Data]:
        return feeds.read(token)
