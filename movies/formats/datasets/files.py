"""A data set's files as streams, whether they lie in a folder or a ZIP, or are compressed."""

import bz2
import gzip
import io
import lzma
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO

from movies.errors import InvalidInput, NotFound
from movies.formats.archive import DAMAGE, Archive, is_clutter, is_zip
from movies.formats.datasets import limits
from movies.text import printable

DECOMPRESSORS: dict[str, Callable[[IO[bytes]], AbstractContextManager[IO[bytes]]]] = {
    # Wrapped, because a GzipFile alone does not have the type of a binary file.
    ".gz": lambda raw: io.BufferedReader(gzip.GzipFile(fileobj=raw, mode="rb")),
    ".xz": lzma.open,
    ".bz2": bz2.open,
}


@dataclass(frozen=True)
class DataFile:
    """One file of a data set, which can be opened any number of times."""

    path: PurePosixPath
    size: int
    open_raw: Callable[[], AbstractContextManager[IO[bytes]]]

    def __str__(self) -> str:
        return printable(self.path.name, "?")

    @property
    def name(self) -> str:
        """The file's name in lower case, without an ending such as .gz."""
        compressed = self.path.suffix.lower() in DECOMPRESSORS
        return (self.path.stem if compressed else self.path.name).lower()

    @property
    def stem(self) -> str:
        return PurePosixPath(self.name).stem

    @contextmanager
    def open(self) -> Iterator[tuple[IO[bytes], Callable[[], float]]]:
        """Yield the unpacked bytes, and a function that returns the share read so far."""
        unpack = DECOMPRESSORS.get(self.path.suffix.lower(), nullcontext)
        try:
            with self.open_raw() as raw, unpack(raw) as stream:
                yield stream, partial(self._share_read, raw, stream)
        except UnicodeError as error:
            raise InvalidInput(f"{self} mixes text encodings. Save it as UTF-8.") from error
        except DAMAGE as error:
            raise InvalidInput(f"{self} is damaged or cannot be read: {error}") from error

    def _share_read(self, raw: IO[bytes], stream: IO[bytes]) -> float:
        if stream.tell() > limits.MAX_UNPACKED_BYTES:
            raise _too_large(self, limits.MAX_UNPACKED_BYTES)
        return raw.tell() / max(1, self.size)

    def head(self, size: int) -> bytes:
        with self.open() as (stream, _):
            return stream.read(size)

    def read(self) -> bytes:
        data = self.head(limits.MAX_TABLE_BYTES + 1)
        if len(data) > limits.MAX_TABLE_BYTES:
            raise _too_large(self, limits.MAX_TABLE_BYTES)
        return data


def _too_large(file: DataFile, limit: int) -> InvalidInput:
    return InvalidInput(f"{file} holds more than the limit of {limit // 1024**2:,} MB.")


def on_disk(path: Path, name: str = "") -> DataFile:
    shown = PurePosixPath(name or path.as_posix())
    return DataFile(shown, path.stat().st_size, lambda: path.open("rb"))


def at(path: Path) -> list[DataFile]:
    """Return a file, or a folder's files. A folder that only wraps another stands for it."""
    try:
        if not path.is_dir():
            return [on_disk(path)]
        entries = sorted(entry for entry in path.iterdir() if not is_clutter(entry.name))
        if len(entries) == 1 and not entries[0].is_symlink():
            return at(entries[0])
        return [on_disk(entry) for entry in entries if entry.is_file()]
    except OSError as error:
        raise NotFound(f"Cannot read {path}: {error.strerror}.") from error


def unzipped(file: DataFile, stack: ExitStack) -> list[DataFile]:
    """Return a ZIP's files, or else the file itself. They can be read until `stack` closes."""
    if not is_zip(file.head(4)):
        return [file]
    stream = stack.enter_context(file.open_raw())
    archive = Archive(stream, str(file), limits.MAX_FILES, limits.MAX_UNPACKED_BYTES)
    if archive.is_workbook:
        return [file]
    return [
        DataFile(path, archive.size(path), partial(archive.open, path)) for path in archive.paths
    ]
