"""The Celery worker's side: a task that runs any job, one that helps with it, and upkeep."""

import threading

from celery import shared_task
from celery.signals import setup_logging, worker_ready, worker_shutting_down
from django.db import close_old_connections

from movies.services.jobs import parts, queue, runner
from movies.services.operations import upkeep


@shared_task(name=queue.TASK)
def run_job(job_id: int) -> None:
    close_old_connections()
    runner.run(job_id)


@shared_task(name=parts.TASK)
def help_with_job(job_id: int) -> None:
    close_old_connections()
    parts.help_with(job_id)


@setup_logging.connect
def keep_django_logging(**_: object) -> None:
    """Do nothing. Celery leaves the loggers alone once this signal has a receiver."""


@worker_ready.connect
def start_upkeep(**_: object) -> None:
    # A thread, not Celery beat: no third process, and it runs while the worker is busy.
    threading.Thread(target=upkeep.run_forever, name="upkeep", daemon=True).start()


@worker_shutting_down.connect
def stop_at_once(**_: object) -> None:
    # Celery would wait for the running jobs, which can take minutes.
    runner.hand_back_and_exit()
