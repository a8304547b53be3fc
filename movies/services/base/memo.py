"""Values that are slow to make, remembered until the data behind them changes."""

import threading
from collections.abc import Callable
from typing import Generic, TypeVar

from movies.services.base import caching

T = TypeVar("T")


class PerProcess(Generic[T]):
    """Holds one value for this process, and makes it again when its revision changes."""

    def __init__(self) -> None:
        self._entry: tuple[object, T] | None = None
        self._lock = threading.RLock()

    def get(self, revision: object, make: Callable[[], T]) -> T:
        """Return the value for this revision. Threads that ask together make it only once."""
        entry = self._entry
        if entry is None or entry[0] != revision:
            with self._lock:
                entry = self._entry
                if entry is None or entry[0] != revision:
                    entry = self._entry = (revision, self._load(revision, make))
        return entry[1]

    def forget(self) -> None:
        self._entry = None

    def _load(self, revision: object, make: Callable[[], T]) -> T:
        return make()


class AcrossProcesses(PerProcess[T]):
    """Also shares the value through the cache, so that commands and new processes start quickly."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self._name = name

    def _load(self, revision: object, make: Callable[[], T]) -> T:
        cached = caching.get(self._name)
        if isinstance(cached, tuple) and cached[0] == revision:
            return cached[1]
        value = make()
        caching.put(self._name, (revision, value))
        return value
