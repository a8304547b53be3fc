"""Finding, locking and removing a member's imports."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from typing import Literal

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from movies.errors import Conflict, NotFound
from movies.formats import limits
from movies.models import Import, Rater
from movies.services.catalogue.arrays import LARGEST_ID
from movies.services.jobs import queue

JOB_KIND = "import"
ANSWERABLE = (Import.State.QUESTION, Import.State.PREVIEW)
DRAFTS = (Import.State.READING, *ANSWERABLE)
MAX_DRAFTS = 5
KEEP_DRAFTS = timedelta(days=7)
_STATES = {
    "reading": "has not been read yet",
    "question": "still needs an answer",
    "preview": "has not been applied",
    "applied": "has been applied",
    "undone": "has been undone",
    "linked": "belongs to a linked account",
}


def of(rater: Rater) -> QuerySet[Import]:
    """Return a member's imports, newest first. A linked account's is shown with its link."""
    return Import.objects.filter(rater=rater).exclude(state=Import.State.LINKED).defer("upload")


def get(rater: Rater, import_id: int) -> Import:
    batch = of(rater).filter(pk=import_id).first() if abs(import_id) <= LARGEST_ID else None
    if batch is None:
        raise NotFound(f"You have no import {import_id}.")
    return batch


@contextmanager
def locked(batch: Import, *states: str) -> Iterator[None]:
    """Open a transaction in which `batch` is current and nothing else writes its member's data.

    If `states` are given, it raises `Conflict` unless the import is in one of them.
    """
    with transaction.atomic():
        list(Rater.objects.select_for_update(no_key=True).filter(pk=batch.rater_id))
        try:
            batch.refresh_from_db()
        except Import.DoesNotExist:
            raise NotFound("The import has been removed.") from None
        if states:
            require(batch, *states)
        yield


def require(batch: Import, *states: str) -> None:
    if batch.state not in states:
        raise Conflict(f"This import {_STATES[batch.state]}.")


def is_large(batch: Import) -> bool:
    """Say whether an import has more rows than a web request should work through."""
    return batch.rows.filter(number=limits.REQUEST_ROWS + 1).exists()


def leave_to_job(batch: Import, step: Literal["read", "apply", "undo"]) -> None:
    """Queue a job for one step of an import that is too long for a web request."""
    # The job clears this, so it is what the member reads if the job never gets to its end.
    batch.problem = f"The attempt to {step} it was cut short, and changed nothing. Try again."
    batch.save(update_fields=["problem"])
    params = {"import": batch.pk, "step": step}
    queue.enqueue(JOB_KIND, params, key=_job_key(batch), join_running=False)


def is_busy(batch: Import) -> bool:
    """Say whether a job is reading, applying or undoing this import, or is about to."""
    return queue.is_under_way(_job_key(batch))


def _job_key(batch: Import) -> str:
    return f"{JOB_KIND} {batch.pk}"


def discard(batch: Import, *, even_if_applied: bool = True) -> None:
    """Forget an import, with the rows that wait for a film. What it brought in stays."""
    with locked(batch):
        if batch.state == Import.State.APPLIED and not even_if_applied:
            raise Conflict("This file has been imported meanwhile. You can undo that here.")
        batch.delete()


def prune_drafts(rater: Rater) -> None:
    """Delete all but a member's latest drafts."""
    drafts = of(rater).filter(state__in=DRAFTS)
    drafts.filter(pk__in=list(drafts.values_list("pk", flat=True)[MAX_DRAFTS:])).delete()


def expire_drafts() -> None:
    """Delete forgotten drafts, as each holds its whole file. This is an upkeep step."""
    old = Import.objects.filter(state__in=DRAFTS, created_at__lt=timezone.now() - KEEP_DRAFTS)
    if old.exists():
        old.defer("upload").delete()
