"""One sync of a media server: for each linked account, its films, its history and its playlist."""

from collections.abc import Callable, Iterator, Mapping

from movies.errors import Conflict
from movies.models import Link, Server
from movies.services.base import web
from movies.services.base.memory import gc_paused
from movies.services.connections import history, kinds, links, servers, syncing
from movies.services.connections.history import Statement
from movies.services.connections.interface import Account, Copy, MediaServer
from movies.services.connections.library import Library
from movies.services.lists import recommending
from movies.services.lists.queries import Filters, Query
from movies.services.ratings import raters, tastes

PLAYLIST_NAME = "For you"
PLAYLIST_LENGTH = 30
REVOKED = "The server no longer accepts this account's token. Link the account again."


def sync(server: Server, report: Callable[[float], None]) -> None:
    library = Library(server)

    def sync_link(link: Link) -> str:
        try:
            return _sync_link(library, link)
        except web.Refused as error:
            return REVOKED if links.is_refusal(error) else str(error)

    if server.links.exists():
        syncing.each_link(server, sync_link, report)
    else:
        servers.refresh(server)


def _sync_link(library: Library, link: Link) -> str:
    """Sync one account, and return what its status should warn of, if anything."""
    with kinds.open_link(link, kinds.SYNC_SECONDS) as service:
        reading = library.read(service, link, _account(service, link))
        with gc_paused():
            history.bring_in(link, _statements(library, reading.copies))
        if link.wants_playlist and not reading.doubt:
            try:
                _write_playlist(service, link)
            except web.Refused as error:
                return f"The playlist could not be written. {error}"
    return reading.doubt


def _account(service: MediaServer, link: Link) -> Account:
    for account in service.accounts():
        if account.id in (link.account_id, ""):
            return account
    raise Conflict(f"The server no longer has the account {link.account_name}.")


def _statements(library: Library, copies: Mapping[str, Copy]) -> Iterator[Statement]:
    for key, copy in copies.items():
        item = library.items.get(key)
        if item is None or item.movie_id is None:
            continue
        if copy.is_played:
            yield Statement(history.PLAY, item.movie_id, copy.played_at)
        if copy.half_stars:
            yield Statement(history.RATING, item.movie_id, copy.rated_at, copy.half_stars)


def _write_playlist(service: MediaServer, link: Link) -> None:
    key_of = dict(link.playable.exclude(movie=None).order_by("-pk").values_list("movie", "key"))
    query = Query(
        n=PLAYLIST_LENGTH,
        method=raters.method_of(link.rater),
        filters=Filters(only=key_of.keys()),
        spread=True,
    )
    picks = recommending.recommend(tastes.of(link.rater_id), query).entries
    if keys := [key_of[pick.film.id] for pick in picks]:
        playlist_id = service.write_playlist(link.account_id, link.playlist_id, PLAYLIST_NAME, keys)
        Link.objects.filter(pk=link.pk).update(playlist_id=playlist_id)
