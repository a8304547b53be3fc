"""Keeps the trend up to date between rebuilds.

A worker sums up what has been rated and watched since the active model's build, and stores that in
one row. Every process adds the row to its model, so all hosts agree, and a write pays nothing.

The sum is made afresh each time. So a person counts once for a film however often they rate it, and
whatever is deleted or withdrawn drops out. Only those who count alone are in it: the other members
reach the trend five at a time, through a rebuild.
"""

import hashlib
import zlib
from collections.abc import Iterator
from datetime import datetime, timedelta

import numpy as np
from django.db.models import Exists, Max, OuterRef
from django.utils import timezone

import recommender
from movies.models import LiveTrend, ModelVersion, Rater, Rating
from movies.services.builds import activity, versions

SHORTEST_REST = timedelta(seconds=30)
# A refresh rests this many times as long as it took, which bounds its share of a worker.
REST_FACTOR = 20
# A worker that dies in a refresh holds up the next one for this long.
LEASE = timedelta(minutes=3)
# Only the latest rows of each table are read, and no old ratings. A rebuild has the rest.
MAX_ROWS = 1_000_000
MAX_AGE = timedelta(days=90)
DAY = 24 * 3600
# So many people gave a film these half stars on one day, on average at these Unix seconds.
DAILY_COUNT = np.dtype(
    [("film", "<i8"), ("half_stars", "i1"), ("seconds", "<i8"), ("people", "<i4")]
)


def refresh_if_due() -> None:
    """Bring the active version's trend up to date, unless it is resting or another worker does."""
    if (version := versions.active()) is None:
        return
    started = timezone.now()
    trend = LiveTrend.objects.filter(version=version)
    if not trend.exists():
        LiveTrend.objects.get_or_create(version=version, defaults={"due_at": started})
    if trend.filter(due_at__lte=started).update(due_at=started + LEASE):
        refresh(version)


def refresh(version: ModelVersion) -> None:
    """Store the sum of what has been rated and watched since a version read its data."""
    started = timezone.now()
    columns = [np.concatenate(pieces) for pieces in zip(*_since(version, started), strict=True)]
    counts = count_by_day(*columns[1:])
    packed = zlib.compress(counts.tobytes(), 1)
    revision = hashlib.sha256(packed).hexdigest() if len(counts) else ""
    now = timezone.now()
    due_at = now + max(SHORTEST_REST, REST_FACTOR * (now - started))
    trend = LiveTrend.objects.filter(version=version)
    if not trend.filter(revision=revision).update(due_at=due_at):
        values = {"activity": packed, "revision": revision, "due_at": due_at}
        LiveTrend.objects.update_or_create(version=version, defaults=values)


def added_to(model: recommender.Model, version: int) -> recommender.Model:
    """Return a version's model with the stored activity counted in its trend."""
    packed = LiveTrend.objects.filter(version=version).values_list("activity", flat=True).first()
    if not packed:
        return model
    counts = np.frombuffer(zlib.decompress(packed), DAILY_COUNT)
    events = counts.repeat(counts["people"])
    stars = activity.stars_of(events["half_stars"])
    return model.with_activity(events["film"], events["seconds"], stars)


def last_rating_id() -> int:
    """Return the id of the newest rating. Ids only grow, so they stand in for an index by time."""
    return Rating.objects.aggregate(last=Max("pk", default=0))["last"]


def _since(version: ModelVersion, now: datetime) -> Iterator[activity.Columns]:
    """Yield the recent ratings and watches that the version's build did not read."""
    counts_alone = Exists(Rater.objects.counting_alone().filter(pk=OuterRef("rater")))
    recently = (now - MAX_AGE, now)
    last = last_rating_id()
    new = Rating.objects.filter(pk__gt=max(version.last_rating_id, last - MAX_ROWS), pk__lte=last)
    yield activity.read_ratings(new.filter(counts_alone, rated_at__range=recently))
    is_rated = Exists(Rating.objects.filter(rater=OuterRef("rater"), movie=OuterRef("movie")))
    for table in activity.watches(since=version.created_at):
        unrated = table.filter(counts_alone, ~is_rated, watched_at__lte=now)
        yield activity.read_watches(unrated.order_by("-watched_at")[:MAX_ROWS])


def count_by_day(films: np.ndarray, half_stars: np.ndarray, seconds: np.ndarray) -> np.ndarray:
    """Return one DAILY_COUNT for each film, value and day, in that order."""
    order = np.lexsort((seconds, half_stars, films))
    films, half_stars, seconds = films[order], half_stars[order], seconds[order]
    is_first = np.ones(len(films), bool)
    is_first[1:] = np.diff([films, half_stars, seconds // DAY]).any(axis=0)
    starts = np.flatnonzero(is_first)
    counts = np.empty(len(starts), DAILY_COUNT)
    counts["film"], counts["half_stars"] = films[starts], half_stars[starts]
    counts["people"] = np.diff(starts, append=len(films))
    counts["seconds"] = np.add.reduceat(seconds, starts) // counts["people"]
    return counts
