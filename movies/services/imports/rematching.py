"""Matching rows again when the catalogue has changed."""

from collections.abc import Callable
from contextlib import suppress

from django.db.models import Q, QuerySet

from movies.errors import Conflict, NotFound
from movies.models import Import, ImportRow
from movies.models.jobs import JsonObject
from movies.services.catalogue import snapshots
from movies.services.catalogue.snapshots import Snapshot
from movies.services.imports import batches, corrections, rows
from movies.services.jobs import queue
from movies.services.jobs.runner import Run
from movies.titles.matching import Match

KIND = "rematch"
Status = ImportRow.Status


def match_again(batch: Import) -> int:
    """Bring one import up to the present catalogue, and return how many rows gained a film.

    It is safe to stop this at any point and run it again: the rows, the account and the import's
    note of the catalogue change in one transaction.
    """
    snapshot = snapshots.current()
    if batch.films_revision == snapshot.films_revision or batch.state not in corrections.OPEN:
        return 0
    # Matching is slow, so it is done before the lock, and the finder remembers the results.
    finder, gained = rows.MembersFinder(snapshot, batch.rater_id), 0
    changed = [_differs(row, _new_match(row, finder, snapshot)) for row in _unsettled(batch)]
    with batches.locked(batch, *corrections.OPEN):
        if any(changed):
            with corrections.correcting(batch) as everything:
                numbers = set(_unsettled(batch).values_list("number", flat=True))
                waiting = [row for row in everything if row.movie_id is None]
                for row in everything:
                    if row.number in numbers:
                        rows.set_match(row, _new_match(row, finder, snapshot))
            gained = sum(row.film_id is not None for row in waiting)
        batch.films_revision = snapshot.films_revision
        batch.save(update_fields=["films_revision"])
    return gained


def catch_up(report: Callable[[float], None] = lambda share: None) -> int:
    """Give every waiting row its film, if the catalogue now has it. Returns how many."""
    stale, gained = list(_stale()), 0
    for done, batch in enumerate(stale):
        report(done / len(stale))
        with suppress(NotFound, Conflict):  # removed or undone meanwhile
            gained += match_again(batch)
    return gained


def run(attempt: Run) -> JsonObject:
    attempt.report(0, "Matching imported rows")
    return {"matched": catch_up(attempt.report)}


def start_if_due() -> None:
    """Queue the job if the catalogue has changed since an import was matched."""
    if _stale().exists() and not queue.is_resting(KIND):
        queue.enqueue(KIND, automatic=True)


def _new_match(row: ImportRow, finder: rows.MembersFinder, snapshot: Snapshot) -> Match:
    """Return a row's match now. Nobody is looking, so a film that is a guess is only offered."""
    match = finder.find(row)
    if match.movie is None or match.movie == row.movie_id:
        return match
    rivals = tuple(dict.fromkeys(map(snapshot.catalogue.current_id, row.candidates)))
    if row.match == Status.AMBIGUOUS and match.movie in rivals and len(rivals) > 1:
        # That the other films have been deleted does not show that the member meant this one.
        return Match("ambiguous", None, rivals, row.match_reason)
    if not match.exact:
        return Match("unmatched", None, (match.movie,), "Only a similar film is in the catalogue.")
    return match


def _differs(row: ImportRow, match: Match) -> bool:
    new = (match.status, match.movie, match.exact, list(match.candidates))
    return new != (row.match, row.movie_id, row.exact, row.candidates)


def _stale() -> QuerySet[Import]:
    """Return the applied imports that were matched to an earlier catalogue, oldest first."""
    applied = Import.objects.filter(state=Import.State.APPLIED).defer("upload")
    return applied.exclude(films_revision=snapshots.current().films_revision).order_by("applied_at")


def _unsettled(batch: Import) -> QuerySet[ImportRow]:
    """Return the rows whose match may change: those without a film, and a preview's near ones."""
    open_to_change = Q(movie=None)
    if batch.state == Import.State.PREVIEW:
        open_to_change |= Q(exact=False)
    return batch.rows.exclude(match=Status.SKIPPED).filter(open_to_change)
