"""A member's history, in and out, and the films that imports are waiting for."""

from datetime import datetime
from typing import Annotated

from django.http import HttpResponse
from django.urls import path
from pydantic import Field
from rest_framework.parsers import MultiPartParser
from typing_extensions import TypedDict

from movies.api import fields, paging
from movies.api.endpoint import Endpoint, operation
from movies.api.paging import PAGED, Page
from movies.formats.archive import check_size
from movies.formats.dates import DATE_ORDERS
from movies.formats.entries import ANSWER_NAMES, MAX_SCALE, UNRATED_KINDS
from movies.models import Import, ImportRow
from movies.services.accounts.permissions import Action
from movies.services.base.records import Input, OneOf
from movies.services.catalogue import recent
from movies.services.curation.member_films import AddedInBulk
from movies.services.imports import (
    applying,
    batches,
    corrections,
    exports,
    missing,
    reports,
    uploads,
)
from movies.services.lists import payloads
from movies.services.lists.payloads import Film
from movies.services.lists.queries import Query


class ImportAnswers(Input):
    """Only needed where an import has a `question`. Null takes an answer back."""

    scale: float | None = Field(None, ge=1, le=MAX_SCALE)
    """The best rating there is."""
    title_column: fields.Text | None = None
    rating_column: fields.Text | None = None
    """Or `none`."""
    kind: Annotated[str, OneOf(UNRATED_KINDS)] | None = None
    """Of the films without a rating."""
    date_order: Annotated[str, OneOf(DATE_ORDERS)] | None = None
    profile: fields.Text | None = None
    """Whose rows to read, where the file holds several people's."""

    example = {"scale": 10}

    def answers(self) -> dict[str, object]:
        return self.model_dump(exclude_unset=True, exclude={"file"})


class ImportUpload(ImportAnswers):
    file: fields.File
    """A ZIP, CSV, .xlsx or JSON file, as downloaded."""

    example = {}


class ApplyOptions(Input):
    overwrite: bool = False
    """Replace the member's ratings even where they may be newer."""


class RowSelection(Input):
    only: Annotated[str, OneOf(reports.VIEWS)] | None = None
    """A status; `changes`: films rated differently before; `near`: close matches."""


class RowCorrection(Input):
    movie: int | None
    """Null for none of those offered."""

    example = {"movie": 6}


class ExportFormat(Input):
    format: Annotated[str, OneOf(exports.FORMATS)] = "json"


class MissingFilmChoice(Input):
    keys: list[str] = Field([], max_length=100_000, fail_fast=True)
    """Leave out to add them all."""

    example = {"keys": []}


class ImportOption(TypedDict):
    value: str
    label: str


class ImportQuestion(TypedDict):
    name: Annotated[str, OneOf(ANSWER_NAMES)]
    """The field to answer in."""
    text: str
    options: list[ImportOption]


class ImportBrief(TypedDict):
    id: int
    url: str
    filename: str
    source: str
    state: Annotated[str, OneOf(Import.State.values)]
    created_at: datetime
    applied_at: datetime | None


class ImportReport(ImportBrief):
    question: ImportQuestion | None
    notes: list[str]
    busy: bool
    """A job is reading, applying or undoing this long import. Ask again until it is false."""
    problem: str | None
    """Why the last such job did not succeed."""
    row_count: int
    rows_url: str
    counts: dict[str, int]
    """Rows by status; matched as `changes` and `near`; skipped as `repeated` or `unusable`."""
    effects: dict[str, int]
    """Matched rows by their effect: new, same, replaces, kept, redated or outdated."""
    offer: recent.UpdateOffer | None
    """A data set that has many of the unmatched recent films. Staff can load it."""


class ImportLine(TypedDict):
    number: int
    place: str
    """Where it is in the file."""
    title: str
    year: int | None
    ids: dict[str, str]
    kind: Annotated[str, OneOf(ImportRow.Kind.values)]
    status: Annotated[str, OneOf(ImportRow.Status.values)]
    movie: Film | None
    candidates: list[Film]
    stars: float | None
    date: datetime | None
    reason: str
    effect: Annotated[str, OneOf(ImportRow.Effect.values)] | None
    existing_stars: float | None
    """The member's rating before the import."""


class ImportUndone(TypedDict):
    busy: bool
    """A job is still to undo it. The import's `state` is `undone` once it has."""
    reverted: int | None
    left: int | None


class WantedFilm(TypedDict):
    key: str
    title: str
    year: int | None
    ids: dict[str, str]
    members: int
    """How many members are waiting for it."""


class ImportEndpoint(Endpoint):
    def batch(self, id: int) -> Import:
        return batches.get(self.rater, id)

    def brief(self, batch: Import) -> ImportBrief:
        return {
            "id": batch.pk,
            "url": self.link("api-import", batch.pk),
            "filename": batch.filename,
            "source": batch.source,
            "state": batch.state,
            "created_at": batch.created_at,
            "applied_at": batch.applied_at,
        }

    def report(self, batch: Import) -> ImportReport:
        busy = batches.is_busy(batch)
        batch.refresh_from_db()  # its job may have ended since it was read
        summary = reports.summary(batch)
        return {
            **self.brief(batch),
            "question": batch.question,
            "notes": batch.notes,
            "busy": busy,
            "problem": None if busy else batch.problem or None,
            "row_count": summary.rows,
            "rows_url": self.link("api-import-rows", batch.pk),
            "counts": summary.counts,
            "effects": summary.effects,
            "offer": summary.offer,
        }


class Imports(ImportEndpoint):
    parser_classes = [MultiPartParser]

    @operation("imports.list", "Your imports", takes=PAGED)
    def get(self, query: Query) -> Page[ImportBrief]:
        return paging.page(self.request, query, batches.of(self.rater), self.brief)

    @operation("imports.create", "Upload a file for a preview", status=201)
    def post(self, body: ImportUpload) -> ImportReport:
        """The account does not change until the import is applied."""
        file = body.file
        check_size(file.size or 0)
        return self.report(uploads.start(self.rater, file.read(), file.name or "", body.answers()))


class OneImport(ImportEndpoint):
    @operation("imports.get", "An import's totals")
    def get(self, id: int) -> ImportReport:
        reports.refresh(batch := self.batch(id))
        return self.report(batch)

    @operation("imports.answer", "Answer an import's question")
    def patch(self, id: int, body: ImportAnswers) -> ImportReport:
        """The file is read again, so choices made for single rows are lost."""
        uploads.answer(batch := self.batch(id), body.answers())
        return self.report(batch)

    @operation("imports.delete", "Forget an import")
    def delete(self, id: int) -> None:
        """What it brought in stays. Its rows that have no film yet are dropped."""
        batches.discard(self.batch(id))


class ImportRows(ImportEndpoint):
    @operation("imports.rows", "An import's rows", takes=PAGED)
    def get(self, id: int, query: Query, params: RowSelection) -> Page[ImportLine]:
        reports.refresh(batch := self.batch(id))
        rows = reports.select(batch, params.only or "")
        lines = reports.lines(list(rows[query.offset : query.end]))
        return paging.counted(self.request, query, list(map(_line, lines)), rows.count())


class OneImportRow(ImportEndpoint):
    @operation("imports.choose", "Say which film a row is")
    def put(self, id: int, number: int, body: RowCorrection) -> ImportLine:
        """If the import has been applied, the account follows at once."""
        row = corrections.choose(self.batch(id), number, body.movie)
        return _line(reports.lines([row])[0])


class ApplyImport(ImportEndpoint):
    @operation("imports.apply", "Apply an import")
    def post(self, id: int, params: ApplyOptions) -> ImportReport:
        applying.request_apply(batch := self.batch(id), overwrite=params.overwrite)
        return self.report(batch)


class AddFilms(ImportEndpoint):
    @operation("imports.add_films", "Add an import's unmatched films to the catalogue")
    def post(self, id: int) -> AddedInBulk:
        """Their titles become visible to everyone, but not who added them.

        It takes the rows with a title and a year. `likely_twins` counts the films that were left
        out because the catalogue may have them, and `over_limit` those past the member's limit.
        """
        return missing.add_own(self.batch(id))


class UndoImport(ImportEndpoint):
    @operation("imports.undo", "Undo an import")
    def post(self, id: int) -> ImportUndone:
        """Ratings made or changed since the import stay, and are counted in `left`.

        A long import is undone by a job. Then `busy` is true, and the counts are not known.
        """
        if undone := applying.request_undo(self.batch(id)):
            return {"busy": False, "reverted": undone.reverted, "left": undone.left}
        return {"busy": True, "reverted": None, "left": None}


class ExportFile(Endpoint):
    @operation(
        "imports.export",
        "Export everything you have",
        media_types=("application/json", "text/csv", "application/zip"),
    )
    def get(self, params: ExportFormat) -> HttpResponse:
        """Letterboxd takes 1 MB a file, so a longer history for it is a ZIP of several."""
        file = exports.export(self.rater, params.format)
        return HttpResponse(file.data, headers=file.headers)


class MissingFilms(Endpoint):
    needs = Action.OPEN_ADMIN

    @operation("imports.missing", "Films that imports are waiting for", takes=PAGED)
    def get(self, query: Query) -> Page[WantedFilm]:
        return paging.page_of_list(self.request, query, list(map(_missing, missing.wanted())))

    @operation("imports.add_missing", "Add missing films", needs=Action.ADD_FILMS)
    def post(self, body: MissingFilmChoice) -> missing.Added:
        """`rows` counts the imported rows that found their film."""
        return missing.add(set(body.keys) if "keys" in body.model_fields_set else None)


def _line(line: reports.RowWithFilms) -> ImportLine:
    row = line.row
    return {
        "number": row.number,
        "place": row.place,
        "title": row.title,
        "year": row.year,
        "ids": row.ids,
        "kind": row.kind,
        "status": row.status,
        "movie": payloads.film(line.film) if line.film else None,
        "candidates": [payloads.film(film) for film in line.candidates],
        "stars": row.stars,
        "date": row.at,
        "reason": row.explanation,
        "effect": row.effect or None,
        "existing_stars": row.existing_stars,
    }


def _missing(film: missing.Missing) -> WantedFilm:
    return {
        "key": film.key,
        "title": film.name,
        "year": film.year,
        "ids": film.ids,
        "members": film.members,
    }


urlpatterns = [
    path("me/imports/", Imports.as_view(), name="api-imports"),
    path("me/imports/<int:id>/", OneImport.as_view(), name="api-import"),
    path("me/imports/<int:id>/rows/", ImportRows.as_view(), name="api-import-rows"),
    path("me/imports/<int:id>/rows/<int:number>/", OneImportRow.as_view(), name="api-import-row"),
    path("me/imports/<int:id>/apply/", ApplyImport.as_view(), name="api-import-apply"),
    path("me/imports/<int:id>/add-films/", AddFilms.as_view()),
    path("me/imports/<int:id>/undo/", UndoImport.as_view(), name="api-import-undo"),
    path("me/export/", ExportFile.as_view(), name="api-export"),
    path("missing-films/", MissingFilms.as_view(), name="api-missing-films"),
]
