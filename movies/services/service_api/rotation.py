"""How often a user was shown each item, and did nothing with it."""

import hashlib

from movies.services.base import caching
from movies.services.ratings.tastes import Taste
from movies.services.usage import shown

PAGING_SECONDS = 3600


def times_ignored(user: str, taste: Taste) -> dict[int, int]:
    """Return the counts by film id, for films that the user has not viewed, played or rated."""
    noticed = taste.dealt_with.union(taste.viewed)
    return {film: times for film, times in shown.times_shown(user).items() if film not in noticed}


def as_on_first_page(user: str, taste: Taste, list_name: str, offset: int) -> dict[int, int]:
    """Return `times_ignored` as it was when the user was last given the top of this list.

    Showing a page raises its items' counts. With fresh counts they would sink, and come up again
    on a later page.
    """
    key = f"rotation:{hashlib.sha256(repr((user, list_name)).encode()).hexdigest()}"
    if offset and isinstance(earlier := caching.get(key), dict):
        return earlier
    counts = times_ignored(user, taste)
    caching.put(key, counts, PAGING_SECONDS)
    return counts
