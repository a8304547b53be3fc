"""Credits events to lists, and adds both up by day and by each user of an experiment.

Requests only add rows to the two logs. A worker tallies them a moment later, as does any report
before it reads. So requests never queue for a total, and an event may arrive before its list.
"""

import zlib
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from contextlib import suppress
from datetime import date, timedelta
from itertools import chain, takewhile
from uuid import UUID

import numpy as np
from django.db import connection, transaction
from django.db.models import Max
from django.utils import timezone

from movies.models import Experiment, ListDay, ListEvent, Participant, ShownList
from movies.services.base import sql
from movies.services.base.bulk_writer import AdaptiveBatches
from movies.services.usage import shown

# A list can earn credit for this long, unless so many newer ones have pushed it out of the log.
KEEP_LISTS = timedelta(days=30)
MAX_LISTS = 5_000_000
KEEP_DAYS = timedelta(days=400)
# An event whose list has not turned up by then named one that is unknown or too old.
WAIT_FOR_LIST = timedelta(minutes=10)
BATCH_ROWS = 2000
_LOCK_NUMBER = 7_411  # any number that nothing else locks


def credit(events: Iterable[tuple[str, int, str]]) -> None:
    """Log events, each a list id, a film and a type. A list counts each film and type once.

    A list id that this site cannot have given is passed over, since the event itself is sound.
    """
    rows = set()
    for list_id, film, event_type in events:
        with suppress(ValueError):
            rows.add((UUID(list_id).hex, film, event_type))
    # Sorted, so that two calls with the same events cannot each wait for the other.
    for batch in sql.batches(sorted(rows), 1000):
        values = ", ".join(["(%s, %s, %s, CURRENT_TIMESTAMP)"] * len(batch))
        sql.execute(
            f"INSERT INTO movies_listevent (list_id, film, type, received_at) VALUES {values}"
            " ON CONFLICT DO NOTHING",
            list(chain.from_iterable(batch)),
        )


def update() -> None:
    """Add all that has been logged to the totals."""
    shown.write_waiting()
    new_lists = ShownList.objects.filter(tallied=False).order_by("pk")
    new_events = ListEvent.objects.filter(tallied=False, list__tallied=True).order_by("pk")
    batches = AdaptiveBatches(BATCH_ROWS)
    is_behind = new_lists.exists() or new_events.exists()
    while is_behind:
        with batches.take():
            _take_turn()
            lists = list(new_lists[:BATCH_ROWS])
            ShownList.objects.filter(pk__in=[each.pk for each in lists]).update(tallied=True)
            events = list(new_events.select_related("list")[:BATCH_ROWS])
            ListEvent.objects.filter(pk__in=[each.pk for each in events]).update(tallied=True)
            counted = [(each, "list") for each in lists] + [(e.list, e.type) for e in events]
            _add_to_days(counted)
            _add_to_participants(counted)
        is_behind = BATCH_ROWS in (len(lists), len(events))


def films_of(day: ListDay) -> np.ndarray:
    """Return the ids of the films that a day's lists held, in order."""
    steps = zlib.decompress(day.films) if day.films else b""
    return np.frombuffer(steps, shown.FILM_ID).cumsum()


def forget_users(users: Collection[str]) -> None:
    """Delete these users' lists, and their part in experiments. The days' totals name nobody."""
    update()
    for digests in sql.batches([shown.digest(user) for user in users], 100):
        with transaction.atomic():
            _take_turn()
            ListEvent.objects.filter(list__user__in=digests).delete()
            ShownList.objects.filter(user__in=digests).delete()
            Participant.objects.filter(user__in=digests).delete()


def forget_old() -> None:
    """Delete the lists, events and days that have had their time."""
    update()
    now = timezone.now()
    ListEvent.objects.filter(tallied=False, received_at__lt=now - WAIT_FOR_LIST).delete()
    ListDay.objects.filter(day__lt=timezone.localdate() - KEEP_DAYS).delete()
    last_too_many = ShownList.objects.aggregate(last=Max("pk", default=0))["last"] - MAX_LISTS
    oldest_first = ShownList.objects.order_by("pk").values_list("pk", "shown_at", named=True)
    batches = AdaptiveBatches(BATCH_ROWS)
    while old := list(
        takewhile(
            lambda row: row.pk <= last_too_many or row.shown_at < now - KEEP_LISTS,
            oldest_first[: batches.size],
        )
    ):
        with batches.take():
            _take_turn()
            ListEvent.objects.filter(list__pk__lte=old[-1].pk).delete()
            ShownList.objects.filter(pk__lte=old[-1].pk).delete()


def _take_turn() -> None:
    """Wait until no other transaction is tallying or deleting. SQLite has one writer anyway."""
    if connection.vendor == "postgresql":
        sql.rows("SELECT pg_advisory_xact_lock(%s)", [_LOCK_NUMBER])


def _add_to_days(counted: Iterable[tuple[ShownList, str]]) -> None:
    """Count each list, view or play on the day on which its list was shown."""
    counts_of: dict[tuple[date, str], Counter[str]] = defaultdict(Counter)
    packed_of: dict[tuple[date, str], list[bytes | memoryview]] = defaultdict(list)
    for shown_list, what in counted:
        key = timezone.localdate(shown_list.shown_at), shown_list.scenario
        counts_of[key][what] += 1
        if what == "list":
            packed_of[key].append(shown_list.films)
    for key, counts in counts_of.items():
        day, _ = ListDay.objects.get_or_create(day=key[0], scenario=key[1])
        day.lists += counts["list"]
        day.views += counts["view"]
        day.plays += counts["play"]
        films = np.union1d(films_of(day), np.frombuffer(b"".join(packed_of[key]), shown.FILM_ID))
        # The steps between ids are small and much alike, so they compress to almost nothing.
        day.films = zlib.compress(np.diff(films, prepend=0).astype(shown.FILM_ID).tobytes(), 1)
        day.save()


def _add_to_participants(counted: Iterable[tuple[ShownList, str]]) -> None:
    counts_of: dict[tuple[int, int | None, str], Counter[str]] = defaultdict(Counter)
    for shown_list, what in counted:
        if shown_list.experiment_id:
            counts_of[shown_list.experiment_id, shown_list.user, shown_list.arm][what] += 1
    named = Experiment.objects.filter(pk__in={experiment for experiment, _, _ in counts_of})
    existing = set(named.select_for_update(no_key=True).values_list("pk", flat=True))
    sql.execute_many(
        'INSERT INTO movies_participant AS p (experiment_id, "user", arm, lists, views, plays)'
        ' VALUES (%s, %s, %s, %s, %s, %s) ON CONFLICT ("user", experiment_id) DO UPDATE SET'
        " lists = p.lists + excluded.lists, views = p.views + excluded.views,"
        " plays = p.plays + excluded.plays",
        [
            (*key, counts["list"], counts["view"], counts["play"])
            for key, counts in counts_of.items()
            if key[0] in existing
        ],
    )
