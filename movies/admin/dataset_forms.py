"""The form with which a data set is uploaded, and questions about its files are answered."""

from collections.abc import Sequence

from django import forms
from django.core.files.uploadedfile import UploadedFile

from movies.errors import InvalidInput
from movies.formats.datasets.columns import ASKABLE
from movies.services.datasets import uploads
from movies.services.datasets.requests import ID_KINDS, ImportRequest

WORK_IT_OUT = ("", "Work it out")


class ManyFilesInput(forms.FileInput):
    allow_multiple_selected = True


class ManyFilesField(forms.FileField):
    widget = ManyFilesInput

    def clean(self, data: Sequence[UploadedFile], initial: object = None) -> list[UploadedFile]:
        return [forms.FileField.clean(self, file, initial) for file in data or ()]


def _column_field(fact: str, hint: str = "") -> forms.CharField:
    help_text = f"Its heading or its number. {hint}".strip()
    return forms.CharField(
        label=f"{fact} column", help_text=help_text, required=False, max_length=200
    )


class UploadForm(forms.Form):
    """The fields after `upload` have the names by which a `NeedsAnswer` asks for them."""

    chosen = ManyFilesField(
        label="Files",
        required=False,
        help_text="A ZIP, one table of ratings, or ratings, films, links and tags together.",
    )
    upload = forms.CharField(required=False, max_length=32, widget=forms.HiddenInput)
    name = forms.CharField(required=False, help_text="Leave it empty to use the file's name.")
    replace = forms.BooleanField(
        required=False, help_text="Replace a data set that has this name or these ratings."
    )
    scale = forms.CharField(
        required=False, help_text="The highest rating, such as 10, or “thumbs”, “likes” or “plays”."
    )
    ids = forms.ChoiceField(
        label="Film ids", required=False, choices=[WORK_IT_OUT, *ID_KINDS.items()]
    )
    date_order = forms.ChoiceField(
        label="Dates",
        required=False,
        choices=[WORK_IT_OUT, ("dmy", "Day first: 31/12/2024"), ("mdy", "Month first: 12/31/2024")],
    )
    user_column = _column_field("User")
    film_column = _column_field("Film")
    rating_column = _column_field("Rating")
    time_column = _column_field("Time", "Type “none” to ignore the dates.")

    @classmethod
    def again(cls, earlier: ImportRequest) -> "UploadForm":
        """Return the form for files that are already here, with the answers given so far."""
        columns = {f"{fact}_column": name for fact, name in earlier.columns.items()}
        return cls(initial={**vars(earlier), **columns})

    def options(self) -> list[forms.BoundField]:
        return [field for field in self.visible_fields() if field.name != "chosen"]

    def import_request(self) -> ImportRequest:
        """Return the request, whose new files are yet to be stored. The form must be valid."""
        data = self.cleaned_data
        if not (data["chosen"] or uploads.pieces(data["upload"]).exists()):
            raise InvalidInput("Choose the files to upload.")
        return ImportRequest(
            columns={fact: name for fact in ASKABLE if (name := data[f"{fact}_column"])},
            date_order=data["date_order"] or None,
            **{name: data[name] for name in ("upload", "name", "replace", "scale", "ids")},
        )
