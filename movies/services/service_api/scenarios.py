"""Scenarios: the shape of their rules, and their checks and storage for the API and the admin."""

from collections import Counter
from collections.abc import Iterator
from typing import Annotated, Self

from django.core.validators import slug_re
from django.db.models import Q
from pydantic import Field, model_validator

from movies.errors import Conflict, InvalidFields, InvalidInput, NotFound
from movies.models import Experiment, Scenario
from movies.models.scenarios import MAX_NAME_LENGTH
from movies.services.base.records import Input
from movies.services.catalogue.snapshots import Snapshot
from movies.services.service_api import conditions, fields, ids
from movies.services.service_api.bulk import Id
from movies.services.service_api.conditions import FieldCondition, FieldConditions

MAX_RULES = 10
MAX_PINS = 100
MAX_PROMOTED_ITEMS = 1000
# Pins, promotions and variety shape this many places. The rest of a list is in order of score.
ARRANGED_PLACES = 1000


class Boost(Input):
    """Raises or lowers the scores of the items that pass all of its conditions."""

    conditions: Annotated[FieldConditions, Field(min_length=1)]
    factor: float = Field(ge=0.001, le=1000)
    """Above 1 raises. It multiplies a positive score, and divides a negative one."""
    name: str = Field(default="", max_length=100)
    """What a score's parts call it. By default they spell out its conditions."""


class Pin(Input):
    item: Id
    place: int = Field(ge=1, le=ARRANGED_PLACES)
    """Counted from 1."""


class Promotion(Input):
    """Keeps a share of the places for some items. Give `items`, `conditions` or both."""

    items: list[Id] = Field(default=[], max_length=MAX_PROMOTED_ITEMS)
    conditions: FieldConditions = []
    share: float = Field(ge=0.001, le=1)

    @model_validator(mode="after")
    def _chooses_items(self) -> Self:
        if not (self.items or self.conditions):
            raise ValueError("Give the items to promote, or conditions that choose them.")
        return self

    def tests(self) -> list[FieldCondition]:
        """Return all that a promoted item has to pass."""
        listed = FieldCondition(field="id", op="in", value=[*self.items]) if self.items else None
        return [*self.conditions, listed] if listed else self.conditions


class VarietyLimit(Input):
    """Allows only `most` items that share a value of the field in any `within` places in a row."""

    field: str = Field(min_length=1, max_length=100)
    most: int = Field(ge=1, le=ARRANGED_PLACES)
    within: int = Field(10, ge=2, le=ARRANGED_PLACES)

    @model_validator(mode="after")
    def _limits_something(self) -> Self:
        if self.most >= self.within:
            raise ValueError(f"most must be less than within, which is {self.within}.")
        return self


class Rotation(Input):
    """Lowers the items that a user was shown often and ignored."""

    after: int = Field(3, ge=1, le=1000)
    """How often an item is ignored before it starts to fall."""
    factor: float = Field(0.5, ge=0.01, le=0.99)
    """It applies once then, and once more for each further showing."""


class Rules(Input):
    """All that a scenario says."""

    description: str = Field(default="", max_length=200)
    conditions: FieldConditions = []
    boosts: list[Boost] = Field(default=[], max_length=MAX_RULES)
    pins: list[Pin] = Field(default=[], max_length=MAX_PINS)
    promotions: list[Promotion] = Field(default=[], max_length=MAX_RULES)
    variety: list[VarietyLimit] = Field(default=[], max_length=MAX_RULES)
    rotation: Rotation | None = None

    example = {
        "conditions": [{"field": "year", "op": "gte", "value": 1980}],
        "variety": [{"field": "genres", "most": 3, "within": 10}],
    }

    @property
    def changes_order(self) -> bool:
        return bool(self.boosts or self.pins or self.promotions or self.variety or self.rotation)


NO_RULES = Rules()


def get(name: str) -> Scenario:
    scenario = Scenario.objects.filter(name=name).first() if _is_name(name) else None
    if scenario is None:
        raise NotFound(f"There is no scenario named {name[:100]!r}.")
    return scenario


def rules_of(scenario: Scenario) -> Rules:
    return Rules.parse({name: getattr(scenario, name) for name in Rules.model_fields})


def as_stored(rules: Rules) -> dict[str, object]:
    """Return the value of each of a scenario's columns. Rules stay as short as they were given."""
    return NO_RULES.model_dump() | rules.model_dump(exclude_unset=True)


def put(name: str, rules: Rules, snapshot: Snapshot) -> Scenario:
    """Make or replace a scenario, if its rules have no problem."""
    if not _is_name(name):
        raise InvalidInput(
            f"A scenario's name has 1 to {MAX_NAME_LENGTH} letters, digits, hyphens or underscores."
        )
    check(rules, snapshot)
    return Scenario.objects.update_or_create(name=name, defaults=as_stored(rules))[0]


def delete(scenario: Scenario) -> None:
    if experiment := running_experiment(scenario):
        raise Conflict(f"The experiment {experiment.name!r} uses this scenario. Stop it first.")
    scenario.delete()


def running_experiment(scenario: Scenario) -> Experiment | None:
    """Return a running experiment that has the scenario in one of its arms, if there is one."""
    in_an_arm = Q(a_scenario=scenario.name) | Q(b_scenario=scenario.name)
    return Experiment.objects.filter(in_an_arm, stopped_at=None).first()


def check(rules: Rules, snapshot: Snapshot) -> None:
    if faults := problems(rules, snapshot):
        raise InvalidFields(faults)


def problems(rules: Rules, snapshot: Snapshot) -> dict[str, str]:
    """Return what is wrong with the rules as the items now stand, by the path of each faulty rule.

    A stored scenario gets problems when its attributes or items are deleted.
    """
    return {path: problem for path, problem in _problems(rules, snapshot) if problem}


def _problems(rules: Rules, snapshot: Snapshot) -> Iterator[tuple[str, str]]:
    known, film_of = fields.of(snapshot), ids.items(snapshot).film_of
    tests_at = {"conditions": rules.conditions}
    tests_at |= {f"boosts.{i}.conditions": each.conditions for i, each in enumerate(rules.boosts)}
    items_at = {f"pins.{i}.item": [pin.item] for i, pin in enumerate(rules.pins)}
    for i, promotion in enumerate(rules.promotions):
        tests_at[f"promotions.{i}.conditions"] = promotion.conditions
        items_at[f"promotions.{i}.items"] = promotion.items
    for path, tests in tests_at.items():
        yield from ((f"{path}.{i}", test.problem(known)) for i, test in enumerate(tests))
    for path, items in items_at.items():
        yield from ((path, str(ids.unknown_item(item))) for item in items if item not in film_of)
    for i, limit in enumerate(rules.variety):
        if known.find(limit.field) is None:
            yield f"variety.{i}.field", conditions.unknown_field(limit.field, known)
    for what in ("place", "item"):
        for value, times in Counter(getattr(pin, what) for pin in rules.pins).items():
            if times > 1:
                yield "pins", f"The {what} {value!r} is pinned more than once."
    if round(sum(promotion.share for promotion in rules.promotions), 6) > 1:
        yield "promotions", "The shares add up to more than 1."


def _is_name(name: str) -> bool:
    return bool(slug_re.match(name)) and len(name) <= MAX_NAME_LENGTH
