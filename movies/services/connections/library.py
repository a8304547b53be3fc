"""A media server's films: which of the catalogue's they are, and which account can play them."""

from collections.abc import Mapping
from datetime import timedelta
from typing import NamedTuple

from django.db import transaction
from django.utils import timezone

from movies.errors import NotFound
from movies.formats.facts import OutsideFilm
from movies.models import LibraryItem, Link, Server
from movies.models.site import new_token
from movies.services.base import bulk_writer, sql
from movies.services.catalogue.facts import Source
from movies.services.connections.interface import Account, Copy, CopyListing, MediaServer
from movies.services.curation import intake

# A library up to this size is always read whole. Of a larger one, most syncs read the newest few.
SMALL_LIBRARY = 500
NEWEST = 100
READ_WHOLE_EVERY = timedelta(days=1)
# More films than both of these do not vanish at once, unless a disk is away or a scan is half done.
USUAL_LOSS, USUAL_LOST_SHARE = 2, 0.1
BELIEVE_LOSS_AFTER = timedelta(days=1)
FILMS_PER_INTAKE = 5000
MAX_POSTER_NAME = 200

Playable = Link.playable.through


class StoredCopy(NamedTuple):
    id: int
    movie_id: int | None
    version: str


class Reading(NamedTuple):
    copies: Mapping[str, Copy]  # at least those that the account has played or liked
    doubt: str = ""  # why the films that are missing have not been removed


class Library:
    """One server's items, for the length of a sync."""

    def __init__(self, server: Server) -> None:
        self.server = server
        self.items = self._stored_items()

    def read(self, service: MediaServer, link: Link, account: Account) -> Reading:
        """Bring in an account's new and changed films, and note which it can play."""
        held = set(Playable.objects.filter(link=link).values_list("libraryitem", flat=True))
        if _may_read_only_news(link, account, len(held)):
            newest = service.copies(link.account_id, NEWEST)
            copies = {**newest.copies, **service.touched(link.account_id)}
            listed = self._take_in(service, link, copies) | held
            # If the count is not what the additions explain, something else has changed too.
            if len(listed) == newest.total:
                _store_playable(link, held, listed)
                return Reading(copies)
        listing = service.copies(link.account_id)
        listed = self._take_in(service, link, listing.copies)
        doubt = _doubt(link, account, listing, len(held), len(held - listed))
        if not account.can_play:
            listed, doubt = set(), ""
        _store_playable(link, held, listed | held if doubt else listed)
        now, this_link = timezone.now(), Link.objects.filter(pk=link.pk)
        if doubt:
            # An empty list is never believed, so it does not start the wait.
            short_since = (link.short_since or now) if listed else None
            this_link.update(listed_at=None, short_since=short_since)
        else:
            this_link.update(listed_at=now, short_since=None, rights=account.rights)
        return Reading(listing.copies, doubt)

    def _take_in(self, service: MediaServer, link: Link, copies: Mapping[str, Copy]) -> set[int]:
        """Store the copies that are new or described anew, and return the items' ids for all."""
        stale = [
            key
            for key, copy in copies.items()
            if key not in self.items or self.items[key].version != copy.version
        ]
        if stale:
            film_of = service.describe(link.account_id, stale)
            for key, film in film_of.items():
                # During a scan, a known film may for a while be no more than its file's name.
                if not film.ids and not film.year and self._movie_id(key) is not None:
                    film_of[key] = OutsideFilm()
            best_known_first = sorted(film_of, key=lambda key: -len(film_of[key].ids))
            for keys in sql.batches(best_known_first, FILMS_PER_INTAKE):
                movie_ids = intake.take_in([film_of[key] for key in keys], Source.MEDIA_SERVER).ids
                self._store([copies[key] for key in keys], movie_ids)
            self.items = self._stored_items()
        return {self.items[key].id for key in copies if key in self.items}

    def _store(self, copies: list[Copy], movie_ids: list[int | None]) -> None:
        items = [
            LibraryItem(
                server=self.server,
                key=copy.key,
                movie_id=self._movie_id(copy.key) if movie_id is None else movie_id,
                poster=copy.poster if len(copy.poster) <= MAX_POSTER_NAME else "",
                version=copy.version,
            )
            for copy, movie_id in zip(copies, movie_ids, strict=True)
        ]
        with transaction.atomic():
            LibraryItem.objects.bulk_create(
                items,
                update_conflicts=True,
                unique_fields=["server", "key"],
                update_fields=["movie", "poster", "version"],
            )
            self.server.links.update(playable_revision=new_token())

    def _movie_id(self, key: str) -> int | None:
        return self.items[key].movie_id if key in self.items else None

    def _stored_items(self) -> dict[str, StoredCopy]:
        rows = self.server.items.values_list("key", "pk", "movie", "version")
        return {key: StoredCopy(pk, movie_id, version) for key, pk, movie_id, version in rows}


def _may_read_only_news(link: Link, account: Account, held: int) -> bool:
    is_fresh = link.listed_at is not None and timezone.now() < link.listed_at + READ_WHOLE_EVERY
    return is_fresh and held > SMALL_LIBRARY and account.can_play and account.rights == link.rights


def _doubt(link: Link, account: Account, listing: CopyListing, held: int, missing: int) -> str:
    """Return why the missing films should not be taken as gone, or nothing if they should."""
    if not missing:
        return ""
    stay = "Nothing is removed"
    if listing.is_scanning or len(listing.copies) < listing.total:
        return f"The library is being scanned, or its list broke off. {stay} meanwhile."
    if account.rights and account.rights != link.rights:
        return ""
    if not listing.copies:
        return f"The server lists no films, where it had {held:,}. {stay}."
    is_usual = missing <= max(USUAL_LOSS, USUAL_LOST_SHARE * held) and 2 * missing < held
    has_lasted = link.short_since and timezone.now() > link.short_since + BELIEVE_LOSS_AFTER
    if is_usual or has_lasted:
        return ""
    return f"The server has lost {missing:,} of {held:,} films. {stay} unless that lasts a day."


def _store_playable(link: Link, before: set[int], after: set[int]) -> None:
    if before == after:
        return
    with transaction.atomic():
        if not Link.objects.filter(pk=link.pk).update(playable_revision=new_token()):
            raise NotFound("The account has been unlinked.")
        for gone in sql.batches(list(before - after)):
            Playable.objects.filter(link=link, libraryitem__in=gone).delete()
        if added := [(link.pk, item_id) for item_id in sorted(after - before)]:
            bulk_writer.insert(Playable._meta.db_table, ["link_id", "libraryitem_id"], added)
