"""The figures that Prometheus reads.

Each web process counts in a file of its own in the data folder, and a scrape adds up the files of
its host, including those of processes that have ended. The rest is read from the database.
"""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from http import HTTPMethod

import prometheus_client
from django.db.models import Count
from django.utils import timezone
from prometheus_client.core import GaugeMetricFamily, Metric
from prometheus_client.multiprocess import MultiProcessCollector
from prometheus_client.registry import Collector

from movies.models import Job
from movies.services.builds import rebuilds, versions
from movies.services.jobs import queue
from movies.services.top_lists import files

CONTENT_TYPE = "text/plain; version=0.0.4; charset=utf-8"
# On a small site, the count of any other request or job would show when a member did what.
SERVICE_ROUTES = ("/api/v1/service/", "/api/v1/top-lists/")
SERVICE_JOBS = (rebuilds.KIND, files.KIND)

REQUEST_SECONDS = prometheus_client.Histogram(
    "double_feature_request_seconds",
    "The time taken to answer a request.",
    ["route", "method", "status"],
    buckets=(0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10),
)


def count_request(route: str, method: str, status: int, seconds: float) -> None:
    """Count a request under its route's pattern. A path could hold a secret token."""
    # Callers can make up methods, and each new label would be kept for good.
    method = method if method in HTTPMethod.__members__ else "other"
    with suppress(OSError):  # a disk that refuses the file is no reason to fail the request
        REQUEST_SECONDS.labels(route, method, status).observe(seconds)


def as_text(*, whole_site: bool) -> bytes:
    """Return the figures in Prometheus's format: the whole site's, or those about the service."""
    return prometheus_client.generate_latest(_Figures(whole_site))


@dataclass
class _Figures(Collector):
    whole_site: bool

    def collect(self) -> Iterable[Metric]:
        return [*self._counted_by_processes(), self._jobs(), *_model_and_worker()]

    def _counted_by_processes(self) -> Iterator[Metric]:
        for metric in MultiProcessCollector(None).collect():
            metric.samples = [
                sample
                for sample in metric.samples
                if self.whole_site
                or "route" not in sample.labels
                or sample.labels["route"].startswith(SERVICE_ROUTES)
            ]
            yield metric

    def _jobs(self) -> Metric:
        jobs = Job.objects.all() if self.whole_site else Job.objects.filter(kind__in=SERVICE_JOBS)
        rows = jobs.order_by().values_list("kind", "state").annotate(Count("pk"))
        count_of = {(kind, state): count for kind, state, count in rows}
        gauge = GaugeMetricFamily(
            "double_feature_jobs",
            f"Jobs that are under way, or ended in the last {queue.KEEP_FINISHED.days} days.",
            labels=["kind", "state"],
        )
        # With the zeros, so that an alert sees the step from no failure to one.
        for kind in sorted({*SERVICE_JOBS, *(kind for kind, _ in count_of)}):
            for state in Job.State.values:
                gauge.add_metric([kind, state], count_of.get((kind, state), 0))
        return gauge


def _model_and_worker() -> Iterator[Metric]:
    yield GaugeMetricFamily(
        "double_feature_worker_up", "1 if a worker is taking jobs.", queue.worker_is_up()
    )
    if version := versions.active():
        age = (timezone.now() - version.created_at).total_seconds()
        yield GaugeMetricFamily(
            "double_feature_model_age_seconds", "The time since the active model's build.", age
        )
        yield GaugeMetricFamily(
            "double_feature_model_version", "The active model's number.", version.pk
        )
