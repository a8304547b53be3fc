"""Finding, locking and removing a member's imports."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from movies.errors import Conflict, NotFound
from movies.models import Import, Rater
from movies.services.catalogue.arrays import LARGEST_ID

DRAFTS = (Import.State.QUESTION, Import.State.PREVIEW)
MAX_DRAFTS = 5
KEEP_DRAFTS = timedelta(days=7)
_STATES = {
    "question": "still needs an answer",
    "preview": "has not been applied",
    "applied": "has been applied",
    "undone": "has been undone",
}


def of(rater: Rater) -> QuerySet[Import]:
    """Newest first."""
    return Import.objects.filter(rater=rater).defer("upload")


def get(rater: Rater, import_id: int) -> Import:
    found = of(rater).filter(pk=import_id).first() if abs(import_id) <= LARGEST_ID else None
    if found is None:
        raise NotFound(f"You have no import {import_id}.")
    return found


@contextmanager
def locked(batch: Import, *states: str) -> Iterator[None]:
    """A transaction in which `batch` is current and nothing else writes its member's ratings."""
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


def discard(batch: Import) -> None:
    """Forget an import, with the rows that wait for a film. What it brought in stays."""
    with locked(batch):
        batch.delete()


def prune_drafts(rater: Rater) -> None:
    drafts = of(rater).filter(state__in=DRAFTS)
    drafts.filter(pk__in=list(drafts.values_list("pk", flat=True)[MAX_DRAFTS:])).delete()


def expire_drafts() -> None:
    """An upkeep step: a draft holds its whole file, so a forgotten one does not stay."""
    old = Import.objects.filter(state__in=DRAFTS, created_at__lt=timezone.now() - KEEP_DRAFTS)
    if old.exists():
        old.defer("upload").delete()
