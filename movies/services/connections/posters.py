"""Fetching posters from a media server, so that a browser needs no token and no route to it."""

import threading
import time
from pathlib import Path
from tempfile import NamedTemporaryFile

from django.conf import settings

from movies.errors import NotFound, UserError
from movies.models import LibraryItem, Link, Rater
from movies.services.base import caching, web
from movies.services.connections import kinds

WIDTH = 400
FETCH_SECONDS = 3
# After a server has not answered, it is left alone for this long, so that it ties up no threads.
REST_SECONDS = 120
KEEP_SECONDS = 30 * 24 * 3600
# Nothing else is passed on: an SVG or a page could run a script on this site.
MEDIA_TYPES = {".jpg": "image/jpeg", ".png": "image/png", ".webp": "image/webp"}
SUFFIXES = {media_type: suffix for suffix, media_type in MEDIA_TYPES.items()}
NO_POSTER = "There is no such poster."

# As many as a browser asks for at once. That leaves some of a web process's threads for pages.
_fetches = threading.Semaphore(6)


def file_for(rater: Rater, item_id: int) -> Path:
    """Return the stored poster of an item that this member can play, and fetch it if need be."""
    item = LibraryItem.objects.exclude(poster="").filter(pk=item_id).first()
    link = item.links.filter(rater=rater).select_related("server").first() if item else None
    if item is None or link is None:
        raise NotFound(NO_POSTER)
    stem = _folder() / f"{item.pk}-{item.version}"
    for suffix in MEDIA_TYPES:
        if stem.with_suffix(suffix).exists():
            return stem.with_suffix(suffix)
    answer = _fetch(link, item.key, item.poster)
    media_type = answer.headers.get("Content-Type", "").partition(";")[0].strip()
    if media_type not in SUFFIXES:
        raise NotFound(NO_POSTER)
    _folder().mkdir(exist_ok=True)
    with NamedTemporaryFile(dir=_folder(), delete=False) as partial:
        partial.write(answer.content)
    return Path(partial.name).replace(stem.with_suffix(SUFFIXES[media_type]))


def forget_old() -> None:
    """Delete the posters that were fetched long ago. This is an upkeep step."""
    oldest = time.time() - KEEP_SECONDS
    for path in _folder().glob("*"):
        if path.stat().st_mtime < oldest:
            path.unlink(missing_ok=True)


def _fetch(link: Link, key: str, name: str) -> web.Answer:
    resting = f"posters-rest:{link.server_id}"
    if caching.get(resting) or not _fetches.acquire(blocking=False):
        raise NotFound(NO_POSTER)
    try:
        with kinds.open_link(link, FETCH_SECONDS) as service:
            return service.poster(key, name, WIDTH)
    except UserError as error:
        if isinstance(error, web.Unreachable | web.Incomplete):
            caching.put(resting, True, REST_SECONDS)
        raise NotFound(NO_POSTER) from None
    finally:
        _fetches.release()


def _folder() -> Path:
    return settings.DATA_DIR / "posters"
