"""Finding films by title."""

from dataclasses import dataclass

import numpy as np
import orjson
from django.utils import timezone

from movies.services.base import sql
from movies.services.base.memo import AcrossProcesses, PerProcess
from movies.services.base.memory import gc_paused
from movies.services.catalogue.snapshots import Snapshot
from movies.titles.search import Hits, Scores, SearchIndex, fame_of
from movies.titles.spelling import FilmTitles

# Keeps an unrated film with many public votes below the site's own favourites.
PUBLIC_FAME = 0.8
# On the scale of `fame_of`. In the demo data this is about five ratings.
WELL_KNOWN = 0.3


_search_index = AcrossProcesses[SearchIndex]("search")
_search_fame = PerProcess[Scores]()


@dataclass(frozen=True)
class Matches:
    positions: np.ndarray  # in the catalogue, best first
    # Those that have the words as typed or, if none has, all. Use these for any other order than
    # by match, where a film that is only spelled alike could come first.
    closest: np.ndarray
    note: str  # for the searcher, if there is no good match


def find(snapshot: Snapshot, text: str, allowed: np.ndarray) -> np.ndarray:
    """Return the positions of the closest matches, for a list that has an order of its own."""
    return matches(snapshot, text, allowed).closest


def matches(snapshot: Snapshot, text: str, allowed: np.ndarray) -> Matches:
    """Return the films that match a text, among those that a mask over the catalogue allows."""
    index = snapshot.derive(_search_index, _read_index)
    fame = snapshot.derive(
        _search_fame, lambda: _fame(snapshot, index), snapshot.crowd_revision, index
    )
    hits = index.search(text, fame)
    positions = snapshot.catalogue.positions(hits.ids)
    # The extra entry serves position -1, as in `_fame`.
    shown = np.append(allowed, False)[positions]
    closest = shown & hits.as_typed if hits.as_typed.any() else shown
    return Matches(positions[shown], positions[closest], _note(snapshot, hits, shown))


def _note(snapshot: Snapshot, hits: Hits, shown: np.ndarray) -> str:
    """Return what to tell someone whose film is probably not among the hits, or else ""."""
    exact = hits.as_typed
    # One obscure namesake among guesses is as little a find as none.
    if exact.any() and (exact.all() or hits.fame[exact].max() >= WELL_KNOWN):
        return ""
    sentences = []
    if shown.any() and not exact.any():
        sentences.append("No title matches that exactly, so these are the nearest.")
    last_year = snapshot.catalogue.last_year
    if last_year and last_year < timezone.now().year:
        sentences.append(f"The catalogue ends in {last_year}, so a newer film will not be here.")
    return " ".join(sentences)


def titles() -> list[FilmTitles]:
    """Return every film with its other titles, in order of id."""
    query = "SELECT id, title, year, CAST(aliases AS text) FROM movies_movie ORDER BY id"
    return [
        FilmTitles(movie_id, title, year, () if aliases == "[]" else _texts(orjson.loads(aliases)))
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
