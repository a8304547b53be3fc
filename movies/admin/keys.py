"""Everyone's API keys, for revoking. Adding one leads to the page that shows it once."""

from django.contrib import admin
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from movies.admin.base import LargeTableAdmin
from movies.models import ApiKey
from movies.services.accounts import permissions


@admin.register(ApiKey)
class ApiKeyAdmin(LargeTableAdmin):
    list_display = fields = ("name", "prefix", "user", "scope", "created_at")
    list_filter = ("scope",)
    list_select_related = ("user",)
    search_fields = ("name", "prefix", "user__username")

    def has_change_permission(self, request: HttpRequest, obj: ApiKey | None = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: ApiKey | None = None) -> bool:
        return super().has_delete_permission(request) and (
            obj is None or permissions.may_manage(request.user, obj.user)
        )

    def add_view(
        self, request: HttpRequest, form_url: str = "", extra_context: object = None
    ) -> HttpResponse:
        return redirect("keys")
