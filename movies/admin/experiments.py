"""Starting an experiment, reading its results and stopping it."""

from collections.abc import Iterable
from typing import NamedTuple

from django import forms
from django.contrib import admin, messages
from django.db.models import Model, QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import URLPattern, path
from django.views.decorators.http import require_POST

import recommender
from movies.admin.base import Deletion, ReadOnlyAdmin, render_page
from movies.errors import InvalidFields, UserError
from movies.models import Experiment, Scenario
from movies.services.accounts import permissions
from movies.services.accounts.permissions import Action
from movies.services.base.inputs import as_id
from movies.services.usage import experiments
from movies.services.usage.experiments import Difference

VERDICTS: dict[experiments.Verdict, str] = {
    "too_few_users": f"It is too early to tell. Each arm needs {experiments.MIN_USERS} users.",
    "no_clear_difference": "There is no clear difference in plays per list.",
    "a_is_better": "Arm A gets more plays per list.",
    "b_is_better": "Arm B gets more plays per list.",
}
METHODS = [("", "As the call asks"), *((method, method) for method in recommender.METHODS)]


class ExperimentForm(forms.Form):
    name = forms.CharField(help_text="Letters, digits, hyphens and underscores.")
    a_scenario = forms.ChoiceField(
        label="Arm A’s scenario",
        required=False,
        help_text="Calls that name this scenario are split. Callers change nothing.",
    )
    a_method = forms.ChoiceField(label="Arm A’s method", choices=METHODS, required=False)
    b_scenario = forms.ChoiceField(
        label="Arm B’s scenario",
        required=False,
        help_text="It replaces all of arm A’s rules, its conditions too.",
    )
    b_method = forms.ChoiceField(label="Arm B’s method", choices=METHODS, required=False)
    b_share = forms.FloatField(label="Share of users in arm B", initial=0.5)

    def offer_scenarios(self) -> None:
        names = [(name, name) for name in Scenario.objects.values_list("name", flat=True)]
        for field, blank in (("a_scenario", "No scenario"), ("b_scenario", "The same as arm A")):
            choice = self.fields[field]
            assert isinstance(choice, forms.ChoiceField)
            choice.choices = [("", blank), *names]


class Interval(NamedTuple):
    """A difference, with its places on an axis that has 0 in the middle."""

    name: str
    difference: Difference
    low: str
    value: str
    high: str


@admin.register(Experiment)
class ExperimentAdmin(ReadOnlyAdmin):
    list_display = ["name", "arm_a", "arm_b", "started_at", "state"]

    def has_add_permission(self, request: HttpRequest) -> bool:
        return permissions.allows(request.user, Action.USE_SERVICE_API)

    def has_delete_permission(self, request: HttpRequest, obj: Model | None = None) -> bool:
        return self.has_add_permission(request)

    @admin.display(description="Arm A")
    def arm_a(self, experiment: Experiment) -> str:
        return _arm_in_words(experiment.a_scenario, experiment.a_method)

    @admin.display(description="Arm B")
    def arm_b(self, experiment: Experiment) -> str:
        return _arm_in_words(experiment.b_scenario, experiment.b_method)

    def state(self, experiment: Experiment) -> str:
        return "Stopped" if experiment.stopped_at else "Running"

    def get_urls(self) -> list[URLPattern]:
        stop = self.admin_site.admin_view(require_POST(_stop))
        return [path("<int:pk>/stop/", stop, name="stop_experiment"), *super().get_urls()]

    def add_view(
        self, request: HttpRequest, form_url: str = "", extra_context: object = None
    ) -> HttpResponse:
        form = ExperimentForm(request.POST if request.method == "POST" else None)
        form.offer_scenarios()
        if form.is_valid():
            try:
                experiment = experiments.start(Experiment(**form.cleaned_data))
            except InvalidFields as error:
                for field, problem in error.problems.items():
                    form.add_error(field, problem)
            except UserError as error:
                form.add_error(None, str(error))
            else:
                messages.success(request, f"The experiment {experiment} has started.")
                return redirect("admin:movies_experiment_change", experiment.pk)
        return self._page(request, "start", title="Start an experiment", form=form)

    def change_view(
        self, request: HttpRequest, object_id: str, form_url: str = "", extra_context: object = None
    ) -> HttpResponse:
        if (pk := as_id(object_id)) is None:
            raise Http404
        experiment = get_object_or_404(Experiment, pk=pk)
        results = experiments.results(experiment)
        differences = {"Plays": results.plays_per_list, "Views": results.views_per_list}
        return self._page(
            request,
            "results",
            title=experiment.name,
            experiment=experiment,
            verdict=VERDICTS[results.verdict],
            arms=[
                ("A", self.arm_a(experiment), results.a),
                ("B", self.arm_b(experiment), results.b),
            ],
            intervals=[_interval(name, each) for name, each in differences.items() if each],
        )

    def get_deleted_objects(self, objs: Iterable[Experiment], request: HttpRequest) -> Deletion:
        """Name only the experiments, and not each of their many participants."""
        names = [f"{experiment}, with its results" for experiment in objs]
        return names, {"experiments": len(names)}, set(), []

    def delete_model(self, request: HttpRequest, obj: Experiment) -> None:
        experiments.delete(obj)

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[Experiment]) -> None:
        for experiment in queryset:
            experiments.delete(experiment)

    def _page(self, request: HttpRequest, template: str, **context: object) -> HttpResponse:
        return render_page(request, f"admin/usage/{template}.html", context)


def _stop(request: HttpRequest, pk: int) -> HttpResponse:
    experiments.stop(get_object_or_404(Experiment, pk=pk))
    messages.success(request, "The experiment is stopped. Everyone gets what the call asks for.")
    return redirect("admin:movies_experiment_change", pk)


def _arm_in_words(scenario: str, method: str) -> str:
    return (scenario or "No scenario") + (f", by the method {method}" if method else "")


def _interval(name: str, difference: Difference) -> Interval:
    reach = max(abs(difference.low), abs(difference.high)) or 1
    ends = difference.low, difference.value, difference.high
    return Interval(name, difference, *(f"{0.5 + 0.47 * end / reach:.1%}" for end in ends))
