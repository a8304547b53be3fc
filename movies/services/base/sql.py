"""Plain SQL, for the paths where building ORM queries costs more than running them."""

from collections.abc import Sequence
from typing import Any

from django.db import connection


def rows(query: str, params: Sequence[Any] = ()) -> list[tuple[Any, ...]]:
    with connection.cursor() as cursor:
        cursor.execute(query, params)
        return cursor.fetchall()


def execute_many(query: str, params: Sequence[Sequence[Any]]) -> None:
    if params:
        with connection.cursor() as cursor:
            cursor.executemany(query, params)


def batches(values: Sequence[Any], size: int = 5000) -> list[Sequence[Any]]:
    """Slices that stay under a statement's limit on parameters."""
    return [values[start : start + size] for start in range(0, len(values), size)]
