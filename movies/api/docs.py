"""The schema, the page that shows it, and the answer to an unknown address."""

from functools import cache
from typing import Literal

from csp.decorators import csp_update
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import resolve
from django.utils.encoding import escape_uri_path, iri_to_uri
from django.views.decorators.http import require_safe
from drf_spectacular.generators import SchemaGenerator
from drf_spectacular.renderers import OpenApiJsonRenderer, OpenApiYamlRenderer
from rest_framework.response import Response

from movies.api.endpoint import Endpoint, operation
from movies.errors import NotFound
from movies.services.base.records import Input


class Open(Endpoint):
    """Holds no data, so it is open on an API-only site too."""

    authentication_classes = ()
    permission_classes = ()
    schema = None


@cache
def _schema() -> dict[str, object]:
    return SchemaGenerator().get_schema(public=True)


class SchemaFormat(Input):
    format: Literal["json", "yaml"] = "json"


class SchemaFile(Open):
    @operation("schema", "The OpenAPI schema")
    def get(self, params: SchemaFormat) -> HttpResponse:
        renderer = OpenApiYamlRenderer() if params.format == "yaml" else OpenApiJsonRenderer()
        text = renderer.render(_schema(), renderer_context={})
        return HttpResponse(text, f"application/{params.format}")


class Unknown(Open):
    def http_method_not_allowed(
        self, request: HttpRequest, *args: object, **kwargs: object
    ) -> Response:
        slashed = f"{request.path_info}/"
        if not request.path.endswith("/") and resolve(slashed).url_name != "api-unknown":
            # 308 has the client repeat its method and body.
            query = request.META.get("QUERY_STRING")
            address = f"{escape_uri_path(request.path)}/{'?' + query if query else ''}"
            return Response(status=308, headers={"Location": iri_to_uri(address)})
        raise NotFound(f"There is no such address. See {self.link('api-docs')}")

    http_method_names = []  # so that every method, OPTIONS too, ends in the one above


@require_safe
@csp_update({"img-src": ["'self'", "data:"]})  # Swagger UI's icons
def page(request: HttpRequest) -> HttpResponse:
    return render(request, "api/docs.html")
