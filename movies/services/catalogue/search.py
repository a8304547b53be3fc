"""Finding films by their titles, their people and their series."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Generic, NamedTuple, TypeVar

import numpy as np
import orjson
from django.utils import timezone

from movies.services.base import sql
from movies.services.base.memo import AcrossProcesses, PerProcess
from movies.services.base.memory import gc_paused
from movies.services.catalogue import credit_columns, fact_columns, people
from movies.services.catalogue.snapshots import Snapshot
from movies.titles.search import (
    COVERAGE,
    FAME,
    WORDS,
    Hits,
    Scores,
    SearchIndex,
    best_of_each,
    fame_of,
)
from movies.titles.spelling import FilmTitles, bare_series_name, essential_words, fold

Key = TypeVar("Key")

# Keeps an unrated film with many public votes below the site's own favourites.
PUBLIC_FAME = 0.8
# On the scale of `fame_of`. In the demo data this is about five ratings.
WELL_KNOWN = 0.3
# From this fame on, a surname alone is taken to mean that person and not some missing film.
FAMOUS_PERSON = 0.7
MAX_NAMES = 5  # people, and series, in one answer
# A person or series is offered if it ranks within this of the best of its kind.
MARGIN = 0.4
# A word in this many well-known titles, such as "stone", is more likely meant as a word than as a
# surname. People's scores then fall by this much.
PLAIN_WORD_TITLES, PLAIN_WORD_COST = 6, 0.6


@dataclass(frozen=True)
class Matches:
    positions: np.ndarray  # in the catalogue, best first
    # Those that have the words as typed or, if none has, all. Use these for any other order than
    # by match, where a film that is only spelled alike could come first.
    closest: np.ndarray
    note: str  # for the searcher, if there is no good match
    # The people and series whose films are among the matches, best first.
    person_ids: list[int]
    series: list[str]
    name_leads: bool  # one of them fits better than any title


@dataclass(frozen=True)
class _Name(Generic[Key]):
    """A person or a series whose name matches."""

    key: Key
    positions: np.ndarray  # of their films
    score: float
    fame: float
    as_typed: bool  # without a slip, though perhaps only begun
    spelled_out: bool  # in whole words that tell this name from most others
    is_sure: bool  # the searcher hardly meant anything else

    @property
    def rank(self) -> float:
        return self.score + FAME * self.fame


class _Fame(NamedTuple):
    """How well known each film and series is, from 0 to 1."""

    by_position: Scores
    of_titles: Scores  # in the order of the index of titles
    of_series: Scores  # by the series' codes


_search_index = AcrossProcesses[SearchIndex]("search")
_series_index = PerProcess[SearchIndex]()
_search_fame = PerProcess[_Fame]()


def find(snapshot: Snapshot, text: str, allowed: np.ndarray) -> np.ndarray:
    """Return the positions of the closest matches, for a list that has an order of its own."""
    return matches(snapshot, text, allowed).closest


def matches(snapshot: Snapshot, text: str, allowed: np.ndarray) -> Matches:
    """Return the films that match a text, among those that a mask over the catalogue allows."""
    index = snapshot.derive(_search_index, _read_index)
    depends_on = (snapshot.crowd_revision, index, fact_columns.of(snapshot))
    fame = snapshot.derive(_search_fame, lambda: _read_fame(snapshot, index), *depends_on)
    hits = index.search(text, fame.of_titles)
    persons = _worth_offering(_matching_people(snapshot, text, hits), hits)
    series = _worth_offering(_matching_series(snapshot, text, fame.of_series), hits)
    is_name_as_typed = any(one.as_typed for one in persons) or any(one.as_typed for one in series)
    if not hits.as_typed.any() and not is_name_as_typed:
        persons = _people_with_title(snapshot, text, index, fame.of_titles) or persons
    names: list[_Name] = [*persons, *series]
    positions, as_typed = _merged(snapshot, hits, names, fame.by_position)
    # The extra entry serves position -1: a film that was added while the index was read.
    shown = np.append(allowed, False)[positions]
    closest = shown & as_typed if as_typed.any() else shown
    return Matches(
        positions[shown],
        positions[closest],
        _note(snapshot, hits, names, has_results=bool(shown.any())),
        [person.key for person in persons],
        [each.key for each in series],
        name_leads=any(name.rank > _best_rank(hits) for name in names),
    )


def _matching_people(snapshot: Snapshot, text: str, titles: Hits) -> Iterator[_Name[int]]:
    is_plain_word = np.sum(titles.as_typed & (titles.fame >= WELL_KNOWN)) >= PLAIN_WORD_TITLES
    for person in _people_named(snapshot, text):
        yield replace(person, score=person.score - PLAIN_WORD_COST * bool(is_plain_word))


def _people_named(snapshot: Snapshot, text: str) -> Iterator[_Name[int]]:
    credits = credit_columns.of(snapshot).values()
    is_full_name = len(text.split()) > 1
    for hit in people.search(snapshot, text, MAX_NAMES):
        positions = np.concatenate([role.films_of(hit.id) for role in credits])
        is_sure = hit.as_typed and (is_full_name or hit.fame >= FAMOUS_PERSON)
        yield _Name(hit.id, positions, hit.score, hit.fame, hit.as_typed, hit.spelled_out, is_sure)


def _people_with_title(
    snapshot: Snapshot, text: str, index: SearchIndex, fame: Scores
) -> list[_Name[int]]:
    """Return the people in a text such as "nolan batman", each with only the films so titled."""
    for name, title in _names_and_titles(text):
        persons = [person for person in _people_named(snapshot, name) if person.spelled_out]
        if not persons:
            continue
        hits = index.search(title, fame)
        titled = snapshot.catalogue.positions(hits.ids[hits.as_typed])
        with_title = [
            replace(person, positions=own, score=person.score + WORDS)
            for person in persons
            if len(own := np.intersect1d(person.positions, titled))
        ]
        if with_title:
            return with_title
    return []


def _names_and_titles(text: str) -> Iterator[tuple[str, str]]:
    """Yield each way to read a text as a name of one or two words, before or after a title."""
    words = text.split()
    for size in (2, 1):
        if len(words) > size:
            yield " ".join(words[:size]), " ".join(words[size:])
            yield " ".join(words[-size:]), " ".join(words[:-size])


def _matching_series(snapshot: Snapshot, text: str, fame: Scores) -> Iterator[_Name[str]]:
    column = fact_columns.of(snapshot).series
    index = snapshot.derive(_series_index, lambda: _index_series(column.names), column)
    hits = index.search(bare_series_name(text), fame[1:])
    typed = set(essential_words(fold(bare_series_name(text))))
    for at, code in enumerate(hits.ids[:MAX_NAMES].tolist()):
        name, as_typed = column.names[code], hits.as_typed.item(at)
        yield _Name(
            name,
            np.flatnonzero(column.codes == code),
            # A film that bears the typed title itself stays ahead of the rest of its series.
            min(hits.scores.item(at), WORDS + COVERAGE),
            hits.fame.item(at),
            as_typed,
            spelled_out=typed <= set(essential_words(fold(bare_series_name(name)))),
            is_sure=as_typed,
        )


def _worth_offering(names: Iterable[_Name[Key]], hits: Hits) -> list[_Name[Key]]:
    """Return the best of these names, leaving out guesses where a title fits better.

    So "heat" does not bring up Heath Ledger's films, nor "alien" Woody Allen's.
    """
    best_names = list(names)
    best_title = _best_rank(hits) - (0 if hits.as_typed.any() else MARGIN)
    return [
        name
        for name in best_names
        if name.rank >= best_names[0].rank - MARGIN and (name.spelled_out or name.rank > best_title)
    ]


def _best_rank(hits: Hits) -> float:
    return float((hits.scores[:1] + FAME * hits.fame[:1]).sum())


def _merged(
    snapshot: Snapshot, hits: Hits, names: list[_Name], fame: Scores
) -> tuple[np.ndarray, np.ndarray]:
    """Return the positions of the titles' and the names' films, and which of them are as typed."""
    positions, as_typed = snapshot.catalogue.positions(hits.ids), hits.as_typed
    if not names:
        return positions, as_typed
    ranks = hits.scores + FAME * hits.fame
    leader = max(names, key=lambda name: name.rank)
    # Where a name fits best, titles that are only spelled alike go last. If it was typed right,
    # those that fit much worse go altogether: "Kubrick" does not mean Brick.
    if leader.rank > _best_rank(hits):
        stays = as_typed | (ranks > leader.rank - MARGIN) | (not leader.as_typed)
        ranks = np.where(as_typed, ranks, ranks - leader.rank)
        positions, ranks, as_typed = positions[stays], ranks[stays], as_typed[stays]
    for name in names:
        positions = np.append(positions, name.positions)
        ranks = np.append(ranks, name.score + FAME * (name.fame + fame[name.positions]) / 2)
        as_typed = np.append(as_typed, np.full(len(name.positions), name.as_typed))
    ranked = positions[best_of_each(positions, ranks)]
    return ranked, np.isin(ranked, positions[as_typed])


def _note(snapshot: Snapshot, hits: Hits, names: list[_Name], *, has_results: bool) -> str:
    """Return what to tell someone whose film is probably not among the hits, or else ""."""
    exact = hits.as_typed
    # One obscure namesake among guesses is as little a find as none.
    if exact.any() and (exact.all() or hits.fame[exact].max() >= WELL_KNOWN):
        return ""
    if any(name.is_sure for name in names):
        return ""
    sentences = []
    if has_results and not exact.any():
        sentences.append("No title matches that exactly, so these are the nearest.")
    last_year = snapshot.catalogue.last_year
    if last_year and last_year < timezone.now().year:
        sentences.append(f"The catalogue ends in {last_year}, so a newer film may not be here.")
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


def _index_series(names: list[str]) -> SearchIndex:
    """Index the series' names like titles, under their codes. Code 0 is no series."""
    return SearchIndex(
        [FilmTitles(code, bare_series_name(name), None) for code, name in enumerate(names) if code]
    )


def _read_fame(snapshot: Snapshot, index: SearchIndex) -> _Fame:
    crowd, series = snapshot.crowd, fact_columns.of(snapshot).series
    fame = np.maximum(fame_of(crowd.counts), PUBLIC_FAME * fame_of(crowd.public_votes))
    of_series = np.zeros(len(series.names), np.float32)
    np.maximum.at(of_series, series.codes, fame)
    of_titles = np.append(fame, 0)[snapshot.catalogue.positions(index.ids)]
    return _Fame(fame, of_titles, of_series)
