"""A service's scenarios, and the fields that their rules can name."""

from typing_extensions import TypedDict

from movies.api import paging
from movies.api.endpoint import operation
from movies.api.paging import PAGED, Page
from movies.api.service.endpoint import ServiceEndpoint
from movies.models import Scenario
from movies.services.catalogue import snapshots
from movies.services.lists.queries import Query
from movies.services.service_api import fields, scenarios
from movies.services.service_api.scenarios import Rules


class StoredScenario(TypedDict):
    name: str
    rules: dict[str, object]
    """In the shape that `PUT` takes."""
    problems: dict[str, str]
    """The rules whose attributes or items have since been deleted, and what is wrong with each."""


def _stored(scenario: Scenario) -> StoredScenario:
    rules = scenarios.rules_of(scenario)
    return {
        "name": scenario.name,
        "rules": rules.model_dump(exclude_unset=True),
        "problems": scenarios.problems(rules, snapshots.current()),
    }


class Scenarios(ServiceEndpoint):
    @operation("service.scenarios", "List scenarios", takes=PAGED)
    def get(self, query: Query) -> Page[StoredScenario]:
        return paging.page(self.request, query, Scenario.objects.all(), _stored)


class OneScenario(ServiceEndpoint):
    @operation("service.scenario", "One scenario")
    def get(self, name: str) -> StoredScenario:
        return _stored(scenarios.get(name))

    @operation("service.set_scenario", "Set a scenario")
    def put(self, name: str, body: Rules) -> StoredScenario:
        """It is made if need be, and then has exactly these rules. The next list follows them."""
        return _stored(scenarios.put(name, body, snapshots.current()))

    @operation("service.delete_scenario", "Delete a scenario")
    def delete(self, name: str) -> None:
        scenarios.delete(scenarios.get(name))


class FieldTypes(TypedDict):
    fields: dict[str, str]
    """The type of each: text, number, true or false, or list of text."""


class FieldList(ServiceEndpoint):
    @operation("service.fields", "The fields that conditions can name")
    def get(self) -> FieldTypes:
        return {"fields": {**fields.of(snapshots.current()).types()}}
