"""Claiming one job and running its handler, under a lease."""

import logging
import os
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import NoReturn

from django.db import (
    DatabaseError,
    IntegrityError,
    InterfaceError,
    OperationalError,
    connection,
    transaction,
)
from django.db.models import F, QuerySet
from django.utils import timezone
from django.utils.module_loading import import_string

from movies.errors import UserError
from movies.models import Job, Site
from movies.models.jobs import JsonObject
from movies.services.jobs import leases
from movies.services.jobs.leases import Lease, Stopped

logger = logging.getLogger(__name__)

# The handlers are named rather than imported, since most need libraries that are slow to load.
HANDLERS = {
    "rebuild": "movies.services.builds.job.run",
    "dataset": "movies.services.datasets.job.run",
    "import": "movies.services.imports.job.run",
    "rematch": "movies.services.imports.rematching.run",
    "catalogue": "movies.services.updates.job.run",
    "artwork": "movies.services.catalogue.artwork.job.run",
    "sync": "movies.services.connections.syncing.run",
    "top_lists": "movies.services.top_lists.job.run",
}
HAND_BACK_SECONDS = 4
_runs: set["Run"] = set()


class Run:
    """One attempt at a job. A handler takes this and returns the job's result."""

    def __init__(self, job: Job, show: Callable[[Job], None]) -> None:
        self.job = job
        self._show = show
        self._lease = Lease(self._renew)

    def report(self, progress: float | None = None, stage: str | None = None) -> None:
        """Note progress (0 to 1), cheaply. Raises `Stopped` if the work should end."""
        self._lease.check()
        if progress is not None:
            self.job.progress = progress
        if stage is not None:
            self.job.stage = stage
        self._show(self.job)

    def commit(self, result: JsonObject) -> None:
        """Pass the point of no return, and record the result so far.

        Call this in the transaction that makes the job's work count. From then on the job cannot
        be cancelled, and a later attempt finds `job.committed` and `job.result` to go on from.
        """
        if not self._mine().update(committed=True, result=result):
            raise Stopped
        self.job.committed, self.job.result = True, result

    def succeed(self, result: JsonObject) -> None:
        """Mark the job as done, or raise `Stopped` if it is no longer this attempt's.

        Call it inside the transaction that publishes the work, so that both happen or neither does.
        """
        if not self._end(Job.State.SUCCEEDED, result=result, progress=1, stage=""):
            raise Stopped

    def _mine(self) -> QuerySet[Job]:
        return Job.objects.filter(pk=self.job.pk, attempts=self.job.attempts, state="running")

    def _end(self, state: str, **values: object) -> bool:
        return bool(self._mine().update(state=state, finished_at=timezone.now(), **values))

    def _renew(self) -> int:
        return self._mine().update(
            lease_until=leases.next_end(), progress=self.job.progress, stage=self.job.stage
        )

    def perform(self) -> None:
        """Call the job's handler, and record how it ended."""
        _runs.add(self)
        try:
            with self._lease:
                self._handle()
        except (OperationalError, InterfaceError) as error:
            # A restart or a deadlock is not the job's fault: the lease runs out, and it is retried.
            logger.warning("The database failed %s: %s", self.job, error)
            connection.close()
            with suppress(OperationalError, InterfaceError):
                self._mine().update(error=f"The database failed: {error}")
        finally:
            _runs.discard(self)

    def _handle(self) -> None:
        try:
            result = import_string(HANDLERS[self.job.kind])(self)
            self._end(Job.State.SUCCEEDED, result=result, progress=1, stage="")
            logger.info("Finished %s.", self.job)
        except Stopped:
            logger.info("Stopped %s.", self.job)
        except UserError as error:
            logger.info("Refused %s: %s", self.job, error)
            self._end(Job.State.FAILED, error=str(error))
        except KeyboardInterrupt:
            give_up(self._mine(), Job.State.CANCELLED)
            raise
        except (OperationalError, InterfaceError):
            raise
        except Exception as error:
            logger.error("Failed %s: %s", self.job, error, exc_info=not isinstance(error, OSError))
            self._end(Job.State.FAILED, error=f"{type(error).__name__}: {error}")


def run(job_id: int, show: Callable[[Job], None] = lambda job: None) -> bool:
    """Claim a job and do it. False if it is not there for the taking, as on a second delivery."""
    try:
        with transaction.atomic():
            claimed = Job.objects.filter(pk=job_id, state=Job.State.QUEUED).update(
                state=Job.State.RUNNING,
                attempts=F("attempts") + 1,
                error="",
                started_at=timezone.now(),
                lease_until=leases.next_end(),
            )
            job = Job.objects.get(pk=job_id) if claimed else None
    except IntegrityError:
        # Another job with its key is running. This one is sent again as soon as that ends.
        Job.objects.filter(pk=job_id).update(sent_at=None)
        return False
    if job:
        logger.info("Started %s, attempt %s.", job, job.attempts)
        Run(job, show).perform()
    return bool(job)


def running_here() -> list[int]:
    """Return the ids of the jobs that this process is running."""
    return [each.job.pk for each in list(_runs)]


def requeue(job: QuerySet[Job], **values: object) -> None:
    """Put a job whose worker has stopped back in the queue, unless a later one is waiting."""
    try:
        with transaction.atomic():
            job.update(state=Job.State.QUEUED, sent_at=None, progress=0, stage="", **values)
    except IntegrityError:
        error = "Its worker stopped, and a later job takes its place."
        give_up(job, Job.State.FAILED, error)


def give_up(jobs: QuerySet[Job], state: str, error: str = "") -> None:
    """End jobs that will not be run again.

    One that has committed has had its effect, so it counts as succeeded whatever stopped it.
    """
    now = timezone.now()
    jobs.filter(committed=False).update(state=state, error=error, finished_at=now)
    jobs.filter(committed=True).update(state=Job.State.SUCCEEDED, error="", finished_at=now)


def hand_back_and_exit() -> NoReturn:
    """End this process now. Its jobs go to the next worker, with no wait for their leases."""

    def hand_back() -> None:
        with suppress(DatabaseError, InterfaceError):
            for each in list(_runs):
                each._lease.let_go()  # or its handler would take this for a cancellation
                requeue(each._mine())
            Site.change(worker_seen_at=None)  # any other worker soon sets it again

    # In a thread: the signal may have caught this one inside a transaction.
    thread = threading.Thread(target=hand_back, daemon=True)
    thread.start()
    thread.join(HAND_BACK_SECONDS)
    os._exit(0)
