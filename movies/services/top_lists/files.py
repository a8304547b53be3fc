"""Asking for a file of top lists, and reading it."""

import zlib
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from datetime import timedelta

from django.db.models import Q, QuerySet
from django.utils import timezone

from movies.errors import Conflict, NotFound
from movies.models import Dataset, Job, Rater
from movies.services.base.inputs import check_choice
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
class TopListsRequest:
    n: int = 10
    method: str = DEFAULT_METHOD
    format: str = "jsonl"
    dataset: str = ""  # empty for everyone
    without_members: bool = False

    def __post_init__(self) -> None:
        Query(self.n, method=self.method)
        check_choice("format", self.format, lines.MEDIA_TYPES)

    @property
    def for_service(self) -> bool:
        return self.dataset == SERVICE

    def raters(self) -> QuerySet[Rater]:
        raters = Rater.objects.in_use().order_by("pk")
        if self.without_members:
            raters = raters.filter(user=None)
        return raters.filter(dataset__name=self.dataset) if self.dataset else raters


def request(wanted: TopListsRequest) -> Job:
    """Queue the job, or join one for the same file that has not started."""
    rankers.require(snapshots.current(), wanted.method)
    names = {SERVICE, Dataset.MEMBERS}
    names.update(Dataset.objects.filter(state=Dataset.State.ACTIVE).values_list("name", flat=True))
    if wanted.dataset and wanted.dataset not in names:
        there = ", ".join(sorted(names))
        raise NotFound(f"There is no data set named {wanted.dataset[:80]!r}. There are: {there}.")
    if visible().filter(state__in=Job.LIVE).count() >= MAX_LIVE:
        raise Conflict(f"{MAX_LIVE} files of top lists are on their way. Wait for one of them.")
    key = f"{KIND} {wanted.n} {wanted.method} {wanted.format} {wanted.dataset}"
    if wanted.without_members and not wanted.dataset:
        key += "(no members)"
    return queue.enqueue(KIND, asdict(wanted), key=key, join_running=False)


def visible(*, to_service: bool = False, without_members: bool = False) -> QuerySet[Job]:
    """Return the jobs that make these files: all of them, or those that a caller may see."""
    jobs = Job.objects.filter(kind=KIND)
    if without_members:
        may_hold_members = Q(params__dataset="") | Q(params__dataset=Dataset.MEMBERS)
        jobs = jobs.filter(~may_hold_members | Q(params__without_members=True))
    return jobs.filter(params__dataset=SERVICE) if to_service else jobs


def read(job: Job) -> Iterator[bytes]:
    """Return the finished file, a part at a time. `job.result["bytes"]` is its length."""
    if job.state != Job.State.SUCCEEDED:
        raise Conflict(f"The file is not there: its job is {job.state}.")
    return _content(job)


def _content(job: Job) -> Iterator[bytes]:
    wanted = TopListsRequest(**job.params)
    yield lines.header(wanted.format, wanted.for_service)
    for number in range(job.result["parts"]):
        part = job.parts.filter(number=number).first()
        if part is None or part.data is None:
            raise NotFound("The file expired while it was being read.")
        yield zlib.decompress(part.data)


def forget_old() -> None:
    """Delete the files that are over a day old, and all but the newest few."""
    over = visible().exclude(state__in=Job.LIVE)
    fresh = over.filter(finished_at__gt=timezone.now() - KEEP_FOR)
    over.exclude(pk__in=list(fresh.values_list("pk", flat=True)[:KEEP_NEWEST])).delete()
