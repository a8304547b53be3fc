"""The data set job: an import, a removal, or only tidying up after one."""

import shutil
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import asdict
from typing import Any

from django.conf import settings
from django.db import transaction

from movies.errors import Conflict
from movies.services.builds import rebuilds
from movies.services.datasets import inventory, loading, removal, sources, tasks, uploads
from movies.services.datasets.notes import counted
from movies.services.datasets.orders import Order, Removal
from movies.services.imports import rematching
from movies.services.jobs.runner import Run
from recommender import datasets

DOWNLOADING = 0.3
# In the data folder, for the system's own temporary one may be held in memory.
SCRATCH = "importing"


def run(job: Run) -> dict[str, Any]:
    params = job.job.params
    if params.get("process", tasks.this_process()) != tasks.this_process():
        raise Conflict("The command that began this was stopped. Run it again to finish.")
    shutil.rmtree(settings.DATA_DIR / SCRATCH, ignore_errors=True)
    removal.delete_leftovers(_stage(job, "Clearing old rows"))
    result = {}
    if "import" in params:
        result = _import(job, Order(**params["import"]))
    elif "remove" in params:
        result = _remove(job, Removal(**params["remove"]))
    uploads.delete(uploads.expired())
    return result


def _stage(job: Run, stage: str, start: float = 0, end: float = 0) -> Callable[[float], None]:
    return lambda done: job.report(start + (end - start) * done, stage)


def _import(job: Run, order: Order) -> dict[str, Any]:
    downloads = order.source not in ("", *datasets.NAMES)
    start = DOWNLOADING if downloads else 0
    scratch = settings.DATA_DIR / SCRATCH / f"{job.job.pk}-{job.job.attempts}"
    scratch.mkdir(parents=True)
    with ExitStack() as stack:
        stack.callback(shutil.rmtree, scratch, ignore_errors=True)
        fetching = _stage(job, "Downloading" if downloads else "Fetching the files", 0, start)
        source = sources.gather(order, scratch, stack, fetching)
        outcome = loading.load(
            source, order, scratch, lambda done, stage: _stage(job, stage, start, 1)(done)
        )
    uploads.delete(uploads.pieces(order.upload))
    removal.delete_leftovers(_stage(job, "Deleting replaced ratings", 0.96, 1))
    if matched := rematching.catch_up(_stage(job, "Matching members' imports", 1, 1)):
        outcome.notes.append(f"Found the film for {counted(matched, 'row')} of members' imports.")
    total = outcome.films_added + outcome.films_joined
    what = counted(total, "film")
    if outcome.ratings:
        what = f"{counted(outcome.ratings, 'rating')} by {counted(outcome.raters, 'rater')}, {what}"
    summary = f"Imported {outcome.name}: {what} ({outcome.films_added:,} new to the catalogue)."
    return {**asdict(outcome), "summary": summary}


def _remove(job: Run, wish: Removal) -> dict[str, Any]:
    with transaction.atomic():
        dataset = inventory.find(wish.name)
        ratings = removal.retire(dataset)
        rebuild = rebuilds.request(after_import=True).pk if wish.rebuild else None
    removal.delete_leftovers(_stage(job, "Deleting ratings", 0, 0.9))
    summary = f"Removed {wish.name} and its {counted(ratings, 'rating')}."
    if wish.with_films:
        source = dataset.details.get("ids", dataset.name)
        deleted = removal.delete_unused_films(source, _stage(job, "Deleting films", 0.9, 1))
        summary += f" Deleted {counted(deleted, 'film')} that nothing else uses."
    else:
        summary += " Its films stay in the catalogue."
    return {"name": wish.name, "summary": summary, "notes": [], "rebuild": rebuild}
