"""Members' accounts, their rights, and invitations to make an account."""

from collections.abc import Iterable

from django import forms
from django.contrib import admin, messages
from django.contrib.auth import admin as auth_admin
from django.contrib.auth import forms as auth_forms
from django.contrib.auth.models import Group, User
from django.db import transaction
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse

from movies.admin.base import Deletion, ReadOnlyAdmin
from movies.errors import Conflict
from movies.models import Invitation
from movies.services.accounts import accounts, invitations, passwords, permissions
from movies.services.accounts.permissions import Action
from movies.views import links, sent_forms
from movies.views.accounts.forms import FreeName

ADMIN_FLAGS = ("is_active", "is_staff", "is_superuser")
RIGHTS = ("is_staff", "is_superuser", "groups", "user_permissions")

admin.site.unregister([User, Group])


def _show_links(request: HttpRequest, paths: dict[str, str], note: str) -> HttpResponse:
    """Return a page that shows secret links once. `paths` gives each one's label and path."""
    context = {
        **admin.site.each_context(request),
        "title": "Pass this link on" if len(paths) == 1 else "Pass these links on",
        "note": note,
        "links": [(label, links.to_pass_on(request, path)) for label, path in paths.items()],
    }
    return sent_forms.show_result(request, "admin/links.html", context)


class NewAccountForm(FreeName, auth_forms.AdminUserCreationForm):
    pass


class ChangeAccountForm(FreeName, auth_forms.UserChangeForm):
    def clean(self) -> None:
        super().clean()
        if not all(self.cleaned_data.get(flag, True) for flag in ADMIN_FLAGS):
            try:
                permissions.require_another_admin(self.instance)
            except Conflict as error:
                raise forms.ValidationError(str(error)) from None


@admin.register(User)
class UserAdmin(auth_admin.UserAdmin):
    form = ChangeAccountForm
    add_form = NewAccountForm
    list_display = ["username", "email", "is_staff", "is_active", "last_login"]
    actions = ["make_reset_link"]

    def has_change_permission(self, request: HttpRequest, obj: User | None = None) -> bool:
        return super().has_change_permission(request) and (
            obj is None or permissions.may_manage(request.user, obj)
        )

    def has_delete_permission(self, request: HttpRequest, obj: User | None = None) -> bool:
        return super().has_delete_permission(request) and (
            obj is None or permissions.may_manage(request.user, obj)
        )

    def get_readonly_fields(self, request: HttpRequest, obj: User | None = None) -> list[str]:
        # The last log-in decides whether a reset link still works and whether keys are revoked.
        dates = ["last_login", "date_joined"]
        return dates if permissions.allows(request.user, Action.GIVE_RIGHTS) else [*dates, *RIGHTS]

    @admin.action(description="Make a link for choosing a new password", permissions=["change"])
    def make_reset_link(
        self, request: HttpRequest, queryset: QuerySet[User]
    ) -> HttpResponse | None:
        paths = {}
        for user in queryset:
            if not self.has_change_permission(request, user):
                messages.error(request, f"{user} has rights that you lack. Ask an admin.")
                continue
            try:
                paths[f"For {user}"] = passwords.reset_path(user)
            except Conflict as error:
                messages.error(request, str(error))
            else:
                self.log_change(request, user, "Made a link for choosing a new password.")
        note = "A link for choosing a new password works once, for a day."
        return _show_links(request, paths, note) if paths else None

    def get_deleted_objects(self, objs: Iterable[User], request: HttpRequest) -> Deletion:
        # Django would list every rating, which is private, and refuse over the protected rater.
        names = [f"{user}, with their ratings, lists and keys" for user in objs]
        forbidden = {
            f"{user}, who has rights that you lack"
            for user in objs
            if not self.has_delete_permission(request, user)
        }
        return names, {"accounts": len(names)}, forbidden, []

    def delete_model(self, request: HttpRequest, obj: User) -> None:
        accounts.delete(obj)

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[User]) -> None:
        with transaction.atomic():
            for user in queryset:
                accounts.delete(user)


@admin.register(Group)
class GroupAdmin(auth_admin.GroupAdmin):
    """A group is a set of rights, so only those who may give rights can edit one."""

    def has_change_permission(self, request: HttpRequest, obj: Group | None = None) -> bool:
        return permissions.allows(request.user, Action.GIVE_RIGHTS)

    def has_add_permission(self, request: HttpRequest) -> bool:
        return self.has_change_permission(request)

    def has_delete_permission(self, request: HttpRequest, obj: Group | None = None) -> bool:
        return self.has_change_permission(request)


@admin.register(Invitation)
class InvitationAdmin(ReadOnlyAdmin):
    list_display = ["__str__", "places", "makes_admin", "created_by", "expires_at"]
    fields = ["note", "places"]

    def has_add_permission(self, request: HttpRequest) -> bool:
        return permissions.allows(request.user, Action.INVITE)

    def has_delete_permission(self, request: HttpRequest, obj: object = None) -> bool:
        return permissions.allows(request.user, Action.INVITE)

    def save_model(
        self, request: HttpRequest, obj: Invitation, form: forms.ModelForm, change: bool
    ) -> None:
        obj.created_by_id = request.user.pk
        obj.new_path = invitations.issue(obj)

    def response_add(
        self, request: HttpRequest, obj: Invitation, post_url_continue: str | None = None
    ) -> HttpResponse:
        note = f"An invitation lasts {invitations.LIFETIME.days} days."
        return _show_links(request, {obj.note or "Invitation": obj.new_path}, note)
