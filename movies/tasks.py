"""The Celery worker's side: one task that runs any job, and a clock for upkeep."""

import threading
from typing import Any

from celery import shared_task
from celery.signals import setup_logging, worker_ready, worker_shutting_down
from django.db import close_old_connections

from movies.services.jobs import queue, runner
from movies.services.operations import upkeep
from movies.services.top_lists import parts


@shared_task(name=queue.TASK)
def run_job(job_id: int) -> None:
    close_old_connections()
    runner.run(job_id)


@shared_task(name=parts.TASK)
def help_with_top_lists(job_id: int) -> None:
    close_old_connections()
    parts.help_with(job_id)


@setup_logging.connect
def keep_django_logging(**_: Any) -> None:
    """Celery leaves the loggers alone once this signal has a receiver."""


@worker_ready.connect
def start_upkeep(**_: Any) -> None:
    # A thread, not Celery beat: no third process, and it runs while the worker is busy.
    threading.Thread(target=upkeep.run_forever, name="upkeep", daemon=True).start()


@worker_shutting_down.connect
def stop_at_once(**_: Any) -> None:
    # Celery would wait for the running jobs, which can take minutes.
    runner.hand_back_and_exit()
