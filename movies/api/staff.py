"""Rebuilds, model versions, and the lists of data sets' raters."""

from datetime import datetime

from typing_extensions import TypedDict

from movies.api import jobs, paging
from movies.api.endpoint import Endpoint, operation
from movies.api.lists import FOR_YOU, ListEndpoint, RankedList
from movies.api.paging import PAGED, Page
from movies.errors import NotFound
from movies.models import Job, ModelVersion
from movies.services.accounts.permissions import Action
from movies.services.builds import model_status, rebuilds, versions
from movies.services.jobs import queue
from movies.services.lists import recommending
from movies.services.lists.queries import Query
from movies.services.ratings import raters, tastes

REBUILDS = Job.objects.filter(kind=rebuilds.KIND)


class Rebuild(jobs.JobState):
    automatic: bool
    version: int | None
    """The version that it built."""
    held_because: str | None


class ModelEndpoint(Endpoint):
    needs = Action.MANAGE_MODELS

    def show(self, job: Job) -> Rebuild:
        return {
            **jobs.state(job, self.link("api-rebuild", job.pk)),
            "automatic": job.automatic,
            "version": job.result.get("version"),
            "held_because": job.result.get("held_because") or None,
        }


class Rebuilds(ModelEndpoint):
    @operation("staff.rebuilds", "Recent rebuilds", takes=PAGED)
    def get(self, query: Query) -> Page[Rebuild]:
        return paging.page(self.request, query, REBUILDS.all(), self.show)

    @operation("staff.rebuild", "Start a rebuild", status=202)
    def post(self) -> Rebuild:
        """If one is already on its way, this answers with that one."""
        return self.show(rebuilds.request())


class OneRebuild(ModelEndpoint):
    @operation("staff.rebuild_state", "A rebuild's state")
    def get(self, id: int) -> Rebuild:
        return self.show(jobs.find(REBUILDS, id))


class CancelRebuild(ModelEndpoint):
    @operation("staff.cancel_rebuild", "Cancel a rebuild")
    def post(self, id: int) -> Rebuild:
        job = jobs.find(REBUILDS, id)
        queue.cancel(job)
        return self.show(job)


class Version(TypedDict):
    id: int
    active: bool
    held_because: str | None
    created_at: datetime
    ratings: int
    raters: int
    films: int
    validation: float | None
    """The build's own figure of quality."""
    build_seconds: float
    size: int | None
    """In bytes."""


class ModelStatus(TypedDict):
    model_version: int | None
    ratings: int
    waiting_ratings: int
    """Members' ratings that do not count yet in what others see."""
    films: int
    changes_since_build: int
    worker_is_up: bool
    results: list[Version]


def _status() -> ModelStatus:
    status = model_status.read()
    return {
        "model_version": status.active.pk if status.active else None,
        "ratings": status.ratings,
        "waiting_ratings": status.waiting.total,
        "films": status.films,
        "changes_since_build": status.changes,
        "worker_is_up": status.worker_is_up,
        "results": [
            {
                "id": version.pk,
                "active": version == status.active,
                "held_because": version.held_because or None,
                "created_at": version.created_at,
                "ratings": version.ratings,
                "raters": version.raters,
                "films": version.films,
                "validation": version.validation,
                "build_seconds": version.build_seconds,
                "size": getattr(version, "size", None),
            }
            for version in status.versions
        ],
    }


class Versions(ModelEndpoint):
    @operation("staff.versions", "The data's size and the kept versions")
    def get(self) -> ModelStatus:
        return _status()


class ActivateVersion(ModelEndpoint):
    @operation("staff.activate", "Activate a held version, or roll back")
    def post(self, id: int) -> ModelStatus:
        version = ModelVersion.objects.filter(pk=id, whole=True).first()
        if version is None:
            raise NotFound(f"There is no model version {id}.")
        versions.activate(version)
        return _status()


class RaterList(ListEndpoint):
    needs = Action.SEE_DATASET_USERS

    @operation("staff.rater", "A data-set user's list", takes=FOR_YOU)
    def get(self, user: str, query: Query) -> RankedList:
        """Name the user as 320 or DATASET:320. A member's list is theirs alone."""
        rater = raters.find(user)
        if rater.user_id:
            raise NotFound(f"{user!r} is a member, not a data set's user.")
        return self.ranked(recommending.recommend(tastes.of(rater), query), query)
