"""One person's ratings, filtered and sorted."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from movies.models import Rater
from movies.services.base.inputs import check_choice
from movies.services.catalogue import search, snapshots
from movies.services.catalogue.arrays import CatalogueFilm
from movies.services.lists import browsing
from movies.services.lists.browsing import FilmPage
from movies.services.lists.queries import Query
from movies.services.ratings import tastes
from movies.services.ratings.tastes import Taste
from movies.stars import half_stars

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


def page(
    rater: Rater, query: Query, *, sort: str = "recent", text: str = "", stars: object = None
) -> RatedPage:
    """Return what `select` does for a member, with each film's stars and date."""
    taste = tastes.of(rater)
    found = select(taste, query, sort=sort, text=text, stars=stars)
    when = dates(rater, [film.id for film in found.films])
    rated = [Rated(film, taste.ratings[film.id], when.get(film.id)) for film in found.films]
    return RatedPage(rated, found.count, found.has_more)


def select(
    taste: Taste, query: Query, *, sort: str = "recent", text: str = "", stars: object = None
) -> FilmPage:
    """Return a page of the rated films, narrowed by a search or by stars if those are given."""
    check_choice("sort", sort, SORTS)
    snapshot, given = snapshots.current(), taste.ratings
    ids = list(reversed(list(given)))
    if stars is not None:
        wanted = half_stars(stars) / 2
        ids = [film for film in ids if given[film] == wanted]
    allowed = query.filters.within(ids).allowed(snapshot)
    if text.strip():
        allowed = snapshot.catalogue.mask(
            snapshot.catalogue.ids[search.find(snapshot, text, allowed)]
        )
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
