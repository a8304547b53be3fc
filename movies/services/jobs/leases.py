"""A worker's hold on a job or on a part of one. It runs out unless the worker keeps renewing it."""

import logging
import threading
from collections.abc import Callable
from datetime import timedelta
from typing import Self

from django.conf import settings
from django.db import DatabaseError, InterfaceError, connection
from django.db.models import Expression
from django.db.models.functions import Now

logger = logging.getLogger(__name__)

RENEW_EVERY_SECONDS = 0.5


class Stopped(Exception):
    """The work was cancelled, or another worker has taken it over."""


def next_end() -> Expression:
    """Return when a lease taken now runs out, by the database's clock, as hosts' may differ."""
    return Now() + timedelta(seconds=settings.JOB_LEASE_SECONDS)


class Lease:
    """A context in which a thread calls `renew`, until that says that it changed no row."""

    def __init__(self, renew: Callable[[], int]) -> None:
        self._renew = renew
        self._is_lost = False
        self._is_over = threading.Event()
        self._thread = threading.Thread(target=self._keep_renewing, name="lease", daemon=True)

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *error: object) -> None:
        self.let_go()
        self._thread.join(5)

    def check(self) -> None:
        """Raise `Stopped` if the work is no longer this worker's. It costs no query."""
        if self._is_lost:
            raise Stopped

    def let_go(self) -> None:
        self._is_over.set()

    def _keep_renewing(self) -> None:
        while not self._is_lost and not self._is_over.wait(RENEW_EVERY_SECONDS):
            try:
                self._is_lost = not self._renew()
            except (DatabaseError, InterfaceError) as error:
                logger.warning("Could not renew a lease: %s", error)
                connection.close()
        connection.close()
