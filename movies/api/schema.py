"""What the OpenAPI schema says of every operation: its keys and its errors."""

from typing import Any

from drf_spectacular.extensions import OpenApiAuthenticationExtension
from drf_spectacular.openapi import AutoSchema
from drf_spectacular.utils import OpenApiResponse
from rest_framework import serializers

from movies.api.access import KeyAuthentication, action_of
from movies.services.accounts.permissions import VISITOR

ERRORS = {
    400: "Bad input.",
    401: "No key, or one that is unknown or revoked.",
    403: "The key's scope, or its owner's rights, do not allow this.",
    404: "Something that the request names does not exist.",
    409: "The site's present state rules this out.",
    429: "Too many calls. Retry-After gives the seconds to wait.",
    503: "The database is not available.",
}
BODY_ERRORS = {413: "The body is too large.", 415: "The body has another Content-Type."}


class Error(serializers.Serializer):
    def get_fields(self) -> dict[str, serializers.Field]:
        # Not declared on the class, where `fields` is taken.
        return {
            "code": serializers.CharField(help_text="For programs: invalid, not_found, ..."),
            "detail": serializers.CharField(help_text="For people: the cause."),
            "fields": serializers.DictField(
                child=serializers.CharField(), help_text="The fault of each field that has one."
            ),
        }


class KeyScheme(OpenApiAuthenticationExtension):
    target_class = KeyAuthentication
    name = "key"

    def get_security_definition(self, auto_schema: AutoSchema) -> dict[str, str]:
        return {"type": "http", "scheme": "bearer"}


class Schema(AutoSchema):
    def get_auth(self) -> list[Any]:
        return super().get_auth() + (
            [{}] if VISITOR in action_of(self.view, self.method).scopes else []
        )

    def get_description(self) -> str:  # type: ignore[override]
        scopes = action_of(self.view, self.method).scopes
        who = "Needs no key." if VISITOR in scopes else f"Needs a {' or '.join(scopes)} key."
        return f"{super().get_description()}\n\n{who}".strip()

    def _get_response_bodies(self, direction: Any = "response") -> dict[str, Any]:
        errors = ERRORS | (BODY_ERRORS if self.method in ("POST", "PUT", "PATCH") else {})
        return super()._get_response_bodies(direction) | {
            str(status): self._get_response_for_code(OpenApiResponse(Error, text), str(status))
            for status, text in sorted(errors.items())
        }

    def _map_serializer(self, serializer: Any, direction: Any, *args: Any, **kwargs: Any) -> Any:
        from movies.api.endpoint import Input  # it needs this module to define its views

        described = super()._map_serializer(serializer, direction, *args, **kwargs)
        if isinstance(serializer, Input) and direction == "request":
            return described | {"additionalProperties": False}
        return described
