"""What every worker checks every few seconds. Any number may do so at once."""

import itertools
import logging
import time

from django.contrib.sessions.backends.db import SessionStore
from django.db import close_old_connections
from django.db.models.functions import Now
from django.utils.module_loading import import_string

from movies.models import Site

logger = logging.getLogger(__name__)

EVERY_SECONDS = 3
STEPS = [
    "movies.services.operations.upkeep.show_life",
    "movies.services.jobs.queue.recover",
    "movies.services.builds.rebuilds.start_if_due",
    "movies.services.builds.live_trend.refresh_if_due",
    "movies.services.datasets.tasks.tidy_if_due",
    "movies.services.catalogue.artwork.schedule.start_if_due",
    "movies.services.imports.rematching.start_if_due",
    "movies.services.usage.tallies.update",
    "movies.services.connections.syncing.start_if_due",
    "movies.services.updates.schedule.start_if_due",
]
# These delete what has had its time, so now and then is enough.
SWEEPS = [
    "movies.services.catalogue.artwork.showing.forget_expired",
    "movies.services.accounts.attempts.forget_expired",
    "movies.services.base.sent_forms.forget_old",
    "movies.services.connections.posters.forget_old",
    "movies.services.jobs.queue.forget_delivered",
    "movies.services.imports.batches.expire_drafts",
    "movies.services.accounts.invitations.forget_spent",
    "movies.services.jobs.parts.forget_unwanted",
    "movies.services.jobs.queue.forget_old",
    "movies.services.top_lists.files.forget_old",
    "movies.services.usage.tallies.forget_old",
    "movies.services.operations.upkeep.forget_sessions",
]
ROUNDS_PER_SWEEP = 100


def show_life() -> None:
    """Note that a worker is up, so that web processes send it messages."""
    Site.change(worker_seen_at=Now())


def forget_sessions() -> None:
    SessionStore.clear_expired()


def run_once(steps: list[str] = STEPS) -> None:
    for step in steps:
        try:
            close_old_connections()
            import_string(step)()
        except Exception as error:  # the loop has to outlive any outage
            logger.warning("Upkeep step %s failed: %r", step, error)


def run_forever() -> None:
    run_once(STEPS[:1])
    logger.info("The worker is ready for jobs.")
    for number in itertools.count():
        run_once(STEPS if number % ROUNDS_PER_SWEEP else STEPS + SWEEPS)
        time.sleep(EVERY_SECONDS)
