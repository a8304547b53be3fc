"""The part of someone's list that came out this year or last."""

from dataclasses import replace

from django.utils import timezone

from movies.services.catalogue import snapshots
from movies.services.lists import recommending
from movies.services.lists.listings import Entry
from movies.services.lists.queries import Query
from movies.services.ratings.tastes import Taste


def years() -> tuple[int, int]:
    """Return the first and last year that count as new. They follow the calendar alone."""
    this_year = timezone.localdate().year
    return this_year - 1, this_year


def for_you(taste: Taste, query: Query) -> list[Entry]:
    """Return the best new films for this taste. An older catalogue has none."""
    snapshot, (first, last) = snapshots.current(), years()
    catalogue = snapshot.catalogue
    new_ids = catalogue.ids[(catalogue.years >= first) & (catalogue.years <= last)].tolist()
    if not new_ids:
        return []
    only_new = replace(query, filters=query.filters.within(new_ids))
    return recommending.recommend(taste, only_new, snapshot).entries
