"""Finding films by title."""

import numpy as np
import orjson

from movies.services.base import sql
from movies.services.base.memo import AcrossProcesses, PerProcess
from movies.services.base.memory import gc_paused
from movies.services.catalogue.snapshots import Snapshot
from movies.titles.search import Scores, SearchIndex, fame_of
from movies.titles.spelling import Film

# Keeps an unrated film with many public votes below the site's own favourites.
PUBLIC_FAME = 0.8


_search_index = AcrossProcesses[SearchIndex]("search")
_search_fame = PerProcess[Scores]()


def find(snapshot: Snapshot, text: str, allowed: np.ndarray) -> np.ndarray:
    """Catalogue positions of the allowed films that match, best first."""
    index = snapshot.derive(_search_index, _read_index)
    fame = snapshot.derive(
        _search_fame, lambda: _fame(snapshot, index), snapshot.crowd_revision, index
    )
    positions = snapshot.catalogue.positions(index.search(text, fame))
    positions = positions[positions >= 0]
    return positions[allowed[positions]]


def titles() -> list[Film]:
    """Every film with its other titles, in order of id."""
    query = "SELECT id, title, year, CAST(aliases AS text) FROM movies_movie ORDER BY id"
    return [
        Film(movie_id, title, year, () if aliases == "[]" else _texts(orjson.loads(aliases)))
        for movie_id, title, year, aliases in sql.rows(query)
    ]


def _texts(aliases: object) -> tuple[str, ...]:
    return tuple(map(str, aliases)) if isinstance(aliases, list) else ()


@gc_paused()
def _read_index() -> SearchIndex:
    return SearchIndex(titles())


def _fame(snapshot: Snapshot, index: SearchIndex) -> Scores:
    crowd = snapshot.crowd
    fame = np.maximum(fame_of(crowd.counts), PUBLIC_FAME * fame_of(crowd.public_votes))
    # The extra entry serves position -1: a film that was added while the index was read.
    return np.append(fame, 0)[snapshot.catalogue.positions(index.ids)]
