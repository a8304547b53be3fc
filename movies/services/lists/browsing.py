"""The catalogue, filtered and sorted or searched, a page at a time."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from movies.services.base.memo import PerProcess
from movies.services.catalogue import people, search, snapshots
from movies.services.catalogue.arrays import CatalogueFilm
from movies.services.catalogue.people import Introduction
from movies.services.catalogue.snapshots import Snapshot
from movies.services.lists.queries import Query

SORTS = {
    "popular": "Most rated",
    "liked": "Best liked",
    "rating": "Highest average",
    "newest": "Newest",
    "oldest": "Oldest",
    "title": "Title",
}


_orders = {sort: PerProcess[np.ndarray]() for sort in SORTS}


@dataclass(frozen=True)
class FilmPage:
    films: list[CatalogueFilm]
    count: int
    has_more: bool
    note: str = ""  # for a search with no good match
    # The people and series that a search found.
    people: Sequence[Introduction] = ()
    series: Sequence[str] = ()
    name_leads: bool = False  # one of them fits better than any title


def browse(query: Query) -> FilmPage:
    """Return a page of films. Without a sort, a search goes by match, and all else by fame."""
    snapshot, sort = snapshots.current(), query.sort
    allowed = query.filters.allowed(snapshot)
    if query.text.strip():
        matches = search.matches(snapshot, query.text, allowed)
        positions = matches.positions
        if sort:
            positions = order(snapshot, sort)[np.isin(order(snapshot, sort), matches.closest)]
        return replace(
            page(snapshot, positions, query),
            note=matches.note,
            people=people.introduce(snapshot, matches.person_ids),
            series=matches.series,
            name_leads=matches.name_leads,
        )
    everything = order(snapshot, sort or "popular")
    return page(snapshot, everything[allowed[everything]], query)


def best_matches(text: str, count: int) -> list[CatalogueFilm]:
    """Return the films that a search most likely means. A blank one means none."""
    return browse(Query(count, text=text)).films if text.strip() else []


def in_order(movie_ids: Sequence[int], query: Query) -> FilmPage:
    """Return those of the given films that pass the filters, in the order given."""
    snapshot = snapshots.current()
    positions = snapshot.catalogue.positions(movie_ids)
    positions = positions[positions >= 0]
    return page(snapshot, positions[query.filters.allowed(snapshot)[positions]], query)


def page(snapshot: Snapshot, positions: np.ndarray, query: Query) -> FilmPage:
    """Return the query's page of the films at these catalogue positions."""
    films = [snapshot.catalogue.at(at) for at in positions[query.offset : query.end].tolist()]
    return FilmPage(films, len(positions), len(positions) > query.end)


def order(snapshot: Snapshot, sort: str) -> np.ndarray:
    """Return every catalogue position, in this order."""
    return snapshot.derive(_orders[sort], lambda: _sorted(snapshot, sort), snapshot.crowd_revision)


def _sorted(snapshot: Snapshot, sort: str) -> np.ndarray:
    catalogue, crowd = snapshot.catalogue, snapshot.crowd
    if sort == "liked":
        return crowd.by_liking
    if sort == "title":
        keys = [_without_article(title.casefold()) for title in catalogue.titles]
        return np.array(sorted(range(len(keys)), key=keys.__getitem__), np.int64)
    key = {
        "popular": -crowd.counts,
        "rating": -crowd.damped_averages,
        "newest": -catalogue.years,
        "oldest": np.where(catalogue.years > 0, catalogue.years, 9999),
    }[sort]
    return crowd.by_fame[np.argsort(key[crowd.by_fame], kind="stable")]


def _without_article(title: str) -> str:
    first, _, rest = title.partition(" ")
    return rest if rest and first in ("the", "a", "an") else title
