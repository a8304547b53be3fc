"""What the admin's lists share: they stay quick at millions of rows."""

from functools import cached_property

from django.contrib import admin
from django.core.paginator import Paginator
from django.db.models import Model, QuerySet
from django.http import HttpRequest

from movies.services.accounts import permissions
from movies.services.accounts.permissions import Action

admin.site.site_header = admin.site.site_title = "Double Feature"
admin.site.index_title = "Administration"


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
