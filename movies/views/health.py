"""For load balancers and monitors."""

from django.http import HttpRequest, JsonResponse
from django.views.decorators.http import require_safe

from movies.services.operations import health


@require_safe
def healthz(request: HttpRequest) -> JsonResponse:
    return JsonResponse({"status": "ok"})


@require_safe
def readyz(request: HttpRequest) -> JsonResponse:
    found = health.check()
    return JsonResponse(
        {"status": found.status, "model_version": found.model_version, "problems": found.problems},
        status=200 if found.ready else 503,
    )
