"""The base of every endpoint. One declaration both checks an operation's input and documents it."""

from collections.abc import Callable, Mapping
from functools import cache, wraps
from itertools import islice
from typing import Any

from django.http import HttpResponseBase, QueryDict
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.exceptions import ValidationError
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.reverse import reverse
from rest_framework.views import APIView

from movies.api.errors import MAX_FIELDS
from movies.errors import InvalidInput
from movies.models import Rater
from movies.services.accounts.permissions import Action
from movies.services.ratings import raters

Handler = Callable[..., Any]
JSON_TYPES: list[tuple[type, tuple[type, ...], str]] = [
    (serializers.BooleanField, (bool,), "true or false"),
    (serializers.IntegerField, (int,), "a whole number"),
    (serializers.FloatField, (int, float), "a number"),
    (serializers.CharField, (str,), "a string"),
]


class Input(serializers.Serializer):
    """Parameters, a form or a JSON body. In JSON, unknown names and wrong types are errors."""

    def to_internal_value(self, data: Any) -> Any:
        if isinstance(data, dict) and not isinstance(data, QueryDict):
            found = ((name, self._problem(name, value)) for name, value in data.items())
            if problems := dict(islice((each for each in found if each[1]), MAX_FIELDS)):
                raise ValidationError(problems)
        return super().to_internal_value(data)

    def _problem(self, name: str, value: Any) -> str:
        if name not in self.fields:
            return f"Unknown field. There are: {', '.join(self.fields)}."
        for kind, types, wording in JSON_TYPES:
            if isinstance(self.fields[name], kind) and type(value) not in (*types, type(None)):
                return f"Must be {wording}."
        return ""


class Endpoint(APIView):
    needs = Action.USE_OWN_DATA
    metadata_class = None

    @property
    def default_response_headers(self) -> dict[str, str]:
        return {"Allow": ", ".join(self.allowed_methods), "Cache-Control": "private, no-store"}

    @property
    def viewer(self) -> Rater | None:
        """The calling member's rater. A visitor or a service has none."""
        user = self.request.user
        return raters.of_member(user) if user.is_authenticated else None

    @property
    def rater(self) -> Rater:
        rater = self.viewer
        assert rater, "only members and staff reach this operation"
        return rater

    def link(self, name: str, *args: object) -> str:
        """The absolute address of a named URL."""
        return self.request.build_absolute_uri(reverse(name, args))


def operation(
    name: str,
    summary: str,
    *,
    query: type[Input] | None = None,
    body: type[Input] | None = None,
    answer: Any = None,
    status: int = 0,
    needs: Action | None = None,
    **schema: Any,
) -> Callable[[Handler], Handler]:
    """Declare a method of an `Endpoint`, under a name such as "collections.create".

    The method gets the checked `query` and `body` as dicts, with the URL's arguments, and returns
    plain data of the shape `answer`, which only the schema reads. Its docstring is published.
    """
    status = status or (200 if answer else 204)

    def decorate(handler: Handler) -> Handler:
        @wraps(handler)
        def handle(view: Endpoint, request: Request, **arguments: Any) -> HttpResponseBase:
            if query:
                arguments["query"] = _query(query, request.query_params)
            if body:
                arguments["body"] = _checker(body).run_validation(_body(request))
            result = handler(view, **arguments)
            return result if isinstance(result, HttpResponseBase) else Response(result, status)

        handle.needs = needs  # type: ignore[attr-defined]
        described = {
            "operation_id": name.replace(".", "_"),
            "tags": [name.partition(".")[0]],
            "summary": summary,
            "parameters": [query] if query else [],
            "request": body,
            "responses": {status: answer},
        }
        return extend_schema(**described | schema)(handle)

    return decorate


def _query(shape: type[Input], parameters: QueryDict) -> dict[str, Any]:
    checker = _checker(shape)
    # The library passes over an empty value, so `collection=$UNSET` would lift the filter.
    for name, value in parameters.items():
        field = None if value else checker.fields.get(name)
        if field and not (
            isinstance(field, serializers.ListField) or getattr(field, "allow_blank", False)
        ):
            raise ValidationError({name: "Give it a value, or leave it out."})
    return checker.run_validation(parameters)


@cache
def _checker(shape: type[Input]) -> Input:
    # Making a serializer copies all of its fields, which costs more than a ranked list does.
    return shape()


def _body(request: Request) -> Mapping[str, Any]:
    if request.stream is None and "HTTP_TRANSFER_ENCODING" in request.META:
        raise InvalidInput("Send the body with a Content-Length, not in chunks.")
    if not isinstance(request.data, dict):
        raise InvalidInput("The body must be a JSON object.")
    return request.data
