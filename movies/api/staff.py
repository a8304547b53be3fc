"""Rebuilds, model versions, and the lists of data sets' raters."""

from rest_framework import serializers

from movies.api import paging, shapes
from movies.api.endpoint import operation
from movies.api.jobs import JobState, find, state
from movies.api.lists import Asked, ForYouQuery, ListEndpoint
from movies.errors import NotFound
from movies.models import Job, ModelVersion
from movies.services.accounts.permissions import Action
from movies.services.builds import model_status, rebuilds, versions
from movies.services.jobs import queue
from movies.services.lists import recommending
from movies.services.lists.payloads import Data
from movies.services.ratings import raters, tastes

REBUILDS = Job.objects.filter(kind=rebuilds.KIND)
VERSION_FIGURES = (
    "created_at",
    "ratings",
    "raters",
    "films",
    "validation",
    "build_seconds",
    "size",
)


class Rebuild(JobState):
    automatic = serializers.BooleanField()
    version = serializers.IntegerField(allow_null=True, help_text="The version that it built.")
    held_because = serializers.CharField(allow_null=True)


class RebuildPage(paging.Paged):
    results = Rebuild(many=True)


class StaffEndpoint(ListEndpoint):
    needs = Action.MANAGE_MODELS

    def show(self, job: Job) -> Data:
        return state(job, self.link("api-rebuild", job.pk)) | {
            "automatic": job.automatic,
            "version": job.result.get("version"),
            "held_because": job.result.get("held_because") or None,
        }


class Rebuilds(StaffEndpoint):
    @operation("staff.rebuilds", "Recent rebuilds", query=paging.PageQuery, answer=RebuildPage)
    def get(self, query: Asked) -> Data:
        return paging.page(self.request, query, REBUILDS.all(), self.show)

    @operation("staff.rebuild", "Start a rebuild", answer=Rebuild, status=202)
    def post(self) -> Data:
        """If one is already on its way, this answers with that one."""
        return self.show(rebuilds.request())


class OneRebuild(StaffEndpoint):
    @operation("staff.rebuild_state", "A rebuild's state", answer=Rebuild)
    def get(self, id: int) -> Data:
        return self.show(find(REBUILDS, id))


class CancelRebuild(StaffEndpoint):
    @operation("staff.cancel_rebuild", "Cancel a rebuild", answer=Rebuild)
    def post(self, id: int) -> Data:
        job = find(REBUILDS, id)
        queue.cancel(job)
        return self.show(job)


class Version(serializers.Serializer):
    id = serializers.IntegerField()
    active = serializers.BooleanField()
    held_because = serializers.CharField(allow_null=True)
    created_at = serializers.DateTimeField()
    ratings = serializers.IntegerField()
    raters = serializers.IntegerField()
    films = serializers.IntegerField()
    validation = shapes.number_or_null("The build's own figure of quality.")
    build_seconds = serializers.FloatField()
    size = serializers.IntegerField(allow_null=True, help_text="In bytes.")


class ModelStatus(serializers.Serializer):
    model_version = serializers.IntegerField(allow_null=True)
    ratings = serializers.IntegerField()
    films = serializers.IntegerField()
    changes_since_build = serializers.IntegerField()
    worker_is_up = serializers.BooleanField()
    results = Version(many=True)


def _status() -> Data:
    status = model_status.read()
    return {
        "model_version": status.active.pk if status.active else None,
        "ratings": status.ratings,
        "films": status.films,
        "changes_since_build": status.changes,
        "worker_is_up": status.worker_is_up,
        "results": [
            {
                "id": version.pk,
                "active": version == status.active,
                "held_because": version.held_because or None,
                **{name: getattr(version, name) for name in VERSION_FIGURES},
            }
            for version in status.versions
        ],
    }


class Versions(StaffEndpoint):
    @operation("staff.versions", "The data's size and the kept versions", answer=ModelStatus)
    def get(self) -> Data:
        return _status()


class ActivateVersion(StaffEndpoint):
    @operation("staff.activate", "Activate a held version, or roll back", answer=ModelStatus)
    def post(self, id: int) -> Data:
        version = ModelVersion.objects.filter(pk=id, whole=True).first()
        if version is None:
            raise NotFound(f"There is no model version {id}.")
        versions.activate(version)
        return _status()


class RaterList(StaffEndpoint):
    needs = Action.SEE_DATASET_USERS

    @operation("staff.rater", "A data-set user's list", query=ForYouQuery, answer=shapes.RankedList)
    def get(self, user: str, query: Asked) -> Data:
        """Name the user as 320 or DATASET:320. A member's list is theirs alone."""
        rater = raters.find(user)
        if rater.user_id:
            raise NotFound(f"{user!r} is a member, not a data set's user.")
        wanted = self.wanted(query)
        return self.ranked(recommending.recommend(tastes.of(rater), wanted), wanted, query)
