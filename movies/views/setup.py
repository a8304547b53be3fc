"""The set-up page: from the demo to a real catalogue, and what to do after that."""

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django_htmx.http import HttpResponseClientRedirect

from movies.errors import InvalidInput, UserError
from movies.models import UpdateState
from movies.services.accounts import permissions
from movies.services.accounts.permissions import Action
from movies.services.catalogue import releases, snapshots
from movies.services.jobs import queue
from movies.services.updates import schedule, steps
from movies.services.updates.choices import CHOICES
from movies.views import responses
from movies.views.responses import form_page


@login_required
@form_page
def page(request: HttpRequest) -> HttpResponse:
    permissions.require(request.user, Action.IMPORT_DATASETS)
    if request.method == "POST":
        try:
            _act(request.POST.get("action", ""), request.POST.get("choice", ""))
        except UserError as error:
            messages.error(request, str(error))
        return redirect("setup")
    job = schedule.latest()
    progress = {
        "job": job,
        "steps": steps.of(job) if job else [],
        "worker_is_up": queue.worker_is_up(),
    }
    if responses.is_htmx(request):
        if job and job.is_live:
            return render(request, "setup/_progress.html", progress)
        return HttpResponseClientRedirect(request.path)
    context = {
        **progress,
        "catalogue": snapshots.current().catalogue,
        "choices": [choice for choice in CHOICES.values() if not choice.is_loaded],
        "releases": releases,
        "is_weekly": UpdateState.load().is_weekly,
        "next_time": schedule.next_time(),
    }
    return render(request, "setup/page.html", context)


def _act(action: str, choice: str) -> None:
    if action == "start":
        schedule.start(choice)
    elif action == "stop":
        schedule.stop()
    elif action in ("weekly-on", "weekly-off"):
        schedule.set_weekly(action == "weekly-on")
    else:
        raise InvalidInput("That is not something this page does.")
