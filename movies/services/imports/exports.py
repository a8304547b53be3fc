"""Everything a member has, as a file."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime

from django.utils import timezone

from movies.formats import own
from movies.formats.entries import KINDS, History, HistoryEntry
from movies.models import ImportRow, Rater
from movies.services.base.inputs import check_choice
from movies.services.catalogue import films, snapshots
from movies.services.catalogue.finding import identity
from movies.services.imports import effects

FORMATS = ("csv", "json", "letterboxd")
CONTENT_TYPES = {
    "csv": "text/csv; charset=utf-8",
    "json": "application/json",
    "zip": "application/zip",
}
_KIND_OF_MARK = {str(mark): kind for kind, mark in effects.MARKS.items()}


@dataclass(frozen=True)
class Export:
    data: bytes
    filename: str
    content_type: str

    @property
    def headers(self) -> dict[str, str]:
        """The headers that send it as a download."""
        disposition = f'attachment; filename="{self.filename}"'
        return {"Content-Type": self.content_type, "Content-Disposition": disposition}


def export(rater: Rater, format: str) -> Export:
    check_choice("format", format, FORMATS)
    history, stem = history_of(rater), "double-feature"
    if format == "letterboxd":
        data, extension = own.write_letterboxd(_for_letterboxd(history.entries))
        stem += "-for-letterboxd"
    else:
        data, extension = (own.write_csv if format == "csv" else own.write_json)(history), format
    return Export(data, f"{stem}-{timezone.localdate()}.{extension}", CONTENT_TYPES[extension])


def history_of(rater: Rater) -> History:
    """Return all that a member has, in the form in which an import reads it."""
    return History(
        own.SOURCE,
        [*_in_account(rater), *_waiting(rater)],
        method=rater.method,
        current=float(rater.current),
        collections=dict(rater.collections.values_list("name", "shared")),
    )


def _in_account(rater: Rater) -> Iterator[HistoryEntry]:
    account = effects.account_of(rater.pk)
    facts: list[tuple[str, int, float | None, datetime | None, str]] = [
        *(("rating", id, value / 2, at, "") for id, (value, at) in account.ratings.items()),
        *((_KIND_OF_MARK[mark], id, None, at, "") for (mark, id), at in account.marks.items()),
        *(("collection", id, None, None, name) for name, id in sorted(account.collected)),
    ]
    ids = list({fact[1] for fact in facts})
    outside = films.outside_ids(ids)
    film_of = dict(zip(ids, snapshots.current().catalogue.films(ids), strict=True))
    for kind, id, stars, at, collection in facts:
        film = film_of[id]
        yield HistoryEntry(
            KINDS[kind],
            "",
            film.title,
            film.year,
            ids=outside[id],
            stars=stars,
            at=at,
            collection=collection,
            film_id=id,
        )


def _waiting(rater: Rater) -> Iterator[HistoryEntry]:
    """Yield the imported rows that have no film yet, since they are the member's too."""
    waiting = ImportRow.objects.waiting().filter(batch__rater=rater).order_by("batch_id", "number")
    distinct = {
        (row.kind, row.collection, row.half_stars, row.at, identity(row)): row for row in waiting
    }
    for row in distinct.values():
        yield HistoryEntry(
            KINDS[row.kind],
            "",
            row.title,
            row.year,
            ids=row.ids,
            stars=row.stars,
            at=row.at,
            collection=row.collection,
            rejected=row.rejected,
        )


def _for_letterboxd(entries: list[HistoryEntry]) -> list[HistoryEntry]:
    """Return each rated or seen film once, because Letterboxd takes every row as watched."""
    rated = {(e.film_id, e.title, e.year) for e in entries if e.kind == "rating"}
    return [
        e
        for e in entries
        if e.kind == "rating" or (e.kind == "watched" and (e.film_id, e.title, e.year) not in rated)
    ]
