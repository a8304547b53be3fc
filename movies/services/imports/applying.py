"""Applying an import, and undoing it."""

from dataclasses import dataclass

from django.db import transaction
from django.utils import timezone

import recommender
from movies.models import Collection, Import, ImportChange, ImportRow, Rater
from movies.services.imports import batches, rematching, storage, uploads, writes
from movies.services.ratings import raters
from movies.services.sharing import collections

METHOD = "method"


@dataclass(frozen=True)
class Undone:
    reverted: int
    left: int  # changed since by the member, or held by a later import too

    def __str__(self) -> str:
        left = f"; {self.left:,} changed or imported again since, and stay" if self.left else ""
        return f"Undone: {self.reverted:,} of the import's entries taken back{left}."


def apply(batch: Import, *, overwrite: bool = False) -> None:
    """Write every matched row, or none. A second call does nothing."""
    rematching.match_again(batch)
    with batches.locked(batch, Import.State.PREVIEW, Import.State.APPLIED):
        if batch.state == Import.State.APPLIED:
            return
        rows = list(batch.rows.with_status("matched").only(*storage.FOR_EFFECTS))
        with storage.saving(rows, storage.EFFECT):
            _write_all(batch, rows, overwrite)


def apply_at_once(preview: uploads.Preview, *, overwrite: bool = False) -> None:
    """Store and apply a preview that has only been in memory."""
    batch = preview.batch
    with transaction.atomic():
        batch.save()
        with batches.locked(batch):
            _write_all(batch, preview.rows, overwrite)
            uploads.store_rows(batch, preview.rows)


def undo(batch: Import) -> Undone:
    """Put back what was there before, wherever the import's value still stands."""
    with batches.locked(batch, Import.State.APPLIED):
        changes = list(batch.changes.exclude(movie=None))
        reverted = writes.revert(batch, changes)
        held = _write_later_imports(batch, reverted)
        for change in batch.changes.all():
            if change.kind == METHOD:
                Rater.objects.filter(pk=batch.rater_id, method=batch.method).update(method="")
            else:
                Collection.objects.filter(pk=change.collection_id or 0, movies=None).delete()
        batch.changes.all().delete()
        batch.rows.all().delete()
        batch.state = Import.State.UNDONE
        batch.save(update_fields=["state"])
    return Undone(len(reverted) - held, len(changes) - len(reverted) + held)


def _write_all(batch: Import, rows: list[ImportRow], overwrite: bool) -> None:
    _restore_settings(batch)
    writes.write(batch, rows, overwrite=overwrite)
    batch.state, batch.applied_at, batch.upload = Import.State.APPLIED, timezone.now(), b""
    batch.save()


def _restore_settings(batch: Import) -> None:
    """The method and the collections of Double Feature's own export."""
    rater = Rater.objects.get(pk=batch.rater_id)
    if batch.method in recommender.METHODS and not rater.method:
        raters.choose_method(rater, batch.method)
        batch.changes.create(kind=METHOD)
    owned = set(rater.collections.values_list("name", flat=True))
    for name, shared in batch.collections.items():
        if name not in owned:
            made = collections.create(rater, name, shared=shared)
            batch.changes.create(kind="collection", collection=made)


def _write_later_imports(undone: Import, reverted: list[ImportChange]) -> int:
    """A later import wrote nothing for what was already there, and now has to. Returns how often.

    One that brought nothing at all, such as the same file again, does not hold up an undo.
    """
    gone = {(change.kind, change.movie_id) for change in reverted}
    everything = ImportChange.objects.filter(batch__rater=undone.rater_id)
    count = everything.count()
    later = Import.objects.filter(pk__in=everything.values("batch")).defer("upload")
    for batch in later.filter(applied_at__gt=undone.applied_at).order_by("applied_at"):
        matched = batch.rows.with_status("matched").only(*storage.FOR_EFFECTS)
        rows = [row for row in matched if (row.kind, row.movie_id) in gone]
        with storage.saving(rows, storage.EFFECT):
            writes.write(batch, rows)
    return min(everything.count() - count, len(reverted))
