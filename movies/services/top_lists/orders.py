"""Asking for a file of top lists, and reading it."""

import zlib
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from datetime import timedelta

from django.db.models import QuerySet
from django.utils import timezone

from movies.errors import Conflict, InvalidInput, NotFound
from movies.models import Dataset, Job, Rater, TopListPart
from movies.services.builds import rankers
from movies.services.catalogue import snapshots
from movies.services.datasets.inventory import SERVICE
from movies.services.jobs import queue
from movies.services.lists.queries import Query
from movies.services.ratings.raters import DEFAULT_METHOD
from movies.services.top_lists import lines

KIND = "top_lists"
MAX_LIVE = 10
# The files lie in the database, and name users who may since have been deleted.
KEEP_FOR = timedelta(days=1)
KEEP_NEWEST = 20


@dataclass(frozen=True)
class Order:
    n: int = 10
    method: str = DEFAULT_METHOD
    format: str = "jsonl"
    dataset: str = ""  # empty for everyone

    def __post_init__(self) -> None:
        Query(self.n, method=self.method)
        if self.format not in lines.MEDIA_TYPES:
            raise InvalidInput(f"The format must be {' or '.join(lines.MEDIA_TYPES)}.")

    @property
    def for_service(self) -> bool:
        return self.dataset == SERVICE

    def raters(self) -> QuerySet[Rater]:
        found = Rater.objects.in_use().order_by("pk")
        return found.filter(dataset__name=self.dataset) if self.dataset else found


def request(order: Order) -> Job:
    """Queue the job, or join one for the same order that has not started."""
    rankers.require(snapshots.current(), order.method)
    names = {SERVICE, Dataset.MEMBERS}
    names.update(Dataset.objects.filter(state=Dataset.State.ACTIVE).values_list("name", flat=True))
    if order.dataset and order.dataset not in names:
        there = ", ".join(sorted(names))
        raise NotFound(f"There is no data set named {order.dataset[:80]!r}. There are: {there}.")
    if visible().filter(state__in=Job.LIVE).count() >= MAX_LIVE:
        raise Conflict(f"{MAX_LIVE} files of top lists are on their way. Wait for one of them.")
    key = f"{KIND} {order.n} {order.method} {order.format} {order.dataset}"
    return queue.enqueue(KIND, asdict(order), key=key, join_running=False)


def visible(*, to_service: bool = False) -> QuerySet[Job]:
    found = Job.objects.filter(kind=KIND)
    return found.filter(params__dataset=SERVICE) if to_service else found


def read(job: Job) -> Iterator[bytes]:
    """The finished file, a part at a time. `job.result["bytes"]` is its length."""
    if job.state != Job.State.SUCCEEDED:
        raise Conflict(f"The file is not there: its job is {job.state}.")
    return _content(job)


def _content(job: Job) -> Iterator[bytes]:
    order = Order(**job.params)
    yield lines.header(order.format, order.for_service)
    for number in range(job.result["parts"]):
        part = TopListPart.objects.filter(job=job, number=number).first()
        if part is None or part.data is None:
            raise NotFound("The file expired while it was being read.")
        yield zlib.decompress(part.data)


def forget_old() -> None:
    over = visible().exclude(state__in=Job.LIVE)
    TopListPart.objects.filter(job__in=over.exclude(state=Job.State.SUCCEEDED)).delete()
    fresh = over.filter(finished_at__gt=timezone.now() - KEEP_FOR)
    over.exclude(pk__in=list(fresh.values_list("pk", flat=True)[:KEEP_NEWEST])).delete()
