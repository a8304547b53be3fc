"""Asking for a rebuild, and deciding when one is due."""

from datetime import timedelta

from django.conf import settings
from django.utils import timezone

from movies.models import Job, ModelVersion, Movie, Site
from movies.services.builds import versions
from movies.services.jobs import queue

KIND = "rebuild"
# On a small site, a few ratings are already a tenth of all that it knows.
ENOUGH_GROWTH = 0.1
# Automatic rebuilds rest this many times as long as the last one took.
REST_FACTOR = 5


def request(*, after_import: bool = False) -> Job:
    """Start a rebuild, or join the one under way, unless that one began before an import."""
    return queue.enqueue(KIND, join_running=not after_import)


def replace_damaged() -> None:
    """Rebuild because the active model cannot be read, unless that has just been tried."""
    if not queue.is_resting(KIND):
        request()


def latest() -> Job | None:
    return Job.objects.filter(kind=KIND).first()


def changes_since(version: ModelVersion | None) -> int:
    """Ratings added, changed or removed since a version read its data."""
    return Site.load().rating_changes - (version.rating_changes if version else 0)


def start_if_due() -> Job | None:
    return queue.enqueue(KIND, automatic=True) if _is_rested() and _is_due() else None


def _is_rested() -> bool:
    last = latest()
    if last is None:
        return True
    if last.finished_at is None:
        return False
    if last.state == Job.State.SUCCEEDED and last.started_at:
        rest = REST_FACTOR * (last.finished_at - last.started_at)
        return timezone.now() >= last.finished_at + rest
    return not queue.is_resting(KIND)


def _is_due() -> bool:
    # The newest, not the active one: a held or rolled-back build is not simply made again.
    newest = ModelVersion.objects.filter(whole=True).first()
    if newest is None or versions.active() is None:
        return Movie.objects.exists()
    changes = changes_since(newest)
    if not changes and Site.load().films_revision == newest.films_revision:
        return False
    hours, enough = settings.REBUILD_AFTER_HOURS, settings.REBUILD_AFTER_RATINGS
    on_schedule = hours > 0 and timezone.now() - newest.created_at >= timedelta(hours=hours)
    many_new = enough > 0 and changes >= min(enough, max(1, ENOUGH_GROWTH * newest.ratings))
    return on_schedule or many_new
