"""The lists that For you shows together: the top picks, and rows of other films."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from movies.services.lists import because_you_liked, recommending, unrated_films
from movies.services.lists.listings import Listing
from movies.services.lists.queries import Query
from movies.services.ratings.tastes import Taste

ROW_LENGTH = 6


@dataclass(frozen=True)
class FrontPage:
    """No film is in two of these lists. Only the first page has rows."""

    picks: Listing
    saved: Listing | None = None  # the best of the watchlist
    favourites: Sequence[because_you_liked.Row] = ()
    unrated: Listing | None = None


def build(taste: Taste, query: Query, rows_shown: Sequence[int] = ()) -> FrontPage:
    """Return the page that the query asks for.

    `rows_shown` are the favourites whose rows the reader already has on the screen.
    """
    unsaved = without(query, taste.watchlist)
    picks = recommending.recommend(taste, replace(unsaved, offset=0))
    shown = [entry.film.id for entry in picks.entries]
    short = replace(unsaved, n=ROW_LENGTH, offset=0)
    favourites = because_you_liked.because_you_liked(taste, short, shown=shown, first=rows_shown)
    in_rows = [entry.film.id for row in favourites for entry in row.entries]
    unrated = None
    if taste.ratings:
        unrated = unrated_films.for_you(taste, without(short, shown + in_rows))
        in_rows += [entry.film.id for entry in unrated.entries]
    if query.offset:
        return FrontPage(recommending.recommend(taste, without(unsaved, in_rows)))
    saved = None
    if unseen := taste.watchlist - taste.dealt_with:
        saved = recommending.rank(taste, sorted(unseen), replace(query, n=ROW_LENGTH))
    return FrontPage(picks, saved, favourites, unrated)


def without(query: Query, movie_ids: Collection[int]) -> Query:
    """Return the query with these films left out as well."""
    return replace(query, filters=query.filters.without(movie_ids))
