"""Lists as plain data: the JSON that the API and the commands share.

The API's schema is made from these classes, and publishes their docstrings.
"""

from collections.abc import Iterable
from typing import NotRequired

from typing_extensions import TypedDict  # pydantic reads only this one before Python 3.12

from movies.errors import InvalidInput
from movies.services.catalogue.arrays import CatalogueFilm
from movies.services.catalogue.people import Introduction
from movies.services.lists import reasons
from movies.services.lists.listings import Basis, Entry, Listing, Term
from recommender.picks import LinkKind

# A score can have a part for each rating, so an answer can grow as results x ratings.
MAX_PARTS = 100_000


class Film(TypedDict):
    id: int
    title: str
    year: int | None
    genres: tuple[str, ...]


class SharedFact(TypedDict):
    """A fact that two films share, such as their director."""

    kind: LinkKind
    name: str


class PersonSummary(TypedDict):
    id: int
    name: str
    roles: list[str]
    """Of directors, writers and cast. The main one is first."""
    known_for: Film


class Part(TypedDict):
    """One term of a score: a film's weight x factor, or a prior that has no film."""

    value: float
    label: str
    movie: Film | None
    rating: float | None
    """The stars given to that film."""
    weight: float | None
    factor: float | None
    link: SharedFact | None


class Pick(TypedDict):
    movie: Film
    score: float | None
    """Null where the method has no answer."""
    stars: float | None
    """Predicted, from 0.5 to 5."""
    reason: str | None
    """The main reason, in words."""
    because: list[Part]
    """Up to three liked or watched films that raised the score most."""
    parts: NotRequired[list[Part]]
    """If asked for. They add up to the score."""


class Picks(TypedDict):
    model_version: int | None
    method: str
    basis: Basis
    """`popular` if there were no ratings or watches, or no model, to go by."""
    results: list[Pick]


class PartBudget:
    """Refuses an answer with too many parts, as soon as their count passes the limit."""

    def __init__(self) -> None:
        self._parts = self._results = 0

    def spend(self, entries: Iterable[Entry]) -> None:
        for entry in entries:
            self._parts += entry.pick.part_count if entry.pick else 0
            if self._parts > MAX_PARTS:
                raise InvalidInput(
                    f"An answer holds at most {MAX_PARTS:,} parts, which here is"
                    f" {self._results:,} results. Ask for fewer at a time, or leave out `parts`."
                )
            self._results += 1


def film(film: CatalogueFilm) -> Film:
    return {"id": film.id, "title": film.title, "year": film.year, "genres": film.genres}


def person(person: Introduction) -> PersonSummary:
    known_for = film(person.known_for)
    return {"id": person.id, "name": person.name, "roles": person.roles, "known_for": known_for}


def entry(entry: Entry, *, parts: bool = False) -> Pick:
    reason = reasons.of(entry)
    pick: Pick = {
        "movie": film(entry.film),
        "score": entry.score,
        "stars": entry.stars,
        "reason": str(reason) if reason else None,
        "because": [_part(term) for term in entry.because],
    }
    if parts:
        pick["parts"] = [_part(term) for term in entry.parts]
    return pick


def listing(listing: Listing, *, parts: bool = False) -> Picks:
    return {
        "model_version": listing.model_version,
        "method": listing.method,
        "basis": listing.basis,
        "results": [entry(each, parts=parts) for each in listing.entries],
    }


def link(term: Term) -> SharedFact | None:
    return {"kind": term.link.kind, "name": term.link.name} if term.link else None


def _part(term: Term) -> Part:
    return {
        "value": term.value,
        "label": term.label,
        "movie": film(term.film) if term.film else None,
        "rating": term.rating,
        "weight": term.weight,
        "factor": term.factor,
        "link": link(term),
    }
