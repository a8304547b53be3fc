"""Values that are slow to make, remembered until the data behind them changes."""

import threading
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Generic, TypeVar

from movies.services.base import caching

T = TypeVar("T")


def _code_checksum() -> int:
    """Return a checksum of this app's source, which decides the shape of every pickled value."""
    files = sorted(Path(__file__).parents[2].rglob("*.py"))
    return zlib.crc32(b"".join(path.read_bytes() for path in files))


# Part of each key, so that no version of the code ever loads what another one stored.
CODE_CHECKSUM = _code_checksum()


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
        self._key = f"{name}:{CODE_CHECKSUM}"

    def _load(self, revision: object, make: Callable[[], T]) -> T:
        cached = caching.get(self._key)
        if isinstance(cached, tuple) and cached[0] == revision:
            return cached[1]
        value = make()
        caching.put(self._key, (revision, value))
        return value
