"""One person's ratings, filtered and sorted."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from movies.models import Rater
from movies.services.catalogue import search, snapshots
from movies.services.catalogue.arrays import CatalogueFilm
from movies.services.lists import browsing
from movies.services.lists.browsing import FilmPage
from movies.services.lists.queries import Query
from movies.services.ratings import tastes
from movies.services.ratings.tastes import Taste

SORTS = {
    "recent": "Recently rated",
    "highest": "My highest",
    "lowest": "My lowest",
    "newest": "Newest films",
    "oldest": "Oldest films",
    "title": "Title",
}


@dataclass(frozen=True)
class Rated:
    film: CatalogueFilm
    stars: float
    rated_at: datetime | None


@dataclass(frozen=True)
class RatedPage:
    ratings: list[Rated]
    count: int
    has_more: bool


def page(rater: Rater, query: Query) -> RatedPage:
    """Return what `select` does for a member, with each film's stars and date."""
    taste = tastes.of(rater)
    selected = select(taste, query)
    date_of = dates(rater, [film.id for film in selected.films])
    rated = [Rated(film, taste.ratings[film.id], date_of.get(film.id)) for film in selected.films]
    return RatedPage(rated, selected.count, selected.has_more)


def select(taste: Taste, query: Query) -> FilmPage:
    """Return a page of the rated films, narrowed by the query's search, stars and filters."""
    snapshot, given, sort = snapshots.current(), taste.ratings, query.sort or "recent"
    ids = [film for film in reversed(list(given)) if query.stars in (None, given[film])]
    allowed = query.filters.within(ids).allowed(snapshot)
    if query.text.strip():
        matching = search.find(snapshot, query.text, allowed)
        allowed = snapshot.catalogue.mask(snapshot.catalogue.ids[matching])
    if sort in browsing.SORTS:
        positions = browsing.order(snapshot, sort)
    else:
        if sort != "recent":
            ids.sort(key=given.__getitem__, reverse=sort == "highest")
        positions = snapshot.catalogue.positions(ids)
        positions = positions[positions >= 0]
    return browsing.page(snapshot, positions[allowed[positions]], query)


def dates(rater: Rater, movie_ids: Sequence[int]) -> dict[int, datetime | None]:
    return dict(rater.ratings.filter(movie__in=movie_ids).values_list("movie_id", "rated_at"))
