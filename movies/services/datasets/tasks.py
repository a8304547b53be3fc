"""Starting data set jobs. They run one at a time, so that no two join the catalogue at once."""

import os
import secrets
import socket
from collections.abc import Callable
from dataclasses import asdict
from typing import Any

from django.conf import settings
from django.db import IntegrityError, transaction
from django.db.models import QuerySet
from django.utils import timezone
from filelock import FileLock

from movies.errors import Conflict
from movies.models import Job
from movies.services.datasets import inventory, removal, uploads
from movies.services.datasets.orders import Order, Removal
from movies.services.jobs import queue, runner

KIND = "dataset"
_STARTED = secrets.token_hex(8)


def this_process() -> str:
    return f"{_STARTED}-{os.getpid()}"


def request(wish: Order | Removal) -> Job:
    """Leave it to a worker. Two clicks make one job."""
    params = _params(wish)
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


def run_here(wish: Order | Removal, show: Callable[[Job], None] = lambda job: None) -> Job:
    """Do it in this process, which alone is sure to see the files. Returns the finished job."""
    lock = settings.DATA_DIR / "import.lock"
    with FileLock(lock):
        host = f"{socket.gethostname()} {str(lock)!a}"
        params = {**_params(wish), "host": host, "process": this_process()}
        # With the lock free, a job from here is one whose command was killed.
        live().filter(params__host=host).update(
            state=Job.State.CANCELLED, finished_at=timezone.now()
        )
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
    """The import or removal that is running, or else the last one."""
    asked = Job.objects.filter(kind=KIND).exclude(params={})
    return asked.filter(state=Job.State.RUNNING).first() or asked.first()


def unanswered(job: Job | None) -> Order | None:
    """The order of a failed upload whose files are still here."""
    if job and job.state == Job.State.FAILED and "import" in job.params:
        order = Order(**job.params["import"])
        if uploads.pieces(order.upload).exists():
            return order
    return None


def tidy_if_due() -> None:
    """After a kill or a cancel, rows that nothing uses are left to delete."""
    is_untidy = removal.has_leftovers() or uploads.expired().exists()
    if is_untidy and not live().exists() and not queue.is_resting(KIND, automatic_only=True):
        queue.enqueue(KIND, automatic=True)


def _params(wish: Order | Removal) -> dict[str, Any]:
    if isinstance(wish, Order):
        return {"import": asdict(wish)}
    inventory.find(wish.name)
    return {"remove": asdict(wish)}
