"""Django's two cache backends, adjusted for this site."""

import pickle
import zlib
from typing import IO

from django.core.cache.backends.filebased import FileBasedCache
from django.core.cache.backends.redis import RedisCache


class Files(FileBasedCache):
    def _write_content(self, file: IO[bytes], timeout: float | None, value: object) -> None:
        file.write(pickle.dumps(self.get_backend_timeout(timeout), self.pickle_protocol))
        # Level 0: compressing a large model would take longer than building it.
        file.write(zlib.compress(pickle.dumps(value, self.pickle_protocol), 0))


class Redis(RedisCache):
    def clear(self) -> None:
        """Delete only the cache's own keys. Django's FLUSHDB would take the broker's too."""
        client = self._cache.get_client(write=True)  # type: ignore[attr-defined]
        for key in client.scan_iter(f"{self.key_prefix}:*"):
            client.unlink(key)
