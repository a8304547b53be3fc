"""Asking for a rebuild, and deciding when one is due."""

from datetime import timedelta

from django.conf import settings
from django.db.models import Sum
from django.utils import timezone

from movies.models import Dataset, Job, ModelVersion, Movie, Site, Tally
from movies.services.builds import rankers, versions
from movies.services.jobs import queue

KIND = "rebuild"
# On a small site, a few ratings are already a tenth of all that it knows.
ENOUGH_GROWTH = 0.1
# Automatic rebuilds rest this many times as long as the last one took.
REST_FACTOR = 5
# Each rebuild that follows the deletion of a service's users doubles the wait for the next one.
FIRST_DELETION_WAIT = timedelta(minutes=1)
LONGEST_DELETION_WAIT = timedelta(hours=1)
AFTER_DELETION = {"after_deletion": True}


def request(*, after_import: bool = False) -> Job:
    """Start a rebuild, or join the one under way, unless that one began before an import."""
    return queue.enqueue(KIND, join_running=not after_import)


def request_after_deletion() -> None:
    """Replace the active model at once, without the usual rest since the last rebuild."""
    if versions.active():
        queue.enqueue(KIND, automatic=True, join_running=False)


def replace_damaged() -> None:
    """Rebuild because the active model cannot be read, unless that has just been tried."""
    if not queue.is_resting(KIND):
        request()


def latest() -> Job | None:
    return Job.objects.filter(kind=KIND).first()


def changes_since(version: ModelVersion | None) -> int:
    """Return how many ratings and watches have changed since a version read its data."""
    return Site.load().rating_changes - (version.rating_changes if version else 0)


def start_if_due() -> Job | None:
    """Start an automatic rebuild if one is due, and the last one ended long enough ago."""
    if not _is_rested():
        return None
    if _is_due_for_deletion():
        return queue.enqueue(KIND, AFTER_DELETION, automatic=True)
    return queue.enqueue(KIND, automatic=True) if _is_due() else None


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


def _is_due_for_deletion() -> bool:
    """Say whether it is time to replace a model that holds what someone has erased.

    A member never waits. A service may delete users all day, so its deletions share rebuilds.
    """
    active = versions.active()
    if active is None or not versions.holds_erased_data(active):
        return False
    now = timezone.now()
    earlier = Job.objects.filter(kind=KIND, params=AFTER_DELETION)
    starts = earlier.filter(created_at__gt=now - timedelta(days=1)).values_list("created_at")[:10]
    if not starts or active.erasures < Site.load().last_member_erasure:
        return True
    wait = min(FIRST_DELETION_WAIT * 2 ** (len(starts) - 1), LONGEST_DELETION_WAIT)
    return now >= starts[0][0] + wait


def _is_due() -> bool:
    # The newest, not the active one: a held or rolled-back build is not simply made again.
    newest = ModelVersion.objects.filter(whole=True).first()
    active = versions.active()
    if newest is None or active is None:
        return Movie.objects.exists()
    site, changes = Site.load(), changes_since(newest)
    new_facts = site.fact_changes - newest.fact_changes
    if not changes and not new_facts and site.films_revision == newest.films_revision:
        return False
    hours, enough = settings.REBUILD_AFTER_HOURS, settings.REBUILD_AFTER_RATINGS
    on_schedule = hours > 0 and timezone.now() - newest.created_at >= timedelta(hours=hours)
    if on_schedule or not enough:
        return on_schedule
    if Movie.objects.count() - newest.films > rankers.MAX_FILMS_SINCE_BUILD:
        return True
    return any(
        count >= min(enough, max(1, ENOUGH_GROWTH * size))
        for count, size in ((changes, _size_of_site(newest)), (new_facts, newest.films))
    )


def _size_of_site(version: ModelVersion) -> int:
    """Return a version's number of ratings and watches, with the members' waiting ratings."""
    of_members = Tally.objects.filter(dataset__name=Dataset.MEMBERS)
    stored = of_members.aggregate(all=Sum("count", default=0))["all"]
    return version.ratings + version.watches - version.member_ratings + stored
