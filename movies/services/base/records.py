"""Typed input: the base of the classes that check an API call's fields, or a row of a bulk call.

Only the API imports this module, so that the query commands start without loading pydantic.
"""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from itertools import islice
from typing import ClassVar, Self

from pydantic import BaseModel, ConfigDict, GetCoreSchemaHandler, ValidationError, field_validator
from pydantic_core import CoreSchema, ErrorDetails, core_schema

from movies.errors import InvalidFields, InvalidInput

MAX_PROBLEMS = 20
# Our words for pydantic's kinds of error, the same as those of a list's parameters.
WORDING = {
    "missing": "This field is required.",
    "bool_type": "Must be true or false.",
    "bool_parsing": "Must be true or false.",
    "int_type": "Must be a whole number.",
    "int_parsing": "Must be a whole number.",
    "float_type": "Must be a number.",
    "float_parsing": "Must be a number.",
    "string_type": "Must be a string.",
    "list_type": "Must be a list.",
    "dict_type": "Must be an object.",
    "model_type": "Must be an object.",
    "extra_forbidden": "Unknown field.",
    "is_instance_of": "Must be a file.",
    "greater_than_equal": "Ensure this value is greater than or equal to {ge}.",
    "less_than_equal": "Ensure this value is less than or equal to {le}.",
    "too_long": "Give at most {max_length:,}.",
    "too_short": "Give at least {min_length:,}.",
    "literal_error": "Must be {expected}.",
    "value_error": "{error}",
}


class Input(BaseModel):
    """Fields that a caller sends. The docstring under a field is published in the schema."""

    model_config = ConfigDict(
        extra="forbid", frozen=True, use_attribute_docstrings=True, defer_build=True
    )

    # The reference page prefills a body with this, so it has to work on the demo data.
    example: ClassVar[dict[str, object]] = {}

    @classmethod
    def parse(cls, fields: object, *, from_text: bool = False) -> Self:
        """Check a JSON object or, with `from_text`, the texts of an address or a form."""
        if not isinstance(fields, dict):
            raise InvalidInput("This must be a JSON object.")
        refuse_unknown(fields, cls.model_fields)
        try:
            return cls.model_validate(fields, strict=not from_text)
        except ValidationError as error:
            problems = error.errors(include_url=False)[:MAX_PROBLEMS]
            raise InvalidFields(dict(map(_describe, problems))) from None

    @field_validator("*")
    @classmethod
    def _is_storable(cls, value: object) -> object:
        if isinstance(value, str) and "\0" in value:
            raise ValueError("It must not hold a null character.")
        return value


@dataclass(frozen=True, eq=False)
class OneOf:
    """Limits a string to choices that are listed elsewhere: `Annotated[str, OneOf(SORTS)]`."""

    choices: Iterable[str]

    def __get_pydantic_core_schema__(self, source: type, _: GetCoreSchemaHandler) -> CoreSchema:
        return core_schema.literal_schema(list(self.choices))


def refuse_unknown(names: Iterable[str], known: Collection[str], what: str = "field") -> None:
    """Raise an error that gives the first few of the names that are not known."""
    if unknown := list(islice((name[:80] for name in names if name not in known), MAX_PROBLEMS)):
        hint = f"There are: {', '.join(known)}." if known else "This operation takes none."
        raise InvalidFields(dict.fromkeys(unknown, f"Unknown {what}. {hint}"))


def _describe(error: ErrorDetails) -> tuple[str, str]:
    """Return the faulty field as a dotted path, and what is wrong with it."""
    path = ".".join(str(step)[:80] for step in error["loc"])
    if error["input"] is None:
        return path, "This field may not be null."
    wording = WORDING.get(error["type"])
    return path, wording.format(**error.get("ctx", {})) if wording else f"{error['msg']}."
