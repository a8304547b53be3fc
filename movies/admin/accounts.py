"""Members' accounts, and invitations to make one."""

from typing import Any

from django.conf import settings
from django.contrib import admin
from django.contrib.auth import admin as auth_admin
from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.html import format_html

from movies.admin.base import ReadOnlyAdmin
from movies.models import Invitation
from movies.services.accounts import accounts, invitations, permissions
from movies.services.accounts.permissions import Action

admin.site.unregister(User)


def _show_link(page: admin.ModelAdmin, request: HttpRequest, text: str, path: str) -> None:
    link = settings.PUBLIC_URL + path if settings.PUBLIC_URL else request.build_absolute_uri(path)
    page.message_user(request, format_html("{} <code>{}</code>", text, link))


@admin.register(User)
class UserAdmin(auth_admin.UserAdmin):
    list_display = ["username", "email", "is_staff", "is_active", "last_login"]
    actions = ["make_reset_link"]

    @admin.action(description="Make a link for choosing a new password", permissions=["change"])
    def make_reset_link(self, request: HttpRequest, queryset: QuerySet[User]) -> None:
        for user in queryset[: self.list_per_page]:
            text = f"Give {user} this link. It works once, for a day:"
            _show_link(self, request, text, accounts.reset_path(user))
            self.log_change(request, user, "Made a link for choosing a new password.")

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        # Django would list every rating, which is private, and refuse over the protected rater.
        names = [f"{user}, with their ratings, lists and keys" for user in objs]
        return names, {"accounts": len(names)}, set(), []

    def delete_model(self, request: HttpRequest, obj: User) -> None:
        accounts.delete(obj)

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[User]) -> None:
        with transaction.atomic():
            for user in queryset:
                accounts.delete(user)


@admin.register(Invitation)
class InvitationAdmin(ReadOnlyAdmin):
    list_display = ["__str__", "places", "makes_admin", "created_by", "expires_at"]
    fields = ["note", "places"]

    def has_add_permission(self, request: HttpRequest) -> bool:
        return permissions.allows(request.user, Action.INVITE)

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return permissions.allows(request.user, Action.INVITE)

    def save_model(self, request: HttpRequest, obj: Invitation, form: Any, change: bool) -> None:
        obj.created_by_id = request.user.pk
        text = f"Pass this link on. It is shown once, and lasts {invitations.LIFETIME.days} days:"
        _show_link(self, request, text, invitations.issue(obj))

    def response_add(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        return redirect("admin:movies_invitation_changelist")
