"""Django's cache, for values that can be made again: an outage or a bad entry is only a miss."""

import logging
import pickle
import threading
import time
import zlib
from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar

from django.core.cache import cache

logger = logging.getLogger(__name__)

T = TypeVar("T")

WEEK = 7 * 24 * 3600
PROBE_SECONDS = 2
# Held from a failure until a probe succeeds. Meanwhile no request waits for a time-out.
_outage = threading.Lock()


def get(key: str) -> object:
    """Return the stored value, or None if it is missing, damaged or out of reach."""
    entry = _attempt(lambda: cache.get(key))
    if entry is None:
        return None
    try:
        checksum, data = entry
        if zlib.crc32(data) != checksum:
            raise ValueError("wrong checksum")
        return pickle.loads(data)
    except Exception as error:  # unpickling can raise anything
        logger.warning("Passing over the bad cache entry %s: %r", key, error)
        return None


def put(key: str, value: object, lifetime: int = WEEK) -> None:
    if not _outage.locked():
        data = pickle.dumps(value, pickle.HIGHEST_PROTOCOL)
        _attempt(lambda: cache.set(key, (zlib.crc32(data), data), lifetime))


def forget(keys: list[str]) -> None:
    _attempt(lambda: cache.delete_many(keys))


def is_working() -> bool:
    return bool(_attempt(_probe))


def _probe() -> bool:
    cache.set("probe", True, 60)
    return True


def _attempt(action: Callable[[], T]) -> T | None:
    """Return what a call to the cache gives, or None if it fails or the cache is down."""
    if _outage.locked():
        return None
    try:
        return action()
    except Exception as error:  # Redis, disk and unpickling errors share no other base
        # These two come from the server or the disk. The rest come from an entry's bytes.
        if not isinstance(error, OSError) and not type(error).__module__.startswith("redis"):
            logger.warning("Passing over a bad cache entry: %r", error)
        elif _outage.acquire(blocking=False):
            logger.warning("Going on without the cache: %r", error)
            threading.Thread(target=_wait_for_cache, name="cache probe", daemon=True).start()
        return None


def _wait_for_cache() -> None:
    while True:
        time.sleep(PROBE_SECONDS)
        with suppress(Exception):
            _probe()
            break
    _outage.release()
    logger.info("The cache is back.")
