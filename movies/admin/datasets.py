"""The data sets page: those in use, an upload, downloads by name, and the running import."""

from collections.abc import Callable
from dataclasses import replace

from django.contrib import admin, messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.template.response import TemplateResponse
from django.urls import URLPattern, path
from django.views.decorators.http import require_POST

from movies.admin.base import ReadOnlyAdmin
from movies.admin.dataset_forms import UploadForm
from movies.errors import InvalidInput, UserError
from movies.formats.datasets import limits
from movies.models import Dataset, Job
from movies.services.accounts import permissions
from movies.services.accounts.permissions import Action
from movies.services.catalogue import releases
from movies.services.datasets import inventory, tasks, uploads
from movies.services.datasets.requests import ImportRequest, RemovalRequest
from movies.services.jobs import queue

PAGE = "admin:movies_dataset_changelist"
MAY_ADD, MAY_REMOVE = Action.IMPORT_DATASETS, Action.REMOVE_DATASETS


def download(request: HttpRequest) -> None:
    name = request.POST.get("name", "")
    if name == releases.IMDB and "personal" not in request.POST:
        raise InvalidInput(f"{releases.IMDB_TERMS} Tick the box if this site is such a one.")
    tasks.enqueue(ImportRequest.named(name))


def remove(request: HttpRequest) -> None:
    tasks.enqueue(RemovalRequest(request.POST.get("name", ""), "with_films" in request.POST))


def cancel(request: HttpRequest, pk: int) -> None:
    job = get_object_or_404(Job, pk=pk, kind=tasks.KIND)
    permissions.require(request.user, permissions.to_cancel(job))
    queue.cancel(job)


@admin.register(Dataset)
class DatasetsPage(ReadOnlyAdmin):
    def get_urls(self) -> list[URLPattern]:
        page = self.admin_site.admin_view(self.changelist_view)
        return [
            path("", page, name="movies_dataset_changelist"),
            path("download/", self._button(download, MAY_ADD), name="download_dataset"),
            path("remove/", self._button(remove, MAY_REMOVE), name="remove_dataset"),
            path(
                "jobs/<int:pk>/cancel/",
                self._button(cancel, Action.OPEN_ADMIN),
                name="cancel_dataset",
            ),
        ]

    def changelist_view(self, request: HttpRequest, extra_context: object = None) -> HttpResponse:
        job = tasks.latest()
        unanswered = tasks.unanswered(job)
        form = UploadForm.again(unanswered) if unanswered else UploadForm()
        if request.method == "POST":
            permissions.require(request.user, MAY_ADD)
            form = UploadForm(request.POST, request.FILES)
            if form.is_valid() and _upload(form):
                return redirect(PAGE)
        context = {
            **self.admin_site.each_context(request),
            "title": "Data sets",
            "job": job,
            "worker_is_up": queue.worker_is_up(),
            "entries": inventory.sizes(),
            "releases": releases,
            "form": form,
            "to_answer": job.result.get("options", ()) if job and unanswered else (),
            "max_bytes": limits.MAX_UPLOAD_BYTES,
        }
        return TemplateResponse(request, "admin/datasets.html", context)

    def _button(self, action: Callable[..., None], needs: Action) -> Callable[..., HttpResponse]:
        @require_POST
        def press(request: HttpRequest, **arguments: int) -> HttpResponse:
            permissions.require(request.user, needs)
            try:
                action(request, **arguments)
            except UserError as error:
                messages.error(request, str(error))
            return redirect(PAGE)

        return self.admin_site.admin_view(press)


def _upload(form: UploadForm) -> bool:
    """Store the form's files and queue their import, or else add an error and return False."""
    try:
        wanted = form.import_request()
        if files := form.cleaned_data["chosen"]:
            wanted = replace(wanted, upload=uploads.save(files))
        # If the job is refused, the form shows that the files need not be sent again.
        form.data = {**dict(form.data.items()), "upload": wanted.upload}
        tasks.enqueue(wanted)
    except UserError as error:
        form.add_error(None, str(error))
    return not form.errors
