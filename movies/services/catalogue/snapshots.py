"""The one state of the catalogue, the crowd's figures and the active model that a request uses.

`current()` costs one query. Everything else is loaded on first use, and each process remembers it
until it changes.
"""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from functools import cached_property
from typing import TypeVar

import recommender
from movies.models import Site
from movies.services.base import sql
from movies.services.base.memo import AcrossProcesses, PerProcess
from movies.services.catalogue import arrays, crowd

T = TypeVar("T")

# The present moves in steps, so that a list, its next page and its Why page agree.
PRESENT_STEP_SECONDS = 3600

_catalogue = AcrossProcesses[arrays.Catalogue]("catalogue")
_crowd = AcrossProcesses[crowd.Crowd]("crowd")
# Inside `pinned`, a list that holds the snapshot once it has been read.
_pin: ContextVar[list["Snapshot"] | None] = ContextVar("snapshot", default=None)


@dataclass(frozen=True)
class Snapshot:
    """Holds on to whatever it has loaded, so later changes to the site do not show through it."""

    films_revision: str
    crowd_revision: str
    model_version: int | None
    has_stars: bool
    is_mostly_watches: bool  # the model learned from more watches than ratings
    trend_revision: str | None  # of the ratings and watches since the model's build
    at: int  # the Unix time for which lists are made

    @cached_property
    def catalogue(self) -> arrays.Catalogue:
        return _catalogue.get(self.films_revision, lambda: arrays.read(self.films_revision))

    @property
    def crowd(self) -> crowd.Crowd:
        return self.derive(_crowd, lambda: crowd.read(self.catalogue), self.crowd_revision)

    def derive(self, memo: PerProcess[T], make: Callable[[], T], *depends_on: object) -> T:
        """Return a value that is worked out from this catalogue, and lines up with its positions.

        The process remembers it until the catalogue, or anything in `depends_on`, changes.
        """
        own = self._derived.get(memo) or self._derived.setdefault(memo, PerProcess())
        revision = (self.catalogue.fingerprint, *depends_on)
        return own.get(revision, lambda: memo.get(revision, make))

    @cached_property
    def _derived(self) -> dict[PerProcess, PerProcess]:
        return {}


def current() -> Snapshot:
    """Return the site's present state or, during a request, the state that it first saw."""
    pin = _pin.get()
    if pin is None:
        return _read()
    if not pin:
        pin.append(_read())
    return pin[0]


@contextmanager
def pinned() -> Iterator[None]:
    """Make every call of `current` in this block return the same snapshot."""
    token = _pin.set([])
    try:
        yield
    finally:
        _pin.reset(token)


def renew() -> None:
    """Let a request that has itself changed the films or the model see its change."""
    if pin := _pin.get():
        pin.clear()


def present() -> int:
    """Return the Unix time for which lists are now made."""
    return int(time.time()) // PRESENT_STEP_SECONDS * PRESENT_STEP_SECONDS


def _read() -> Snapshot:
    rows = sql.rows(
        "SELECT s.films_revision, s.crowd_revision, v.id, v.has_stars, v.watches > v.ratings,"
        " t.revision FROM movies_site s"
        " LEFT JOIN movies_modelversion v ON v.id = s.active_version_id AND v.format = %s"
        " LEFT JOIN movies_livetrend t ON t.version_id = v.id",
        [recommender.FORMAT],
    )
    if not rows:
        Site.load()
        return _read()
    films_revision, crowd_revision, version, has_stars, watches, trend = rows[0]
    return Snapshot(
        films_revision, crowd_revision, version, bool(has_stars), bool(watches), trend, present()
    )
