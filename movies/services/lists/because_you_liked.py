"""Rows such as "Because you liked Alien"."""

from collections.abc import Collection
from dataclasses import dataclass, replace

from movies.services.catalogue import snapshots
from movies.services.catalogue.arrays import Film
from movies.services.catalogue.franchises import SCREEN, franchise, spread_order
from movies.services.lists import listings, recommending
from movies.services.lists.listings import Entry
from movies.services.lists.queries import MAX_RESULTS, Query
from movies.services.ratings.tastes import Taste
from movies.stars import LIKED

CONSIDERED = 12


@dataclass(frozen=True)
class Row:
    film: Film
    entries: list[Entry]


def because_you_liked(
    taste: Taste, query: Query, count: int = 3, shown: Collection[int] = ()
) -> list[Row]:
    """Rows of `query.n` films, each from one recent favourite. No film appears twice."""
    snapshot = snapshots.current()
    catalogue = snapshot.catalogue
    liked = [film for film in reversed(list(taste.ratings)) if taste.ratings[film] >= LIKED]
    recent = [film for film in liked[: 3 * CONSIDERED] if film in catalogue]
    favourites = sorted(recent, key=lambda film: -taste.ratings[film])[:CONSIDERED]
    used = {*query.filters.exclude, *taste.dealt_with, *shown}
    spare = min(query.n + SCREEN, MAX_RESULTS)  # to fill in for sequels that are put off
    rows: list[Row] = []
    for film in catalogue.films(favourites):
        if any(franchise(film.title) == franchise(row.film.title) for row in rows):
            continue
        fresh = replace(query, n=spare, offset=0, filters=replace(query.filters, exclude=used))
        found = recommending.similar([film.id], fresh, snapshot=snapshot).entries
        order = spread_order([entry.film.title for entry in found])
        if entries := [found[index] for index in order[: query.n]]:
            rows.append(Row(film, entries))
            used.update(entry.film.id for entry in entries)
        if len(rows) == count:
            break
    # All at once, since most of the work is in reading the member's ratings.
    ids = [entry.film.id for row in rows for entry in row.entries]
    stars = iter(listings.predicted_stars(snapshot, taste, ids, query.method))
    return [
        Row(row.film, [replace(entry, stars=next(stars)) for entry in row.entries]) for row in rows
    ]
