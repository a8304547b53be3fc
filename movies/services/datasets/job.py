"""The data set job: an import, a removal, or only tidying up after one.

It can be run again from any point. Up to its one committing transaction nothing that it writes is
in use, and a new attempt starts afresh. After that, a new attempt stores any facts that are
still due, and finishes tidying up.
"""

import shutil
from collections.abc import Callable
from contextlib import ExitStack

from django.conf import settings
from django.db import transaction

from movies.errors import Conflict
from movies.formats.datasets.options import NeedsAnswer
from movies.models import Job
from movies.models.jobs import JsonObject
from movies.services.builds import rebuilds
from movies.services.catalogue import snapshots
from movies.services.curation import twins
from movies.services.datasets import (
    fact_writes,
    inventory,
    loading,
    removal,
    sources,
    tasks,
    uploads,
)
from movies.services.datasets.requests import ImportRequest, RemovalRequest
from movies.services.imports import rematching
from movies.services.jobs.runner import Run
from movies.text import counted

DOWNLOADING = 0.3  # its share of the progress bar
# In the data folder, for the system's own temporary one may be held in memory.
SCRATCH = "importing"


def run(attempt: Run) -> JsonObject:
    params = attempt.job.params
    if not attempt.job.committed:
        if params.get("process", tasks.this_process()) != tasks.this_process():
            raise Conflict("The command that began this was stopped. Run it again to finish.")
        shutil.rmtree(settings.DATA_DIR / SCRATCH, ignore_errors=True)
        fact_writes.write_due(_stage(attempt, "Finishing an earlier import"))
        removal.delete_leftovers(_stage(attempt, "Clearing old rows"))
    result: JsonObject = {}
    if "import" in params:
        result = _import(attempt, ImportRequest(**params["import"]))
    elif "remove" in params:
        result = _remove(attempt, RemovalRequest(**params["remove"]))
    uploads.delete(uploads.expired())
    return result


def _stage(attempt: Run, stage: str, start: float = 0, end: float = 0) -> Callable[[float], None]:
    """Return a function that reports a stage's progress on its own stretch of the job's bar."""
    return lambda done: attempt.report(start + (end - start) * done, stage)


def _import(attempt: Run, request: ImportRequest) -> JsonObject:
    if not attempt.job.committed:
        try:
            _load(attempt, request)
        except NeedsAnswer as question:
            Job.objects.filter(pk=attempt.job.pk).update(result={"options": question.options})
            raise
    result = attempt.job.result
    uploads.delete(uploads.pieces(request.upload))
    fact_writes.write_due(_stage(attempt, "Storing facts and people", 0.93, 0.97))
    # The model learns from the facts too, so it waits for them.
    rebuild = rebuilds.request(after_import=True).pk if request.rebuild else None
    removal.delete_leftovers(_stage(attempt, "Deleting replaced ratings", 0.97, 1))
    notes = list(result["notes"])
    if matched := rematching.catch_up(_stage(attempt, "Matching members' imports", 1, 1)):
        notes.append(f"Found the film for {counted(matched, 'row')} of members' imports.")
    if pairs := _twins_of_newest(result["films_added"]):
        notes.append(
            f"There may now be {counted(len(pairs), 'film')} listed twice, such as"
            f" {pairs[0].film} and {pairs[0].twin}. See “Likely twins” in the admin."
        )
    return {**result, "notes": notes, "rebuild": rebuild}


def _twins_of_newest(count: int) -> list[twins.Twins]:
    """Return the surer twins that pair one of the last `count` films with an earlier one."""
    snapshot = snapshots.current()
    if not 0 < count < len(snapshot.catalogue):
        return []
    first_new = snapshot.catalogue.ids[-count]
    pairs = [pair for pair in twins.likely(snapshot) if pair.reason.is_strong]
    return [pair for pair in pairs if (pair.film.id < first_new) != (pair.twin.id < first_new)]


def _load(attempt: Run, request: ImportRequest) -> None:
    start = DOWNLOADING if request.is_download else 0
    scratch = settings.DATA_DIR / SCRATCH / f"{attempt.job.pk}-{attempt.job.attempts}"
    scratch.mkdir(parents=True)
    with ExitStack() as stack:
        stack.callback(shutil.rmtree, scratch, ignore_errors=True)
        fetching = "Downloading" if request.is_download else "Fetching the files"
        loading.load(
            sources.gather(request, scratch, stack, _stage(attempt, fetching, 0, start)),
            request,
            scratch,
            report=lambda done, stage: _stage(attempt, stage, start, 1)(done),
            commit=attempt.commit,
        )


def _remove(attempt: Run, request: RemovalRequest) -> JsonObject:
    if not attempt.job.committed:
        with transaction.atomic():
            ratings = removal.retire(inventory.find(request.name), with_films=request.with_films)
            summary = f"Removed {request.name} and its {counted(ratings, 'rating')}."
            if not request.with_films:
                summary += " Its films stay in the catalogue, with their facts."
            rebuild = rebuilds.request(after_import=True).pk if request.rebuild else None
            attempt.commit(
                {"name": request.name, "summary": summary, "notes": [], "rebuild": rebuild}
            )
    result = dict(attempt.job.result)
    deleted = removal.delete_leftovers(_stage(attempt, "Deleting its rows", 0, 1))
    if request.with_films:
        # An earlier attempt may have deleted some, and then their number is not known.
        films = counted(deleted, "film") if attempt.job.attempts == 1 else "its films"
        result["summary"] += f" Deleted {films} that nothing else uses, and the facts that it gave."
    return result
