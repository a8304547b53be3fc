"""The log of the lists that a service was given.

A request only puts its list in this process's memory, and a thread writes what has gathered. So a
slow or locked database never slows or fails a list. The price is that a process which is killed
loses its last moment of lists.
"""

import atexit
import hashlib
import logging
import threading
import time
from collections import Counter
from collections.abc import Sequence
from datetime import datetime, timedelta
from itertools import chain
from typing import NamedTuple
from uuid import UUID, uuid4

import numpy as np
from django.db import close_old_connections
from django.utils import timezone

from movies.models import ShownList
from movies.services.usage.arms import Arm

logger = logging.getLogger(__name__)

WRITE_EVERY_SECONDS = 0.5
# While the database is away, lists beyond this many are not logged.
MAX_WAITING = 50_000
# Nobody scrolls further than this, and a ranking can have a thousand results.
MAX_FILMS = 100
# `times_shown` looks back over this time, and at most these many lists.
RECENT = timedelta(days=14)
RECENT_LISTS = 200
FILM_ID = np.dtype("<i8")


class _Waiting(NamedTuple):
    list_id: UUID
    user: int | None
    arm: Arm
    shown_at: datetime
    films: bytes

    def as_row(self) -> ShownList:
        return ShownList(
            list_id=self.list_id,
            user=self.user,
            scenario=self.arm.scenario,
            experiment_id=self.arm.experiment_id,
            arm=self.arm.name,
            shown_at=self.shown_at,
            films=self.films,
        )


class _Buffer:
    """The lists that are not written yet, by user."""

    def __init__(self) -> None:
        self._lists_of: dict[int | None, list[_Waiting]] = {}
        self._size = 0
        self._lock = threading.Lock()

    def add(self, entry: _Waiting) -> None:
        with self._lock:
            if self._size < MAX_WAITING:
                self._lists_of.setdefault(entry.user, []).append(entry)
                self._size += 1

    def films_shown_to(self, user: int) -> list[bytes]:
        with self._lock:
            return [entry.films for entry in self._lists_of.get(user, [])[-RECENT_LISTS:]]

    def take_all(self) -> list[_Waiting]:
        with self._lock:
            taken, self._lists_of, self._size = self._lists_of, {}, 0
        return list(chain.from_iterable(taken.values()))


buffer = _Buffer()
_writing = threading.Lock()


def record(user: str | None, film_ids: Sequence[int], arm: Arm) -> str:
    """Log a list, and return its `list_id`. This never touches the database."""
    films = np.array(film_ids[:MAX_FILMS], FILM_ID).tobytes()
    entry = _Waiting(uuid4(), None if user is None else digest(user), arm, timezone.now(), films)
    buffer.add(entry)
    return entry.list_id.hex


def times_shown(user: str) -> Counter[int]:
    """Return, by film id, how many of the user's recent lists held each film.

    Those that the user went on to view, play or rate are included. Their taste tells which.
    """
    theirs = ShownList.objects.filter(user=digest(user), shown_at__gt=timezone.now() - RECENT)
    written = list(theirs.order_by("-id").values_list("films", flat=True)[:RECENT_LISTS])
    packed = b"".join([*written, *buffer.films_shown_to(digest(user))])
    return Counter(np.frombuffer(packed, FILM_ID).tolist())


def digest(user: str) -> int:
    """Return the number that stands for a user in the log, which so never holds anyone's id."""
    return int.from_bytes(hashlib.blake2b(user.encode(), digest_size=8).digest(), signed=True)


def write_waiting() -> None:
    """Write this process's waiting lists. If that fails, they wait for the next try."""
    with _writing:
        entries = buffer.take_all()
        try:
            rows = [entry.as_row() for entry in entries]
            # A write that seemed to fail may have been committed after all.
            ShownList.objects.bulk_create(rows, batch_size=1000, ignore_conflicts=True)
        except Exception:
            for entry in entries:
                buffer.add(entry)
            raise


def start_writer() -> None:
    """Have this process write its lists in the background, and once more as it ends."""
    threading.Thread(target=_keep_writing, name="list log", daemon=True).start()
    atexit.register(write_waiting)


def _keep_writing() -> None:
    last_error = ""
    while True:
        time.sleep(WRITE_EVERY_SECONDS)
        try:
            close_old_connections()
            write_waiting()
            last_error = ""
        except Exception as error:  # the loop has to outlive any outage
            if repr(error) != last_error:
                logger.warning("Could not log the lists shown: %r", error)
            last_error = repr(error)
