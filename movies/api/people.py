"""Directors, writers and actors, and their films."""

from typing import Annotated

from pydantic import Field
from typing_extensions import TypedDict

from movies.api import fields
from movies.api.endpoint import operation
from movies.api.films import Public
from movies.api.lists import RANKED, RankedList
from movies.formats.facts import ROLES
from movies.services.base.records import Input, OneOf
from movies.services.catalogue import people
from movies.services.lists import by_people, payloads
from movies.services.lists.queries import Query


class NameSearch(Input):
    q: fields.Text
    """A name or its beginning. Typos and accents are forgiven."""
    n: int = Field(10, ge=1, le=100)


class MatchingPeople(TypedDict):
    results: list[payloads.PersonSummary]


class People(Public):
    @operation("people.search", "Search for people")
    def get(self, params: NameSearch) -> MatchingPeople:
        return {"results": list(map(payloads.person, people.find(params.q, params.n)))}


class RoleChoice(Input):
    role: Annotated[str, OneOf(ROLES)] = ""
    """Only the films in which they had this role."""


class PersonsFilms(RankedList):
    id: int
    name: str
    roles: dict[str, int]
    """How many films they have in each role."""
    count: int
    """Of the films that pass the filters."""


class OnePerson(Public):
    @operation("people.read", "A person and their films", takes=RANKED)
    def get(self, id: int, query: Query, params: RoleChoice) -> PersonsFilms:
        """Ranked for the member. Films that they rated, saw or hid come last, with no score."""
        filmography = by_people.filmography(self.taste(), id, query, params.role)
        return {
            "id": id,
            "name": filmography.person.name,
            "roles": filmography.films_by_role,
            "count": filmography.count,
            **self.ranked(filmography.listing, query),
        }
