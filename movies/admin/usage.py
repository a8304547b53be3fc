"""Charts of how a service's lists are used."""

from datetime import timedelta

from django.contrib import admin
from django.http import HttpRequest, HttpResponse

from movies.admin import line_charts
from movies.admin.base import SinglePageAdmin, render_page
from movies.models import ListDay
from movies.services.base.inputs import as_id
from movies.services.usage import reports

PERIODS = (7, reports.USUAL_DAYS, 90, 365)
CHARTS = {
    "plays_per_list": "Plays per list",
    "views_per_list": "Views per list",
    "lists": "Lists shown",
    "coverage": "Coverage",
}
MAX_LINES = 6  # the style sheet has a colour for each
NO_SCENARIO = "No scenario"


@admin.register(ListDay)
class UsagePage(SinglePageAdmin):
    def changelist_view(self, request: HttpRequest, extra_context: object = None) -> HttpResponse:
        days = as_id(request.GET.get("days", ""))
        if days is None or days not in PERIODS:
            days = reports.USUAL_DAYS
        scenario = request.GET.get("scenario")
        report = reports.read(days, scenario if scenario and scenario.isprintable() else None)
        busiest = sorted(report.scenarios, key=lambda usage: -usage.lists)
        charted = [usage.scenario for usage in busiest[:MAX_LINES]]
        context = {
            "title": "List usage",
            "report": report,
            "periods": PERIODS,
            "days": days,
            "scenario": scenario,
            "busiest": busiest,
            "charts": [_chart(report, figure, charted) for figure in CHARTS],
            "no_scenario": NO_SCENARIO,
        }
        return render_page(request, "admin/usage/days.html", context)


def _chart(
    report: reports.UsageReport, figure: str, scenarios: list[str | None]
) -> line_charts.Chart:
    length = (report.last_day - report.first_day).days + 1
    values_of = {
        name or NO_SCENARIO: {
            row.day: getattr(row, figure) for row in report.days if row.scenario == name
        }
        for name in scenarios
    }
    days = [report.first_day + timedelta(number) for number in range(length)]
    return line_charts.draw(CHARTS[figure], values_of, days, as_percent=figure == "coverage")
