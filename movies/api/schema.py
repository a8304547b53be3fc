"""Describes each operation for the OpenAPI schema, from its declaration and its types."""

import inspect
import re
from collections.abc import Iterator
from types import GenericAlias, NoneType, UnionType
from typing import Any, Union, get_args, get_origin

from drf_spectacular.drainage import warn
from drf_spectacular.extensions import OpenApiAuthenticationExtension
from drf_spectacular.openapi import AutoSchema
from drf_spectacular.plumbing import ComponentRegistry, ResolvedComponent
from pydantic import ConfigDict, TypeAdapter
from pydantic.json_schema import GenerateJsonSchema, JsonSchemaMode, JsonSchemaValue
from pydantic_core import core_schema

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
CONFIG = ConfigDict(use_attribute_docstrings=True)
CoreSchemaField = core_schema.ModelField | core_schema.DataclassField | core_schema.TypedDictField
COMPONENT = "#/components/schemas/{model}"


class KeyScheme(OpenApiAuthenticationExtension):
    target_class = KeyAuthentication
    name = "key"

    def get_security_definition(self, auto_schema: AutoSchema) -> dict[str, str]:
        return {"type": "http", "scheme": "bearer"}


class PlainJsonSchema(GenerateJsonSchema):
    """Leaves out the titles and the empty defaults that pydantic would add."""

    def field_title_should_be_set(self, schema: object) -> bool:
        return False

    def field_is_required(self, field: CoreSchemaField, total: bool) -> bool:
        """Say so of every field of a dataclass, since an answer has it even at its default."""
        return field["type"] == "dataclass-field" or super().field_is_required(field, total)

    def default_schema(self, schema: core_schema.WithDefaultSchema) -> JsonSchemaValue:
        if schema.get("default") in (None, "", []):
            return self.generate_inner(schema["schema"])
        return super().default_schema(schema)

    def normalize_name(self, name: str) -> str:
        """Name `Page[Film]` FilmPage."""
        return "".join(reversed(re.findall(r"\w+", name)))


class Schema(AutoSchema):
    def get_operation(
        self, path: str, path_regex: str, path_prefix: str, method: str, registry: ComponentRegistry
    ) -> JsonSchemaValue:
        self.registry, self.path, self.method = registry, path, method.upper()
        self.operation = operation = getattr(type(self.view), method.lower())
        scopes = action_of(self.view, method).scopes
        who = "Needs no key." if VISITOR in scopes else f"Needs a {' or '.join(scopes)} key."
        described: JsonSchemaValue = {
            "operationId": operation.name.replace(".", "_"),
            "tags": [operation.name.partition(".")[0]],
            "summary": operation.summary,
            "description": f"{inspect.getdoc(operation.handler) or ''}\n\n{who}".strip(),
            "security": self.get_auth() + ([{}] if VISITOR in scopes else []),
            "parameters": list(self._parameters()),
            "responses": self._answers() | self._errors(),
        }
        if "body" in operation.types:
            described["requestBody"] = self._body()
        return described

    def _parameters(self) -> Iterator[JsonSchemaValue]:
        for name in re.findall(r"{(\w+)}", self.path):
            schema = self._reference(self.operation.types[name])
            yield {"name": name, "in": "path", "required": True, "schema": schema}
        own = self.operation.params.model_json_schema(schema_generator=PlainJsonSchema)
        for name, schema in (own["properties"] | self._list_parameters()).items():
            # An address has no null, and writes a single value as a list of one.
            schema = schema | schema.get("anyOf", [{}])[0]
            schema.pop("anyOf", None)
            yield {
                "name": name,
                "in": "query",
                "required": name in own.get("required", ()),
                "description": schema.pop("description", ""),
                "schema": schema,
            }

    def _list_parameters(self) -> JsonSchemaValue:
        takes = self.operation.takes
        schemas = {name: parameter.schema() for name, parameter in takes.by_name.items()}
        if "n" in schemas:
            schemas["n"]["default"] = takes.default_n
        return schemas

    def _body(self) -> JsonSchemaValue:
        shape = self.operation.body
        schema = shape.model_json_schema(ref_template=COMPONENT, schema_generator=PlainJsonSchema)
        if self.operation.list_names_in_body:
            schema["properties"] |= self._list_parameters()
        self._register(schema.pop("$defs", {}) | {shape.__name__: schema})
        content: JsonSchemaValue = {"schema": {"$ref": COMPONENT.format(model=shape.__name__)}}
        if shape.example:
            content["example"] = shape.example
        media_type = self.view.parser_classes[0].media_type
        return {"required": "required" in schema, "content": {media_type: content}}

    def _answers(self) -> JsonSchemaValue:
        status, returned = str(self.operation.status), self.operation.types["return"]
        if media_types := self.operation.media_types:
            file = {"schema": {"format": "binary"}}
            return {status: {"description": "A file.", "content": dict.fromkeys(media_types, file)}}
        answers: JsonSchemaValue = {}
        is_union = get_origin(returned) in (Union, UnionType)
        for shape in get_args(returned) if is_union else [returned]:
            if shape is NoneType:
                answers["204"] = {"description": "Done."}
            else:
                answers[status] = self._json_answer("The answer.", shape)
        return answers

    def _errors(self) -> JsonSchemaValue:
        from movies.api.errors import Error  # it imports DRF's views, which import this module

        errors = ERRORS | (BODY_ERRORS if self.method in ("POST", "PUT", "PATCH") else {})
        answer = self._json_answer("", Error)
        return {str(code): answer | {"description": errors[code]} for code in sorted(errors)}

    def _json_answer(self, description: str, shape: type) -> JsonSchemaValue:
        schema = self._reference(shape, "serialization")
        return {"description": description, "content": {"application/json": {"schema": schema}}}

    def _reference(self, shape: type, mode: JsonSchemaMode = "validation") -> JsonSchemaValue:
        """Return a type's schema, in which each class is a reference to a registered component."""
        # Inside a list, the outermost class too becomes a reference, and takes the configuration.
        in_a_list: Any = GenericAlias(list, shape)  # a type that exists only at run time
        adapter = TypeAdapter[object](in_a_list, config=CONFIG)
        schema = adapter.json_schema(
            ref_template=COMPONENT, schema_generator=PlainJsonSchema, mode=mode
        )
        self._register(schema.get("$defs", {}))
        return schema["items"]

    def _register(self, schemas: JsonSchemaValue) -> None:
        for name, schema in schemas.items():
            # Generators name a class by its title, and pydantic gives every `Page[...]` the same.
            schema["title"] = name
            component = ResolvedComponent(name, ResolvedComponent.SCHEMA, schema, name)
            self.registry.register_on_missing(component)
            if self.registry[component].schema != schema:
                warn(f"Two different classes are named {name}. Rename one.")
