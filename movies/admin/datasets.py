"""The data sets page: those in use, an upload, downloads by name, and the running import."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from django.contrib import admin, messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.template.response import TemplateResponse
from django.urls import URLPattern, path
from django.views.decorators.http import require_POST

from movies.admin.base import ReadOnlyAdmin
from movies.admin.dataset_forms import UploadForm
from movies.errors import UserError
from movies.models import Dataset, Job
from movies.services.accounts import permissions
from movies.services.accounts.permissions import Action
from movies.services.catalogue import releases
from movies.services.datasets import inventory, limits, tasks, uploads
from movies.services.datasets.orders import Order, Removal
from movies.services.jobs import queue

PAGE = "admin:movies_dataset_changelist"
MAY_ADD, MAY_REMOVE = Action.IMPORT_DATASETS, Action.REMOVE_DATASETS


def download(request: HttpRequest) -> None:
    tasks.request(Order.named(request.POST.get("name", "")))


def remove(request: HttpRequest) -> None:
    tasks.request(Removal(request.POST.get("name", ""), "with_films" in request.POST))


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

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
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
            "entries": inventory.entries(),
            "releases": releases,
            "form": form,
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
    try:
        order = form.order()
        if files := form.cleaned_data["chosen"]:
            order = replace(order, upload=uploads.save(files))
        form.data = {**form.data.dict(), "upload": order.upload}  # type: ignore[attr-defined]
        tasks.request(order)
    except UserError as error:
        form.add_error(None, str(error))
    return not form.errors
