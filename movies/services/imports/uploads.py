"""From a file to a preview, asking first where the file does not say enough."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import PureWindowsPath

from django.db import transaction

from movies.errors import Conflict
from movies.formats.entries import Answers, Question, clean_title
from movies.formats.history import read_history
from movies.formats.limits import Allowance, TooMuchForARequest
from movies.models import Import, ImportRow, Rater
from movies.services.base.memory import gc_paused
from movies.services.catalogue import snapshots
from movies.services.imports import batches, effects, rows, storage

MAX_IMPORTS = 500
MAX_STORED_ROWS = 1_000_000
PRIVATE_NOTE = (
    "Its collections come in private. Films for one that you share go into a private one beside it."
)


@dataclass(frozen=True)
class Preview:
    """An import and its rows, in memory only. `applying.apply_at_once` stores and applies it."""

    batch: Import
    rows: list[ImportRow]


def preview(
    rater: Rater,
    data: bytes,
    filename: str,
    answers: Mapping[str, object] | None = None,
    *,
    overwrite: bool = False,
) -> Preview:
    """Return what importing this file would do. Raises `Question` if the file needs an answer."""
    batch = _new(rater, filename, answers or {})
    batch.overwrite = overwrite
    return Preview(batch, _read(batch, data, Allowance()))


def start(
    rater: Rater, data: bytes, filename: str, answers: Mapping[str, object] | None = None
) -> Import:
    """Store a file as a preview, with the question that comes first, or for a job to read."""
    batch = _new(rater, filename, answers or {})
    new_rows = _read_or_ask(batch, data, Allowance(in_request=True))
    with transaction.atomic():
        batch.upload = data
        batch.save()
        batches.prune_drafts(rater)
        store_rows(batch, new_rows)
        if batch.state == Import.State.READING:
            batches.leave_to_job(batch, "read")
    return batch


def answer(batch: Import, answers: Mapping[str, object], *, in_request: bool = True) -> None:
    """Read the file again with these answers added. An empty answer takes an earlier one back."""
    states = batches.ANSWERABLE if in_request else [Import.State.READING]
    batches.require(batch, *states)
    draft = _new(batch.rater, batch.filename, {**batch.answers, **answers})
    draft.upload = data = bytes(batch.upload)
    new_rows = _read_or_ask(draft, data, Allowance(in_request=in_request))
    with batches.locked(batch, *states):
        draft.pk, draft.created_at = batch.pk, batch.created_at
        draft.save()
        batch.rows.all().delete()
        store_rows(draft, new_rows)
        batch.refresh_from_db()
        if batch.state == Import.State.READING:
            batches.leave_to_job(batch, "read")


def store_rows(batch: Import, new_rows: list[ImportRow]) -> None:
    stored = ImportRow.objects.filter(batch__rater=batch.rater_id).count()
    if stored + len(new_rows) > MAX_STORED_ROWS or batches.of(batch.rater).count() > MAX_IMPORTS:
        raise Conflict(
            f"An account keeps at most {MAX_IMPORTS} imports and {MAX_STORED_ROWS:,} of their rows."
            " Remove some from the list; their ratings stay."
        )
    for row in new_rows:
        row.batch_id = batch.pk
    storage.insert(new_rows)


def _new(rater: Rater, filename: str, answers: Mapping[str, object]) -> Import:
    name = clean_title(PureWindowsPath(filename).name) or "upload"
    return Import(rater=rater, filename=name, answers=Answers.parse(answers).given())


def _read_or_ask(batch: Import, data: bytes, allowance: Allowance) -> list[ImportRow]:
    try:
        return _read(batch, data, allowance)
    except Question as question:
        options = [{"value": value, "label": label} for value, label in question.options]
        batch.question = {"name": question.name, "text": str(question), "options": options}
    except TooMuchForARequest:
        batch.state = Import.State.READING
    return []


@gc_paused()
def _read(batch: Import, data: bytes, allowance: Allowance) -> list[ImportRow]:
    """Return a file's rows, matched and with their effects, and note on the import what it is."""
    history = read_history(data, batch.filename, Answers.parse(batch.answers), allowance)
    snapshot = snapshots.current()
    finder = rows.MembersFinder(snapshot, batch.rater_id)
    new_rows = rows.from_entries(allowance.paced(history.entries), finder)
    batch.state, batch.films_revision = Import.State.PREVIEW, snapshot.films_revision
    batch.source, batch.method = history.source, history.method[:20]
    batch.current, batch.collections = history.current, dict(history.collections)
    batch.notes = [*history.notes, *([PRIVATE_NOTE] if history.collections else [])]
    rows.supersede(batch, new_rows)
    effects.work_out(batch, new_rows, effects.account_of(batch.rater_id))
    return new_rows
