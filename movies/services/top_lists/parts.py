"""One part of a file of top lists. Any worker can make any part, and twice does no harm."""

import logging
import threading
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import timedelta

from django.conf import settings
from django.db.models import Q, QuerySet
from django.db.models.functions import Now

from movies.models import Job, TopListPart
from movies.services.builds import rankers
from movies.services.catalogue import snapshots
from movies.services.lists import recommending
from movies.services.lists.listings import Entry
from movies.services.lists.payloads import Data
from movies.services.lists.queries import Filters, Query
from movies.services.ratings import tastes
from movies.services.service_api.lists import Lists
from movies.services.top_lists import lines
from movies.services.top_lists.orders import Order

logger = logging.getLogger(__name__)

TASK = "movies.help_with_top_lists"
UNCLAIMED = Q(claimed_until=None) | Q(claimed_until__lt=Now())
# The thread of this process that works on each job. A second would only queue for the GIL.
_thread_of: dict[int, int] = {}


def free(job_id: int) -> QuerySet[TopListPart]:
    """Parts that nobody has taken, or whose worker has been silent for too long."""
    return TopListPart.objects.filter(UNCLAIMED, job=job_id, job__state__in=Job.LIVE, size=None)


@contextmanager
def turn(job_id: int) -> Iterator[bool]:
    """Whether this is the only thread of its process on the job."""
    is_mine = _thread_of.setdefault(job_id, threading.get_ident()) == threading.get_ident()
    try:
        yield is_mine
    finally:
        if is_mine:
            _thread_of.pop(job_id, None)


def help_with(job_id: int) -> None:
    with turn(job_id) as is_mine:
        while is_mine and make_next(job_id):
            pass


def make_next(job_id: int, alive: Callable[[], None] = lambda: None) -> bool:
    """False if no part was free. `alive` is called for each user, and may raise to stop."""
    part = free(job_id).select_related("job").order_by("number").first()
    if part is None:
        return False
    until = Now() + timedelta(seconds=settings.JOB_LEASE_SECONDS)
    this = TopListPart.objects.filter(pk=part.pk, size=None)
    if this.filter(UNCLAIMED).update(claimed_until=until):
        order = Order(**part.job.params)
        text = lines.body(order.format, _lists(order, part, alive))
        this.update(data=zlib.compress(text, 1), size=len(text))
        logger.debug("Made %s.", part)
    return True


def _lists(order: Order, part: TopListPart, alive: Callable[[], None]) -> Iterator[Data]:
    # The whole file comes from one model, even if another is activated meanwhile.
    snapshot = replace(snapshots.current(), model_version=part.model_version)
    rankers.require(snapshot, order.method)
    service = Lists(snapshot) if order.for_service else None
    query = Query(order.n, method=order.method, filters=service.filters() if service else Filters())

    def pick(entry: Entry) -> Data:
        film, figures = entry.film, {"score": entry.score, "stars": entry.stars}
        if service:
            return {"item": service.items.item_of[film.id], **figures}
        return {"movie": film.id, "title": film.title, "year": film.year, **figures}

    raters = order.raters().filter(pk__range=(part.first_rater, part.last_rater))
    for id, dataset, key, name in raters.values_list(
        "id", "dataset__name", "key", "user__username"
    ):
        alive()
        listing = recommending.recommend(tastes.of(id), query, snapshot)
        who = {"user": key} if service else {"dataset": dataset, "user": name or key}
        yield {**who, "results": [pick(entry) for entry in listing.entries]}
