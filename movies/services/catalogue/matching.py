"""The catalogue's matcher: which film a title, a year and some outside ids mean."""

from movies.services.base import sql
from movies.services.base.memo import PerProcess
from movies.services.base.memory import gc_paused
from movies.services.catalogue import search
from movies.services.catalogue.snapshots import Snapshot
from movies.titles.matching import Matcher

_matcher = PerProcess[Matcher]()


def matcher(snapshot: Snapshot) -> Matcher:
    return snapshot.derive(_matcher, read)


@gc_paused()
def read() -> Matcher:
    """A matcher of the films as they are now, for a caller that is changing them."""
    keys = sql.rows(
        "SELECT movie_id, source, key FROM movies_externalid"
        " WHERE source IN ('imdb', 'tmdb', 'movielens')"
    )
    return Matcher(search.titles(), keys)
