"""The fields that rules can name, as arrays that line up with the catalogue.

A field is one of the facts that any film can have, or an attribute of the service's own.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property
from itertools import chain

import numpy as np

from movies.formats.facts import ROLES
from movies.models import Attribute, Credit, Movie, Offer
from movies.services.base.memo import PerProcess
from movies.services.catalogue import facts
from movies.services.catalogue.arrays import Catalogue
from movies.services.catalogue.snapshots import Snapshot
from movies.services.service_api import bulk, ids

Type = Attribute.Type
Single = bool | int | float | str
Value = Single | list[str]

MAX_TEXT_LENGTH = 200
# Up to here, a whole number is exact as a float.
LARGEST_NUMBER = 2**53
FACTS = {
    "id": Type.TEXT,
    **dict.fromkeys(["year", "runtime", "public_score", "public_votes"], Type.NUMBER),
    **dict.fromkeys(["language", "age_rating", "series"], Type.TEXT),
    **dict.fromkeys(["genres", "tags", *ROLES], Type.LIST),
}


def read_single(value: object) -> Single:
    """Return the value if it is a short text, a number or a truth value, or raise `ValueError`."""
    if isinstance(value, str):
        return bulk.printable(value, MAX_TEXT_LENGTH)
    if not isinstance(value, int | float):
        raise ValueError("It must be text, a number, true or false.")
    if not abs(value) <= LARGEST_NUMBER:
        raise ValueError(f"A number must be from -{LARGEST_NUMBER:,} to {LARGEST_NUMBER:,}.")
    return value


def type_of(value: Value) -> Type:
    if isinstance(value, bool):
        return Type.BOOLEAN
    if isinstance(value, list):
        return Type.LIST
    return Type.TEXT if isinstance(value, str) else Type.NUMBER


def _folded(text: str) -> str:
    return " ".join(text.casefold().split())


# Ids are compared exactly, and people as everywhere on the site. Any other text is `_folded`.
_KEYS: dict[str, Callable[[str], str]] = {"id": str, **dict.fromkeys(ROLES, facts.person_key)}


class Column:
    """One field's values as numbers, with an entry for each item and value, in order of position.

    A text is stored as a code that it shares with its other spellings, which have the same `key`.
    """

    def __init__(
        self,
        type: Type,
        catalogue: Catalogue,
        values_of: Mapping[int, Sequence[Single]],
        key: Callable[[str], str] = _folded,
    ) -> None:
        self.type = type
        self._key = key
        self._code_of: dict[str, int] = {}
        self.known = catalogue.mask(values_of)
        known_values = [values_of[film] for film in catalogue.ids[self.known].tolist()]
        self._positions = np.flatnonzero(self.known).repeat([len(each) for each in known_values])
        values = list(chain.from_iterable(known_values))
        for text in {value for value in values if isinstance(value, str)}:
            self._code_of.setdefault(key(text), len(self._code_of))
        number_of = {value: self._number(value) for value in set(values)}
        self.numbers = np.array([number_of[value] for value in values], np.float64)

    def having(self, entries: np.ndarray) -> np.ndarray:
        """Return a mask of the items with any entry that is true in a mask over `numbers`."""
        mask = np.zeros(len(self.known), bool)
        mask[self._positions[entries]] = True
        return mask

    def having_any(self, values: Iterable[Single]) -> np.ndarray:
        return self.having(np.isin(self.numbers, [self._number(value) for value in values]))

    def numbers_at(self, position: int) -> set[float]:
        first, end = self._positions.searchsorted([position, position + 1])
        return set(self.numbers[first:end].tolist())

    def _number(self, value: Single) -> float:
        return self._code_of.get(self._key(value), -1) if isinstance(value, str) else value


class Fields:
    """Every field of one catalogue. Each is read from the database when a rule first needs it."""

    def __init__(self, catalogue: Catalogue, items: ids.Items) -> None:
        self.catalogue = catalogue
        self._items = items
        self._facts = {name: PerProcess[Column]() for name in FACTS}

    def find(self, name: str) -> Column | None:
        """Return a field's column, or None if it is no fact and no item has such an attribute."""
        if name in FACTS:
            return self._facts[name].get(name, lambda: self._read_fact(name))
        return self._attributes.get(name)

    def types(self) -> dict[str, Type]:
        """Return the type of every field by name, with the attributes first."""
        return {name: self._attributes[name].type for name in sorted(self._attributes)} | FACTS

    @cached_property
    def _attributes(self) -> dict[str, Column]:
        types: dict[str, Type] = {}
        values: dict[str, dict[int, Sequence[Single]]] = defaultdict(dict)
        for film, attributes in Offer.objects.values_list("movie", "attributes").iterator(5000):
            for name, value in attributes.items():
                if name not in types:
                    types[name] = type_of(value)
                values[name][film] = _as_list(value)
        return {name: Column(types[name], self.catalogue, values[name]) for name in types}

    def _read_fact(self, name: str) -> Column:
        values_of: dict[int, list[Single]] = defaultdict(list)
        for film, value in self._fact_rows(name):
            if value not in (None, "", []):
                values_of[film] += _as_list(value)
        return Column(FACTS[name], self.catalogue, values_of, _KEYS.get(name, _folded))

    def _fact_rows(self, name: str) -> Iterable[tuple[int, Value]]:
        if name == "id":
            return ((film, item) for item, film in self._items.film_of.items())
        if name == "genres":
            return Movie.genres.through.objects.values_list("movie_id", "genre__name")
        if name in ROLES:
            return Credit.objects.filter(role=name).values_list("movie", "person__name")
        return Movie.objects.values_list("pk", name)


def _as_list(value: Value) -> Sequence[Single]:
    if isinstance(value, list):
        return value
    return [value]


_fields = PerProcess[Fields]()


def of(snapshot: Snapshot) -> Fields:
    return snapshot.derive(_fields, lambda: Fields(snapshot.catalogue, ids.items(snapshot)))
