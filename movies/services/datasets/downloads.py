"""Downloading from GroupLens and IMDb."""

import hashlib
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from django.conf import settings

from movies.errors import Conflict
from movies.formats.datasets import files, limits
from movies.formats.datasets.files import DataFile
from movies.services.base import web
from movies.services.catalogue.releases import Release

FOLDER = "downloads"  # in the data folder
SILENCE_SECONDS = 60
MAX_CHECKSUM_BYTES = 10_000


@contextmanager
def movielens(release: Release, progress: Callable[[float], None]) -> Iterator[list[DataFile]]:
    """Give a release's ZIP, checked against the MD5 sum that GroupLens publishes beside it.

    The file is deleted when the block ends without an error. So an import that was interrupted
    does not download it again.
    """
    archive = settings.DATA_DIR / FOLDER / f"{release.name}.zip"
    archive.parent.mkdir(exist_ok=True)
    url = f"{settings.GROUPLENS_URL.rstrip('/')}/{archive.name}"
    with _client(settings.GROUPLENS_URL, f"{url} elsewhere and import the file") as client:
        expected = published_checksum(client, release)
        if not _has_checksum(archive, expected):
            client.download(archive.name, archive, limits.MAX_UPLOAD_BYTES, progress)
    if not _has_checksum(archive, expected):
        archive.unlink()
        raise Conflict(f"{archive.name} does not match its checksum, and was not used. Try again.")
    yield [files.on_disk(archive)]
    archive.unlink(missing_ok=True)


def published_checksum(client: web.Client, release: Release) -> str:
    answer = client.request("GET", f"{release.name}.zip.md5", max_bytes=MAX_CHECKSUM_BYTES)
    # Both "MD5 (name) = SUM" and "SUM  name" are in use.
    checksum = re.search(r"\b[0-9a-f]{32}\b", answer.content.decode("latin-1").lower())
    if checksum is None:
        raise web.Unreadable(
            f"{answer.address} holds no checksum, so the download cannot be verified."
        )
    return checksum[0]


def imdb(folder: Path, progress: Callable[[float], None]) -> list[DataFile]:
    """Download IMDb's two files. It publishes no sums, but gzip's own are checked on reading."""
    ratings, basics = folder / "title.ratings.tsv.gz", folder / "title.basics.tsv.gz"
    way_round = f"{basics.name} and {ratings.name} elsewhere and import their folder"
    with _client(settings.IMDB_URL, way_round) as client:
        client.download(ratings.name, ratings, limits.MAX_UPLOAD_BYTES, lambda _: progress(0))
        client.download(basics.name, basics, limits.MAX_UPLOAD_BYTES, progress)
    return [files.on_disk(ratings), files.on_disk(basics)]


@contextmanager
def _client(base_url: str, way_round: str) -> Iterator[web.Client]:
    """Give a client whose failures also say how else the operator can get the files."""
    try:
        with web.Client(base_url, seconds=SILENCE_SECONDS) as client:
            yield client
    except web.Failure as failure:
        raise Conflict(f"{failure} You can fetch {way_round}.") from failure


def _has_checksum(path: Path, checksum: str) -> bool:
    if not path.exists():
        return False
    with path.open("rb") as stream:
        digest = hashlib.file_digest(stream, lambda: hashlib.md5(usedforsecurity=False))
    return digest.hexdigest() == checksum
