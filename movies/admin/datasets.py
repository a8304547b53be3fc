"""The data sets page: those in use, an upload, downloads by name, and the running import."""

from dataclasses import replace

from django.contrib import admin
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.urls import URLPattern

from movies.admin.base import SinglePageAdmin, render_page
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
class DatasetsPage(SinglePageAdmin):
    def get_urls(self) -> list[URLPattern]:
        return [
            *super().get_urls(),
            self.button("download/", "download_dataset", download, MAY_ADD),
            self.button("remove/", "remove_dataset", remove, MAY_REMOVE),
            self.button("jobs/<int:pk>/cancel/", "cancel_dataset", cancel, Action.OPEN_ADMIN),
        ]

    def changelist_view(self, request: HttpRequest, extra_context: object = None) -> HttpResponse:
        job = tasks.latest()
        unanswered = tasks.unanswered(job)
        form = UploadForm.again(unanswered) if unanswered else UploadForm()
        if request.method == "POST":
            permissions.require(request.user, MAY_ADD)
            form = UploadForm(request.POST, request.FILES)
            if form.is_valid() and _upload(form):
                return self.back_to_page()
        context = {
            "title": "Data sets",
            "job": job,
            "worker_is_up": queue.worker_is_up(),
            "entries": inventory.sizes(),
            "releases": releases,
            "form": form,
            "to_answer": job.result.get("options", ()) if job and unanswered else (),
            "max_bytes": limits.MAX_UPLOAD_BYTES,
        }
        return render_page(request, "admin/datasets.html", context)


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
