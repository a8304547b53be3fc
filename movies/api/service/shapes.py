"""What the service's endpoints share."""

from typing import Any

from rest_framework import serializers

from movies.api.endpoint import Endpoint
from movies.services.accounts.permissions import Action
from movies.services.service_api import bulk


class ServiceEndpoint(Endpoint):
    needs = Action.USE_SERVICE_API


class Id(serializers.CharField):
    def __init__(self, **options: Any) -> None:
        super().__init__(max_length=bulk.MAX_ID_LENGTH, trim_whitespace=False, **options)

    def run_validation(self, data: Any = serializers.empty) -> Any:
        # Only the service's own check: the library's would add 10 ms to a thousand candidates.
        if data is serializers.empty:
            return super().run_validation(data)
        return bulk.text(data)


class Rows(serializers.ListField):
    """The child only describes a row. The service checks each, so that one cannot fail the call."""

    def __init__(self, child: Any) -> None:
        limit = f"Send at most {bulk.MAX_ROWS:,} rows a call."
        super().__init__(
            child=child, max_length=bulk.MAX_ROWS, error_messages={"max_length": limit}
        )

    def run_child_validation(self, data: Any) -> Any:
        return data


class RowError(serializers.Serializer):
    row = serializers.IntegerField(help_text="Its place in the list that was sent, from 0.")
    code = serializers.CharField()
    detail = serializers.CharField()


class BulkOutcome(serializers.Serializer):
    def get_fields(self) -> dict[str, serializers.Field]:
        # Not declared on the class, where `errors` is taken.
        return {
            "accepted": serializers.IntegerField(help_text="Rows without an error."),
            "changed": serializers.IntegerField(help_text="0 when a call is repeated."),
            "errors": RowError(many=True),
        }
