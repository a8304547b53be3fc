"""The job behind a file of top lists: it splits the users, invites every worker, and joins in.

Parts live in rows, and a message only asks a worker to help. So the job needs no result backend,
and finishes by itself where there is no other worker, or a message or a worker is lost.
"""

import logging
import math
import time
from typing import Any

from celery import group
from django.conf import settings
from django.db.models import Sum
from django.utils.module_loading import import_string

from movies.models import Job, TopListPart
from movies.services.base import sql
from movies.services.builds import rankers
from movies.services.catalogue import snapshots
from movies.services.jobs import queue
from movies.services.jobs.runner import Run
from movies.services.top_lists import lines, orders, parts
from movies.services.top_lists.orders import Order

logger = logging.getLogger(__name__)

# A part should take about a second: long beside its queries, and short beside a lease.
MAX_USERS_A_PART = 500
MAX_PICKS_A_PART = 25_000
MIN_USERS_A_PART = 25
FEWEST_PARTS = 32
# Few, so that no other job waits behind them; repeated, for workers that were busy or are new.
INVITATIONS = 16
INVITE_EVERY_SECONDS = 5


def run(job: Run) -> dict[str, Any]:
    orders.forget_old()
    order = Order(**job.job.params)
    mine = TopListPart.objects.filter(job=job.job)
    if not mine.exists():  # a second attempt keeps what the first one finished
        _plan(job.job, order)
    total, invited_at = mine.count(), -math.inf
    with parts.turn(job.job.pk):
        while waiting := mine.filter(size=None).count():
            job.report(1 - waiting / total, "Ranking")
            if time.monotonic() - invited_at > INVITE_EVERY_SECONDS:
                _invite_workers(job.job.pk)
                invited_at = time.monotonic()
            if not parts.make_next(job.job.pk, job.report):
                time.sleep(0.05)
    sums = mine.aggregate(users=Sum("users", default=0), size=Sum("size", default=0))
    return {
        "users": sums["users"],
        "bytes": len(lines.header(order.format, order.for_service)) + sums["size"],
        "parts": total,
        "model_version": mine.values_list("model_version", flat=True).first(),
    }


def _plan(job: Job, order: Order) -> None:
    version = rankers.require(snapshots.current(), order.method).version
    rater_ids = list(order.raters().values_list("pk", flat=True))
    size = min(MAX_USERS_A_PART, MAX_PICKS_A_PART // order.n, len(rater_ids) // FEWEST_PARTS)
    TopListPart.objects.bulk_create(
        TopListPart(
            job=job,
            number=number,
            model_version=version,
            first_rater=batch[0],
            last_rater=batch[-1],
            users=len(batch),
        )
        for number, batch in enumerate(sql.batches(rater_ids, max(MIN_USERS_A_PART, size)))
    )


def _invite_workers(job_id: int) -> None:
    wanted = min(INVITATIONS, parts.free(job_id).count() - 1)
    if wanted < 1 or not queue.worker_is_up():
        return
    app = import_string(settings.CELERY_APP)
    try:
        group([app.signature(parts.TASK, [job_id]) for _ in range(wanted)], app=app).apply_async()
    except Exception as error:  # each transport raises its own kinds
        logger.warning("Could not share out the top lists: %r", error)
