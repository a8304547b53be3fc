"""Read-only addresses for a member's lists, in the form that Radarr's custom lists read."""

from typing import NotRequired

from typing_extensions import TypedDict

from movies.errors import InvalidInput, NotFound
from movies.models import ExternalId, Feed, Rater
from movies.services.base.inputs import check_choice
from movies.services.base.memo import PerProcess
from movies.services.catalogue import films, snapshots
from movies.services.lists import recommending
from movies.services.lists.queries import MAX_RESULTS, Query
from movies.services.ratings import raters, tastes

MAX_PER_MEMBER = 50

_has_tmdb_ids = PerProcess[bool]()


class FeedFilm(TypedDict):
    title: str
    year: int | None
    imdb_id: str | None
    id: NotRequired[int]
    """On TMDB, where known."""


def create(rater: Rater, kind: str, size: int = 20) -> Feed:
    """Make a feed. `size` limits one of top picks, and a watchlist's is always the whole list."""
    check_choice("list", kind, Feed.Kind.values)
    Query(n=size)  # refuses a size that no list can have
    if rater.feeds.count() >= MAX_PER_MEMBER:
        raise InvalidInput(f"The limit is {MAX_PER_MEMBER} feeds. Revoke one first.")
    return rater.feeds.create(kind=kind, size=size)


def revoke(rater: Rater, feed_id: int) -> None:
    if not rater.feeds.filter(pk=feed_id).delete()[0]:
        raise NotFound(f"You have no feed {feed_id}.")


def has_tmdb_ids() -> bool:
    """Return whether the catalogue has TMDB ids, which Radarr's "Custom Lists" needs."""
    known = ExternalId.objects.filter(source="tmdb")
    return snapshots.current().derive(_has_tmdb_ids, known.exists)


def read(token: str) -> list[FeedFilm]:
    """Return a feed's films, best first. There are no stars, since anyone may have the address."""
    feed = Feed.objects.filter(token=token, rater__user__is_active=True).first()
    if feed is None:
        raise NotFound("This feed does not exist or has been revoked.")
    taste, method = tastes.of(feed.rater), raters.method_of(feed.rater)
    if feed.kind == Feed.Kind.TOP:
        query = Query(n=feed.size, method=method, spread=True)
        entries = recommending.recommend(taste, query).entries
    else:
        entries = []
        for offset in range(0, len(taste.watchlist), MAX_RESULTS):
            entries += recommending.watchlist(taste, Query(MAX_RESULTS, offset, method)).entries
    ids = films.outside_ids([entry.film.id for entry in entries])
    return [
        _radarr_item(entry.film.title, entry.film.year, ids[entry.film.id]) for entry in entries
    ]


def _radarr_item(title: str, year: int | None, ids: dict[str, str]) -> FeedFilm:
    # "Custom Lists" reads `id`, the TMDB id; "StevenLu Custom" reads `title` and `imdb_id`.
    item: FeedFilm = {"title": title, "year": year, "imdb_id": ids.get("imdb")}
    if ids.get("tmdb", "").isdecimal():
        item["id"] = int(ids["tmdb"])
    if year and not item["imdb_id"]:
        # "StevenLu Custom" then searches for the title without `year`, so the title carries it.
        item["title"] = f"{title} {year}"
    return item
