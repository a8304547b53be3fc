"""A service's views and plays, which fold into one row for each user and film as they arrive.

A row keeps the furthest progress and the latest date. So the order of events does not matter, one
that is sent again changes nothing however late it comes, and no log has to be kept.
"""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

from django.db import connection
from django.utils import timezone

from movies.models import Viewing
from movies.services.base import bulk_writer, sql
from movies.services.ratings.ratings import Pair

# A play that ends this early is no sign of liking. From there its strength grows until the credits.
ABANDONED_PERCENT = 25
FINISHED_PERCENT = 90
# From here on a play counts for other people too, in builds and in the trend.
WATCHED_PERCENT = 50
# An event without a date is taken for a retry if it says nothing new within this time.
RETRY_TIME = timedelta(days=1)
# A call with fewer new watches than this never waits to count them towards a rebuild.
FEW_WATCHES = 100
COLUMNS = ("rater_id", "movie_id", "percent", "at", "counted_at")


class ViewingState(NamedTuple):
    """What is known of one user and one film. `Viewing` describes the fields."""

    percent: int | None
    at: datetime | None
    counted_at: datetime | None = None


def strength(percent: int) -> float:
    """Return how much a play counts in its user's own lists, from 0 to 1."""
    share = (percent - ABANDONED_PERCENT) / (FINISHED_PERCENT - ABANDONED_PERCENT)
    return min(max(share, 0.0), 1.0)


def percents(rater_ids: Sequence[int]) -> dict[int, dict[int, int | None]]:
    """Return how far each rater played each film, oldest first, with None for a mere view."""
    percents_of: dict[int, dict[int, int | None]] = defaultdict(dict)
    for batch in sql.batches(rater_ids):
        for rater, film, percent in sql.rows(
            "SELECT rater_id, movie_id, percent FROM movies_viewing"
            f" WHERE rater_id IN ({sql.integers(batch)}) ORDER BY at NULLS FIRST, id"
        ):
            percents_of[rater][film] = percent
    return percents_of


def add(events: Sequence[tuple[Pair, ViewingState]]) -> int:
    """Fold events into their rows, and return how many of them said something new.

    The caller holds the raters and films (`ratings.lock`). An event without a date happened now.
    """
    now = timezone.now()
    id_of, before = _stored({pair for pair, _ in events})
    after: dict[Pair, ViewingState] = {}
    news = 0
    for pair, event in events:
        old = after.get(pair) or before.get(pair)
        if event.at is None:
            if old and _repeats(event, old, now):
                continue
            event = ViewingState(event.percent, now, event.counted_at)
        if (new := _combined(old, event) if old else event) != old:
            after[pair] = new
            news += 1
    _replace([id_of[pair] for pair in after if pair in id_of], after, now)
    return news


def move(from_rater: int, to_rater: int) -> None:
    """Give one rater's viewings to another. The caller holds both, and the first one's films."""
    theirs = Viewing.objects.filter(rater=from_rater)
    rows = theirs.order_by("pk").values_list("movie", "percent", "at", "counted_at")
    moved = {
        (to_rater, film): ViewingState(percent, at, counted) for film, percent, at, counted in rows
    }
    id_of, before = _stored(moved)
    moved |= {pair: _combined(state, moved[pair]) for pair, state in before.items()}
    theirs.delete()
    _replace(list(id_of.values()), moved, timezone.now())


def insert(states: Mapping[Pair, ViewingState], now: datetime) -> int:
    """Write rows for pairs that have none, and return how many count as watched from now on."""
    adapt = connection.ops.adapt_datetimefield_value
    rows, new_watches = [], 0
    for pair, (percent, at, counted_at) in states.items():
        if counted_at is None and percent is not None and percent >= WATCHED_PERCENT:
            counted_at, new_watches = now, new_watches + 1
        rows.append((*pair, percent, adapt(at), adapt(counted_at)))
    bulk_writer.insert("movies_viewing", COLUMNS, rows)
    return new_watches


def _combined(first: ViewingState, second: ViewingState) -> ViewingState:
    """Return what two states say together. A play outranks any view."""
    if (first.percent is None) != (second.percent is None):
        return second if first.percent is None else first
    return ViewingState(
        None if first.percent is None else max(first.percent, second.percent or 0),
        max(filter(None, (first.at, second.at)), default=None),
        first.counted_at or second.counted_at,
    )


def _repeats(undated: ViewingState, old: ViewingState, now: datetime) -> bool:
    is_recent = old.at is not None and now - old.at < RETRY_TIME
    return is_recent and _combined(old, undated) == old


def _stored(pairs: Collection[Pair]) -> tuple[dict[Pair, int], dict[Pair, ViewingState]]:
    """Return the row ids and the states of those pairs that have a row."""
    id_of, state_of = {}, {}
    for batch in sql.batches(list(pairs), 500):
        values = ", ".join([f"({sql.integers(pair)})" for pair in batch])
        for row_id, rater, film, percent, *times in sql.rows(
            f"SELECT id, {', '.join(COLUMNS)} FROM (VALUES {values}) AS wanted"
            " JOIN movies_viewing ON rater_id = wanted.column1 AND movie_id = wanted.column2"
        ):
            id_of[rater, film] = row_id
            # SQLite returns UTC without saying so.
            state_of[rater, film] = ViewingState(
                percent, *(at and at.replace(tzinfo=UTC) for at in times)
            )
    return id_of, state_of


def _replace(old_ids: Sequence[int], states: Mapping[Pair, ViewingState], now: datetime) -> None:
    """Delete rows and write their successors, which in bulk is quicker than updating them."""
    for batch in sql.batches(old_ids):
        sql.execute(f"DELETE FROM movies_viewing WHERE id IN ({sql.integers(batch)})")
    if states and (new_watches := insert(states, now)):
        _bring_rebuild_nearer(new_watches)


def _bring_rebuild_nearer(new_watches: int) -> None:
    """Add to the site's count of changes.

    Single plays would all queue for that one row, so they pass it by when it is taken. That only
    happens on a site so busy that its next rebuild is soon due anyway.
    """
    may_skip = new_watches < FEW_WATCHES and connection.features.has_select_for_update_skip_locked
    sql.execute(
        "UPDATE movies_site SET rating_changes = rating_changes + %s WHERE id IN"
        f" (SELECT id FROM movies_site{' FOR NO KEY UPDATE SKIP LOCKED' if may_skip else ''})",
        [new_watches],
    )
