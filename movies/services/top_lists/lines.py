"""Top lists as text: JSON Lines with a user on each line, or CSV with a pick in each row."""

import csv
import io
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

import orjson

from movies.formats.values import protect

MEDIA_TYPES = {"jsonl": "application/x-ndjson", "csv": "text/csv"}

Columns = Mapping[str, object]


class UserList(NamedTuple):
    user: Columns  # the header's columns before `rank`
    picks: list[Columns]  # each with the columns after it


def header(format: str, for_service: bool) -> bytes:
    if format != "csv":
        return b""
    names = "user,rank,item" if for_service else "dataset,user,rank,movie,title,year"
    return f"{names},score,stars\r\n".encode()


def body(format: str, user_lists: Iterable[UserList]) -> bytes:
    if format != "csv":
        return b"".join(
            orjson.dumps({**user, "results": picks}, option=orjson.OPT_APPEND_NEWLINE)
            for user, picks in user_lists
        )
    text = io.StringIO()
    csv.writer(text).writerows(row for user_list in user_lists for row in _rows(user_list))
    return text.getvalue().encode()


def _rows(user_list: UserList) -> Iterator[list[object]]:
    for rank, pick in enumerate(user_list.picks, start=1):
        cells = (*user_list.user.values(), rank, *pick.values())
        yield [protect(cell) if isinstance(cell, str) else cell for cell in cells]
