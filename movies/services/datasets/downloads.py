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

SILENCE_SECONDS = 60
MAX_CHECKSUM_BYTES = 10_000


def movielens(release: Release, folder: Path, progress: Callable[[float], None]) -> list[DataFile]:
    """Download a release's ZIP, checked against the MD5 sum that GroupLens publishes beside it."""
    archive = folder / f"{release.name}.zip"
    url = f"{settings.GROUPLENS_URL.rstrip('/')}/{archive.name}"
    with _client(settings.GROUPLENS_URL, f"{url} elsewhere and import the file") as client:
        expected = published_checksum(client, release)
        client.download(archive.name, archive, limits.MAX_UPLOAD_BYTES, progress)
    with archive.open("rb") as stream:
        actual = hashlib.file_digest(stream, lambda: hashlib.md5(usedforsecurity=False))
    if actual.hexdigest() != expected:
        raise Conflict(f"{archive.name} does not match its checksum, and was not used. Try again.")
    return [files.on_disk(archive)]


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
