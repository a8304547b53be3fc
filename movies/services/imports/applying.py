"""Applying an import, and undoing it."""

from dataclasses import dataclass

from django.db import transaction
from django.utils import timezone

import recommender
from movies.models import Collection, Import, ImportChange, ImportRow, Rater
from movies.services.base.memory import gc_paused
from movies.services.imports import batches, rematching, storage, uploads, writes
from movies.services.ratings import raters

METHOD, CURRENT = "method", "current"


@dataclass(frozen=True)
class Undone:
    reverted: int
    left: int  # changed since by the member, or held by a later import too

    def __str__(self) -> str:
        left = f"; {self.left:,} changed or imported again since, and stay" if self.left else ""
        return f"Undone: {self.reverted:,} of the import's entries taken back{left}."


def request_apply(batch: Import, *, overwrite: bool = False) -> None:
    """Apply an import now or, if it is a large one, in a job."""
    if batch.state == Import.State.PREVIEW and batches.is_large(batch):
        with batches.locked(batch, Import.State.PREVIEW):
            batch.overwrite = overwrite
            batch.save(update_fields=["overwrite"])
            batches.leave_to_job(batch, "apply")
    else:
        apply(batch, overwrite=overwrite)


def request_undo(batch: Import) -> Undone | None:
    """Undo an import now or, if it is a large one, in a job. Then nothing is returned."""
    if not batches.is_large(batch):
        return undo(batch)
    with batches.locked(batch, Import.State.APPLIED):
        batches.leave_to_job(batch, "undo")
    return None


@gc_paused()
def apply(batch: Import, *, overwrite: bool = False) -> None:
    """Write every matched row, or none. A second call does nothing."""
    rematching.match_again(batch)
    with batches.locked(batch, Import.State.PREVIEW, Import.State.APPLIED):
        if batch.state == Import.State.APPLIED:
            return
        batch.overwrite = overwrite
        rows = list(batch.rows.with_status("matched").only(*storage.FOR_EFFECTS))
        with storage.saving(rows, storage.EFFECT):
            _write_all(batch, rows)


@gc_paused()
def apply_at_once(preview: uploads.Preview) -> None:
    """Store and apply a preview that has only been in memory."""
    batch = preview.batch
    with transaction.atomic():
        batch.save()
        with batches.locked(batch):
            _write_all(batch, preview.rows)
            uploads.store_rows(batch, preview.rows)


@gc_paused()
def undo(batch: Import) -> Undone:
    """Put back what was there before, wherever the import's value still stands."""
    with batches.locked(batch, Import.State.APPLIED):
        changes = list(batch.changes.written())
        reverted = writes.revert(batch, changes)
        held = _write_later_imports(batch, reverted)
        for change in batch.changes.filter(movie=None):
            if change.kind == METHOD:
                Rater.objects.filter(pk=batch.rater_id, method=batch.method).update(method="")
            elif change.kind == CURRENT:
                Rater.objects.filter(pk=batch.rater_id, current=batch.current).update(current=1)
            else:
                Collection.objects.filter(pk=change.collection_id or 0, movies=None).delete()
        batch.changes.all().delete()
        batch.rows.all().delete()
        batch.state = Import.State.UNDONE
        batch.save(update_fields=["state"])
    return Undone(len(reverted) - held, len(changes) - len(reverted) + held)


def _write_all(batch: Import, rows: list[ImportRow]) -> None:
    _restore_settings(batch)
    writes.write(batch, rows)
    batch.state, batch.applied_at, batch.upload = Import.State.APPLIED, timezone.now(), b""
    batch.save()


def _restore_settings(batch: Import) -> None:
    """Restore the choices and the collections of Double Feature's own export."""
    rater = Rater.objects.get(pk=batch.rater_id)
    if batch.method in recommender.METHODS and not rater.method:
        raters.choose_method(rater, batch.method)
        batch.changes.create(kind=METHOD)
    if batch.current != 1 and rater.current == 1:
        raters.choose_current(rater, batch.current)
        batch.changes.create(kind=CURRENT)
    owned = set(rater.collections.values_list("name", flat=True))
    for name in batch.collections:
        if name not in owned:
            writes.make_collection(batch, name)


def _write_later_imports(undone: Import, reverted: list[ImportChange]) -> int:
    """Write again the undone entries that later imports hold too, and return how many they are.

    Those imports wrote nothing for what was already there.
    One that brought nothing at all, such as the same file again, does not hold up an undo.
    """
    gone = {(change.kind, change.movie_id) for change in reverted}
    everything = ImportChange.objects.filter(batch__rater=undone.rater_id)
    count = everything.written().count()
    later = Import.objects.filter(pk__in=everything.values("batch")).defer("upload")
    for batch in later.filter(applied_at__gt=undone.applied_at).order_by("applied_at"):
        matched = batch.rows.with_status("matched").only(*storage.FOR_EFFECTS)
        rows = [row for row in matched if (row.kind, row.movie_id) in gone]
        with storage.saving(rows, storage.EFFECT):
            writes.write(batch, rows)
    return min(everything.written().count() - count, len(reverted))
