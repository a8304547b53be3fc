"""Plain SQL, for the paths where building ORM queries costs more than running them."""

from collections.abc import Iterable, Sequence, Sized
from typing import Any, TypeVar

from django.db import connection

T = TypeVar("T")
Params = Sequence[Any]  # whatever the database's driver takes, which differs between the two


def rows(query: str, params: Params = ()) -> list[tuple[Any, ...]]:
    """Return all of a query's rows. Only the query knows the types of its columns."""
    with connection.cursor() as cursor:
        cursor.execute(query, params)
        return cursor.fetchall()


def execute(query: str, params: Params = ()) -> None:
    with connection.cursor() as cursor:
        cursor.execute(query, params)


def placeholders(values: Sized) -> str:
    """Return a placeholder for each value, as in `IN (%s, %s)`."""
    return ", ".join(["%s"] * len(values))


def integers(values: Iterable[int]) -> str:
    """Return integers as SQL text, in which they are safe and cost far less than as parameters."""
    return ", ".join([f"{value:d}" for value in values])


def execute_many(query: str, params: Sequence[Params]) -> None:
    if params:
        with connection.cursor() as cursor:
            cursor.executemany(query, params)


def batches(values: Sequence[T], size: int = 5000) -> list[Sequence[T]]:
    """Return slices that stay under a statement's limit on parameters."""
    return [values[start : start + size] for start in range(0, len(values), size)]
