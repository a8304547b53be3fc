"""Rows such as "Because you liked Alien" and "Because you watched Heat"."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from movies.services.catalogue import franchises, snapshots
from movies.services.catalogue.arrays import CatalogueFilm
from movies.services.lists import listings, recommending
from movies.services.lists.listings import Entry
from movies.services.lists.queries import MAX_RESULTS, Query
from movies.services.ratings.tastes import WATCHED_THROUGH, Taste
from movies.stars import LIKED

CONSIDERED = 12  # favourites that are tried as a row's subject


@dataclass(frozen=True)
class SimilarFilms:
    film: CatalogueFilm
    verb: Literal["liked", "watched"]
    entries: list[Entry]


def because_you_liked(
    taste: Taste, query: Query, count: int = 3, first: Sequence[int] = ()
) -> list[SimilarFilms]:
    """Return rows of `query.n` films, each like one recent favourite or watch.

    No film appears twice. The favourites in `first` get the first rows.
    """
    snapshot = snapshots.current()
    used = set(taste.dealt_with)
    # A few more than fit, to fill in for sequels that are put off.
    longer = replace(query, n=min(query.n + franchises.SCREEN, MAX_RESULTS), offset=0)
    rows: list[SimilarFilms] = []
    subjects = _favourites(taste, first)
    franchise_of = dict(zip(subjects, franchises.of(snapshot, subjects), strict=True))
    for favourite in snapshot.catalogue.films(subjects):
        if any(franchise_of[favourite.id] == franchise_of[row.film.id] for row in rows):
            continue
        similar = recommending.similar(
            [favourite.id], longer.without(used), snapshot=snapshot
        ).entries
        order = franchises.spread_order(franchises.of(snapshot, [each.film.id for each in similar]))
        if entries := [similar[index] for index in order[: query.n]]:
            is_rated = favourite.id in taste.ratings
            rows.append(SimilarFilms(favourite, "liked" if is_rated else "watched", entries))
            used.update(entry.film.id for entry in entries)
        if len(rows) == count:
            break
    # Stars are predicted for all rows at once, since most of that work is reading the ratings.
    ids = [entry.film.id for row in rows for entry in row.entries]
    stars = iter(listings.predicted_stars(snapshot, taste, ids, query.method))
    return [
        replace(row, entries=[replace(entry, stars=next(stars)) for entry in row.entries])
        for row in rows
    ]


def _favourites(taste: Taste, first: Sequence[int]) -> list[int]:
    """Return the films to try as rows' subjects, starting with those of `first` that still qualify.

    The best of the recently liked films lead, but the latest watch always comes second.
    """
    catalogue = snapshots.current().catalogue
    liked = [film for film, stars in taste.ratings.items() if stars >= LIKED][::-1]
    best = sorted(liked[: 3 * CONSIDERED], key=lambda film: -taste.ratings[film])
    watched = [film for film in taste.unrated_watches if taste.watched[film] == WATCHED_THROUGH]
    latest = watched[::-1][:CONSIDERED]
    staying = [film for film in first[:CONSIDERED] if film in liked or film in watched]
    in_order = dict.fromkeys([*staying, *best[:1], *latest[:1], *best, *latest])
    return [film for film in in_order if film in catalogue][:CONSIDERED]
