"""Holds a data set's ratings on disk, and gives them back a group of users at a time."""

from bisect import bisect_left
from collections.abc import Iterator
from itertools import pairwise
from typing import IO

import numpy as np

# User, film and value are numbers from a `tables.Numbering`. The time is in Unix seconds,
# and the percent says how far a play got.
ROW = np.dtype([("user", "i4"), ("film", "i4"), ("value", "i4"), ("time", "i8"), ("percent", "i1")])
GROUP_ROWS = 500_000


class Spill:
    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self._runs: list[tuple[int, int]] = []  # offset and length; each is in order of user
        self._rows_per_user = np.zeros(0, np.int64)

    def __len__(self) -> int:
        return sum(length for _, length in self._runs)

    def add(self, rows: np.ndarray) -> None:
        if len(rows):
            self._runs.append((self._file.tell(), len(rows)))
            self._file.write(rows.take(rows["user"].argsort(kind="stable")).data)
            self._rows_per_user = add_counts(self._rows_per_user, rows["user"])

    def runs(self) -> Iterator[np.ndarray]:
        """Yield views of the file, each of which leaves memory again when it is dropped."""
        self._file.flush()
        for offset, length in self._runs:
            yield np.memmap(self._file, ROW, "r", offset=offset, shape=length)

    def groups(self) -> Iterator[np.ndarray]:
        """Yield arrays that each hold all rows of some users, a user's in the file's order."""
        group_of_user = self._rows_per_user.cumsum() // GROUP_ROWS
        starts = np.flatnonzero(np.diff(group_of_user, prepend=-1)).tolist()
        for first, end in pairwise([*starts, len(group_of_user)]):
            yield np.concatenate([_of_users(run, first, end) for run in self.runs()])

    def of_users(self, users: list[int]) -> np.ndarray:
        """Return the user, film, value and time of all rows of a few users."""
        rows = np.concatenate([_of_users(run, at, at + 1) for run in self.runs() for at in users])
        return rows[["user", "film", "value", "time"]]


def _of_users(run: np.ndarray, first: int, end: int) -> np.ndarray:
    # Not searchsorted, which would read the whole column to copy it.
    return np.array(run[bisect_left(run["user"], first) : bisect_left(run["user"], end)])


def add_counts(counts: np.ndarray, numbers: np.ndarray) -> np.ndarray:
    """Return `counts` plus one for each of `numbers`, grown to hold them."""
    total = np.bincount(numbers, minlength=len(counts))
    total[: len(counts)] += counts
    return total
