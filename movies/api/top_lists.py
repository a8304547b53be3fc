"""Every user's top N as a file."""

from typing import Annotated

from django.db.models import QuerySet
from django.http import StreamingHttpResponse
from pydantic import Field

from movies.api import access, fields, jobs
from movies.api.endpoint import Endpoint, operation
from movies.models import Dataset, Job
from movies.services.accounts.permissions import Action
from movies.services.base.records import Input, OneOf
from movies.services.datasets.inventory import SERVICE
from movies.services.jobs import queue
from movies.services.lists.queries import LIST_SIZE, MAX_RESULTS
from movies.services.ratings.raters import DEFAULT_METHOD
from movies.services.top_lists import files, lines


class TopListsOrder(Input):
    n: int = Field(LIST_SIZE, ge=1, le=MAX_RESULTS)
    method: fields.Method = DEFAULT_METHOD
    format: Annotated[str, OneOf(lines.MEDIA_TYPES)] = "jsonl"
    dataset: str = Field("", min_length=1, max_length=64)
    """Only this data set's users, or `members`. A service key always gets `service`."""

    example = {"n": 10, "format": "jsonl"}


class TopListsJob(jobs.JobState):
    file: str | None
    """Its address, once it has succeeded, for a day."""
    users: int | None
    model_version: int | None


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

    def show(self, job: Job) -> TopListsJob:
        is_ready = job.state == Job.State.SUCCEEDED
        return {
            **jobs.state(job, self.link("api-top-lists", job.pk)),
            "file": self.link("api-top-lists-file", job.pk) if is_ready else None,
            "users": job.result.get("users"),
            "model_version": job.result.get("model_version"),
        }


class TopLists(TopListsEndpoint):
    @operation("top-lists.create", "Start a file", status=202)
    def post(self, body: TopListsOrder) -> TopListsJob:
        """Every user's top `n`. Members' lists are included only for an admin."""
        dataset = body.dataset or (SERVICE if self.is_service else "")
        if dataset != SERVICE:
            access.require(self.request, Action.SEE_DATASET_USERS)
        if dataset == Dataset.MEMBERS:
            access.require(self.request, Action.EXPORT_MEMBERS_LISTS)
        order = files.TopListsRequest(
            body.n, body.method, body.format, dataset, self.without_members
        )
        return self.show(files.request(order))


class OneTopLists(TopListsEndpoint):
    @operation("top-lists.state", "A file's state")
    def get(self, id: int) -> TopListsJob:
        return self.show(jobs.find(self.visible, id))


class CancelTopLists(TopListsEndpoint):
    @operation("top-lists.cancel", "Cancel a file")
    def post(self, id: int) -> TopListsJob:
        job = jobs.find(self.visible, id)
        queue.cancel(job)
        return self.show(job)


class TopListsFile(TopListsEndpoint):
    @operation("top-lists.download", "Download a file", media_types=lines.MEDIA_TYPES.values())
    def get(self, id: int) -> StreamingHttpResponse:
        job = jobs.find(self.visible, id)
        content, format = files.read(job), job.params["format"]
        headers = {
            "Content-Type": f"{lines.MEDIA_TYPES[format]}; charset=utf-8",
            "Content-Length": job.result["bytes"],
            "Content-Disposition": f'attachment; filename="top-lists-{job.pk}.{format}"',
        }
        return StreamingHttpResponse(content, headers=headers)
