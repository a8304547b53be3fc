"""Reports on how a service's lists are used, and its experiments."""

from dataclasses import dataclass
from datetime import datetime
from typing import Annotated

from pydantic import Field

import recommender
from movies.api import paging
from movies.api.endpoint import operation
from movies.api.paging import PAGED, Page
from movies.api.service.endpoint import ServiceEndpoint
from movies.formats.limits import MAX_NAME_LENGTH
from movies.models import Experiment
from movies.services.base.records import Input, OneOf
from movies.services.lists.queries import Query
from movies.services.service_api.bulk import Id
from movies.services.usage import experiments, reports
from movies.services.usage.experiments import LEAST_SHARE


class Period(Input):
    days: int = Field(reports.USUAL_DAYS, ge=1, le=reports.MAX_DAYS)
    """How many days, up to and including today."""
    scenario: Id | None = None
    """Only this scenario's lists."""


class ListUsage(ServiceEndpoint):
    @operation("service.usage", "Views and plays for each list shown")
    def get(self, params: Period) -> reports.UsageReport:
        """An event counts on the day on which its list was shown."""
        return reports.read(params.days, params.scenario)


class NewArm(Input):
    scenario: Id | None = None
    method: Annotated[str, OneOf(recommender.METHODS)] | None = None
    """Replaces the method that a call names."""


class NewExperiment(Input):
    name: str = Field(max_length=MAX_NAME_LENGTH)
    a: NewArm = NewArm()
    """Calls that name this arm's scenario are split. Without one, it is calls that name none."""
    b: NewArm
    """The alternative. Without a scenario, it has that of arm A."""
    b_share: float = Field(0.5, ge=LEAST_SHARE, le=1 - LEAST_SHARE)
    """The share of the users who get arm B."""

    example = {"name": "binary-or-learned", "b": {"method": "binary"}}


@dataclass(frozen=True)
class ExperimentReport(experiments.Results):
    name: str
    b_share: float
    started_at: datetime
    stopped_at: datetime | None


def _report(experiment: Experiment) -> ExperimentReport:
    return ExperimentReport(
        **vars(experiments.results(experiment)),
        name=experiment.name,
        b_share=experiment.b_share,
        started_at=experiment.started_at,
        stopped_at=experiment.stopped_at,
    )


class Experiments(ServiceEndpoint):
    @operation("service.experiments", "Experiments, newest first", takes=PAGED)
    def get(self, query: Query) -> Page[ExperimentReport]:
        return paging.page(self.request, query, Experiment.objects.all(), _report)

    @operation("service.start_experiment", "Start an experiment", status=201)
    def post(self, body: NewExperiment) -> ExperimentReport:
        """It splits users from the next list on. Callers change nothing."""
        experiment = Experiment(
            name=body.name,
            a_scenario=body.a.scenario or "",
            a_method=body.a.method or "",
            b_scenario=body.b.scenario or "",
            b_method=body.b.method or "",
            b_share=body.b_share,
        )
        return _report(experiments.start(experiment))


class OneExperiment(ServiceEndpoint):
    @operation("service.experiment", "An experiment's results")
    def get(self, name: str) -> ExperimentReport:
        return _report(experiments.get(name))

    @operation("service.delete_experiment", "Delete an experiment with its results")
    def delete(self, name: str) -> None:
        experiments.delete(experiments.get(name))


class StopExperiment(ServiceEndpoint):
    @operation("service.stop_experiment", "Stop an experiment")
    def post(self, name: str) -> ExperimentReport:
        """Everyone gets the scenario that they ask for again. The results stay."""
        experiment = experiments.get(name)
        experiments.stop(experiment)
        return _report(experiment)
