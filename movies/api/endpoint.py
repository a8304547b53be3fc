"""The base of every endpoint, and `operation`, which declares its methods.

A method's type annotations are all that is written of its input and its answer. They check the
request, and the schema is made from them.

    @operation("nights.recommendations", "The group's list", takes=GROUP_LIST)
    def get(self, token: str, query: Query, params: GroupParams) -> GroupList:

- `params` is an `Input` that is read from the address, and `body` one that is read from the body.
- `query` is read from the list parameters that the operation `takes`. They stand in the address
  or, in a POST, in the body too.
- Any other argument is a part of the path.
- The answer is a TypedDict or a dataclass. None answers 204. An `HttpResponse` is sent as it is.
"""

from collections.abc import Callable, Collection
from copy import copy
from dataclasses import dataclass
from functools import cached_property
from types import MethodType
from typing import get_origin, get_type_hints

from django.http import HttpResponseBase, QueryDict
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.reverse import reverse
from rest_framework.views import APIView

from movies.errors import InvalidFields, InvalidInput
from movies.models import Rater
from movies.services.accounts.permissions import Action
from movies.services.base.records import Input, refuse_unknown
from movies.services.list_parameters.filters import Caller
from movies.services.list_parameters.reading import ListParameters
from movies.services.list_parameters.values import BLANK, REPEATED, Given, split_at_commas
from movies.services.ratings import raters

NOT_A_LIST = ListParameters([], filters=())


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
        """The viewer, in an operation that only members reach."""
        rater = self.viewer
        assert rater, "only members and staff reach this operation"
        return rater

    @property
    def caller(self) -> Caller:
        viewer = self.viewer
        return Caller(viewer, raters.method_of(viewer)) if viewer else Caller()

    def link(self, name: str, *args: object) -> str:
        """Return the absolute address of a named URL."""
        return self.request.build_absolute_uri(reverse(name, args))


@dataclass(frozen=True)
class Operation:
    """A declared method of an endpoint. It checks the request, and then calls the handler."""

    handler: Callable[..., object]
    name: str
    summary: str
    takes: ListParameters
    status: int
    needs: Action | None
    media_types: Collection[str]

    def __get__(self, view: Endpoint | None, owner: type) -> "Operation | MethodType":
        return self if view is None else MethodType(self, view)

    @cached_property
    def types(self) -> dict[str, type]:
        """The types of the handler's arguments by name, and of its answer under "return"."""
        return get_type_hints(self.handler, include_extras=True)

    @property
    def params(self) -> type[Input]:
        return self.types.get("params", Input)

    @property
    def body(self) -> type[Input]:
        return self.types.get("body", Input)

    @property
    def list_names_in_body(self) -> Collection[str]:
        return self.takes.by_name if self.handler.__name__ == "post" else ()

    def __call__(self, view: Endpoint, request: Request, **arguments: object) -> HttpResponseBase:
        address, fields = request.query_params, self._body_fields(request)
        refuse_unknown(address, [*self.params.model_fields, *self.takes.by_name], "parameter")
        refuse_unknown(fields, [*self.body.model_fields, *self.list_names_in_body])
        for_list = {name: fields.pop(name) for name in self.list_names_in_body if name in fields}
        if "params" in self.types:
            arguments["params"] = self.params.parse(_texts(self.params, address), from_text=True)
        if "body" in self.types:
            arguments["body"] = self.body.parse(
                fields, from_text=isinstance(request.data, QueryDict)
            )
        if "query" in self.types:
            arguments["query"] = self.takes.read(
                Given(dict(address.lists()), for_list), view.caller
            )
        answer = self.handler(view, **arguments)
        if isinstance(answer, HttpResponseBase):
            return answer
        return Response(answer, 204 if answer is None else self.status)

    def _body_fields(self, request: Request) -> dict[str, object]:
        """Return the fields of the body. JSON that is sent where none is taken is read too."""
        if "body" not in self.types and not request.content_type.startswith("application/json"):
            return {}
        if isinstance(request.data, QueryDict):
            form = copy(request.data)  # its own `copy` is deep, which fails for a file on disk
            form.pop("csrfmiddlewaretoken", None)
            refuse_unknown(form, self.body.model_fields)
            for blank in [name for name, values in form.lists() if values == [""]]:
                del form[blank]
            return _texts(self.body, form)
        if not isinstance(request.data, dict):
            raise InvalidInput("The body must be a JSON object.")
        return dict(request.data)


def operation(
    name: str,
    summary: str,
    *,
    takes: ListParameters = NOT_A_LIST,
    status: int = 200,
    needs: Action | None = None,
    media_types: Collection[str] = (),
) -> Callable[[Callable[..., object]], Operation]:
    """Declare a method of an `Endpoint`, under a name such as "collections.create".

    The method's docstring is published. `needs` replaces the endpoint's own action, and
    `media_types` are those of a file that the method answers with.
    """
    return lambda handler: Operation(handler, name, summary, takes, status, needs, media_types)


def _texts(shape: type[Input], sent: QueryDict) -> dict[str, object]:
    """Return the values of those of the shape's fields that an address or a form has."""
    values: dict[str, object] = {}
    for name, field in shape.model_fields.items():
        texts = sent.getlist(name)
        if get_origin(field.annotation) is list:
            if listed := split_at_commas(",".join(texts)):
                values[name] = listed
        elif len(set(texts)) > 1:
            raise InvalidFields({name: REPEATED})
        elif "" in texts and field.default != "":
            raise InvalidFields({name: BLANK})
        elif texts:
            values[name] = texts[0]
    return values
