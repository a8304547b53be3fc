"""Matching rows again when the catalogue has changed."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from django.db.models import Q, QuerySet

from movies.errors import Conflict, NotFound
from movies.models import Import, ImportRow
from movies.services.catalogue import snapshots
from movies.services.imports import corrections, rows
from movies.services.jobs import queue
from movies.services.jobs.runner import Run
from movies.titles.matching import Match

KIND = "rematch"
Status = ImportRow.Status


def match_again(batch: Import) -> int:
    """Bring one import up to the present catalogue. Returns how many rows found a film."""
    snapshot = snapshots.current()
    if batch.films_revision == snapshot.films_revision or batch.state not in corrections.OPEN:
        return 0
    # Matching is slow, so it is done before the lock and remembered.
    finder, found = rows.Finder(snapshot), 0
    if any(_differs(row, match) for row, match in [(r, finder.find(r)) for r in _unsettled(batch)]):
        with corrections.correcting(batch) as everything:
            numbers = set(_unsettled(batch).values_list("number", flat=True))
            waiting = [row for row in everything if row.movie_id is None]
            for row in everything:
                if row.number in numbers:
                    rows.set_match(row, finder.find(row))
        found = sum(row.film_id is not None for row in waiting)
    batch.films_revision = snapshot.films_revision
    Import.objects.filter(pk=batch.pk).update(films_revision=snapshot.films_revision)
    return found


def catch_up(report: Callable[[float], None] = lambda share: None) -> int:
    """Give every waiting row its film, if the catalogue now has it. Returns how many."""
    stale, found = list(_stale()), 0
    for done, batch in enumerate(stale):
        report(done / len(stale))
        with suppress(NotFound, Conflict):  # removed or undone meanwhile
            found += match_again(batch)
    return found


def run(attempt: Run) -> dict[str, Any]:
    attempt.report(0, "Matching imported rows")
    return {"matched": catch_up(attempt.report)}


def start_if_due() -> None:
    """An upkeep step."""
    if _stale().exists() and not queue.is_resting(KIND):
        queue.enqueue(KIND, automatic=True)


def _differs(row: ImportRow, match: Match) -> bool:
    found = (match.status, match.movie, match.exact, list(match.candidates))
    return found != (row.match, row.movie_id, row.exact, row.candidates)


def _stale() -> QuerySet[Import]:
    """Oldest first, as they were applied."""
    applied = Import.objects.filter(state=Import.State.APPLIED).defer("upload")
    return applied.exclude(films_revision=snapshots.current().films_revision).order_by("applied_at")


def _unsettled(batch: Import) -> QuerySet[ImportRow]:
    """Rows without a film, or whose film is gone. In a preview, a near match may improve too."""
    open_to_change = Q(movie=None)
    if batch.state == Import.State.PREVIEW:
        open_to_change |= Q(exact=False)
    return batch.rows.exclude(match=Status.SKIPPED).filter(open_to_change)
