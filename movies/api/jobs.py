"""What the endpoints for background work share."""

from datetime import datetime
from typing import Annotated

from django.db.models import QuerySet
from typing_extensions import TypedDict

from movies.errors import NotFound
from movies.models import Job
from movies.services.base.records import OneOf


class JobState(TypedDict):
    id: int
    url: str
    """Ask this for the present state."""
    state: Annotated[str, OneOf(Job.State.values)]
    stage: str
    progress: float
    """From 0 to 1."""
    error: str | None
    created_at: datetime
    finished_at: datetime | None


def state(job: Job, url: str) -> JobState:
    return {
        "id": job.pk,
        "url": url,
        "state": job.state,
        "stage": job.stage,
        "progress": job.progress,
        "error": job.error or None,
        "created_at": job.created_at,
        "finished_at": job.finished_at,
    }


def find(jobs: QuerySet[Job], id: int) -> Job:
    job = jobs.filter(pk=id).first()
    if job is None:
        raise NotFound(f"There is no such job with the id {id}.")
    return job
