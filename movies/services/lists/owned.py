"""The films that a member's own accounts on media servers can play."""

from functools import lru_cache

import numpy as np

from movies.models import LibraryItem, Link, Rater
from movies.services.catalogue.snapshots import Snapshot
from movies.services.lists.queries import Condition


def condition(rater: Rater | None, is_owned: bool) -> Condition:
    """Return the filter to what someone can play, or to the rest. Without a link they own none."""
    if is_owned:
        return Condition("Owned", lambda snapshot: mask(rater, snapshot))
    return Condition("Not owned", lambda snapshot: ~mask(rater, snapshot))


def mask(rater: Rater | None, snapshot: Snapshot) -> np.ndarray:
    """Return a new mask of the catalogue that is true where the member can play the film."""
    owned = np.zeros(len(snapshot.catalogue), bool)
    if rater and rater.user_id:
        for link in Link.objects.filter(rater=rater).values_list("pk", "playable_revision"):
            owned |= snapshot.catalogue.mask(_film_ids(*link, snapshot.films_revision))
    return owned


@lru_cache(maxsize=64)
def _film_ids(link_id: int, *revisions: str) -> np.ndarray:
    """Return a link's films. They change with its library, and when films are merged."""
    items = LibraryItem.objects.filter(links=link_id).exclude(movie=None)
    return np.fromiter(items.values_list("movie", flat=True), np.int64)
