"""The address that Prometheus scrapes."""

from django.http import HttpResponse

from movies.api import access
from movies.api.endpoint import Endpoint, operation
from movies.services.accounts.permissions import Action
from movies.services.operations import metrics


class Metrics(Endpoint):
    needs = Action.READ_METRICS

    @operation("metrics.read", "Figures for Prometheus", media_types=["text/plain"])
    def get(self) -> HttpResponse:
        """A service key gets only the requests and jobs that concern the service."""
        whole_site = access.allows(self.request, Action.OPEN_ADMIN)
        return HttpResponse(metrics.as_text(whole_site=whole_site), metrics.CONTENT_TYPE)
