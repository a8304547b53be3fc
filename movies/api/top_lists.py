"""Every user's top N as a file."""

from django.db.models import QuerySet
from django.http import StreamingHttpResponse
from rest_framework import serializers

from movies.api import access, fields, paging
from movies.api.endpoint import Endpoint, Input, operation
from movies.api.jobs import JobState, find, state
from movies.api.lists import LIST_SIZE, Asked
from movies.models import Dataset, Job
from movies.services.accounts.permissions import Action
from movies.services.datasets.inventory import SERVICE
from movies.services.jobs import queue
from movies.services.lists.payloads import Data
from movies.services.top_lists import files, lines


class TopListsOrder(Input):
    n = paging.size(LIST_SIZE)
    method = fields.method()
    format = serializers.ChoiceField(list(lines.MEDIA_TYPES), default="jsonl")
    dataset = serializers.CharField(
        required=False,
        max_length=64,
        help_text="Only this data set's users, or `members`. A service key always gets `service`.",
    )


class TopListsJob(JobState):
    file = serializers.URLField(allow_null=True, help_text="Once it has succeeded, for a day.")
    users = serializers.IntegerField(allow_null=True)
    model_version = serializers.IntegerField(allow_null=True)


class TopListsEndpoint(Endpoint):
    needs = Action.USE_SERVICE_API

    @property
    def is_service(self) -> bool:
        return not access.allows(self.request, Action.SEE_DATASET_USERS)

    @property
    def without_members(self) -> bool:
        return not access.allows(self.request, Action.EXPORT_MEMBERS_LISTS)

    @property
    def visible(self) -> QuerySet[Job]:
        return files.visible(to_service=self.is_service, without_members=self.without_members)

    def show(self, job: Job) -> Data:
        is_ready = job.state == Job.State.SUCCEEDED
        return state(job, self.link("api-top-lists", job.pk)) | {
            "file": self.link("api-top-lists-file", job.pk) if is_ready else None,
            "users": job.result.get("users"),
            "model_version": job.result.get("model_version"),
        }


class TopLists(TopListsEndpoint):
    @operation(
        "top-lists.create", "Start a file", body=TopListsOrder, answer=TopListsJob, status=202
    )
    def post(self, body: Asked) -> Data:
        """Every user's top `n`. Members' lists are included only for an admin."""
        order = files.TopListsRequest(
            **{"dataset": SERVICE, **body} if self.is_service else body,
            without_members=self.without_members,
        )
        if not order.for_service:
            access.require(self.request, Action.SEE_DATASET_USERS)
        if order.dataset == Dataset.MEMBERS:
            access.require(self.request, Action.EXPORT_MEMBERS_LISTS)
        return self.show(files.request(order))


class OneTopLists(TopListsEndpoint):
    @operation("top-lists.state", "A file's state", answer=TopListsJob)
    def get(self, id: int) -> Data:
        return self.show(find(self.visible, id))


class CancelTopLists(TopListsEndpoint):
    @operation("top-lists.cancel", "Cancel a file", answer=TopListsJob)
    def post(self, id: int) -> Data:
        job = find(self.visible, id)
        queue.cancel(job)
        return self.show(job)


class TopListsFile(TopListsEndpoint):
    @operation(
        "top-lists.download",
        "Download a file",
        responses={(200, media_type): bytes for media_type in lines.MEDIA_TYPES.values()},
    )
    def get(self, id: int) -> StreamingHttpResponse:
        job = find(self.visible, id)
        content, format = files.read(job), job.params["format"]
        headers = {
            "Content-Type": f"{lines.MEDIA_TYPES[format]}; charset=utf-8",
            "Content-Length": job.result["bytes"],
            "Content-Disposition": f'attachment; filename="top-lists-{job.pk}.{format}"',
        }
        return StreamingHttpResponse(content, headers=headers)
