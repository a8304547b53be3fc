"""The schema, the page that shows it, and the answer to an unknown address."""

from functools import cache
from typing import Any

from csp.decorators import csp_update
from django.http import HttpRequest, HttpResponse, HttpResponsePermanentRedirect
from django.shortcuts import render
from django.urls import resolve
from django.utils.encoding import escape_uri_path
from django.views.decorators.http import require_safe
from drf_spectacular.generators import SchemaGenerator
from drf_spectacular.renderers import OpenApiJsonRenderer, OpenApiYamlRenderer
from rest_framework.request import Request

from movies.api.endpoint import Endpoint
from movies.errors import NotFound


class Open(Endpoint):
    """Holds no data, so it is open on an API-only site too."""

    authentication_classes = ()
    permission_classes = ()
    schema = None


@cache
def _schema() -> dict[str, object]:
    return SchemaGenerator().get_schema(public=True)


class Schema(Open):
    def get(self, request: Request) -> HttpResponse:
        yaml = request.query_params.get("format") == "yaml"
        renderer = OpenApiYamlRenderer() if yaml else OpenApiJsonRenderer()
        schema = _schema()
        text = renderer.render(schema, renderer_context={})
        return HttpResponse(text, "application/yaml" if yaml else "application/json")


class Unknown(Open):
    def http_method_not_allowed(self, request: Any, *args: Any, **kwargs: Any) -> Any:
        slashed = f"{request.path_info}/"
        if not request.path.endswith("/") and resolve(slashed).url_name != "api-unknown":
            # 308 has the client repeat its method and body.
            query = request.META.get("QUERY_STRING")
            address = f"{escape_uri_path(request.path)}/{'?' + query if query else ''}"
            return HttpResponsePermanentRedirect(address, preserve_request=True)
        raise NotFound(f"There is no such address. See {self.link('api-docs')}")

    options = http_method_not_allowed


@require_safe
@csp_update({"img-src": ["'self'", "data:"]})  # Swagger UI's icons
def page(request: HttpRequest) -> HttpResponse:
    return render(request, "api/docs.html")
