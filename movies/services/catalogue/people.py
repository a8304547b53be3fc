"""Finding directors, writers and actors, and their films."""

from array import array
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from movies.errors import InvalidInput, NotFound
from movies.formats.facts import ROLES
from movies.models import Credit, Person
from movies.services.base.inputs import as_id
from movies.services.base.memo import AcrossProcesses, PerProcess
from movies.services.catalogue import credit_columns, facts, snapshots
from movies.services.catalogue.arrays import LARGEST_ID, CatalogueFilm
from movies.services.catalogue.snapshots import Snapshot
from movies.titles.names import NameIndex
from movies.titles.search import FAME, Scores, fame_of
from recommender.ranking import best_first

SUGGESTED = 3
# The share of a film's fame that goes to the first person billed in each role. The second gets
# half of that, the third a third, and so on.
SHARE_OF_FAME = {"directors": 1.0, "writers": 0.3, "cast": 1.0}
JOBS = {"directors": "Director", "writers": "Writer", "cast": "Actor"}


class PersonHit(NamedTuple):
    id: int
    score: float  # of the name alone
    fame: float  # from 0 to 1
    as_typed: bool  # `NameHits` explains these two
    spelled_out: bool


@dataclass(frozen=True)
class Introduction:
    """Enough about a person to tell them from others of a like name."""

    id: int
    name: str
    roles: list[str]  # the main one first
    known_for: CatalogueFilm

    @property
    def job(self) -> str:
        return JOBS[self.roles[0]]


class _Names(NamedTuple):
    person_ids: np.ndarray  # in order, which is also the order of the index
    name_index: NameIndex


_names = AcrossProcesses[_Names]("names")
_fame = PerProcess[Scores]()


def get(person_id: int) -> Person:
    person = Person.objects.filter(pk=person_id).first() if person_id <= LARGEST_ID else None
    if person is None:
        raise NotFound(f"There is no person with the id {person_id}.")
    return person


def named(text: str) -> Person:
    """Return the person with this id or name. Otherwise the error suggests whom it may mean.

    Case, accents, punctuation and a surname that stands first make no difference. Part of a name,
    such as "Kubrick", will do if nobody else has it.
    """
    if person := _exactly_named(text.strip()):
        return person
    snapshot = snapshots.current()
    hits = search(snapshot, text, SUGGESTED)
    spelled_out = [hit for hit in hits if hit.spelled_out]
    if len(spelled_out) == 1 and sum(hit.as_typed for hit in hits) == 1:
        return get(spelled_out[0].id)
    similar = [person.name for person in introduce(snapshot, [hit.id for hit in hits])]
    advice = f" Did you mean {' or '.join(similar)}?" if similar else ""
    raise InvalidInput(f"Unknown person {text[:80]!r}.{advice}")


def _exactly_named(text: str) -> Person | None:
    if person_id := as_id(text):
        return Person.objects.filter(pk=person_id).first()
    words = text.split()
    keys = [facts.person_key(" ".join(words[at:] + words[:at])) for at in range(len(words))]
    people = Person.objects.filter(key__in=keys)
    return min(people, key=lambda person: keys.index(person.key), default=None)


def names(person_ids: Sequence[int]) -> dict[int, str]:
    return dict(Person.objects.filter(pk__in=person_ids).values_list("pk", "name"))


def films_by_role(person: Person) -> dict[str, list[int]]:
    """Return the ids of a person's films, for each role that they have had."""
    movie_ids = defaultdict(list)
    for role, movie_id in Credit.objects.filter(person=person).values_list("role", "movie"):
        movie_ids[role].append(movie_id)
    return {role: movie_ids[role] for role in ROLES if role in movie_ids}


def film_ids(person: Person) -> list[int]:
    """Return the ids of the films in which a person has had any role."""
    return sorted(set().union(*films_by_role(person).values()))


def search(snapshot: Snapshot, text: str, count: int) -> list[PersonHit]:
    """Return the people whose names match best. Among like names the best known come first."""
    person_ids, index = snapshot.derive(_names, _read_names)
    fame = snapshot.derive(
        _fame, lambda: _fame_of_people(snapshot, person_ids), snapshot.crowd_revision, index
    )
    hits = index.search(text)
    matching = np.flatnonzero((hits.scores > 0) & (fame > 0))
    ranks = hits.scores[matching] + FAME * fame[matching]
    return [
        PersonHit(
            person_ids.item(at),
            hits.scores.item(at),
            fame.item(at),
            hits.as_typed.item(at),
            hits.spelled_out.item(at),
        )
        for at in matching[best_first(ranks, count)[:count]]
    ]


def find(text: str, count: int) -> list[Introduction]:
    """Return the people whom a name, or the beginning of one, most likely means."""
    snapshot = snapshots.current()
    return introduce(snapshot, [hit.id for hit in search(snapshot, text, count)])


def introduce(snapshot: Snapshot, person_ids: Sequence[int]) -> list[Introduction]:
    """Return the name, roles and best-known film of each of these people who has a film."""
    name_of = names(person_ids)
    credits, crowd = credit_columns.of(snapshot), snapshot.crowd
    introductions = []
    for person_id in person_ids:
        films = {role: credits[role].films_of(person_id) for role in ROLES}
        roles = [role for role in ROLES if len(films[role])]
        roles.sort(key=lambda role: -SHARE_OF_FAME[role] * len(films[role]))
        if roles and person_id in name_of:
            own = films[roles[0]]
            best_known = own[np.lexsort((crowd.public_votes[own], crowd.counts[own]))[-1]]
            film = snapshot.catalogue.at(best_known)
            introductions.append(Introduction(person_id, name_of[person_id], roles, film))
    return introductions


def _read_names() -> _Names:
    rows = Person.objects.order_by("pk").values_list("pk", "name")
    person_ids = array("q")

    def each_name() -> Iterator[str]:
        for person_id, name in rows.iterator(5000):
            person_ids.append(person_id)
            yield name

    index = NameIndex(each_name())
    return _Names(np.array(person_ids), index)


def _fame_of_people(snapshot: Snapshot, person_ids: np.ndarray) -> Scores:
    """Return how well known each person is through their films. It is 0 only without a film."""
    crowd = snapshot.crowd
    # Public votes are brought to the scale of the site's own counts, and stand in for them.
    scale = max(crowd.counts.max(initial=0), 1000) / max(crowd.public_votes.max(initial=0), 1)
    audiences = 1 + np.maximum(crowd.counts, scale * crowd.public_votes).astype(np.float32)
    totals = np.zeros(len(person_ids) + 1)  # The extra entry takes people who are not indexed.
    for role, credits in credit_columns.of(snapshot).items():
        at = person_ids.searchsorted(credits.person_ids)
        shares = audiences[credits.positions] / (1 + credits.places)
        totals += SHARE_OF_FAME[role] * np.bincount(at, shares, len(totals))
    return fame_of(totals[:-1])
