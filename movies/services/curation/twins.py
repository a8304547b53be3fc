"""The pairs of films in the catalogue that are probably one film."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, islice

from movies.errors import InvalidInput
from movies.models import DistinctPair, ExternalId
from movies.services.base.memo import PerProcess
from movies.services.base.memory import gc_paused
from movies.services.catalogue import search
from movies.services.catalogue.arrays import Catalogue, CatalogueFilm
from movies.services.catalogue.snapshots import Snapshot
from movies.titles.spelling import FilmTitles
from movies.titles.twins import Likeness, Lookalikes, Resemblances

# So that a thousand films with one title do not make half a million pairs.
MAX_LOOKALIKES = 20

_candidates = PerProcess[dict[tuple[int, int], Likeness]]()


@dataclass(frozen=True)
class Twins:
    film: CatalogueFilm  # the better known of the two, which should usually stay
    twin: CatalogueFilm
    reason: Likeness


def likely(snapshot: Snapshot) -> list[Twins]:
    """Return the pairs that staff have not ruled out, the surest and best known first."""
    catalogue = snapshot.catalogue
    ruled_out = set(map(frozenset, DistinctPair.objects.values_list("first", "second")))
    candidates = snapshot.derive(_candidates, lambda: _read_candidates(catalogue))
    pairs = [
        Twins(*better_known_first(snapshot, *ids), reason)
        for ids, reason in candidates.items()
        if frozenset(ids) not in ruled_out and all(id in catalogue for id in ids)
    ]
    sureness = list(Likeness).index
    return sorted(pairs, key=lambda pair: (sureness(pair.reason), -_ratings(snapshot, pair.film)))


def better_known_first(
    snapshot: Snapshot, first_id: int, second_id: int
) -> tuple[CatalogueFilm, CatalogueFilm]:
    """Return two films, first the one with more ratings or, failing that, the lower id."""
    first, second = snapshot.catalogue.films(sorted([first_id, second_id]))
    is_second = _ratings(snapshot, second) > _ratings(snapshot, first)
    return (second, first) if is_second else (first, second)


def rule_out(snapshot: Snapshot, first_id: int, second_id: int) -> None:
    """Note that two films are different, so that they are not offered as twins again."""
    first, second = snapshot.catalogue.films(sorted([first_id, second_id]))
    if first == second:
        raise InvalidInput(f"Both are {first}. Name two films.")
    DistinctPair.objects.get_or_create(first_id=first.id, second_id=second.id)


def _ratings(snapshot: Snapshot, film: CatalogueFilm) -> int:
    return int(snapshot.crowd.counts[snapshot.catalogue.positions([film.id])[0]])


@gc_paused()
def _read_candidates(catalogue: Catalogue) -> dict[tuple[int, int], Likeness]:
    """Return the surest reason for each pair of ids, of which the lower comes first."""
    films = search.titles()
    sources: dict[int, set[str]] = defaultdict(set)
    for movie_id, source in ExternalId.objects.values_list("movie", "source").iterator():
        sources[movie_id].add(source)
    candidates: dict[tuple[int, int], Likeness] = {}
    pairs = chain(_lookalikes(films, sources), _resemblances(films, sources, catalogue))
    for first, second, likeness in pairs:
        if first != second:
            candidates.setdefault((min(first, second), max(first, second)), likeness)
    return candidates


def _lookalikes(
    films: Sequence[FilmTitles], sources: Mapping[int, set[str]]
) -> Iterator[tuple[int, int, Likeness]]:
    index = Lookalikes(films)
    # Two films with an IMDb id each are two films, so every pair has one that lacks it.
    for film in (film for film in films if "imdb" not in sources[film.id]):
        for other, likeness in islice(index.of(film), MAX_LOOKALIKES):
            if sources[film.id].isdisjoint(sources[other]):
                yield film.id, other, likeness
            elif likeness == Likeness.SAME:
                # A list that names both holds them to be two, which only this puts in doubt.
                yield film.id, other, Likeness.NAMESAKES


def _resemblances(
    films: Sequence[FilmTitles], sources: Mapping[int, set[str]], catalogue: Catalogue
) -> Iterator[tuple[int, int, Likeness]]:
    """Yield the loosely alike pairs that no list names both of, unless their genres all differ."""
    sizes = Counter(chain.from_iterable(sources.values()))
    # Every such pair has a film that the longest list lacks, and those are usually few.
    longest = max(sizes, key=sizes.__getitem__, default=None)
    outsiders = [film for film in films if longest not in sources[film.id]]
    index = Resemblances(outsiders)
    for film in films if outsiders else ():
        pairs = (
            (film.id, other, likeness)
            for other, likeness in dict.fromkeys(index.of(film))
            if sources[film.id].isdisjoint(sources[other])
            and _may_share_a_genre(catalogue, film.id, other)
        )
        yield from islice(pairs, MAX_LOOKALIKES)


def _may_share_a_genre(catalogue: Catalogue, *ids: int) -> bool:
    if not all(id in catalogue for id in ids):
        return False
    first, second = (set(film.genres) for film in catalogue.films(ids))
    return not (first and second and first.isdisjoint(second))
