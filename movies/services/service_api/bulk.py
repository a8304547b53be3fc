"""Bulk calls: each row is checked alone, and a bad one never stops the rest."""

from bisect import insort
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Annotated, TypeVar

from pydantic import PlainValidator, WithJsonSchema

from movies.errors import InvalidInput, UserError

T = TypeVar("T")
MAX_ROWS = 10_000
MAX_ID_LENGTH = 200


@dataclass(frozen=True)
class RowError:
    row: int
    """Its place in the list that was sent, from 0."""
    code: str
    detail: str


@dataclass
class Outcome:
    """What became of a bulk call's rows."""

    accepted: int = 0
    """Rows without an error."""
    changed: int = 0
    """0 when a call is repeated."""
    errors: list[RowError] = field(default_factory=list)

    def sift(self, rows: Sequence[object], read: Callable[[object], T]) -> dict[int, T]:
        """Return what `read` makes of each row, by its place. Rows that it refuses are reported."""
        self.accepted = len(rows)
        good = {}
        for place, row in enumerate(rows):
            try:
                good[place] = read(row)
            except UserError as error:
                self.reject(place, error)
        return good

    def reject(self, place: int, error: UserError) -> None:
        self.accepted -= 1
        insort(self.errors, RowError(place, error.code, str(error)), key=lambda each: each.row)


def printable(value: object, longest: int = MAX_ID_LENGTH) -> str:
    """Return the value if it is a short, printable string. Otherwise raise `ValueError`."""
    if isinstance(value, str) and 0 < len(value) <= longest and value.isprintable():
        return value
    containers: dict[type, str] = {list: "a list", dict: "an object"}
    shown = containers.get(type(value)) or repr(value)[:60]
    raise ValueError(f"It must be a string of 1 to {longest} printable characters, not {shown}.")


def read_id(row: object) -> str:
    """Return the id in a row that is nothing but an id."""
    try:
        return printable(row)
    except ValueError as error:
        raise InvalidInput(f"id: {error}") from None


def read_moment(value: object) -> datetime:
    """Return the time in Unix seconds or ISO 8601 text, which is in UTC if it has no zone."""
    with suppress(ValueError, OverflowError, OSError):
        if isinstance(value, str):
            moment = datetime.fromisoformat(value)
            return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)
        if isinstance(value, int | float) and not isinstance(value, bool):
            return datetime.fromtimestamp(value, UTC)
    raise ValueError("It must be a time in ISO 8601 or Unix seconds.")


AnyMoment = Annotated[
    datetime, PlainValidator(read_moment, json_schema_input_type=datetime | float)
]
Id = Annotated[
    str,
    PlainValidator(printable),
    WithJsonSchema({"type": "string", "minLength": 1, "maxLength": MAX_ID_LENGTH}),
]
