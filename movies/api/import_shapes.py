"""What the import endpoints take and give."""

from rest_framework import serializers

from movies.api.endpoint import Input
from movies.api.paging import Paged, PageQuery
from movies.api.shapes import Film, number_or_null, strings
from movies.formats.entries import ANSWER_NAMES, MAX_SCALE, NO_RATINGS, UNRATED_KINDS
from movies.models import Import, ImportRow
from movies.services.imports import exports, reports


def _counts(help_text: str) -> serializers.DictField:
    return serializers.DictField(child=serializers.IntegerField(), help_text=help_text)


def _texts() -> serializers.DictField:
    return serializers.DictField(child=serializers.CharField())


class ImportAnswers(Input):
    """Only needed where an import has a `question`. Null takes an answer back."""

    scale = serializers.FloatField(
        min_value=1,
        max_value=MAX_SCALE,
        required=False,
        allow_null=True,
        help_text="The best rating there is.",
    )
    title_column = serializers.CharField(max_length=300, required=False, allow_null=True)
    rating_column = serializers.CharField(
        max_length=300, required=False, allow_null=True, help_text=f"Or `{NO_RATINGS}`."
    )
    kind = serializers.ChoiceField(
        UNRATED_KINDS, required=False, allow_null=True, help_text="Of the films without a rating."
    )
    date_order = serializers.ChoiceField(["dmy", "mdy"], required=False, allow_null=True)


class ImportUpload(ImportAnswers):
    file = serializers.FileField(help_text="A ZIP, CSV, .xlsx or JSON file, as downloaded.")


class ImportApplyQuery(Input):
    overwrite = serializers.BooleanField(
        required=False, help_text="Replace the member's ratings even where they may be newer."
    )


class ImportRowsQuery(PageQuery):
    only = serializers.ChoiceField(
        reports.VIEWS,
        required=False,
        help_text="A status; `changes`: films rated differently before; `near`: close matches.",
    )


class ImportChoice(Input):
    movie = serializers.IntegerField(allow_null=True, help_text="Null for none of those offered.")


class ExportQuery(Input):
    format = serializers.ChoiceField(exports.FORMATS, required=False, help_text="json by default.")


class MissingFilmChoice(Input):
    keys = serializers.ListField(
        child=serializers.CharField(max_length=16),
        max_length=100_000,
        required=False,
        help_text="Leave out to add them all.",
    )


class ImportOption(serializers.Serializer):
    value = serializers.CharField()
    label = serializers.CharField()  # type: ignore[assignment]


class ImportQuestion(serializers.Serializer):
    name = serializers.ChoiceField(ANSWER_NAMES, help_text="The field to answer in.")
    text = serializers.CharField()
    options = ImportOption(many=True)


class ImportOffer(serializers.Serializer):
    """A data set that has many of the unmatched recent films. Staff can load it."""

    text = serializers.CharField()
    name = serializers.CharField()
    megabytes = serializers.IntegerField()
    terms = serializers.CharField()
    terms_url = serializers.URLField()


class ImportBrief(serializers.Serializer):
    id = serializers.IntegerField()
    url = serializers.URLField()
    filename = serializers.CharField()
    source = serializers.CharField(allow_blank=True)  # type: ignore[assignment]
    state = serializers.ChoiceField(Import.State.values)
    created_at = serializers.DateTimeField()
    applied_at = serializers.DateTimeField(allow_null=True)


class ImportPage(Paged):
    results = ImportBrief(many=True)


class ImportReport(ImportBrief):
    question = ImportQuestion(allow_null=True)
    notes = strings()
    row_count = serializers.IntegerField()
    rows_url = serializers.URLField()
    counts = _counts("Rows by status, and of the matched ones `changes` and `near`.")
    effects = _counts("Matched rows by what they do to the account: new, same, replaces, kept.")
    offer = ImportOffer(allow_null=True)


class ImportLine(serializers.Serializer):
    number = serializers.IntegerField()
    place = serializers.CharField(help_text="Where it is in the file.")
    title = serializers.CharField(allow_blank=True)
    year = serializers.IntegerField(allow_null=True)
    ids = _texts()
    kind = serializers.ChoiceField(ImportRow.Kind.values)
    status = serializers.ChoiceField(ImportRow.Status.values)
    movie = Film(allow_null=True)
    candidates = Film(many=True)
    stars = number_or_null()
    date = serializers.DateTimeField(allow_null=True)
    reason = serializers.CharField(allow_blank=True)
    effect = serializers.ChoiceField(ImportRow.Effect.values, allow_null=True)
    existing_stars = number_or_null("The member's rating before the import.")


class ImportLinePage(Paged):
    results = ImportLine(many=True)


class ImportUndone(serializers.Serializer):
    reverted = serializers.IntegerField()
    left = serializers.IntegerField(help_text="Changed or imported again since, so left in place.")


class MissingFilm(serializers.Serializer):
    key = serializers.CharField()
    title = serializers.CharField()
    year = serializers.IntegerField(allow_null=True)
    ids = _texts()
    members = serializers.IntegerField(help_text="How many members are waiting for it.")


class MissingFilmPage(Paged):
    results = MissingFilm(many=True)


class MissingFilmsAdded(serializers.Serializer):
    films = serializers.IntegerField()
    rows = serializers.IntegerField(help_text="Imported rows that found their film.")
