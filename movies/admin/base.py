"""What the admin's pages share. Its lists stay quick at millions of rows."""

from collections.abc import Callable, Mapping
from functools import cached_property

from django.contrib import admin, messages
from django.core.paginator import Paginator
from django.db.models import Model, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.urls import URLPattern, path
from django.views.decorators.http import require_POST

from movies.errors import UserError
from movies.services.accounts import permissions
from movies.services.accounts.permissions import Action

admin.site.site_header = admin.site.site_title = "Double Feature"
admin.site.index_title = "Administration"

# What a delete page shows: lines of text, counts by name, missing permissions, and what protects.
Deletion = tuple[list[str], dict[str, int], set[str], list[str]]


def render_page(
    request: HttpRequest, template: str, context: Mapping[str, object], status: int = 200
) -> HttpResponse:
    """Return a page inside the admin's frame. The context gives its `title`."""
    frame = admin.site.each_context(request)
    return TemplateResponse(request, template, {**frame, **context}, status=status)


class CappedPaginator(Paginator):
    """Stops counting at `cap`, since counting a large table takes seconds."""

    cap = 10_000

    @cached_property
    def count(self) -> int:
        assert isinstance(self.object_list, QuerySet)
        return self.object_list.order_by().values("pk")[: self.cap].count()


class LargeTableAdmin(admin.ModelAdmin):
    paginator = CappedPaginator
    show_full_result_count = False
    show_facets = admin.ShowFacets.NEVER
    list_per_page = 50
    sortable_by = ()


class ReadOnlyAdmin(LargeTableAdmin):
    """For rows that only services may write. Every member of staff can see them."""

    def has_module_permission(self, request: HttpRequest) -> bool:
        return permissions.allows(request.user, Action.OPEN_ADMIN)

    def has_view_permission(self, request: HttpRequest, obj: Model | None = None) -> bool:
        return permissions.allows(request.user, Action.OPEN_ADMIN)

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Model | None = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Model | None = None) -> bool:
        return False


class SinglePageAdmin(ReadOnlyAdmin):
    """One page in the place of a table's list. Its rows have no pages of their own."""

    @property
    def url_name(self) -> str:
        return f"{self.opts.app_label}_{self.opts.model_name}_changelist"

    def get_urls(self) -> list[URLPattern]:
        return [path("", self.admin_site.admin_view(self.changelist_view), name=self.url_name)]

    def back_to_page(self) -> HttpResponse:
        return redirect(f"admin:{self.url_name}")

    def button(self, route: str, name: str, act: Callable[..., None], needs: Action) -> URLPattern:
        """Return the address of a button. It calls `act`, and shows any refusal on the page."""

        @require_POST
        def press(request: HttpRequest, **arguments: int) -> HttpResponse:
            permissions.require(request.user, needs)
            try:
                act(request, **arguments)
            except UserError as error:
                messages.error(request, str(error))
            return self.back_to_page()

        return path(route, self.admin_site.admin_view(press), name=name)
