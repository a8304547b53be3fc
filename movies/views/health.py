"""For load balancers and monitors."""

from django.http import HttpRequest, JsonResponse
from django.views.decorators.http import require_safe

from movies.services.operations import health


@require_safe
def healthz(request: HttpRequest) -> JsonResponse:
    return JsonResponse({"status": "ok"})


@require_safe
def readyz(request: HttpRequest) -> JsonResponse:
    state = health.check()
    return JsonResponse(
        {"status": state.status, "model_version": state.model_version, "problems": state.problems},
        status=200 if state.ready else 503,
    )
