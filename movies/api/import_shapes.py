"""What the import endpoints take and give."""

from datetime import datetime
from typing import Annotated

from pydantic import Field
from typing_extensions import TypedDict

from movies.api import fields
from movies.formats.entries import ANSWER_NAMES, MAX_SCALE, UNRATED_KINDS
from movies.models import Import, ImportRow
from movies.services.base.records import Input, OneOf
from movies.services.catalogue import recent
from movies.services.imports import exports, reports
from movies.services.lists.payloads import Film


class ImportAnswers(Input):
    """Only needed where an import has a `question`. Null takes an answer back."""

    scale: float | None = Field(None, ge=1, le=MAX_SCALE)
    """The best rating there is."""
    title_column: fields.Text | None = None
    rating_column: fields.Text | None = None
    """Or `none`."""
    kind: Annotated[str, OneOf(UNRATED_KINDS)] | None = None
    """Of the films without a rating."""
    date_order: Annotated[str, OneOf(["dmy", "mdy"])] | None = None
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


class ImportChoice(Input):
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
    offer: recent.Offer | None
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


class MissingFilm(TypedDict):
    key: str
    title: str
    year: int | None
    ids: dict[str, str]
    members: int
    """How many members are waiting for it."""
