"""Editing a service's scenarios, with a preview of the list that any of its users would get."""

import json
from collections.abc import Iterable

import orjson
from django import forms
from django.contrib import admin
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import get_object_or_404
from django.urls import URLPattern, path, reverse
from django.utils.html import format_html
from django.views.decorators.http import require_safe

from movies.admin.base import Deletion, render_page
from movies.errors import InvalidFields, UserError
from movies.models import Scenario
from movies.services.accounts import permissions
from movies.services.accounts.permissions import Action
from movies.services.catalogue import snapshots
from movies.services.service_api import fields, ids, rankings, scenarios
from movies.services.service_api.bulk import MAX_ID_LENGTH
from movies.services.service_api.lists import ServiceLists
from movies.services.service_api.queries import ServiceQuery
from movies.services.service_api.scenarios import Rules

PREVIEW_SIZE = 30


class RulesField(forms.CharField):
    """One section of a scenario as JSON, with each rule on a line of its own."""

    def __init__(self, purpose: str, example: str) -> None:
        super().__init__(
            required=False,
            widget=forms.Textarea({"rows": 5, "class": "rules", "spellcheck": "false"}),
            help_text=format_html("{} For example: <code>{}</code>", purpose, example),
        )

    def prepare_value(self, value: object) -> str:
        if isinstance(value, str):
            return value
        if value in (None, []):
            return ""
        if not isinstance(value, list):
            return json.dumps(value, ensure_ascii=False)
        lines = ",\n".join(f"  {json.dumps(rule, ensure_ascii=False)}" for rule in value)
        return f"[\n{lines}\n]"

    def clean(self, value: object) -> object:
        text = super().clean(value)
        try:
            return orjson.loads(text) if text else None
        except orjson.JSONDecodeError as error:
            raise forms.ValidationError(
                f"This is not valid JSON: {error.msg}, in line {error.lineno} at character"
                f" {error.colno}."
            ) from None


class ScenarioForm(forms.ModelForm):
    conditions = RulesField(
        "An item has to pass all of them. The op is one of is, is_not, in, not_in, lt, lte, gt"
        " and gte.",
        '[{"field": "age_rating", "op": "in", "value": ["G", "PG"]}]',
    )
    boosts = RulesField(
        "A factor above 1 raises the items that pass, and one below 1 lowers them.",
        '[{"conditions": [{"field": "year", "op": "gte", "value": 2020}], "factor": 1.5}]',
    )
    pins = RulesField("Items at fixed places, counted from 1.", '[{"item": "alien", "place": 1}]')
    promotions = RulesField(
        "A share of the places for some items, chosen by id or by conditions.",
        '[{"items": ["alien", "aliens"], "share": 0.2}]',
    )
    variety = RulesField(
        "The most items with the same value in a run of places.",
        '[{"field": "series", "most": 1, "within": 10}]',
    )
    rotation = RulesField(
        "Lowers what a user was shown often and ignored.", '{"after": 3, "factor": 0.5}'
    )

    class Meta:
        model = Scenario
        fields = ("name", *Rules.model_fields)
        help_texts = {"name": "Calls ask for it as scenario=NAME, so it cannot be changed later."}

    def clean(self) -> None:
        sections = self.cleaned_data
        given = {name: sections.get(name) for name in Rules.model_fields}
        try:
            rules = Rules.parse({name: each for name, each in given.items() if each is not None})
            scenarios.check(rules, snapshots.current())
        except InvalidFields as error:
            for where, problem in error.problems.items():
                section, *steps = where.split(".")
                self.add_error(section, f"{_place(steps)}: {problem}" if steps else problem)
        else:
            stored = scenarios.as_stored(rules)
            sections.update({name: stored[name] for name in stored if name not in self.errors})


def _place(steps: Iterable[str]) -> str:
    """Return a path such as 0.factor in words, counting from 1: "No. 1, factor"."""
    return ", ".join(f"No. {int(step) + 1}" if step.isdecimal() else step for step in steps)


def _problems(scenario: Scenario) -> list[str]:
    problems = scenarios.problems(scenarios.rules_of(scenario), snapshots.current())
    return [f"{_place(where.split('.'))}: {problem}" for where, problem in problems.items()]


class PreviewForm(forms.Form):
    user = forms.CharField(
        label="The service's user", required=False, strip=False, max_length=MAX_ID_LENGTH
    )
    kind = forms.ChoiceField(
        label="List",
        required=False,
        choices=[("", "Recommendations"), ("trending", "Trending"), ("similar", "Similar items")],
    )
    like = forms.CharField(
        label="Similar to the item", required=False, strip=False, max_length=MAX_ID_LENGTH
    )

    def ranking(self, lists: ServiceLists) -> rankings.Ranking:
        kind, like = self.cleaned_data["kind"], self.cleaned_data["like"]
        if kind != "similar":
            return rankings.Trending() if kind else rankings.Recommended()
        if not like:
            raise UserError("Name the item that the list should be similar to.")
        return lists.similar([like])


@admin.register(Scenario)
class ScenarioAdmin(admin.ModelAdmin):
    form = ScenarioForm
    list_display = ("name", "description", "state", "preview_link")
    search_fields = ("name", "description")

    def has_module_permission(self, request: HttpRequest) -> bool:
        return permissions.allows(request.user, Action.USE_SERVICE_API)

    def has_change_permission(self, request: HttpRequest, obj: Scenario | None = None) -> bool:
        return self.has_module_permission(request)

    has_add_permission = has_module_permission
    has_view_permission = has_delete_permission = has_change_permission

    def get_readonly_fields(self, request: HttpRequest, obj: Scenario | None = None) -> list[str]:
        return ["name", "state", "known_fields"] if obj else ["known_fields"]

    def get_fields(self, request: HttpRequest, obj: Scenario | None = None) -> tuple[str, ...]:
        return ("name", *(["state"] if obj else []), *Rules.model_fields, "known_fields")

    @admin.display(description="As last saved")
    def state(self, scenario: Scenario) -> str:
        # A form that was refused has left its faulty values on this object.
        problems = _problems(scenarios.get(scenario.name))
        return f"Needs attention. {' '.join(problems)}" if problems else "No problems"

    @admin.display(description="Fields that rules can name")
    def known_fields(self, scenario: Scenario) -> str:
        types = fields.of(snapshots.current()).types()
        return ", ".join(f"{name} ({type})" for name, type in types.items())

    @admin.display(description="Preview")
    def preview_link(self, scenario: Scenario) -> str:
        address = reverse("admin:preview_scenario", args=[scenario.pk])
        return format_html('<a href="{}">Preview</a>', address)

    def get_deleted_objects(self, objs: Iterable[Scenario], request: HttpRequest) -> Deletion:
        """Return what Django would delete, and as obstacles the experiments that use any of it."""
        deleted, counts, lacking, _ = super().get_deleted_objects(list(objs), request)
        experiments = filter(None, map(scenarios.running_experiment, objs))
        return deleted, counts, lacking, [f"The running experiment {each}" for each in experiments]

    def response_post_save_change(
        self, request: HttpRequest, obj: Scenario
    ) -> HttpResponseRedirect:
        if "_preview" in request.POST:
            return HttpResponseRedirect(reverse("admin:preview_scenario", args=[obj.pk]))
        return super().response_post_save_change(request, obj)

    response_post_save_add = response_post_save_change

    def get_urls(self) -> list[URLPattern]:
        page = self.admin_site.admin_view(require_safe(self.preview))
        return [path("<int:pk>/preview/", page, name="preview_scenario"), *super().get_urls()]

    def preview(self, request: HttpRequest, pk: int) -> HttpResponse:
        if not self.has_view_permission(request):
            raise PermissionDenied
        scenario, form = get_object_or_404(Scenario, pk=pk), PreviewForm(request.GET)
        context = {
            "title": f"Preview of {scenario}",
            "scenario": scenario,
            "problems": _problems(scenario),
            "form": form,
        }
        if form.is_valid():
            try:
                context |= _previewed(scenario, form)
            except UserError as error:
                form.add_error(None, str(error))
        return render_page(request, "admin/movies/scenario/preview.html", context)


def _previewed(scenario: Scenario, form: PreviewForm) -> dict[str, object]:
    user = form.cleaned_data["user"]
    lists = ServiceLists(snapshots.current(), ServiceQuery(PREVIEW_SIZE))
    page = lists.preview(form.ranking(lists), user or None, scenarios.rules_of(scenario))
    return {
        "is_stranger": not ids.raters_of([user]),
        "results": [(lists.items.item_of[each.entry.film.id], each) for each in page.results],
    }
