"""Rows such as "Because you liked Alien"."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from movies.services.catalogue import snapshots
from movies.services.catalogue.arrays import CatalogueFilm
from movies.services.catalogue.franchises import SCREEN, franchise, spread_order
from movies.services.lists import listings, recommending
from movies.services.lists.listings import Entry
from movies.services.lists.queries import MAX_RESULTS, Query
from movies.services.ratings.tastes import Taste
from movies.stars import LIKED

CONSIDERED = 12  # favourites that are tried as a row's subject


@dataclass(frozen=True)
class Row:
    film: CatalogueFilm
    entries: list[Entry]


def because_you_liked(
    taste: Taste,
    query: Query,
    count: int = 3,
    shown: Collection[int] = (),
    first: Sequence[int] = (),
) -> list[Row]:
    """Return rows of `query.n` films, each like one recent favourite.

    No film appears twice, and none of `shown` at all. The favourites in `first` get the first rows.
    """
    snapshot = snapshots.current()
    used = {*taste.dealt_with, *shown}
    # A few more than fit, to fill in for sequels that are put off.
    longer = replace(query, n=min(query.n + SCREEN, MAX_RESULTS), offset=0)
    rows: list[Row] = []
    for favourite in snapshot.catalogue.films(_favourites(taste, first)):
        if any(franchise(favourite.title) == franchise(row.film.title) for row in rows):
            continue
        unused = replace(longer, filters=query.filters.without(used))
        similar = recommending.similar([favourite.id], unused, snapshot=snapshot).entries
        order = spread_order([entry.film.title for entry in similar])
        if entries := [similar[index] for index in order[: query.n]]:
            rows.append(Row(favourite, entries))
            used.update(entry.film.id for entry in entries)
        if len(rows) == count:
            break
    # Stars are predicted for all rows at once, since most of that work is reading the ratings.
    ids = [entry.film.id for row in rows for entry in row.entries]
    stars = iter(listings.predicted_stars(snapshot, taste, ids, query.method))
    return [
        Row(row.film, [replace(entry, stars=next(stars)) for entry in row.entries]) for row in rows
    ]


def _favourites(taste: Taste, first: Sequence[int]) -> list[int]:
    """Return the best of the recently liked films, after those of `first` that are still liked."""
    catalogue = snapshots.current().catalogue
    liked = [film for film in reversed(list(taste.ratings)) if taste.ratings[film] >= LIKED]
    best = sorted(liked[: 3 * CONSIDERED], key=lambda film: -taste.ratings[film])
    still_liked = [film for film in first[:CONSIDERED] if taste.ratings.get(film, 0) >= LIKED]
    return [film for film in dict.fromkeys(still_liked + best) if film in catalogue][:CONSIDERED]
