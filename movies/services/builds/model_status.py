"""What staff want to know about the data, the rebuilds and the kept versions."""

from dataclasses import dataclass

from django.db.models import Sum

from movies.models import Job, ModelVersion
from movies.services.builds import rebuilds, versions
from movies.services.catalogue import crowd, snapshots
from movies.services.jobs import queue


@dataclass(frozen=True)
class Status:
    ratings: int
    films: int
    changes: int  # since the active version read its data
    active: ModelVersion | None
    versions: list[ModelVersion]  # newest first, each with its `size` in bytes
    job: Job | None  # the rebuild under way, or else the last one
    worker_is_up: bool


def read() -> Status:
    active = versions.active()
    kept = ModelVersion.objects.filter(whole=True).annotate(size=Sum("artifacts__size"))
    running = Job.objects.filter(kind=rebuilds.KIND, state=Job.State.RUNNING).first()
    return Status(
        ratings=crowd.total_ratings(),
        films=len(snapshots.current().catalogue),
        changes=rebuilds.changes_since(active),
        active=active,
        versions=list(kept.order_by("-id").prefetch_related("artifacts")),
        job=running or rebuilds.latest(),
        worker_is_up=queue.worker_is_up(),
    )
