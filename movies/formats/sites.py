"""What some sites' exports leave unsaid: their scale, and what a film without a rating is.

Their columns are found by the same rules as any other table's.
"""

from dataclasses import dataclass

from movies.formats.entries import Kind
from movies.formats.layout import keys
from movies.formats.table import Table


@dataclass(frozen=True)
class SiteExport:
    name: str
    signature: str  # the columns by which its tables are known
    scale: float
    lowest: float
    unrated: Kind | None = None


# The first that fits counts.
_SITES = (
    SiteExport("Letterboxd", "letterboxduri name rating", 5, 0.5, "watched"),
    SiteExport("Letterboxd", "letterboxduri name", 5, 0.5),
    SiteExport("IMDb", "const position", 10, 1, "watchlist"),
    SiteExport("IMDb", "const yourrating", 10, 1),
    SiteExport("IMDb", "const yourated", 10, 1),
    SiteExport("TMDB", "tmdbid type name yourrating", 10, 0.5, "watchlist"),
    SiteExport("MovieLens", "movieid imdbid tmdbid title rating", 5, 0.5),
    SiteExport("MovieLens", "movieid imdbid tmdbid title", 5, 0.5, "watchlist"),
    SiteExport("Simkl", "simklid", 10, 1),
    SiteExport("Trakt", "traktid", 10, 1),
    SiteExport("Plex", "ratingkey", 10, 1),
)
_LETTERBOXD_LIST = SiteExport(
    "Letterboxd list", "position name year url description", 5, 0.5, "watchlist"
)
# The layout that Letterboxd takes. People also write it by hand, so its scale is not certain.
LETTERBOXD_UPLOAD = keys("imdbID tmdbID Title Year Rating")
KNOWN = frozenset(key for site in (*_SITES, _LETTERBOXD_LIST) for key in site.signature.split())


def recognise(table: Table) -> SiteExport | None:
    if set(table.columns) == set(_LETTERBOXD_LIST.signature.split()):
        return _LETTERBOXD_LIST
    return next((site for site in _SITES if table.has(*site.signature.split())), None)
