"""Well-known and varied films for a newcomer to pick favourites from."""

from collections.abc import Collection
from itertools import islice

import numpy as np

from movies.services.catalogue import snapshots
from movies.services.catalogue.arrays import CatalogueFilm
from movies.services.catalogue.franchises import franchise
from movies.services.lists import recommending
from movies.services.lists.queries import Filters, Query, of_fame
from movies.services.ratings.tastes import Taste

POOL = 600
# How fast a film loses its turn as others of its genres or decade are offered.
SAMENESS = 1.6


def offer(taste: Taste, n: int = 18, skip: Collection[int] = ()) -> list[CatalogueFilm]:
    """Films not rated or skipped yet. After the first pick, half of them follow the picks."""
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
    varied = iter(_varied(films, snapshot.crowd.liking[pool] + 0.01, near, n - len(near)))
    return [film for close in near for film in (close, *islice(varied, 1))] + list(varied)


def following(
    taste: Taste, movie_id: int, n: int, skip: Collection[int] = ()
) -> list[CatalogueFilm]:
    """Known films like one that was just picked, though not its sequels, which tell us little."""
    picked = franchise(snapshots.current().catalogue.film(movie_id).title)
    query = Query(
        n=4 * n, filters=Filters([of_fame("known")], exclude=taste.dealt_with.union(skip))
    )
    one_each: dict[str, CatalogueFilm] = {}
    for entry in recommending.similar([movie_id], query).entries:
        one_each.setdefault(franchise(entry.film.title), entry.film)
    return [film for name, film in one_each.items() if name != picked][:n]


def _varied(
    films: list[CatalogueFilm], appeal: np.ndarray, beside: list[CatalogueFilm], n: int
) -> list[CatalogueFilm]:
    """Greedily the most appealing films, each marked down for what it shares with those before."""
    left = np.array([film not in beside for film in films], bool)
    films = films + beside
    names = sorted({name for film in films for name in film.genres})
    genres = np.array([[name in film.genres for name in names] for film in films], float)
    decades = np.array([(film.year or 0) // 10 for film in films])
    franchises = np.array([franchise(film.title) for film in films])

    def likeness(other: int) -> np.ndarray:
        shared = genres @ genres[other] / np.maximum(1, genres.sum(axis=1))
        shared += (decades == decades[other]) / 2 + 10 * (franchises == franchises[other])
        return shared[: len(left)]

    shared = sum(map(likeness, range(len(left), len(films))), np.zeros(len(left)))
    chosen = []
    for _ in range(min(n, left.sum())):
        best = int(np.where(left, np.log(appeal) - np.log(SAMENESS) * shared, -np.inf).argmax())
        left[best] = False
        shared += likeness(best)
        chosen.append(films[best])
    return chosen
