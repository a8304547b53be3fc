"""What an uploaded file may hold, and the allowance that holds its readers to that.

The longest real histories are about a tenth of these limits.
"""

import time
from collections.abc import Iterable, Iterator
from typing import TypeVar

from movies.errors import InvalidInput

MEGABYTE = 1024 * 1024

MAX_FILE_BYTES = 50 * MEGABYTE
MAX_UNPACKED_BYTES = 200 * MEGABYTE
MAX_ARCHIVE_FILES = 10_000
MAX_OTHER_FILES = 100  # tables in a ZIP that are not about films
MAX_ROWS = 200_000
MAX_EXPORT_ROWS = 500_000  # of Double Feature's own export, which lists every collection's films
MAX_CELLS = 7_000_000
MAX_COLUMNS = 200
MAX_LINE_LENGTH = 1_000_000
MAX_JSON_DEPTH = 20
MAX_TITLE_LENGTH = 300
MAX_NAME_LENGTH = 100

# A web request does no more than this, so that it stays within a few seconds and 300 MB.
REQUEST_BYTES = 10 * MEGABYTE
REQUEST_CELLS = 1_000_000
REQUEST_ROWS = 60_000
REQUEST_CPU_SECONDS = 5.0

_Item = TypeVar("_Item")


class TooMuchForARequest(InvalidInput):
    """The file is within the limits so far, but a background job has to read it."""

    def __init__(self) -> None:
        """Start with nothing spent. A data set's table gives `max_rows`, which lifts all limits."""
        super().__init__("The file is too long to read in one go. Split it into smaller ones.")


class Allowance:
    """Counts what one upload really costs, across all of the files and sheets in it.

    A reader spends before it builds, so a small file that would grow large is refused cheaply.
    A cell stands for any parsed value: a table's cell, a JSON value or an XML element.
    """

    def __init__(
        self, *, in_request: bool = False, max_rows: int | None = None, request_rows: int = 0
    ) -> None:
        """`max_rows` is for a data set's table, and the other limits grow with it."""
        self._max_rows = max_rows or MAX_EXPORT_ROWS
        self._max_cells = max(MAX_CELLS, 50 * (max_rows or 0))
        self._max_bytes = max(MAX_UNPACKED_BYTES, 1024 * (max_rows or 0))
        self._request_rows = request_rows or REQUEST_ROWS
        self._deadline = time.thread_time() + REQUEST_CPU_SECONDS if in_request else None
        self._bytes = self._cells = self._rows = 0

    def spend(self, *, size: int = 0, cells: int = 0, rows: int = 0) -> None:
        """Count some more work, and raise if that goes past a limit."""
        self._bytes += size
        self._cells += cells
        self._rows += rows
        if self._rows > self._max_rows:
            raise too_many_rows(self._max_rows)
        if self._cells > self._max_cells:
            raise InvalidInput(f"The file has more than the limit of {self._max_cells:,} values.")
        if self._bytes > self._max_bytes:
            limit = self._max_bytes // MEGABYTE
            raise InvalidInput(f"The file unpacks to more than the limit of {limit:,} MB.")
        if self._deadline is not None and (
            self._bytes > REQUEST_BYTES
            or self._cells > REQUEST_CELLS
            or self._rows > self._request_rows
            or time.thread_time() > self._deadline
        ):
            raise TooMuchForARequest

    def paced(self, items: Iterable[_Item], *, are_rows: bool = False) -> Iterator[_Item]:
        """Yield the items, and look at the clock now and then. Rows are counted as well."""
        count = 0
        for count, item in enumerate(items, start=1):
            if count % 100 == 0:
                self.spend(rows=100 * are_rows)
            yield item
        self.spend(rows=count % 100 * are_rows)


def too_many_rows(max_rows: int) -> InvalidInput:
    return InvalidInput(f"The file has more than the limit of {max_rows:,} rows.")
