"""ZIP files, opened within limits. Nothing is unpacked to disk."""

import io
import lzma
import zipfile
import zlib
from pathlib import PurePosixPath
from typing import IO

from movies.errors import InvalidInput
from movies.formats import limits

# What reading a damaged archive or compressed file can raise.
DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    lzma.LZMAError,
    EOFError,
    OSError,
    ValueError,
    OverflowError,
    NotImplementedError,
)
# For these, `zipfile` unpacks only as much as is asked for, and stops at the declared size. For
# bzip2 and LZMA it unpacks all that it has read, and a few hundred bytes can hold gigabytes.
_BOUNDED_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
_DIRECTORY_ENTRY = b"PK\x01\x02"


def is_zip(data: bytes) -> bool:
    return data.startswith((b"PK\x03\x04", b"PK\x05\x06"))


def is_clutter(name: str) -> bool:
    """Say whether a file manager or an office program added a file or folder of this name."""
    return name.startswith((".", "~$")) or name == "__MACOSX"


def check_size(size: int) -> None:
    if size > limits.MAX_FILE_BYTES:
        raise InvalidInput(
            f"The file is larger than the limit of {limits.MAX_FILE_BYTES // limits.MEGABYTE} MB."
        )


class Archive:
    """A ZIP whose files together cannot unpack to more than `max_bytes`, whatever it declares.

    `source` is its bytes, or a seekable stream that the caller keeps open and closes. `name`
    is what error messages call it. The default limits are those of a member's upload.
    """

    def __init__(
        self,
        source: bytes | IO[bytes],
        name: str = "The ZIP",
        max_files: int | None = None,
        max_bytes: int | None = None,
    ) -> None:
        max_files = max_files or limits.MAX_ARCHIVE_FILES
        max_bytes = max_bytes or limits.MAX_UNPACKED_BYTES
        too_many = InvalidInput(f"{name} holds more than the limit of {max_files:,} files.")
        damaged = InvalidInput(f"{name} is damaged or cut short. Download it again.")
        if isinstance(source, bytes):
            # Listing the files takes ten times the memory that their entries take in the ZIP.
            if source.count(_DIRECTORY_ENTRY) > 10 * max_files:
                raise too_many
            source = io.BytesIO(source)
        try:
            self._zip = zipfile.ZipFile(source)
            packed_size = source.seek(0, io.SEEK_END)
        except DAMAGE as error:
            raise damaged from error
        entries = self._zip.infolist()
        if len(entries) > max_files:
            raise too_many
        if sum(entry.compress_size for entry in entries) > packed_size:
            raise damaged  # the files overlap, so the same bytes would be unpacked many times
        if sum(entry.file_size for entry in entries) > max_bytes:
            limit = max_bytes // limits.MEGABYTE
            raise InvalidInput(f"{name} unpacks to more than the limit of {limit:,} MB.")
        if any(entry.flag_bits & 1 for entry in entries):
            raise InvalidInput(f"{name} has a password. Unpack it and use the files inside.")
        if any(entry.compress_type not in _BOUNDED_METHODS for entry in entries):
            raise InvalidInput(
                f"{name} is packed with an unusual method, such as bzip2 or LZMA. "
                "Unpack it and use the files inside, or make an ordinary ZIP of them."
            )
        paths = {PurePosixPath(entry.filename.replace("\\", "/")): entry for entry in entries}
        self._entries = {
            path: entry
            for path, entry in paths.items()
            if entry.file_size and not any(is_clutter(part) for part in path.parts if part != "..")
        }

    @property
    def paths(self) -> list[PurePosixPath]:
        """The files that hold something, without folders and clutter."""
        return list(self._entries)

    @property
    def is_workbook(self) -> bool:
        return PurePosixPath("xl/workbook.xml") in self._entries

    def size(self, path: PurePosixPath) -> int:
        """Return the most bytes that a file can unpack to."""
        return self._entries[path].file_size

    def open(self, path: PurePosixPath) -> IO[bytes]:
        """Open a file as a stream, which may raise any of `DAMAGE`. Give every `read` a size."""
        return self._zip.open(self._entries[path])

    def read(self, path: PurePosixPath, at_most: int | None = None) -> bytes:
        try:
            with self.open(path) as stream:
                return stream.read(at_most or self.size(path))
        except DAMAGE as error:
            raise InvalidInput(f"{path} is damaged inside the ZIP. Download it again.") from error
