"""Named parameters, and the reading of their values from an address, a command line or JSON."""

import re
from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import ClassVar, Generic, TypeVar

from movies.errors import InvalidFields, InvalidInput
from movies.services.base.inputs import check_choice
from movies.stars import half_stars

T = TypeVar("T", covariant=True)
Default = TypeVar("Default")
JsonSchema = dict[str, object]

# A blank is an error, or else `collection=$UNSET` in a script would quietly lift the filter.
BLANK = "Give it a value, or leave it out."
REPEATED = "It is given more than once, with different values."


class Kind(ABC, Generic[T]):
    """The type of a parameter's values."""

    json_types: ClassVar[tuple[type, ...]] = (str,)
    described_as: ClassVar[str] = "a string"

    @abstractmethod
    def read(self, text: str) -> T:
        """Return the value that this text spells, or raise `InvalidInput`."""

    def read_json(self, value: object) -> T:
        if type(value) not in self.json_types:
            raise InvalidInput(f"Must be {self.described_as}.")
        return self.read(str(value))

    def split(self, text: str) -> list[str]:
        """Return the texts of the values in one occurrence of the parameter."""
        return [text]

    def schema(self) -> JsonSchema:
        return {"type": "string"}


def split_at_commas(text: str) -> list[str]:
    return [part.strip() for part in text.split(",") if part.strip()]


@dataclass(frozen=True)
class Whole(Kind[int]):
    least: int
    most: int
    step: int = 1

    json_types = (int,)
    described_as = "a whole number"

    def read(self, text: str) -> int:
        if not re.fullmatch(r"[-+]?[0-9]{1,100}", text.strip()):
            raise InvalidInput(f"Must be a whole number, not {text[:40]!r}.")
        number = int(text)
        if number < self.least:
            raise InvalidInput(f"Ensure this value is greater than or equal to {self.least}.")
        if number > self.most:
            raise InvalidInput(f"Ensure this value is less than or equal to {self.most}.")
        if number % self.step:
            raise InvalidInput(f"Ensure this value is a multiple of {self.step}.")
        return number

    def schema(self) -> JsonSchema:
        step = {"multipleOf": self.step} if self.step > 1 else {}
        return {"type": "integer", "minimum": self.least, "maximum": self.most, **step}


class Share(Kind[float]):
    """A number from 0 to 1."""

    json_types = (int, float)
    described_as = "a number from 0 to 1"

    def read(self, text: str) -> float:
        with suppress(ValueError):
            if 0 <= (share := float(text)) <= 1:
                return share
        raise InvalidInput(f"Must be {self.described_as}, not {text[:40]!r}.")

    def schema(self) -> JsonSchema:
        return {"type": "number", "minimum": 0, "maximum": 1}


class RowIds(Whole):
    """Ids of database rows, with commas between them."""

    def __init__(self) -> None:
        super().__init__(1, 2**63 - 1)

    def split(self, text: str) -> list[str]:
        return split_at_commas(text) or [text]


@dataclass(frozen=True)
class Choice(Kind[str]):
    what: str
    choices: Collection[str]

    def read(self, text: str) -> str:
        return check_choice(self.what, text, self.choices)

    def schema(self) -> JsonSchema:
        return {"type": "string", "enum": list(self.choices)}


class Switch(Kind[bool]):
    json_types = (bool,)
    described_as = "true or false"

    def read(self, text: str) -> bool:
        if text.lower() in ("true", "t", "yes", "y", "on", "1"):
            return True
        if text.lower() in ("false", "f", "no", "n", "off", "0"):
            return False
        raise InvalidInput(f"Must be true or false, not {text[:40]!r}.")

    def schema(self) -> JsonSchema:
        return {"type": "boolean"}


@dataclass(frozen=True)
class Text(Kind[str]):
    """Text that is taken exactly as it is given, commas and all."""

    longest: int = 300

    def read(self, text: str) -> str:
        if not 0 < len(text) <= self.longest or "\0" in text:
            raise InvalidInput(f"Must be 1 to {self.longest} characters, with no null character.")
        return text

    def schema(self) -> JsonSchema:
        return {"type": "string", "minLength": 1, "maxLength": self.longest}


class SearchText(Text):
    """Words to search for. A blank is no error, since an empty search box sends one."""

    def split(self, text: str) -> list[str]:
        return [text.strip()] if text.strip() else []


class StarRating(Kind[float]):
    json_types = (int, float)
    described_as = "a number of stars"

    def read(self, text: str) -> float:
        return half_stars(text) / 2

    def schema(self) -> JsonSchema:
        return {"type": "number", "minimum": 0.5, "maximum": 5, "multipleOf": 0.5}


class FilmNames(Text):
    """Films by their id, as source:key or by a key alone, with commas between them."""

    json_types = (int, str)
    described_as = "a film's id, or source:key"

    def split(self, text: str) -> list[str]:
        return split_at_commas(text)

    def schema(self) -> JsonSchema:
        return {"anyOf": [{"type": "integer"}, {"type": "string"}]}


@dataclass(frozen=True)
class Parameter(Generic[T]):
    name: str
    kind: Kind[T]
    help: str
    most: int = 1  # how many values it takes
    flag: str = ""  # its option in commands, where that is not `--its-name`

    def schema(self) -> JsonSchema:
        """Return the JSON Schema of what it takes: one value, or where it repeats, a list too."""
        schema = self.kind.schema()
        if self.most > 1:
            schema = {"anyOf": [{"type": "array", "items": schema, "maxItems": self.most}, schema]}
        return schema | {"description": self.help}


@dataclass(frozen=True)
class Given:
    """What a caller gave: texts from an address or a command line, and the fields of a body."""

    texts: Mapping[str, Sequence[str]]
    json: Mapping[str, object] = field(default_factory=dict)

    def all(self, parameter: Parameter[T]) -> list[T]:
        """Return the parameter's values, in the order given."""
        return self._from_texts(parameter) + self._from_json(parameter)

    def one(self, parameter: Parameter[T], default: Default) -> T | Default:
        """Return the value of a parameter that takes only one. A body overrides an address."""
        values = self.all(parameter)
        return values[-1] if values else default

    def only(self, names: Collection[str]) -> "Given":
        return Given(
            {name: self.texts[name] for name in names if name in self.texts},
            {name: self.json[name] for name in names if name in self.json},
        )

    def problems(self, parameters: Iterable[Parameter[object]]) -> dict[str, str]:
        """Return the fault of each of these parameters that has one."""
        problems: dict[str, str] = {}
        for parameter in parameters:
            try:
                self.all(parameter)
            except InvalidFields as error:
                problems |= error.problems
        return problems

    def _from_texts(self, parameter: Parameter[T]) -> list[T]:
        name, kind = parameter.name, parameter.kind
        if name not in self.texts:
            return []
        texts = dict.fromkeys(part for text in self.texts[name] for part in kind.split(text))
        try:
            if "" in texts:
                raise InvalidInput(BLANK)
            if parameter.most > 1:
                _check_count(len(texts), parameter.most)
            values = list(dict.fromkeys(map(kind.read, texts)))
            if len(values) > parameter.most:
                raise InvalidInput(REPEATED)
        except InvalidInput as error:
            raise InvalidFields({name: str(error)}) from None
        return values

    def _from_json(self, parameter: Parameter[T]) -> list[T]:
        if parameter.name not in self.json:
            return []
        value, path = self.json[parameter.name], parameter.name
        try:
            if parameter.most == 1 or not isinstance(value, list):
                return [parameter.kind.read_json(value)]
            _check_count(len(value), parameter.most)
            values = []
            for place, each in enumerate(value):
                path = f"{parameter.name}.{place}"
                values.append(parameter.kind.read_json(each))
        except InvalidInput as error:
            raise InvalidFields({path: str(error)}) from None
        return values


def _check_count(count: int, most: int) -> None:
    if count > most:
        raise InvalidInput(f"Give at most {most:,}, not {count:,}.")
