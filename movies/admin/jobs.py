"""Background jobs, to watch and to cancel."""

from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import HttpRequest

from movies.admin.base import ReadOnlyAdmin
from movies.errors import UserError
from movies.models import Job
from movies.services.accounts import permissions
from movies.services.jobs import queue


@admin.register(Job)
class JobAdmin(ReadOnlyAdmin):
    list_display = ["__str__", "state", "stage", "done", "automatic", "created_at", "error"]
    list_filter = ["state", "kind"]
    actions = ["cancel"]

    def done(self, job: Job) -> str:
        return f"{job.progress:.0%}"

    @admin.action(description="Cancel the selected jobs")
    def cancel(self, request: HttpRequest, queryset: QuerySet[Job]) -> None:
        for job in queryset.filter(state__in=Job.LIVE):
            try:
                permissions.require(request.user, permissions.to_cancel(job))
                queue.cancel(job)
            except UserError as error:
                self.message_user(request, f"Could not cancel {job}. {error}", messages.ERROR)
            else:
                self.message_user(request, f"Cancelled {job}.")
