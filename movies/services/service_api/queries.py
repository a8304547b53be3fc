"""What a service can ask of a list, beyond what every list takes."""

from collections.abc import Sequence
from dataclasses import dataclass

from movies.models import Collection
from movies.models.scenarios import MAX_NAME_LENGTH
from movies.services.catalogue import snapshots
from movies.services.list_parameters.filters import FILTERS, Caller
from movies.services.list_parameters.reading import ListParameters
from movies.services.list_parameters.values import Given, Parameter, Text
from movies.services.lists.queries import Query
from movies.services.service_api import collections, ids
from movies.services.service_api.bulk import MAX_ID_LENGTH
from movies.services.service_api.conditions import CONDITIONS

MAX_SESSION_ITEMS = 200
SCENARIO = Parameter("scenario", Text(MAX_NAME_LENGTH), "The name of the scenario to apply.")
SESSION = Parameter(
    "session",
    Text(MAX_ID_LENGTH),
    "The items of this visit, oldest first. They count as watched, and nothing is stored.",
    MAX_SESSION_ITEMS,
)
SERVICE_FILTERS = (*(each.for_service() for each in FILTERS), CONDITIONS)


@dataclass(frozen=True)
class ServiceCaller(Caller):
    """A service names a collection by its name, and a film by its own id for it."""

    def collection(self, name: int | str) -> Collection:
        return collections.get(str(name))

    def film_ids(self, names: Sequence[str]) -> list[int]:
        """Return the films of those ids that are items, and pass over the others."""
        return ids.items(snapshots.current()).films(names)


@dataclass(frozen=True)
class ServiceQuery(Query):
    scenario: str = ""
    session: Sequence[str] = ()


class ServiceListParameters(ListParameters):
    def read(self, given: Given, caller: Caller) -> ServiceQuery:
        query, taken = super().read(given, caller), given.only(self.by_name)
        return ServiceQuery(
            **vars(query), scenario=taken.one(SCENARIO, ""), session=taken.all(SESSION)
        )
