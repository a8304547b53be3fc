"""The job that syncs one server, and when it runs."""

from collections.abc import Callable
from datetime import timedelta

from django.conf import settings
from django.utils import timezone
from django.utils.module_loading import import_string

from movies.errors import Conflict, UserError
from movies.models import Job, Link, Server
from movies.models.jobs import JsonObject
from movies.services.base import web
from movies.services.connections.kinds import KINDS
from movies.services.jobs import queue
from movies.services.jobs.leases import Stopped
from movies.services.jobs.runner import Run

KIND = "sync"
CRASHED = "The sync failed unexpectedly. The site's log has the cause."


def request(server: Server) -> Job:
    """Queue a sync. One that is running may have passed the news already, so it is not joined."""
    return queue.enqueue(KIND, {"server": server.pk}, key=_key(server), join_running=False)


def is_under_way(server: Server) -> bool:
    return queue.is_under_way(_key(server))


def start_if_due() -> None:
    """Queue a sync of each server that has not been tried for a while. This is an upkeep step."""
    if not settings.SYNC_MINUTES:
        return
    for server in Server.objects.all():
        pause = timedelta(minutes=max(settings.SYNC_MINUTES, KINDS[server.kind].least_minutes))
        if server.tried_at is None or timezone.now() > server.tried_at + pause:
            queue.enqueue(KIND, {"server": server.pk}, key=_key(server), automatic=True)


def run(attempt: Run) -> JsonObject:
    """Sync a server. Staff can read a job, so its result says nothing of what anyone watched."""
    server = Server.objects.filter(pk=attempt.job.params["server"]).first()
    if server is None:
        return {}
    # The server's status says how the last one went, and these would crowd out all other jobs.
    Job.objects.filter(key=_key(server), automatic=True).exclude(state__in=Job.LIVE).delete()
    Server.objects.filter(pk=server.pk).update(tried_at=timezone.now())
    attempt.report(0, f"Syncing {server}")
    try:
        import_string(KINDS[server.kind].sync)(server, attempt.report)
    except Stopped:
        raise
    except Exception as error:
        record(server, str(error) if isinstance(error, UserError) else CRASHED)
        raise
    record(server, "")
    return {}


def each_link(
    server: Server, sync_link: Callable[[Link], str], report: Callable[[float], None]
) -> None:
    """Sync a server's links. `sync_link` returns what a link's status should warn of, if anything.

    One link's problem does not stop the others. If they all have one, the server has it too.
    """
    links = list(server.links.filter(rater__user__is_active=True).select_related("server"))
    problems = []
    for done, link in enumerate(links):
        report(done / len(links))
        try:
            problems.append(sync_link(link))
        except (web.Unreachable, web.Incomplete):
            raise  # the others would only wait for the same server
        except UserError as error:
            problems.append(str(error))
        record(link, problems[-1])
    if problems and all(problems):
        raise Conflict(problems[0])


def record(subject: Server | Link, problem: str) -> None:
    """Note on a server or a link that it has just been tried, and what was wrong, if anything."""
    now = timezone.now()
    worked = {} if problem else {"worked_at": now}
    type(subject).objects.filter(pk=subject.pk).update(problem=problem, tried_at=now, **worked)


def _key(server: Server) -> str:
    return f"{KIND} {server.pk}"
