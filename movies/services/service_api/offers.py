"""The terms on which a service offers its items: their attributes, and when they are available."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Annotated

import numpy as np
from django.utils import timezone
from pydantic import AfterValidator, Field, PlainValidator

from movies.errors import InvalidInput
from movies.models import Attribute, Offer
from movies.models.scenarios import MAX_NAME_LENGTH
from movies.services.base import sql
from movies.services.base.memo import PerProcess
from movies.services.catalogue.arrays import Catalogue
from movies.services.catalogue.snapshots import Snapshot
from movies.services.service_api import bulk, fields
from movies.services.service_api.fields import Value, type_of

MAX_ATTRIBUTES = 100
MAX_TEXTS_A_LIST = 300
WINDOW = {"available_from", "available_until"}


def _read_name(name: str) -> str:
    if not re.fullmatch(r"[A-Za-z][A-Za-z0-9_-]*", name) or len(name) > MAX_NAME_LENGTH:
        raise ValueError(
            f"A name starts with a letter, and has up to {MAX_NAME_LENGTH} letters, digits,"
            " hyphens or underscores."
        )
    if name in fields.FACTS:
        raise ValueError(f"{name} is a field of the item itself. Give it outside of attributes.")
    return name


def _read_value(value: object) -> Value | None:
    if not isinstance(value, list):
        return None if value is None else fields.read_single(value)
    if len(value) > MAX_TEXTS_A_LIST:
        raise ValueError(f"A list holds at most {MAX_TEXTS_A_LIST} texts.")
    return list(dict.fromkeys(bulk.printable(each, fields.MAX_TEXT_LENGTH) for each in value))


Attributes = Annotated[
    dict[
        Annotated[str, AfterValidator(_read_name)],
        Annotated[Value | None, PlainValidator(_read_value, json_schema_input_type=Value | None)],
    ],
    Field(max_length=MAX_ATTRIBUTES),
]


@dataclass(frozen=True)
class Terms:
    attributes: dict[str, Value] = field(default_factory=dict)
    available_from: datetime | None = None
    available_until: datetime | None = None

    def __post_init__(self) -> None:
        start, end = self.available_from, self.available_until
        if start and end and start >= end:
            raise InvalidInput(
                f"available_until ({end.isoformat()}) must be later than available_from"
                f" ({start.isoformat()})."
            )


NO_TERMS = Terms()


def terms_of(movie_ids: Sequence[int]) -> dict[int, Terms]:
    """Return the terms of those of the films that have any."""
    rows = Offer.objects.values_list("movie", "attributes", "available_from", "available_until")
    return {
        movie_id: Terms(*terms)
        for batch in sql.batches(movie_ids)
        for movie_id, *terms in rows.filter(movie__in=batch)
    }


def write(new_terms: Mapping[int, Terms]) -> None:
    """Replace these films' terms. Call `films.changed` in the same transaction."""
    for batch in sql.batches(list(new_terms)):
        Offer.objects.filter(movie__in=batch).delete()
    Offer.objects.bulk_create(
        Offer(movie_id=movie_id, **vars(terms))
        for movie_id, terms in new_terms.items()
        if terms != NO_TERMS
    )


class AttributeTypes:
    """Holds each attribute to one type during a call, which must have locked the site's row.

    An attribute that no item has any longer gives up its type, and its place under the limit.
    """

    def __init__(self) -> None:
        self._type_of = dict(Attribute.objects.values_list("name", "type"))
        self._in_use: set[str] = set()

    def admit(self, attributes: Mapping[str, Value]) -> None:
        """Note the types of one item's attributes, or raise `InvalidInput` and note none."""
        types = {name: type_of(value) for name, value in attributes.items()}
        for name, sent in types.items():
            if self._type_of.get(name, sent) != sent and not self._forget_if_unused(name):
                raise InvalidInput(
                    f"The attribute {name!r} has the type {self._type_of[name]}, not {sent}."
                    " To change its type, first remove it from every item."
                )
        if len(self._type_of | types) > MAX_ATTRIBUTES:
            for name in list(self._type_of):
                self._forget_if_unused(name)
        if len(self._type_of | types) > MAX_ATTRIBUTES:
            raise InvalidInput(f"All items together have at most {MAX_ATTRIBUTES} attributes.")
        for name in types.keys() - self._type_of.keys():
            self._type_of[name] = Attribute.objects.create(name=name, type=types[name]).type
        self._in_use.update(types)

    def _forget_if_unused(self, name: str) -> bool:
        if name in self._in_use or Offer.objects.filter(attributes__has_key=name).exists():
            self._in_use.add(name)
            return False
        Attribute.objects.filter(name=name).delete()
        del self._type_of[name]
        return True


class Windows:
    """When each film of a catalogue may be listed."""

    def __init__(self, catalogue: Catalogue) -> None:
        self._starts = self._read(catalogue, "available_from", missing=-np.inf)
        self._ends = self._read(catalogue, "available_until", missing=np.inf)
        self._changes = np.union1d(self._starts, self._ends)
        self._mask = PerProcess[np.ndarray]()

    def open_at(self, seconds: float) -> np.ndarray:
        """Return the mask for a Unix time. It is made anew only after a window opens or closes."""
        changes_so_far = self._changes.searchsorted(seconds, side="right")
        return self._mask.get(
            changes_so_far, lambda: (self._starts <= seconds) & (seconds < self._ends)
        )

    @staticmethod
    def _read(catalogue: Catalogue, column: str, missing: float) -> np.ndarray:
        rows = list(Offer.objects.exclude(**{column: None}).values_list("movie", column))
        seconds = [at.timestamp() for _, at in rows]
        return catalogue.by_position((film for film, _ in rows), seconds, missing)


_windows = PerProcess[Windows]()


def available(snapshot: Snapshot) -> np.ndarray:
    """Return a mask of the catalogue positions that are inside their window at this instant."""
    windows = snapshot.derive(_windows, lambda: Windows(snapshot.catalogue))
    return windows.open_at(timezone.now().timestamp())
