"""Plain SQL, for the paths where building ORM queries costs more than running them."""

from collections.abc import Sequence
from typing import Any, TypeVar

from django.db import connection

T = TypeVar("T")


def rows(query: str, params: Sequence[object] = ()) -> list[tuple[Any, ...]]:
    """Return all of a query's rows. Only the query knows the types of its columns."""
    with connection.cursor() as cursor:
        cursor.execute(query, params)
        return cursor.fetchall()


def execute(query: str, params: Sequence[object] = ()) -> None:
    with connection.cursor() as cursor:
        cursor.execute(query, params)


def places(values: Sequence[object]) -> str:
    """Return the placeholders for these values, as in `IN (%s, %s)`."""
    return ", ".join(["%s"] * len(values))


def execute_many(query: str, params: Sequence[Sequence[object]]) -> None:
    if params:
        with connection.cursor() as cursor:
            cursor.executemany(query, params)


def batches(values: Sequence[T], size: int = 5000) -> list[Sequence[T]]:
    """Return slices that stay under a statement's limit on parameters."""
    return [values[start : start + size] for start in range(0, len(values), size)]
