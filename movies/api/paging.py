"""Every list pages the same way: `n` results from `offset`, with the address of the next page."""

from collections.abc import Callable, Mapping
from typing import Any

from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.utils.urls import replace_query_param

from movies.api.endpoint import Input
from movies.services.lists.queries import MAX_OFFSET, MAX_RESULTS

PAGE_SIZE = 100


def size(default: int) -> serializers.IntegerField:
    return serializers.IntegerField(
        min_value=1,
        max_value=MAX_RESULTS,
        required=False,
        help_text=f"How many results; {default:,} by default.",
    )


class PageQuery(Input):
    n = size(PAGE_SIZE)
    offset = serializers.IntegerField(
        min_value=0, max_value=MAX_OFFSET, required=False, help_text="How many results to skip."
    )


class Paged(serializers.Serializer):
    """Subclass it and add `results`."""

    count = serializers.IntegerField()
    next = serializers.URLField(allow_null=True)


def next_page(request: Request, end: int, has_more: bool) -> str | None:
    """The address of the page that starts at `end`."""
    if not has_more or end > MAX_OFFSET:
        return None
    return replace_query_param(request.build_absolute_uri(), "offset", end)


def counted(request: Request, results: list[Any], end: int, count: int) -> dict[str, Any]:
    return {"count": count, "next": next_page(request, end, count > end), "results": results}


def page(
    request: Request, query: Mapping[str, Any], rows: Any, show: Callable[[Any], Any]
) -> dict[str, Any]:
    """The `Paged` answer for a list or an ordered QuerySet, given a checked `PageQuery`."""
    start = query.get("offset", 0)
    end = start + query.get("n", PAGE_SIZE)
    count = len(rows) if isinstance(rows, list) else rows.count()
    return counted(request, [show(row) for row in rows[start:end]], end, count)
