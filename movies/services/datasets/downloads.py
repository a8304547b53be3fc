"""Downloading from GroupLens and IMDb."""

import hashlib
import re
from collections.abc import Callable
from pathlib import Path

import httpx
from django.conf import settings

from movies.errors import Conflict
from movies.formats.datasets import files, limits
from movies.formats.datasets.files import DataFile
from movies.services.catalogue.releases import Release

TIMEOUT = httpx.Timeout(60, connect=15)
MAX_CHECKSUM_BYTES = 10_000


def movielens(release: Release, folder: Path, progress: Callable[[float], None]) -> list[DataFile]:
    """Download a release's ZIP, checked against the MD5 sum that GroupLens publishes beside it."""
    archive, checksum = folder / f"{release.name}.zip", folder / "checksum"
    url = f"{settings.GROUPLENS_URL.rstrip('/')}/{archive.name}"
    advice = f"You can fetch {url} elsewhere and import the file."
    _fetch(f"{url}.md5", checksum, MAX_CHECKSUM_BYTES, advice, lambda done: None)
    # Both "MD5 (name) = SUM" and "SUM  name" are in use.
    expected = re.search(r"\b[0-9a-f]{32}\b", checksum.read_text("latin-1").lower())
    if expected is None:
        raise Conflict(f"{url}.md5 holds no checksum, so the download cannot be verified. {advice}")
    _fetch(url, archive, limits.MAX_UPLOAD_BYTES, advice, progress)
    with archive.open("rb") as stream:
        actual = hashlib.file_digest(stream, lambda: hashlib.md5(usedforsecurity=False))
    if actual.hexdigest() != expected[0]:
        raise Conflict(f"{archive.name} does not match its checksum, and was not used. Try again.")
    return [files.on_disk(archive)]


def imdb(folder: Path, progress: Callable[[float], None]) -> list[DataFile]:
    """Download IMDb's two files. It publishes no sums, but gzip's own are checked on reading."""
    base = settings.IMDB_URL.rstrip("/")
    ratings, basics = folder / "title.ratings.tsv.gz", folder / "title.basics.tsv.gz"
    advice = f"You can fetch {basics.name} and {ratings.name} elsewhere and import their folder."
    _fetch(
        f"{base}/{ratings.name}", ratings, limits.MAX_UPLOAD_BYTES, advice, lambda _: progress(0)
    )
    _fetch(f"{base}/{basics.name}", basics, limits.MAX_UPLOAD_BYTES, advice, progress)
    return [files.on_disk(ratings), files.on_disk(basics)]


def _fetch(url: str, to: Path, limit: int, advice: str, progress: Callable[[float], None]) -> None:
    try:
        with (
            httpx.stream(
                "GET",
                url,
                headers={"Accept-Encoding": "identity"},
                timeout=TIMEOUT,
                follow_redirects=True,
            ) as response,
            to.open("wb") as out,
        ):
            if response.status_code != 200:
                raise Conflict(f"{url} answered with status {response.status_code}. {advice}")
            size = int(response.headers.get("Content-Length", 0))
            for piece in response.iter_raw():
                out.write(piece)
                if max(size, out.tell()) > limit:
                    raise Conflict(f"{url} is larger than the limit of {limit:,} bytes.")
                progress(out.tell() / size if size else 0)
    except (httpx.ConnectError, httpx.ConnectTimeout, httpx.ProxyError) as error:
        host = httpx.URL(url).host
        if "CERTIFICATE_VERIFY_FAILED" in str(error):
            raise Conflict(
                f"{host} answered, but its certificate cannot be trusted ({error}). It may have"
                " lapsed, or this machine's clock or list of authorities may be out of date."
                f" Nothing was downloaded. {advice}"
            ) from error
        raise Conflict(
            f"Cannot reach {host} ({error}). Is this machine offline? {advice}"
        ) from error
    except (httpx.HTTPError, httpx.InvalidURL) as error:
        raise Conflict(f"The download of {url} broke off ({error}). {advice}") from error
