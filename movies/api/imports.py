"""A member's history, in and out, and the films that imports are waiting for."""

from django.http import HttpResponse
from django.urls import path
from drf_spectacular.types import OpenApiTypes
from rest_framework.parsers import MultiPartParser

from movies.api import import_shapes as shapes
from movies.api import paging
from movies.api.endpoint import Endpoint, operation
from movies.formats.archive import check_size
from movies.models import Import
from movies.services.accounts.permissions import Action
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
from movies.services.lists.payloads import Data


class ImportEndpoint(Endpoint):
    def batch(self, id: int) -> Import:
        return batches.get(self.rater, id)

    def brief(self, batch: Import) -> Data:
        names = ("id", "filename", "source", "state", "created_at", "applied_at")
        return {name: getattr(batch, name) for name in names} | {
            "url": self.link("api-import", batch.pk)
        }

    def report(self, batch: Import) -> Data:
        summary = reports.summary(batch)
        return self.brief(batch) | {
            "question": batch.question,
            "notes": batch.notes,
            "row_count": summary.rows,
            "rows_url": self.link("api-import-rows", batch.pk),
            "counts": summary.counts,
            "effects": summary.effects,
            "offer": summary.offer and vars(summary.offer),
        }


class Imports(ImportEndpoint):
    parser_classes = [MultiPartParser]

    @operation("imports.list", "Your imports", query=paging.PageQuery, answer=shapes.ImportPage)
    def get(self, query: Data) -> Data:
        return paging.page(self.request, query, batches.of(self.rater), self.brief)

    @operation(
        "imports.create",
        "Upload a file for a preview",
        body=shapes.ImportUpload,
        answer=shapes.ImportReport,
        status=201,
    )
    def post(self, body: Data) -> Data:
        """The account does not change until the import is applied."""
        file = body["file"]
        check_size(file.size)
        return self.report(uploads.start(self.rater, file.read(), file.name, body))


class OneImport(ImportEndpoint):
    @operation("imports.get", "An import's totals", answer=shapes.ImportReport)
    def get(self, id: int) -> Data:
        reports.refresh(batch := self.batch(id))
        return self.report(batch)

    @operation(
        "imports.answer",
        "Answer an import's question",
        body=shapes.ImportAnswers,
        answer=shapes.ImportReport,
    )
    def patch(self, id: int, body: Data) -> Data:
        """The file is read again, so choices made for single rows are lost."""
        uploads.answer(batch := self.batch(id), body)
        return self.report(batch)

    @operation("imports.delete", "Forget an import")
    def delete(self, id: int) -> None:
        """What it brought in stays. Its rows that have no film yet are dropped."""
        batches.discard(self.batch(id))


class Rows(ImportEndpoint):
    @operation(
        "imports.rows",
        "An import's rows",
        query=shapes.ImportRowsQuery,
        answer=shapes.ImportLinePage,
    )
    def get(self, id: int, query: Data) -> Data:
        reports.refresh(batch := self.batch(id))
        rows = reports.select(batch, query.get("only", ""))
        page = paging.page(self.request, query, rows, lambda row: row)
        return page | {"results": [_line(line) for line in reports.lines(page["results"])]}


class Row(ImportEndpoint):
    @operation(
        "imports.choose",
        "Say which film a row is",
        body=shapes.ImportChoice,
        answer=shapes.ImportLine,
    )
    def put(self, id: int, number: int, body: Data) -> Data:
        """If the import has been applied, the account follows at once."""
        row = corrections.choose(self.batch(id), number, body["movie"])
        return _line(reports.lines([row])[0])


class Apply(ImportEndpoint):
    @operation(
        "imports.apply",
        "Apply an import",
        query=shapes.ImportApplyQuery,
        answer=shapes.ImportReport,
    )
    def post(self, id: int, query: Data) -> Data:
        applying.apply(batch := self.batch(id), overwrite=query.get("overwrite", False))
        return self.report(batch)


class Undo(ImportEndpoint):
    @operation("imports.undo", "Undo an import", answer=shapes.ImportUndone)
    def post(self, id: int) -> Data:
        """Ratings made or changed since the import stay."""
        return vars(applying.undo(self.batch(id)))


class Export(Endpoint):
    @operation(
        "imports.export",
        "Export everything you have",
        query=shapes.ExportQuery,
        responses={
            (200, "application/json"): OpenApiTypes.OBJECT,
            (200, "text/csv"): OpenApiTypes.STR,
            (200, "application/zip"): OpenApiTypes.BINARY,
        },
    )
    def get(self, query: Data) -> HttpResponse:
        """Letterboxd takes 1 MB a file, so a longer history for it is a ZIP of several."""
        file = exports.export(self.rater, query.get("format", "json"))
        return HttpResponse(file.data, headers=file.headers)


class MissingFilms(Endpoint):
    needs = Action.OPEN_ADMIN

    @operation(
        "imports.missing",
        "Films that imports are waiting for",
        query=paging.PageQuery,
        answer=shapes.MissingFilmPage,
    )
    def get(self, query: Data) -> Data:
        return paging.page(self.request, query, missing.wanted(), _missing)

    @operation(
        "imports.add_missing",
        "Add missing films",
        body=shapes.MissingFilmChoice,
        answer=shapes.MissingFilmsAdded,
        needs=Action.ADD_FILMS,
    )
    def post(self, body: Data) -> Data:
        return vars(missing.add(set(body["keys"]) if "keys" in body else None))


def _line(line: reports.Line) -> Data:
    row = line.row
    return reports.row_data(row) | {
        "number": row.number,
        "place": row.place,
        "ids": row.ids,
        "movie": line.film and payloads.film(line.film),
        "candidates": [payloads.film(film) for film in line.candidates],
        "date": row.at,
        "effect": row.effect or None,
        "existing_stars": row.existing_stars,
    }


def _missing(film: missing.Missing) -> Data:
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
    path("me/imports/<int:id>/undo/", Undo.as_view(), name="api-import-undo"),
    path("me/export/", Export.as_view(), name="api-export"),
    path("missing-films/", MissingFilms.as_view(), name="api-missing-films"),
]
