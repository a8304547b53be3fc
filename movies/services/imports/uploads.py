"""From a file to a preview, asking first where the file does not say enough."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import PureWindowsPath
from typing import Any

from django.db import transaction

from movies.errors import Conflict
from movies.formats.entries import Answers, Question, clean_title
from movies.formats.history import read_history
from movies.models import Import, ImportRow, Rater
from movies.services.base.memory import gc_paused
from movies.services.catalogue import snapshots
from movies.services.imports import batches, effects, rows, storage

MAX_IMPORTS = 500
MAX_KEPT_ROWS = 1_000_000


@dataclass(frozen=True)
class Preview:
    batch: Import
    rows: list[ImportRow]


def look(
    rater: Rater,
    data: bytes,
    filename: str,
    answers: Mapping[str, Any] | None = None,
    *,
    overwrite: bool = False,
) -> Preview:
    """What importing this file would do. Nothing is stored. Raises `Question` if it has one."""
    batch = _new(rater, filename, answers or {})
    return Preview(batch, _read(batch, data, overwrite))


def start(
    rater: Rater, data: bytes, filename: str, answers: Mapping[str, Any] | None = None
) -> Import:
    """Store a file as a preview, or with the question that comes before one."""
    batch = _new(rater, filename, answers or {})
    found = _read_or_ask(batch, data)
    with transaction.atomic():
        batch.upload = data
        batch.save()
        batches.prune_drafts(rater)
        store_rows(batch, found)
    return batch


def answer(batch: Import, answers: Mapping[str, Any]) -> None:
    """Read the file again with these answers added. An empty answer takes an earlier one back."""
    batches.require(batch, *batches.DRAFTS)
    draft = _new(batch.rater, batch.filename, {**batch.answers, **answers})
    draft.upload = data = bytes(batch.upload)
    found = _read_or_ask(draft, data)
    with batches.locked(batch, *batches.DRAFTS):
        draft.pk, draft.created_at = batch.pk, batch.created_at
        draft.save()
        batch.rows.all().delete()
        store_rows(draft, found)
        batch.refresh_from_db()


def _new(rater: Rater, filename: str, answers: Mapping[str, Any]) -> Import:
    name = clean_title(PureWindowsPath(filename).name) or "upload"
    return Import(rater=rater, filename=name, answers=Answers.parse(answers).given())


@gc_paused()
def _read(batch: Import, data: bytes, overwrite: bool = False) -> list[ImportRow]:
    history = read_history(data, batch.filename, Answers.parse(batch.answers))
    snapshot = snapshots.current()
    batch.state, batch.films_revision = Import.State.PREVIEW, snapshot.films_revision
    batch.source, batch.notes = history.source, list(history.notes)
    batch.method, batch.collections = history.method[:20], dict(history.collections)
    found = rows.from_entries(history.entries, rows.Finder(snapshot))
    rows.supersede(batch, found)
    effects.work_out(batch, found, effects.account_of(batch.rater_id), overwrite=overwrite)
    return found


def _read_or_ask(batch: Import, data: bytes) -> list[ImportRow]:
    try:
        return _read(batch, data)
    except Question as question:
        options = [{"value": value, "label": label} for value, label in question.options]
        batch.question = {"name": question.name, "text": str(question), "options": options}
        return []


def store_rows(batch: Import, found: list[ImportRow]) -> None:
    kept = ImportRow.objects.filter(batch__rater=batch.rater_id).count()
    if kept + len(found) > MAX_KEPT_ROWS or batches.of(batch.rater).count() > MAX_IMPORTS:
        raise Conflict(
            f"An account keeps at most {MAX_IMPORTS} imports and {MAX_KEPT_ROWS:,} of their rows."
            " Remove some from the list; their ratings stay."
        )
    for row in found:
        row.batch_id = batch.pk
    storage.insert(found)
