"""Every list pages the same way: `n` results from `offset`, with the address of the next page."""

from collections.abc import Callable
from typing import Generic, TypeVar

from django.db.models import Model, QuerySet
from rest_framework.request import Request
from rest_framework.utils.urls import replace_query_param
from typing_extensions import TypedDict

from movies.services.list_parameters.reading import OFFSET, ListParameters, N
from movies.services.lists.queries import MAX_OFFSET, Query

StoredRow = TypeVar("StoredRow", bound=Model)
Shown = TypeVar("Shown")

PAGE_SIZE = 100
PAGED = ListParameters([N, OFFSET], filters=(), default_n=PAGE_SIZE)
PAGED_FILMS = ListParameters([N, OFFSET], default_n=PAGE_SIZE)


class Page(TypedDict, Generic[Shown]):
    count: int
    next: str | None
    results: list[Shown]


def next_page(request: Request, query: Query, has_more: bool) -> str | None:
    """Return the address of the page after this one, if there is one."""
    if not has_more or query.end > MAX_OFFSET:
        return None
    return replace_query_param(request.build_absolute_uri(), "offset", query.end)


def counted(request: Request, query: Query, results: list[Shown], count: int) -> Page[Shown]:
    """Return the answer for a page that has been cut from `count` results already."""
    following = next_page(request, query, count > query.end)
    return {"count": count, "next": following, "results": results}


def page(
    request: Request, query: Query, rows: QuerySet[StoredRow], show: Callable[[StoredRow], Shown]
) -> Page[Shown]:
    """Return a page of ordered rows, each as `show` gives it."""
    results = [show(row) for row in rows[query.offset : query.end]]
    return counted(request, query, results, rows.count())


def page_of_list(request: Request, query: Query, results: list[Shown]) -> Page[Shown]:
    return counted(request, query, results[query.offset : query.end], len(results))
