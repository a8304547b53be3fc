"""Queueing, watching and cancelling background work."""

import logging
import sqlite3
import time
from collections.abc import Callable
from contextlib import closing
from datetime import timedelta

from django.conf import settings
from django.db import IntegrityError, transaction
from django.db.models import F, Q
from django.db.models.functions import Now
from django.utils import timezone
from django.utils.module_loading import import_string

from movies.errors import Conflict
from movies.models import Job, Site
from movies.models.jobs import JsonObject
from movies.services.jobs import runner

logger = logging.getLogger(__name__)

TASK = "movies.run_job"
MAX_ATTEMPTS = 3  # that are cut short; one that a worker hands back is not counted
RESEND_AFTER = timedelta(seconds=10)
WORKER_SILENCE = timedelta(seconds=20)
REST_AFTER_FAILURE = timedelta(minutes=10)
KEEP_FINISHED = timedelta(days=30)
# How long a command leaves a job for a worker before it does the work itself.
PATIENCE_SECONDS = 4


def enqueue(
    kind: str,
    params: JsonObject | None = None,
    *,
    key: str = "",
    automatic: bool = False,
    join_running: bool = True,
) -> Job:
    """Queue a job, or return the one with this key that is already on its way."""
    key = key or kind
    states = Job.LIVE if join_running else [Job.State.QUEUED]
    while True:
        if job := Job.objects.filter(key=key, state__in=states).first():
            if job.automatic and not automatic:
                Job.objects.filter(pk=job.pk).update(automatic=False)
            return job
        try:
            with transaction.atomic():
                job = Job.objects.create(
                    kind=kind, key=key, params=params or {}, automatic=automatic
                )
        except IntegrityError:
            continue  # another request queued it first
        logger.info("Queued %s.", job)
        transaction.on_commit(lambda: wake(job))  # noqa: B023 - the loop ends here
        return job


def is_under_way(key: str) -> bool:
    """Say whether a job with this key is queued or running."""
    return Job.objects.filter(key=key, state__in=Job.LIVE).exists()


def is_resting(kind: str, *, automatic_only: bool = False) -> bool:
    """Say whether the last job of this kind failed or was cancelled a short while ago.

    Whatever starts jobs by itself asks this first, so that a lasting fault does not become a loop.
    With `automatic_only`, the end of a job that someone asked for is no reason to rest.
    """
    last = Job.objects.filter(kind=kind).first()
    if last is None or last.finished_at is None or last.state not in Job.UNSUCCESSFUL:
        return False
    counts = last.automatic or not automatic_only
    return counts and timezone.now() < last.finished_at + REST_AFTER_FAILURE


def wake(job: Job) -> bool:
    """Tell a worker about a job. If the broker is down, `recover` tries again."""
    was_sent = send(TASK, job.pk)
    if was_sent:
        Job.objects.filter(pk=job.pk).update(sent_at=timezone.now())
    return was_sent


def send(task: str, job_id: int) -> bool:
    """Send the workers a Celery message about a job, and say whether that worked."""
    if not worker_is_up():
        return False
    try:
        import_string(settings.CELERY_APP).send_task(task, args=[job_id])
    except Exception as error:  # each transport raises its own kinds
        logger.warning("Could not send job %s to the broker: %r", job_id, error)
        return False
    return True


def worker_is_up() -> bool:
    return Site.objects.filter(worker_seen_at__gt=Now() - WORKER_SILENCE).exists()


def cancel(job: Job) -> None:
    """Stop a job, unless it has ended or has passed its point of no return."""
    live = Job.objects.filter(pk=job.pk, state__in=Job.LIVE, committed=False)
    live.update(state=Job.State.CANCELLED, finished_at=timezone.now())
    job.refresh_from_db()
    if job.is_live:
        raise Conflict("It is too late to cancel: the change is made, and the job is finishing.")
    if job.state != Job.State.CANCELLED:
        raise Conflict(f"The {job.kind} has already {job.state}.")


def wait(job: Job, show: Callable[[Job], None] = lambda job: None) -> Job:
    """Follow a job to its end, and run it here if no worker takes it."""
    patient_until = time.monotonic() + (PATIENCE_SECONDS if worker_is_up() else 0)
    while True:
        release_lost()
        job.refresh_from_db()
        show(job)
        if not job.is_live:
            return job
        unclaimed = job.state == Job.State.QUEUED and time.monotonic() >= patient_until
        # The claim fails while another job with this key is ahead of it.
        if not (unclaimed and runner.run(job.pk, show)):
            time.sleep(0.1)


def recover() -> None:
    """Send again whatever is waiting, for a message or a worker may have been lost."""
    release_lost()
    now = timezone.now()
    running = Job.objects.filter(state=Job.State.RUNNING).values("key")
    waiting = Job.objects.filter(state=Job.State.QUEUED).exclude(key__in=running)
    for job in waiting.filter(Q(sent_at=None) | Q(sent_at__lt=now - RESEND_AFTER)).order_by("id"):
        if not wake(job):
            break


def forget_old() -> None:
    Job.objects.filter(finished_at__lt=timezone.now() - KEEP_FINISHED).delete()


def release_lost() -> None:
    """Queue again the jobs whose worker stopped renewing its lease."""
    # By the database's clock, as hosts' clocks may differ.
    lost = Job.objects.filter(state=Job.State.RUNNING, lease_until__lt=Now())
    for job in lost.exclude(pk__in=runner.running_here()):
        logger.warning("Attempt %s at %s was cut short.", job.attempts, job)
        this = lost.filter(pk=job.pk)
        if job.losses + 1 >= MAX_ATTEMPTS:
            error = f"Its worker stopped {MAX_ATTEMPTS} times. It may be short of memory."
            runner.give_up(this, Job.State.FAILED, job.error or error)
        else:
            runner.requeue(this, losses=F("losses") + 1)


def forget_delivered() -> None:
    """Delete the messages that the SQLite broker has delivered, which it never does itself."""
    if settings.BROKER_FILE and settings.BROKER_FILE.exists():
        with closing(sqlite3.connect(settings.BROKER_FILE, timeout=10)) as broker, broker:
            broker.execute("DELETE FROM kombu_message WHERE NOT visible")
