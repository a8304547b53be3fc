"""What the service's endpoints share."""

from pydantic import PlainValidator

from movies.api.endpoint import Endpoint
from movies.services.accounts.permissions import Action
from movies.services.service_api.bulk import MAX_ROWS
from movies.services.service_api.queries import ServiceCaller


class ServiceEndpoint(Endpoint):
    needs = Action.USE_SERVICE_API

    @property
    def caller(self) -> ServiceCaller:
        return ServiceCaller()


def unchecked(described_as: object) -> PlainValidator:
    """Pass on the rows of a bulk call. The service checks each, so that none fails the call."""

    def check_list(rows: object) -> list[object]:
        if not isinstance(rows, list) or len(rows) > MAX_ROWS:
            raise ValueError(f"Send a list of at most {MAX_ROWS:,} rows a call.")
        return rows

    return PlainValidator(check_list, json_schema_input_type=described_as)
