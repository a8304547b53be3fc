"""Starting and stopping an update of the catalogue, and repeating it weekly."""

from contextlib import suppress
from datetime import UTC, datetime, timedelta
from itertools import takewhile

from django.db import transaction
from django.utils import timezone

from movies.errors import Conflict
from movies.models import Job, UpdateState
from movies.services.base.inputs import check_choice
from movies.services.datasets import tasks
from movies.services.jobs import queue
from movies.services.updates.choices import CHOICES

KIND = "catalogue"
WEEK = timedelta(days=7)
# The wait after a failure doubles with each further one, up to this.
LONGEST_RETRY = timedelta(days=1)


def start(choice: str = "") -> Job:
    """Start an update, or join the one under way. With a choice, it loads that catalogue first.

    The first request also turns on the weekly update.
    """
    if choice:
        check_choice("catalogue", choice, CHOICES)
    with transaction.atomic():
        job = queue.enqueue(KIND, {"choice": choice})
        if choice not in ("", job.params["choice"]):
            raise Conflict("Another update is under way. Stop it first, or wait until it ends.")
        if UpdateState.load().is_weekly is None:
            set_weekly(True)
    return job


def stop() -> None:
    """Cancel the update, and the import that it is waiting for. What it has finished stays."""
    job = latest()
    if job is None or not job.is_live:
        raise Conflict("No update is under way.")
    queue.cancel(job)
    if choice := CHOICES.get(job.params["choice"]):
        for loading in tasks.live().filter(params__import__source=choice.release.name):
            with suppress(Conflict):  # it is too late, and the release is in use
                queue.cancel(loading)


def set_weekly(is_on: bool) -> None:
    UpdateState.change(is_weekly=is_on)


def latest() -> Job | None:
    return Job.objects.filter(kind=KIND).first()


def next_time() -> datetime | None:
    """Return when an update starts by itself, or None if that is off or one is under way."""
    state = UpdateState.load()
    if not state.is_weekly:
        return None
    jobs = list(Job.objects.filter(kind=KIND)[:10])
    if not jobs:
        return timezone.now()
    ended = jobs[0].finished_at
    if ended is None:
        return None
    failures = len(list(takewhile(lambda job: job.state == Job.State.FAILED, jobs)))
    if not failures:
        return ended + WEEK
    retry = ended + min(queue.REST_AFTER_FAILURE * 2 ** (failures - 1), LONGEST_RETRY)
    return max(retry, datetime.fromtimestamp(max(state.pauses.values(), default=0), UTC))


def start_if_due() -> None:
    """Queue the weekly update, or another try at one that failed. This is an upkeep step."""
    due_at = next_time()
    if due_at and due_at <= timezone.now():
        last = latest()
        choice = last.params["choice"] if last and last.state == Job.State.FAILED else ""
        queue.enqueue(KIND, {"choice": choice}, automatic=True)
