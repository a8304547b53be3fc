"""The model page: the data, the running rebuild and the kept versions, with their buttons."""

from django.contrib import admin, messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.urls import URLPattern

from movies.admin.base import SinglePageAdmin, render_page
from movies.models import Job, ModelVersion
from movies.services.accounts.permissions import Action
from movies.services.builds import model_status, rebuilds, versions
from movies.services.jobs import queue


def rebuild(request: HttpRequest) -> None:
    rebuilds.request()
    messages.success(
        request, "Rebuild requested. The site answers from the active model meanwhile."
    )


def cancel(request: HttpRequest, pk: int) -> None:
    queue.cancel(get_object_or_404(Job, pk=pk, kind=rebuilds.KIND))
    messages.success(request, "The rebuild is cancelled.")


def activate(request: HttpRequest, pk: int) -> None:
    version = get_object_or_404(ModelVersion, pk=pk)
    versions.activate(version)
    messages.success(
        request, f"Model {version} is active until the next rebuild, even an automatic one."
    )


@admin.register(ModelVersion)
class ModelPage(SinglePageAdmin):
    def get_urls(self) -> list[URLPattern]:
        needs = Action.MANAGE_MODELS
        return [
            *super().get_urls(),
            self.button("rebuild/", "rebuild", rebuild, needs),
            self.button("rebuilds/<int:pk>/cancel/", "cancel_rebuild", cancel, needs),
            self.button("<int:pk>/activate/", "activate_version", activate, needs),
        ]

    def changelist_view(self, request: HttpRequest, extra_context: object = None) -> HttpResponse:
        context = {"title": "Model", "status": model_status.read()}
        return render_page(request, "admin/model.html", context)
