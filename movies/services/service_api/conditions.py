"""Conditions on items' fields: their JSON, their checks and their masks.

An item that lacks a field fails every condition on it, negated ones too, so that an item which
nobody has described yet never gets past a children's filter.
"""

from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from typing import Annotated, Literal, Self

import numpy as np
import orjson
from pydantic import Field, PlainValidator, model_validator

from movies.errors import InvalidInput
from movies.services.base.memo import PerProcess
from movies.services.base.records import Input
from movies.services.catalogue import snapshots
from movies.services.catalogue.snapshots import Snapshot
from movies.services.list_parameters.filters import Filter
from movies.services.list_parameters.values import JsonSchema, Kind, Parameter
from movies.services.lists.queries import Condition
from movies.services.service_api import fields
from movies.services.service_api.fields import Column, Fields, Single, Type

MAX_CONDITIONS = 20
MAX_VALUES = 1000
REMEMBERED_MASKS = 256
COMPARISONS = {"lt": np.less, "lte": np.less_equal, "gt": np.greater, "gte": np.greater_equal}


def _read_operand(value: object) -> Single | list[Single]:
    if not isinstance(value, list):
        return fields.read_single(value)
    if not 0 < len(value) <= MAX_VALUES:
        raise ValueError(f"Give 1 to {MAX_VALUES:,} values.")
    return [fields.read_single(each) for each in value]


class FieldCondition(Input):
    """A test of one fact or attribute. An item that lacks the field fails it."""

    field: str = Field(min_length=1, max_length=100)
    op: Literal["is", "is_not", "in", "not_in", "lt", "lte", "gt", "gte"]
    """A field that is a list passes `is` and `in` if any of its values does."""
    value: Annotated[
        Single | list[Single],
        PlainValidator(_read_operand, json_schema_input_type=Single | list[Single]),
    ]
    """A list for `in` and `not_in`, and otherwise one value."""

    @model_validator(mode="after")
    def _value_suits_op(self) -> Self:
        takes_list = self.op in ("in", "not_in")
        if takes_list != isinstance(self.value, list):
            raise ValueError(
                f"{self.op} takes {'a list of values' if takes_list else 'one value'}."
            )
        return self

    def __str__(self) -> str:
        return f"{self.field} {self.op} {orjson.dumps(self.value).decode()[:80]}"

    @property
    def values(self) -> list[Single]:
        return self.value if isinstance(self.value, list) else [self.value]

    def problem(self, known: Fields) -> str:
        """Return why this cannot be tested on the present items, or else an empty text."""
        column = known.find(self.field)
        if column is None:
            return unknown_field(self.field, known)
        has_type = f"{self.field!r} has the type {column.type}"
        if self.op in COMPARISONS and column.type != Type.NUMBER:
            return f"{self.op} compares numbers, but {has_type}."
        expected = Type.TEXT if column.type == Type.LIST else column.type
        for value in self.values:
            if fields.type_of(value) != expected:
                return f"{has_type}, which {orjson.dumps(value).decode()[:60]} does not fit."
        return ""

    def passing(self, column: Column) -> np.ndarray:
        if self.op in COMPARISONS:
            return column.having(COMPARISONS[self.op](column.numbers, self.value))
        matching = column.having_any(self.values)
        return matching if self.op in ("is", "in") else column.known & ~matching


FieldConditions = Annotated[list[FieldCondition], Field(max_length=MAX_CONDITIONS)]


def unknown_field(name: str, known: Fields) -> str:
    return f"No item has an attribute {name!r}. The fields are: {', '.join(known.types())}."


def all_of(conditions: Sequence[FieldCondition]) -> Condition:
    """Return the filter that these make together. If one has a problem, no item passes."""
    text = orjson.dumps([vars(condition) for condition in conditions])
    return Condition(" and ".join(map(str, conditions)), lambda snapshot: _masks(snapshot)(text))


def checked(conditions: Sequence[FieldCondition], snapshot: Snapshot) -> Condition:
    """Return what `all_of` does, but raise `InvalidInput` for a condition with a problem."""
    for condition in conditions:
        if problem := condition.problem(fields.of(snapshot)):
            raise InvalidInput(problem)
    return all_of(conditions)


_remembered = PerProcess[Callable[[bytes], np.ndarray]]()


def _masks(snapshot: Snapshot) -> Callable[[bytes], np.ndarray]:
    """Return a function from the JSON of conditions to their mask, which remembers its answers."""
    known = fields.of(snapshot)
    return snapshot.derive(_remembered, lambda: lru_cache(REMEMBERED_MASKS)(partial(_mask, known)))


def _mask(known: Fields, text: bytes) -> np.ndarray:
    mask = np.ones(len(known.catalogue), bool)
    for condition in map(FieldCondition.parse, orjson.loads(text)):
        column = known.find(condition.field)
        mask &= condition.passing(column) if column and not condition.problem(known) else False
    mask.flags.writeable = False
    return mask


class _Sent(Input):
    conditions: FieldConditions


class JsonConditions(Kind[Condition]):
    """A list of conditions, which an address holds as JSON text."""

    def read(self, text: str) -> Condition:
        try:
            return self._read_list(orjson.loads(text))
        except orjson.JSONDecodeError as error:
            raise InvalidInput(f"This is not valid JSON: {error}.") from None

    def read_json(self, value: object) -> Condition:
        return self.read(value) if isinstance(value, str) else self._read_list(value)

    def schema(self) -> JsonSchema:
        reference = {"$ref": f"#/components/schemas/{FieldCondition.__name__}"}
        as_list = {"type": "array", "items": reference, "maxItems": MAX_CONDITIONS}
        return {"anyOf": [{"type": "string"}, as_list]}

    def _read_list(self, value: object) -> Condition:
        return checked(_Sent.parse({"conditions": value}).conditions, snapshots.current())


CONDITIONS = Filter(
    Parameter(
        "conditions",
        JsonConditions(),
        "Only items that pass all of these tests of their facts and attributes. In an address,"
        " write the list as JSON.",
    ),
    lambda caller, made: made,
)
