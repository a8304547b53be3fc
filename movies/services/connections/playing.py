"""Where a member can play films, and the posters that come with them."""

from collections.abc import Sequence
from dataclasses import dataclass
from urllib.parse import quote

from django.db.models import Exists, OuterRef

from movies.models import LibraryItem, Link, Rater
from movies.services.connections.kinds import KINDS, MEDIA_SERVERS


@dataclass(frozen=True)
class Showing:
    server: str
    url: str  # opens the film in the server's own web app
    poster: str  # an address on this site, or empty


def links_of(rater: Rater) -> list[Link]:
    links = Link.objects.filter(rater=rater, server__kind__in=MEDIA_SERVERS)
    return list(links.select_related("server"))


def of_films(links: Sequence[Link], movie_ids: Sequence[int]) -> dict[int, Showing]:
    """Return a showing for each of the films that one of these links can play."""
    showings: dict[int, Showing] = {}
    for link in links:
        server = link.server
        for item in _playable(link, movie_ids):
            path = KINDS[server.kind].play_path.format(
                key=quote(item.key), server=quote(server.remote_id, safe="")
            )
            poster = f"/posters/{item.pk}/?v={item.version}" if item.poster else ""
            if item.movie_id is not None:
                showing = Showing(server.name, (server.browser_url or server.url) + path, poster)
                showings.setdefault(item.movie_id, showing)
    return showings


def _playable(link: Link, movie_ids: Sequence[int]) -> list[LibraryItem]:
    """Return the link's copies of these films, those with a poster first."""
    # As a join, SQLite would walk through all that the link can play.
    can_play = Link.playable.through.objects.filter(link=link, libraryitem=OuterRef("pk"))
    items = LibraryItem.objects.filter(Exists(can_play), movie__in=movie_ids)
    return sorted(items, key=lambda item: (not item.poster, item.pk))
