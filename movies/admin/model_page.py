"""The model page: the data, the running rebuild and the kept versions, with their buttons."""

from collections.abc import Callable

from django.contrib import admin, messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.template.response import TemplateResponse
from django.urls import URLPattern, path
from django.views.decorators.http import require_POST

from movies.admin.base import ReadOnlyAdmin
from movies.errors import UserError
from movies.models import Job, ModelVersion
from movies.services.builds import model_status, rebuilds, versions
from movies.services.jobs import queue


def rebuild() -> str:
    rebuilds.request()
    return "Rebuild requested. The site answers from the active model meanwhile."


def cancel(pk: int) -> str:
    queue.cancel(get_object_or_404(Job, pk=pk, kind=rebuilds.KIND))
    return "The rebuild is cancelled."


def activate(pk: int) -> str:
    version = get_object_or_404(ModelVersion, pk=pk)
    versions.activate(version)
    return f"Model {version} is active until the next rebuild, even an automatic one."


@admin.register(ModelVersion)
class ModelPage(ReadOnlyAdmin):
    def get_urls(self) -> list[URLPattern]:
        page = self.admin_site.admin_view(self.changelist_view)
        return [
            path("", page, name="movies_modelversion_changelist"),
            path("rebuild/", self._button(rebuild), name="rebuild"),
            path("rebuilds/<int:pk>/cancel/", self._button(cancel), name="cancel_rebuild"),
            path("<int:pk>/activate/", self._button(activate), name="activate_version"),
        ]

    def changelist_view(self, request: HttpRequest, extra_context: object = None) -> HttpResponse:
        context = {
            **self.admin_site.each_context(request),
            "title": "Model",
            "status": model_status.read(),
        }
        return TemplateResponse(request, "admin/model.html", context)

    def _button(self, action: Callable[..., str]) -> Callable[..., HttpResponse]:
        @require_POST
        def press(request: HttpRequest, **arguments: int) -> HttpResponse:
            try:
                messages.success(request, action(**arguments))
            except UserError as error:
                messages.error(request, str(error))
            return redirect("admin:movies_modelversion_changelist")

        return self.admin_site.admin_view(press)
