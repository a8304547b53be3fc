"""The pages that bring a member's history in and take it out."""

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path, reverse
from django.utils.http import urlencode
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET, require_POST

from movies.errors import Conflict, InvalidInput, UserError
from movies.formats import limits
from movies.formats.archive import check_size
from movies.formats.entries import ANSWER_NAMES
from movies.models import Import
from movies.services.catalogue import crowd, films
from movies.services.catalogue.arrays import CatalogueFilm
from movies.services.imports import (
    applying,
    batches,
    corrections,
    exports,
    missing,
    reports,
    uploads,
)
from movies.services.lists import browsing
from movies.views.responses import form_page
from movies.views.viewers import member

ROWS_PER_PAGE = 50
SEARCH_RESULTS = 8
# In the order in which they need the member's attention.
TABS = {
    "ambiguous": "To choose",
    "changes": "Rated differently",
    "near": "Close matches",
    "unmatched": "Not found",
    "unusable": "Skipped",
    "matched": "Matched",
    "repeated": "Repeats",
}


@login_required
@form_page
def index(request: HttpRequest) -> HttpResponse:
    error = None
    if request.method == "POST":
        try:
            return redirect("import", _upload(request).pk)
        except UserError as refusal:
            error = refusal
    context = {
        "error": error,
        "imports": batches.of(member(request)),
        "max_megabytes": limits.MAX_FILE_BYTES // limits.MEGABYTE,
    }
    return render(request, "imports/index.html", context, status=error.status if error else 200)


@login_required
@require_GET
@never_cache
def detail(request: HttpRequest, import_id: int) -> HttpResponse:
    batch = batches.get(member(request), import_id)
    busy = batches.is_busy(batch)
    batch.refresh_from_db()  # its job may have ended since it was read
    if busy or batch.state == Import.State.READING:
        return render(request, "imports/waiting.html", {"batch": batch, "busy": busy})
    if batch.state == Import.State.UNDONE:
        return redirect("imports")
    if batch.state == Import.State.QUESTION:
        return render(request, "imports/question.html", {"batch": batch})
    reports.refresh(batch)
    summary = reports.summary(batch)
    tabs = [(view, label, summary.counts[view]) for view, label in TABS.items()]
    tabs = [tab for tab in tabs if tab[2]]
    view = request.GET.get("rows", "")
    if not summary.counts.get(view):
        view = tabs[0][0] if tabs else "matched"
    page = Paginator(reports.select(batch, view), ROWS_PER_PAGE).get_page(request.GET.get("page"))
    lines = reports.lines(list(page))
    context = {
        "batch": batch,
        "summary": summary,
        "addable": missing.addable(batch) if summary.counts["unmatched"] else [],
        "tabs": tabs,
        "view": view,
        "page": page,
        "lines": zip(lines, _choices([line.candidates for line in lines]), strict=True),
        "back": urlencode({"rows": view, "page": str(page.number)}),
    }
    return render(request, "imports/detail.html", context)


@login_required
@require_POST
def answer(request: HttpRequest, import_id: int) -> HttpResponse:
    batch = batches.get(member(request), import_id)
    if "again" in request.POST:
        answers: dict[str, object] = dict.fromkeys(ANSWER_NAMES)
    else:
        answers = {name: request.POST[name] for name in ANSWER_NAMES if name in request.POST}
    uploads.answer(batch, answers)
    return redirect("import", batch.pk)


@login_required
@form_page
def row(request: HttpRequest, import_id: int, number: int) -> HttpResponse:
    batch = batches.get(member(request), import_id)
    back = urlencode({name: request.GET[name] for name in ("rows", "page") if name in request.GET})
    if request.method == "POST":
        chosen = request.POST.get("movie", "")
        corrections.choose(batch, number, None if chosen == "none" else films.named(chosen).id)
        return redirect(f"{reverse('import', args=[batch.pk])}?{back}#rows")
    line = reports.lines([corrections.get_row(batch, number)])[0]
    text = request.GET.get("q", line.row.title)
    results = browsing.best_matches(text, SEARCH_RESULTS)
    context = {"batch": batch, "line": line, "q": text, "back": back}
    return render(request, "imports/row.html", {**context, "choices": _choices([results])[0]})


@login_required
@require_POST
def apply(request: HttpRequest, import_id: int) -> HttpResponse:
    batch = batches.get(member(request), import_id)
    applying.request_apply(batch, overwrite="overwrite" in request.POST)
    return redirect("import", batch.pk)


@login_required
@require_POST
def add_films(request: HttpRequest, import_id: int) -> HttpResponse:
    batch = batches.get(member(request), import_id)
    messages.info(request, str(missing.add_own(batch)))
    return redirect("import", batch.pk)


@login_required
@require_POST
def undo(request: HttpRequest, import_id: int) -> HttpResponse:
    batch = batches.get(member(request), import_id)
    if batch.state == Import.State.UNDONE:
        messages.info(request, "That import has been undone already.")
    elif undone := applying.request_undo(batch):
        messages.success(request, str(undone))
    else:
        return redirect("import", batch.pk)
    return redirect("imports")


@login_required
@require_POST
def discard(request: HttpRequest, import_id: int) -> HttpResponse:
    batch = batches.get(member(request), import_id)
    try:
        # Cancel, on a page that was drawn before the import, must not give up the undo.
        batches.discard(batch, even_if_applied="applied" in request.POST)
    except Conflict as conflict:
        messages.info(request, str(conflict))
        return redirect("import", batch.pk)
    return redirect("imports")


@login_required
@require_GET
def export(request: HttpRequest, format: str) -> HttpResponse:
    file = exports.export(member(request), format)
    return HttpResponse(file.data, headers=file.headers)


def _upload(request: HttpRequest) -> Import:
    file = request.FILES.get("file")
    if file is None:
        raise InvalidInput("Choose a file first.")
    check_size(file.size or 0)
    return uploads.start(member(request), file.read(), file.name or "")


def _choices(groups: list[list[CatalogueFilm]]) -> list[list[dict[str, object]]]:
    """Return each group's films with the facts that tell namesakes apart."""
    ids = list({film.id for group in groups for film in group})
    figures, outside = crowd.summaries(ids), films.outside_ids(ids)
    return [
        [
            {"film": film, "ratings": figures[film.id].count, "imdb": outside[film.id].get("imdb")}
            for film in group
        ]
        for group in groups
    ]


urlpatterns = [
    path("imports/", index, name="imports"),
    path("imports/<int:import_id>/", detail, name="import"),
    path("imports/<int:import_id>/answer/", answer, name="import_answer"),
    path("imports/<int:import_id>/rows/<int:number>/", row, name="import_row"),
    path("imports/<int:import_id>/apply/", apply, name="import_apply"),
    path("imports/<int:import_id>/add-films/", add_films, name="import_add_films"),
    path("imports/<int:import_id>/undo/", undo, name="import_undo"),
    path("imports/<int:import_id>/discard/", discard, name="import_discard"),
    path("export/<slug:format>/", export, name="export"),
]
