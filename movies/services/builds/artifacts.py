"""Model files: stored as chunks in the database, read through the cache, mapped from local disk."""

import hashlib
import logging
import os
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from django.conf import settings

import recommender
from movies.models import Artifact, Chunk, ModelVersion
from movies.services.base import caching

logger = logging.getLogger(__name__)

# Small enough that writing one does not keep members waiting, or time out on Redis.
CHUNK_BYTES = 4 * 2**20
# A checked file gets this time of modification, so any later write shows without reading it.
SEAL_NANOSECONDS = 10**18
# After a failed fetch, requests go without the model for this long before one tries again.
RETRY_SECONDS = 10


class Damaged(Exception):
    """The database's own copy does not match its checksum."""


@dataclass(frozen=True)
class LocalFile:
    """A file as it was when it was looked at. Any later change to it gives another stamp."""

    path: str
    stamp: tuple[int, int, int]  # its inode, size and time of modification


_verified: dict[str, LocalFile] = {}
_failures: dict[str, tuple[float, Exception]] = {}


def store(model: recommender.Model, version: ModelVersion, check: Callable[[], None]) -> None:
    """Save a model as part of a version. `check` is called between chunks and may raise."""
    with _draft() as draft:
        recommender.save(model, draft)
        artifact = Artifact.objects.create(
            version=version,
            method=model.method,
            sha256=_digest(draft),
            size=draft.stat().st_size,
            info=model.info,
        )
        with draft.open("rb") as file:
            for number, key in enumerate(_cache_keys(artifact)):
                check()
                data = file.read(CHUNK_BYTES)
                Chunk.objects.create(artifact=artifact, number=number, data=data)
                caching.put(key, data)
        _put_in_place(draft, _path(artifact))


def local_file(artifact: Artifact, *, thorough: bool = False) -> LocalFile:
    """Return this host's checked copy of a model, and fetch it if it is missing or damaged.

    With `thorough`, a file that this process has not met yet is checked even if it is sealed.
    """
    known = _verified.get(artifact.sha256)
    if known and known == _stat(known.path):
        return known
    path = _path(artifact)
    file = _stat(str(path))
    if thorough or file.stamp[1:] != (artifact.size, SEAL_NANOSECONDS):
        _repair(artifact, path)
        file = _stat(str(path))
    _verified[artifact.sha256] = file
    return file


def _repair(artifact: Artifact, path: Path) -> None:
    """Seal the file if it is sound, and otherwise fetch it again."""
    with _fetch_lock():
        retry_at, failure = _failures.get(artifact.sha256, (0, None))
        if failure and time.monotonic() < retry_at:
            raise failure.with_traceback(None)
        try:
            if path.exists() and _digest(path) == artifact.sha256:
                _seal(path)
            else:
                remove_unused_files()  # first, as the disk may be short of room
                _fetch(artifact, path)
        except (OSError, Damaged) as error:
            logger.error("Cannot open the model %s: %s", artifact, error)
            _failures[artifact.sha256] = (time.monotonic() + RETRY_SECONDS, error)
            raise


def _fetch(artifact: Artifact, path: Path) -> None:
    for trust_cache in (True, False):
        with _draft() as draft:
            with draft.open("wb") as file:
                file.writelines(_chunks(artifact, trust_cache))
            if _digest(draft) == artifact.sha256:
                _put_in_place(draft, path)
                return
        logger.warning("The copy of %s does not match its checksum.", artifact)
    raise Damaged(f"{artifact} is damaged in the database")


def _chunks(artifact: Artifact, trust_cache: bool) -> Iterator[bytes]:
    for number, key in enumerate(_cache_keys(artifact)):
        data = caching.get(key) if trust_cache else None
        if not isinstance(data, bytes):
            stored = artifact.chunks.filter(number=number).values_list("data", flat=True).first()
            data = bytes(stored or b"")
            caching.put(key, data)
        yield data


def delete(version: ModelVersion) -> None:
    """Delete a version with its files, a chunk at a time so that members do not have to wait."""
    for artifact in version.artifacts.all():
        for number in range(len(_cache_keys(artifact))):
            artifact.chunks.filter(number=number).delete()
        if not Artifact.objects.filter(sha256=artifact.sha256).exclude(version=version).exists():
            caching.forget(_cache_keys(artifact))
    version.delete()
    remove_unused_files()


def remove_unused_files() -> None:
    """Delete this host's copies of models that no version has any more."""
    # Listed before the query: a file is put in place only after its row exists.
    paths = list(_folder().glob("*.model"))
    in_use = set(Artifact.objects.values_list("sha256", flat=True))
    for path in paths:
        if path.stem not in in_use:
            with suppress(OSError):  # Windows keeps a mapped file
                path.unlink()


def remove_drafts() -> None:
    """Clear what a killed rebuild left. Call it only while no other rebuild can be running."""
    with _fetch_lock():
        for path in _folder().glob("*.draft*"):
            path.unlink(missing_ok=True)


def _fetch_lock() -> AbstractContextManager[object]:
    from filelock import FileLock  # slow to import, and a query seldom needs it

    return FileLock(_folder() / "fetch.lock")


def _put_in_place(draft: Path, path: Path) -> None:
    # A seal must not outlive its contents through a power cut.
    with draft.open("r+b") as file:
        os.fsync(file.fileno())
    _seal(draft)
    draft.replace(path)


def _seal(path: Path) -> None:
    os.utime(path, ns=(time.time_ns(), SEAL_NANOSECONDS))


@contextmanager
def _draft() -> Iterator[Path]:
    handle, name = tempfile.mkstemp(".draft", dir=_folder())
    os.close(handle)
    try:
        yield Path(name)
    finally:
        Path(name).unlink(missing_ok=True)


def _folder() -> Path:
    folder = settings.DATA_DIR / "models"
    folder.mkdir(exist_ok=True)
    return folder


def _path(artifact: Artifact) -> Path:
    return _folder() / f"{artifact.sha256}.model"


def _cache_keys(artifact: Artifact) -> list[str]:
    return [f"model:{artifact.sha256}:{start}" for start in range(0, artifact.size, CHUNK_BYTES)]


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _stat(path: str) -> LocalFile:
    try:
        status = os.stat(path)  # noqa: PTH116 - on every request, and a Path costs more
    except FileNotFoundError:
        return LocalFile(path, (0, 0, 0))
    return LocalFile(path, (status.st_ino, status.st_size, status.st_mtime_ns))
