"""Starting data set jobs. They run one at a time, so that no two join the catalogue at once."""

import os
import secrets
import socket
from collections.abc import Callable
from dataclasses import asdict

from django.conf import settings
from django.db import IntegrityError, transaction
from django.db.models import QuerySet
from django.utils import timezone
from filelock import FileLock

from movies.errors import Conflict
from movies.models import Job
from movies.models.jobs import JsonObject
from movies.services.datasets import inventory, removal, uploads
from movies.services.datasets.requests import ImportRequest, RemovalRequest
from movies.services.jobs import queue, runner

KIND = "dataset"
_STARTED = secrets.token_hex(8)


def this_process() -> str:
    """Return a name for this process that no other has, on any host or after any restart."""
    return f"{_STARTED}-{os.getpid()}"


def enqueue(request: ImportRequest | RemovalRequest) -> Job:
    """Queue a request for a worker, and return its job. Two clicks make one job."""
    params = _params(request)
    for job in live():
        if job.params == params:
            return job
    job = queue.enqueue(KIND, params, join_running=False)
    if not job.params:  # every job tidies up first, so one that only does that can take this on
        Job.objects.filter(pk=job.pk, state=Job.State.QUEUED).update(params=params)
        job.refresh_from_db()
    if job.params != params:
        raise Conflict("Another data set is waiting for its turn. Try again when it has begun.")
    return job


def run_here(
    request: ImportRequest | RemovalRequest, show: Callable[[Job], None] = lambda job: None
) -> Job:
    """Carry out a request in this process, and return the finished job.

    A worker may be on another host, so only this process is sure to see the files.
    """
    lock = settings.DATA_DIR / "import.lock"
    with FileLock(lock):
        host = f"{socket.gethostname()} {str(lock)!a}"
        params = {**_params(request), "host": host, "process": this_process()}
        # With the lock free, a job from here is one whose command was killed.
        runner.give_up(live().filter(params__host=host), Job.State.CANCELLED)
        while True:
            for other in live().order_by("id"):
                queue.wait(other, show)
            try:
                with transaction.atomic():
                    # Marked as sent, so that no worker is woken for it.
                    job = Job.objects.create(
                        kind=KIND, key=KIND, params=params, sent_at=timezone.now()
                    )
            except IntegrityError:
                continue
            runner.run(job.pk, show)
            return queue.wait(job, show)


def live() -> QuerySet[Job]:
    return Job.objects.filter(kind=KIND, state__in=Job.LIVE)


def latest() -> Job | None:
    """Return the import or removal that is running, or else the last one."""
    requested = Job.objects.filter(kind=KIND).exclude(params={})
    return requested.filter(state=Job.State.RUNNING).first() or requested.first()


def unanswered(job: Job | None) -> ImportRequest | None:
    """Return the request of a failed upload whose files are still here."""
    if job and job.state == Job.State.FAILED and "import" in job.params:
        request = ImportRequest(**job.params["import"])
        if uploads.pieces(request.upload).exists():
            return request
    return None


def tidy_if_due() -> None:
    """Queue a job to delete the unused rows that a killed or cancelled one has left."""
    is_untidy = removal.has_leftovers() or uploads.expired().exists()
    if is_untidy and not live().exists() and not queue.is_resting(KIND, automatic_only=True):
        queue.enqueue(KIND, automatic=True)


def _params(request: ImportRequest | RemovalRequest) -> JsonObject:
    if isinstance(request, ImportRequest):
        return {"import": asdict(request)}
    inventory.find(request.name)
    return {"remove": asdict(request)}
