"""The lists that For you shows together: the top picks, and rows of other films."""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, replace

from movies.models import Rater
from movies.services.catalogue.arrays import CatalogueFilm
from movies.services.lists import recommending
from movies.services.lists.listings import Entry, Listing
from movies.services.lists.queries import Query
from movies.services.ratings.tastes import Taste

ROW_LENGTH = 6


@dataclass(frozen=True)
class Row:
    """A few films under a heading. A row with no entries is not shown."""

    id: str  # unique on the page
    heading: str
    entries: Sequence[Entry]
    lead_in: str = ""  # quieter words before the heading, such as "Because you liked"
    note: str = ""
    more: str = ""  # the address of the whole list
    favourite: CatalogueFilm | None = None  # the film that the entries are similar to
    method: str = ""  # the one that scored the entries, where that is not the page's


@dataclass(frozen=True)
class RowRequest:
    """What a row maker is given."""

    taste: Taste
    rater: Rater | None  # None for a visitor
    query_with_saved: Query  # for one row, with the page's filters and without its films so far
    on_screen: Sequence[int]  # the favourites whose rows the reader has already reached
    who: str  # "you", or "they" where staff look at a data set's rater

    @property
    def query(self) -> Query:
        """The query for a row. It leaves out the watchlist too, which has a row of its own."""
        return self.query_with_saved.without(self.taste.watchlist)


RowMaker = Callable[[RowRequest], Iterable[Row]]


@dataclass(frozen=True)
class FrontPage:
    """No film is in two of these lists. Only the first page has rows."""

    picks: Listing
    rows: Sequence[Row] = ()
    leading_rows: Sequence[Row] = ()  # these stand above the picks


def build(
    taste: Taste,
    query: Query,
    row_makers: Sequence[RowMaker],
    *,
    leading: RowMaker | None = None,
    rater: Rater | None = None,
    on_screen: Sequence[int] = (),
    who: str = "you",
) -> FrontPage:
    """Return the page that the query asks for. An earlier row has the first choice of films."""
    first = RowRequest(taste, rater, replace(query, n=ROW_LENGTH, offset=0), on_screen, who)
    leading_rows = [row for row in leading(first) if row.entries] if leading else []
    for row in leading_rows:
        query = query.without(_ids(row.entries))
    unsaved = query.without(taste.watchlist)
    picks = recommending.recommend(taste, replace(unsaved, offset=0))
    one_row = replace(query, n=ROW_LENGTH, offset=0).without(_ids(picks.entries))
    rows: list[Row] = []
    in_rows: list[int] = []
    for make in row_makers:
        for row in make(RowRequest(taste, rater, one_row.without(in_rows), on_screen, who)):
            if row.entries:
                rows.append(row)
                in_rows += _ids(row.entries)
    if query.offset:
        return FrontPage(recommending.recommend(taste, unsaved.without(in_rows)))
    return FrontPage(picks, rows, leading_rows)


def _ids(entries: Sequence[Entry]) -> Collection[int]:
    return [entry.film.id for entry in entries]
