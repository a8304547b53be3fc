"""The job that makes a file of top lists. Each of its parts holds the lists of some users."""

import zlib
from collections.abc import Callable, Iterator
from dataclasses import replace

from movies.models import JobPart
from movies.models.jobs import JsonObject
from movies.services.base import sql
from movies.services.builds import rankers
from movies.services.catalogue import snapshots
from movies.services.jobs import parts
from movies.services.jobs.runner import Run
from movies.services.lists import recommending
from movies.services.lists.listings import Entry
from movies.services.ratings import tastes
from movies.services.service_api.lists import ServiceLists
from movies.services.service_api.queries import ServiceQuery
from movies.services.top_lists import files, lines
from movies.services.top_lists.files import TopListsRequest
from movies.services.top_lists.lines import Columns, UserList

# A part should take about a second, which is long beside its queries.
MAX_USERS_A_PART = 500
MAX_PICKS_A_PART = 25_000
MIN_USERS_A_PART = 25
FEWEST_PARTS = 32


def run(attempt: Run) -> JsonObject:
    files.forget_old()
    request = TopListsRequest(**attempt.job.params)
    made = parts.share_out(
        attempt, files.KIND, lambda: _plan(request), lambda done: attempt.report(done, "Ranking")
    )
    facts = list(made.values_list("params", "result"))
    header = lines.header(request.format, request.for_service)
    return {
        "users": sum(result["users"] for _, result in facts),
        "bytes": len(header) + sum(result["bytes"] for _, result in facts),
        "parts": len(facts),
        "model_version": facts[0][0]["model_version"] if facts else None,
    }


def make_part(part: JobPart, check: Callable[[], None]) -> parts.Output:
    """Write the lists of one range of raters, packed with zlib."""
    request = TopListsRequest(**part.job.params)
    user_lists = list(_user_lists(request, check, **part.params))
    text = lines.body(request.format, user_lists)
    return parts.Output(zlib.compress(text, 1), {"users": len(user_lists), "bytes": len(text)})


def _plan(request: TopListsRequest) -> Iterator[JsonObject]:
    version = rankers.require(snapshots.current(), request.method).version
    rater_ids = list(request.raters().values_list("pk", flat=True))
    size = min(MAX_USERS_A_PART, MAX_PICKS_A_PART // request.n, len(rater_ids) // FEWEST_PARTS)
    for batch in sql.batches(rater_ids, max(MIN_USERS_A_PART, size)):
        yield {"model_version": version, "first_rater": batch[0], "last_rater": batch[-1]}


def _user_lists(
    request: TopListsRequest,
    check: Callable[[], None],
    model_version: int,
    first_rater: int,
    last_rater: int,
) -> Iterator[UserList]:
    # The whole file comes from one model, unless someone's deletion has taken that one away.
    snapshot = replace(snapshots.current(), model_version=model_version)
    if rankers.find(snapshot, request.method) is None:
        snapshot = snapshots.current()
    rankers.require(snapshot, request.method)
    query = ServiceQuery(request.n, method=request.method)
    service = ServiceLists(snapshot, query) if request.for_service else None

    def columns(entry: Entry) -> Columns:
        film, figures = entry.film, {"score": entry.score, "stars": entry.stars}
        if service:
            return {"item": service.items.item_of[film.id], **figures}
        return {"movie": film.id, "title": film.title, "year": film.year, **figures}

    in_range = request.raters().filter(pk__range=(first_rater, last_rater))
    raters = list(in_range.values_list("pk", "dataset__name", "key", "user__username"))
    their_tastes = tastes.of_each([rater_id for rater_id, *_ in raters])
    for (_, dataset, key, username), taste in zip(raters, their_tastes, strict=True):
        check()
        listing = recommending.recommend(taste, service.query if service else query, snapshot)
        user = {"user": key} if service else {"dataset": dataset, "user": username or key}
        yield UserList(user, [columns(entry) for entry in listing.entries])
