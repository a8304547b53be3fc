"""Running one job under a lease."""

import logging
import os
import threading
from collections.abc import Callable
from contextlib import suppress
from datetime import timedelta
from typing import Any, NoReturn

from django.conf import settings
from django.db import (
    DatabaseError,
    IntegrityError,
    InterfaceError,
    OperationalError,
    connection,
    transaction,
)
from django.db.models import Expression, F, QuerySet
from django.db.models.functions import Now
from django.utils import timezone
from django.utils.module_loading import import_string

from movies.errors import UserError
from movies.models import Job, Site

logger = logging.getLogger(__name__)

# Named, not imported: most need libraries that a web process should not load.
HANDLERS = {
    "rebuild": "movies.services.builds.job.run",
    "dataset": "movies.services.datasets.job.run",
    "rematch": "movies.services.imports.rematching.run",
    "artwork": "movies.services.catalogue.artwork.job.run",
    "top_lists": "movies.services.top_lists.job.run",
}
BEAT_SECONDS = 0.5
HAND_BACK_SECONDS = 4
_runs: set["Run"] = set()


class Stopped(Exception):
    """The job was cancelled, or another worker has taken it over."""


class Run:
    """One attempt at a job. A handler takes this and returns the job's result."""

    def __init__(self, job: Job, show: Callable[[Job], None]) -> None:
        self.job = job
        self._show = show
        self._stopped = False
        self._over = threading.Event()

    def report(self, progress: float | None = None, stage: str | None = None) -> None:
        """Note progress (0 to 1), cheaply. Raises `Stopped` if the work should end."""
        if self._stopped:
            raise Stopped
        if progress is not None:
            self.job.progress = progress
        if stage is not None:
            self.job.stage = stage
        self._show(self.job)

    def succeed(self, result: dict[str, Any]) -> None:
        """Finish. In a transaction, this ties its writes to still owning the job."""
        if not self._end(Job.State.SUCCEEDED, result=result, progress=1, stage=""):
            raise Stopped

    def _mine(self) -> QuerySet[Job]:
        return Job.objects.filter(pk=self.job.pk, attempts=self.job.attempts, state="running")

    def _end(self, state: str, **values: Any) -> bool:
        return bool(self._mine().update(state=state, finished_at=timezone.now(), **values))

    def _beat(self) -> None:
        while not self._stopped and not self._over.wait(BEAT_SECONDS):
            try:
                self._stopped = not self._mine().update(
                    lease_until=_lease_end(), progress=self.job.progress, stage=self.job.stage
                )
            except (DatabaseError, InterfaceError) as error:
                logger.warning("Could not renew the lease of %s: %s", self.job, error)
                connection.close()
        connection.close()

    def perform(self) -> None:
        heart = threading.Thread(target=self._beat, daemon=True)
        heart.start()
        _runs.add(self)
        try:
            self._handle()
        except (OperationalError, InterfaceError) as error:
            # A restart or a deadlock is not the job's fault: the lease runs out, and it is retried.
            logger.warning("The database failed %s: %s", self.job, error)
            connection.close()
            with suppress(OperationalError, InterfaceError):
                self._mine().update(error=f"The database failed: {error}")
        finally:
            self._over.set()
            heart.join(5)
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
            self._end(Job.State.CANCELLED)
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
                lease_until=_lease_end(),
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
    return [each.job.pk for each in list(_runs)]


def requeue(job: QuerySet[Job], **values: Any) -> None:
    try:
        with transaction.atomic():
            job.update(state=Job.State.QUEUED, sent_at=None, progress=0, stage="", **values)
    except IntegrityError:
        error = "Its worker stopped, and a later job takes its place."
        job.update(state=Job.State.FAILED, error=error, finished_at=timezone.now())


def hand_back_and_exit() -> NoReturn:
    """End this process now. Its jobs go to the next worker, with no wait for their leases."""

    def hand_back() -> None:
        with suppress(DatabaseError, InterfaceError):
            for each in list(_runs):
                each._over.set()  # or its handler would take this for a cancellation
                requeue(each._mine())
            Site.change(worker_seen_at=None)  # any other worker soon sets it again

    # In a thread: the signal may have caught this one inside a transaction.
    thread = threading.Thread(target=hand_back, daemon=True)
    thread.start()
    thread.join(HAND_BACK_SECONDS)
    os._exit(0)


def _lease_end() -> Expression:
    return Now() + timedelta(seconds=settings.JOB_LEASE_SECONDS)
