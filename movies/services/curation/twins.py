"""The pairs of films in the catalogue that are probably one film."""

from collections import defaultdict
from dataclasses import dataclass
from itertools import islice

from movies.errors import InvalidInput
from movies.models import DistinctPair, ExternalId
from movies.services.base.memo import PerProcess
from movies.services.base.memory import gc_paused
from movies.services.catalogue import search
from movies.services.catalogue.arrays import CatalogueFilm
from movies.services.catalogue.snapshots import Snapshot
from movies.titles.twins import Likeness, Lookalikes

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
    pairs = [
        Twins(*better_known_first(snapshot, *ids), reason)
        for ids, reason in snapshot.derive(_candidates, _read_candidates).items()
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
def _read_candidates() -> dict[tuple[int, int], Likeness]:
    films = search.titles()
    sources: dict[int, set[str]] = defaultdict(set)
    for movie_id, source in ExternalId.objects.values_list("movie", "source").iterator():
        sources[movie_id].add(source)
    index = Lookalikes(films)
    candidates: dict[tuple[int, int], Likeness] = {}
    # Two films with an IMDb id each are two films, so every pair has one that lacks it.
    for film in (film for film in films if "imdb" not in sources[film.id]):
        for other, likeness in islice(index.of(film), MAX_LOOKALIKES):
            # A list that names both holds them to be two, which only the same title and year
            # puts in doubt.
            listed_together = sources[film.id] & sources[other]
            if other != film.id and (likeness == Likeness.SAME or not listed_together):
                candidates.setdefault((min(film.id, other), max(film.id, other)), likeness)
    return candidates
