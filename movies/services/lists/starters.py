"""Well-known and varied films for a newcomer to pick favourites from."""

from collections.abc import Collection
from itertools import islice

import numpy as np

from movies.services.catalogue import franchises, snapshots
from movies.services.catalogue.arrays import CatalogueFilm
from movies.services.catalogue.snapshots import Snapshot
from movies.services.lists import recommending
from movies.services.lists.queries import Filters, Query, of_fame
from movies.services.ratings.tastes import Taste

POOL = 600
# How fast a film loses its turn as others of its genres or decade are offered.
SAMENESS = 1.6


def offer(taste: Taste, n: int = 18, skip: Collection[int] = ()) -> list[CatalogueFilm]:
    """Return films not yet rated or skipped. After the first pick, half follow the picks."""
    snapshot = snapshots.current()
    query = Query(n=n, filters=Filters(exclude=taste.dealt_with.union(skip)))
    order = snapshot.crowd.by_liking
    pool = order[query.filters.allowed(snapshot)[order]][: max(POOL, n)]
    near: list[CatalogueFilm] = []
    if taste.is_personal and n > 1:
        known = Filters([of_fame("known")], exclude=skip)
        listing = recommending.recommend(taste, Query(n // 2, filters=known, spread=True), snapshot)
        near = [entry.film for entry in listing.entries]
    films = [snapshot.catalogue.at(position) for position in pool.tolist()]
    varied = iter(_varied(snapshot, films, snapshot.crowd.liking[pool] + 0.01, near, n - len(near)))
    return [film for close in near for film in (close, *islice(varied, 1))] + list(varied)


def following(
    taste: Taste, movie_id: int, n: int, skip: Collection[int] = ()
) -> list[CatalogueFilm]:
    """Return known films like one that was just picked, but not its sequels, which tell little."""
    query = Query(
        n=4 * n, filters=Filters([of_fame("known")], exclude=taste.dealt_with.union(skip))
    )
    snapshot = snapshots.current()
    listing = recommending.similar([movie_id], query, snapshot=snapshot)
    similar = [entry.film for entry in listing.entries]
    picked, *others = franchises.of(snapshot, [movie_id, *(film.id for film in similar)])
    one_each: dict[str, CatalogueFilm] = {}
    for franchise, film in zip(others, similar, strict=True):
        one_each.setdefault(franchise, film)
    return [film for name, film in one_each.items() if name != picked][:n]


def _varied(
    snapshot: Snapshot,
    films: list[CatalogueFilm],
    appeal: np.ndarray,
    beside: list[CatalogueFilm],
    n: int,
) -> list[CatalogueFilm]:
    """Return the `n` most appealing films, each marked down for what it shares with earlier ones.

    The films in `beside` are on offer already, so they count as earlier and are not chosen.
    """
    left = np.array([film not in beside for film in films], bool)
    films = films + beside
    names = sorted({name for film in films for name in film.genres})
    genres = np.array([[name in film.genres for name in names] for film in films], float)
    decades = np.array([(film.year or 0) // 10 for film in films])
    series = np.array(franchises.of(snapshot, [film.id for film in films]))

    def likeness(other: int) -> np.ndarray:
        shared = genres @ genres[other] / np.maximum(1, genres.sum(axis=1))
        shared += (decades == decades[other]) / 2 + 10 * (series == series[other])
        return shared[: len(left)]

    shared = sum(map(likeness, range(len(left), len(films))), np.zeros(len(left)))
    chosen = []
    for _ in range(min(n, left.sum())):
        best = int(np.where(left, np.log(appeal) - np.log(SAMENESS) * shared, -np.inf).argmax())
        left[best] = False
        shared += likeness(best)
        chosen.append(films[best])
    return chosen
