"""What staff want to know about the data, the rebuilds and the kept versions."""

from dataclasses import dataclass

from django.db.models import Sum

from movies.models import Dataset, Job, ModelVersion, Site, Tally
from movies.services.builds import rebuilds, versions
from movies.services.catalogue import snapshots
from movies.services.jobs import queue
from movies.services.ratings import counting


@dataclass(frozen=True)
class Overview:
    ratings: int  # all that are stored, whether or not they count yet
    waiting: counting.Waiting
    films: int
    changes: int  # since the active version read its data
    erasures: int  # a version that has seen fewer cannot be activated
    active: ModelVersion | None
    versions: list[ModelVersion]  # newest first, each with its `size` in bytes
    job: Job | None  # the rebuild under way, or else the last one
    worker_is_up: bool


def read() -> Overview:
    """Return what the Model page and its API show."""
    active = versions.active()
    tallies = Tally.objects.filter(dataset__state=Dataset.State.ACTIVE)
    whole = ModelVersion.objects.filter(whole=True).annotate(size=Sum("artifacts__size"))
    running = Job.objects.filter(kind=rebuilds.KIND, state=Job.State.RUNNING).first()
    return Overview(
        ratings=tallies.aggregate(all=Sum("count", default=0))["all"],
        waiting=counting.waiting(),
        films=len(snapshots.current().catalogue),
        changes=rebuilds.changes_since(active),
        erasures=Site.load().erasures,
        active=active,
        versions=list(whole.order_by("-id").prefetch_related("artifacts")),
        job=running or rebuilds.latest(),
        worker_is_up=queue.worker_is_up(),
    )
