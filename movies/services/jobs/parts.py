"""Splitting a job into parts that any worker can make.

A job's handler calls `share_out`, which stores the parts as rows, invites every worker to help,
and makes parts itself until none is left. So a job finishes alone where there is no other worker,
and a worker that is lost costs only the part that it held.
"""

import logging
import math
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field

from django.db import transaction
from django.db.models import F, Q, QuerySet
from django.db.models.functions import Now
from django.utils.module_loading import import_string

from movies.models import Job, JobPart
from movies.models.jobs import JsonObject
from movies.services.jobs import leases, queue
from movies.services.jobs.leases import Lease, Stopped
from movies.services.jobs.runner import Run

logger = logging.getLogger(__name__)

TASK = "movies.help_with_job"
# For each stage, the function that makes one part. It takes the `JobPart` and a function to call
# often, which raises if the work should end, and it returns an `Output`.
MAKERS = {"top_lists": "movies.services.top_lists.job.make_part"}
# Few enough that no other job waits behind them. They are repeated for workers that were busy.
INVITATIONS = 16
INVITE_EVERY_SECONDS = 5
UNCLAIMED = Q(lease_until=None) | Q(lease_until__lt=Now())

_thread_of_job: dict[int, int] = {}


@dataclass(frozen=True)
class Output:
    """What making a part gives: its bytes, and a few facts about them."""

    data: bytes
    result: JsonObject = field(default_factory=dict)


def share_out(
    run: Run,
    stage: str,
    plan: Callable[[], Iterable[JsonObject]],
    progress: Callable[[float], None],
) -> QuerySet[JobPart]:
    """Have every part of one stage made, and return them in order.

    `plan` gives each part's parameters. A second attempt at the job does not call it, and keeps
    the parts that the first one finished.
    """
    job = run.job
    parts = JobPart.objects.filter(job=job, stage=stage).order_by("number")
    if not parts.exists():
        JobPart.objects.bulk_create(
            JobPart(job=job, stage=stage, number=number, params=params)
            for number, params in enumerate(plan())
        )
    total, invited_at = parts.count(), -math.inf
    with _only_thread_on(job.pk):
        while waiting := parts.filter(data=None).count():
            progress(1 - waiting / total)
            if time.monotonic() - invited_at > INVITE_EVERY_SECONDS:
                _invite_workers(job.pk)
                invited_at = time.monotonic()
            if not make_next(job.pk):
                time.sleep(0.05)
    return parts


def help_with(job_id: int) -> None:
    """Make another worker's parts for as long as any is free."""
    with _only_thread_on(job_id) as is_only_thread:
        while is_only_thread and make_next(job_id):
            pass


def make_next(job_id: int) -> bool:
    """Make the first free part of a job. Returns False if there is none."""
    with transaction.atomic():
        free = _free(job_id).select_for_update(skip_locked=True, of=["self"])
        part = free.select_related("job").order_by("pk").first()
        if part is None:
            return False
        JobPart.objects.filter(pk=part.pk).update(
            lease_until=leases.next_end(), attempts=F("attempts") + 1
        )
    mine = _unmade(job_id).filter(pk=part.pk, attempts=part.attempts + 1)
    with suppress(Stopped), Lease(lambda: mine.update(lease_until=leases.next_end())) as lease:
        output = import_string(MAKERS[part.stage])(part, lease.check)
        mine.update(data=output.data, result=output.result)
        logger.debug("Made %s.", part)
    return True


def forget_unwanted() -> None:
    """Delete the parts of jobs that failed or were cancelled."""
    JobPart.objects.filter(job__state__in=Job.UNSUCCESSFUL).delete()


def _unmade(job_id: int) -> QuerySet[JobPart]:
    return JobPart.objects.filter(job=job_id, job__state__in=Job.LIVE, data=None)


def _free(job_id: int) -> QuerySet[JobPart]:
    return _unmade(job_id).filter(UNCLAIMED)


@contextmanager
def _only_thread_on(job_id: int) -> Iterator[bool]:
    """Say whether no other thread of this process is on the job. A second would gain nothing."""
    this_thread = threading.get_ident()
    is_only_thread = _thread_of_job.setdefault(job_id, this_thread) == this_thread
    try:
        yield is_only_thread
    finally:
        if is_only_thread:
            _thread_of_job.pop(job_id, None)


def _invite_workers(job_id: int) -> None:
    for _ in range(min(INVITATIONS, _free(job_id).count() - 1)):
        if not queue.send(TASK, job_id):
            break
