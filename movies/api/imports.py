"""A member's history, in and out, and the films that imports are waiting for."""

from django.http import HttpResponse
from django.urls import path
from rest_framework.parsers import MultiPartParser

from movies.api import import_shapes as shapes
from movies.api import paging
from movies.api.endpoint import Endpoint, operation
from movies.api.paging import PAGED, Page
from movies.formats.archive import check_size
from movies.models import Import
from movies.services.accounts.permissions import Action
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
from movies.services.lists.queries import Query


class ImportEndpoint(Endpoint):
    def batch(self, id: int) -> Import:
        return batches.get(self.rater, id)

    def brief(self, batch: Import) -> shapes.ImportBrief:
        return {
            "id": batch.pk,
            "url": self.link("api-import", batch.pk),
            "filename": batch.filename,
            "source": batch.source,
            "state": batch.state,
            "created_at": batch.created_at,
            "applied_at": batch.applied_at,
        }

    def report(self, batch: Import) -> shapes.ImportReport:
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
    def get(self, query: Query) -> Page[shapes.ImportBrief]:
        return paging.page(self.request, query, batches.of(self.rater), self.brief)

    @operation("imports.create", "Upload a file for a preview", status=201)
    def post(self, body: shapes.ImportUpload) -> shapes.ImportReport:
        """The account does not change until the import is applied."""
        file = body.file
        check_size(file.size or 0)
        return self.report(uploads.start(self.rater, file.read(), file.name or "", body.answers()))


class OneImport(ImportEndpoint):
    @operation("imports.get", "An import's totals")
    def get(self, id: int) -> shapes.ImportReport:
        reports.refresh(batch := self.batch(id))
        return self.report(batch)

    @operation("imports.answer", "Answer an import's question")
    def patch(self, id: int, body: shapes.ImportAnswers) -> shapes.ImportReport:
        """The file is read again, so choices made for single rows are lost."""
        uploads.answer(batch := self.batch(id), body.answers())
        return self.report(batch)

    @operation("imports.delete", "Forget an import")
    def delete(self, id: int) -> None:
        """What it brought in stays. Its rows that have no film yet are dropped."""
        batches.discard(self.batch(id))


class Rows(ImportEndpoint):
    @operation("imports.rows", "An import's rows", takes=PAGED)
    def get(self, id: int, query: Query, params: shapes.RowSelection) -> Page[shapes.ImportLine]:
        reports.refresh(batch := self.batch(id))
        rows = reports.select(batch, params.only or "")
        lines = reports.lines(list(rows[query.offset : query.end]))
        return paging.counted(self.request, query, list(map(_line, lines)), rows.count())


class Row(ImportEndpoint):
    @operation("imports.choose", "Say which film a row is")
    def put(self, id: int, number: int, body: shapes.ImportChoice) -> shapes.ImportLine:
        """If the import has been applied, the account follows at once."""
        row = corrections.choose(self.batch(id), number, body.movie)
        return _line(reports.lines([row])[0])


class Apply(ImportEndpoint):
    @operation("imports.apply", "Apply an import")
    def post(self, id: int, params: shapes.ApplyOptions) -> shapes.ImportReport:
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


class Undo(ImportEndpoint):
    @operation("imports.undo", "Undo an import")
    def post(self, id: int) -> shapes.ImportUndone:
        """Ratings made or changed since the import stay, and are counted in `left`.

        A long import is undone by a job. Then `busy` is true, and the counts are not known.
        """
        if undone := applying.request_undo(self.batch(id)):
            return {"busy": False, "reverted": undone.reverted, "left": undone.left}
        return {"busy": True, "reverted": None, "left": None}


class Export(Endpoint):
    @operation(
        "imports.export",
        "Export everything you have",
        media_types=("application/json", "text/csv", "application/zip"),
    )
    def get(self, params: shapes.ExportFormat) -> HttpResponse:
        """Letterboxd takes 1 MB a file, so a longer history for it is a ZIP of several."""
        file = exports.export(self.rater, params.format)
        return HttpResponse(file.data, headers=file.headers)


class MissingFilms(Endpoint):
    needs = Action.OPEN_ADMIN

    @operation("imports.missing", "Films that imports are waiting for", takes=PAGED)
    def get(self, query: Query) -> Page[shapes.MissingFilm]:
        return paging.page_of_list(self.request, query, list(map(_missing, missing.wanted())))

    @operation("imports.add_missing", "Add missing films", needs=Action.ADD_FILMS)
    def post(self, body: shapes.MissingFilmChoice) -> missing.Added:
        """`rows` counts the imported rows that found their film."""
        return missing.add(set(body.keys) if "keys" in body.model_fields_set else None)


def _line(line: reports.Line) -> shapes.ImportLine:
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


def _missing(film: missing.Missing) -> shapes.MissingFilm:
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
    path("me/imports/<int:id>/rows/", Rows.as_view(), name="api-import-rows"),
    path("me/imports/<int:id>/rows/<int:number>/", Row.as_view(), name="api-import-row"),
    path("me/imports/<int:id>/apply/", Apply.as_view(), name="api-import-apply"),
    path("me/imports/<int:id>/add-films/", AddFilms.as_view()),
    path("me/imports/<int:id>/undo/", Undo.as_view(), name="api-import-undo"),
    path("me/export/", Export.as_view(), name="api-export"),
    path("missing-films/", MissingFilms.as_view(), name="api-missing-films"),
]
