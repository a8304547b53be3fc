"""Views and plays for each list shown, and the share of the items shown, by scenario and day."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, timedelta

import numpy as np
from django.utils import timezone

from movies.errors import InvalidInput
from movies.models import ExternalId, ListDay
from movies.services.datasets.inventory import SERVICE
from movies.services.usage import tallies

USUAL_DAYS = 30
MAX_DAYS = tallies.KEEP_DAYS.days


@dataclass(frozen=True)
class Usage:
    """What came of one scenario's lists."""

    scenario: str | None
    """Null for the lists that named none."""
    lists: int
    views: int
    plays: int
    views_per_list: float
    plays_per_list: float
    items_shown: int
    """How many different items the lists held."""
    coverage: float
    """Those items' share of all items, from 0 to 1."""


@dataclass(frozen=True)
class DayUsage(Usage):
    """What came of the lists that one scenario showed on one day."""

    day: date


@dataclass(frozen=True)
class UsageReport:
    first_day: date
    last_day: date
    items: int
    """How many items there are now. Coverage is a share of these."""
    scenarios: list[Usage]
    """The totals for the whole period."""
    days: list[DayUsage]
    """Oldest first. A day on which a scenario showed no list is left out."""


def read(days: int = USUAL_DAYS, scenario: str | None = None) -> UsageReport:
    """Return the report for so many days up to today, of every scenario or of one."""
    if not 1 <= days <= MAX_DAYS:
        raise InvalidInput(f"days must be from 1 to {MAX_DAYS}, not {days}.")
    tallies.update()
    last_day = timezone.localdate()
    first_day = last_day - timedelta(days - 1)
    rows = ListDay.objects.filter(day__range=(first_day, last_day)).order_by("day", "scenario")
    if scenario is not None:
        rows = rows.filter(scenario=scenario)
    film_ids = ExternalId.objects.filter(source=SERVICE).values_list("movie", flat=True)
    items = np.unique(np.fromiter(film_ids, np.int64))
    rows_of: dict[str, list[ListDay]] = defaultdict(list)
    for row in rows:
        rows_of[row.scenario].append(row)
    return UsageReport(
        first_day,
        last_day,
        len(items),
        [_sum(rows_of[name], items) for name in sorted(rows_of)],
        [DayUsage(**vars(_sum([row], items)), day=row.day) for row in rows],
    )


def _sum(rows: Sequence[ListDay], items: np.ndarray) -> Usage:
    """Add up some of one scenario's days. Films that are no longer among `items` do not count."""
    was_shown = np.zeros(len(items), bool)
    for row in rows:
        was_shown |= np.isin(items, tallies.films_of(row), assume_unique=True)
    lists, items_shown = sum(row.lists for row in rows), int(was_shown.sum())
    views, plays = sum(row.views for row in rows), sum(row.plays for row in rows)
    return Usage(
        scenario=rows[0].scenario or None,
        lists=lists,
        views=views,
        plays=plays,
        views_per_list=views / max(lists, 1),
        plays_per_list=plays / max(lists, 1),
        items_shown=items_shown,
        coverage=items_shown / max(len(items), 1),
    )
