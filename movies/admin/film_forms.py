"""The admin's forms for a film and its outside ids."""

import re

from django import forms
from django.core.files.uploadedfile import UploadedFile
from django.http import QueryDict
from django.urls import reverse
from django.utils.datastructures import MultiValueDict
from django.utils.html import format_html, format_html_join

from movies.errors import UserError
from movies.formats import facts, languages
from movies.formats.facts import MAX_PEOPLE_A_ROLE, NAMES, ROLES, Value
from movies.models import ExternalId, Movie
from movies.services.base.inputs import as_ids
from movies.services.catalogue.facts import Source
from movies.services.curation import adding, editing

_YOUTUBE_ADDRESS = re.compile(r"(?:youtu\.be/|youtube\.com/(?:embed/|watch\?(?:.*&)?v=))([\w-]+)")


class LinesField(forms.CharField):
    """A list of texts, typed one to a line."""

    def __init__(self, label: str, rows: int = 3) -> None:
        widget = forms.Textarea({"rows": rows})
        super().__init__(label=label, help_text="One to a line.", required=False, widget=widget)

    def prepare_value(self, value: object) -> object:
        return "\n".join(value) if isinstance(value, list) else value

    def clean(self, value: object) -> list[str]:
        return [line.strip() for line in super().clean(value).splitlines() if line.strip()]


class TickToSend(forms.CheckboxInput):
    """An unticked box that sends a given text once it is ticked."""

    def __init__(self, text: str) -> None:
        super().__init__(check_test=lambda value: False)
        self._text = text

    def format_value(self, value: object) -> str:
        return self._text


class FilmForm(forms.ModelForm):
    """Shows each value with its source, and works out which of them staff really changed."""

    aliases = LinesField("Other titles")
    tags = LinesField("Tags")
    directors = LinesField("Directors", rows=2)
    writers = LinesField("Writers", rows=2)
    cast = LinesField("Cast", rows=6)
    language = forms.CharField(required=False, help_text="A code such as ja, or a name.")
    trailer = forms.CharField(required=False, help_text="A YouTube address or id.")
    release = forms.MultipleChoiceField(
        label="Let sources change",
        help_text="These were set by staff. Tick those that a source may overwrite again.",
        required=False,
        widget=forms.CheckboxSelectMultiple,
    )
    # The values that the page first showed. A source may write others before it is saved.
    shown = forms.JSONField(required=False, widget=forms.HiddenInput)

    class Meta:
        model = Movie
        fields = editing.FIELDS
        labels = {"plot_url": "The plot's page", "public_score": "Public score out of 10"}
        help_texts = {"plot_url": "The page that the plot is quoted from, if any, for its credit."}
        widgets = {"plot": forms.Textarea({"rows": 5}), "public_votes": forms.NumberInput}

    def __init__(
        self,
        data: QueryDict | None = None,
        files: MultiValueDict[str, UploadedFile] | None = None,
        *,
        instance: Movie | None = None,
        initial: dict[str, object] | None = None,
    ) -> None:
        super().__init__(data, files, instance=instance, initial=initial)
        if instance:
            self._describe_stored_film()

    def _describe_stored_film(self) -> None:
        """Fill in what the model's own fields do not: the people, and each value's source."""
        stored = editing.values_of(self.instance)
        self.initial.update({role: stored[role] for role in ROLES}, shown=stored)
        by_staff = []
        for name, label in self.instance.fact_sources.items():
            if field := self.fields.get(name):
                source = editing.source_in_words(label)
                field.help_text = format_html("<b>{}.</b> {}", source, field.help_text)
                if label == Source.STAFF:
                    by_staff.append((name, field.label))
        release = self.fields["release"]
        assert isinstance(release, forms.MultipleChoiceField)
        release.choices = by_staff

    def clean_language(self) -> str:
        typed = self.cleaned_data["language"]
        if typed in ("", self.instance.language):
            return typed
        if code := languages.recognise(typed):
            return code
        raise forms.ValidationError(f"“{typed[:40]}” is not a language with a two-letter code.")

    def clean_trailer(self) -> str:
        typed = self.cleaned_data["trailer"]
        return address[1] if (address := _YOUTUBE_ADDRESS.search(typed)) else typed

    def clean(self) -> None:
        super().clean()
        data = self.cleaned_data
        for name in data.keys() & NAMES:
            if name in ROLES and len(data[name]) > MAX_PEOPLE_A_ROLE:
                self.add_error(name, f"Give at most {MAX_PEOPLE_A_ROLE} names.")
                continue
            try:
                tidy = facts.tidy(name, data[name])
                data[name] = list(tidy) if isinstance(tidy, tuple) else tidy
            except UserError as error:
                self.add_error(name, str(error))
        if "title" in self.changed_data and "title" in data:
            try:
                title = adding.tidy_title(data["title"], data.get("year"))
            except UserError as error:
                raise forms.ValidationError({"title": str(error)}) from error
            aliases = list(dict.fromkeys([*data.get("aliases", ()), *title.aliases]))
            data.update(title=title.name, year=title.year, aliases=aliases)

    def changes(self, stored: dict[str, Value]) -> dict[str, Value]:
        """Return the values that differ both from the stored film's and from those first shown."""
        typed = {name: self.cleaned_data[name] for name in editing.FIELDS}
        typed["genres"] = sorted(genre.name for genre in typed["genres"])
        shown = self.cleaned_data["shown"]
        before = stored | shown if isinstance(shown, dict) else stored
        return {
            name: value
            for name, value in typed.items()
            if value not in (stored[name], before[name])
        }


class NewFilmForm(FilmForm):
    """Warns of likely twins, and then shows a box for saying that the film is none of them."""

    not_twins = forms.CharField(
        label="It is a different film", required=False, widget=forms.HiddenInput
    )

    def clean_not_twins(self) -> list[int]:
        return as_ids(self.cleaned_data["not_twins"])

    def clean(self) -> None:
        super().clean()
        if self.errors:
            return
        data = self.cleaned_data
        film = Movie(title=data["title"], year=data["year"], aliases=data["aliases"])
        try:
            adding.check_for_twins(film, data["not_twins"])
        except adding.LikelyTwins as warning:
            ids = ",".join(str(twin.id) for twin in warning.twins)
            self.fields["not_twins"].widget = TickToSend(ids)
            links = format_html_join(
                ", ",
                '<a href="{}">{}</a>',
                ((reverse("admin:movies_movie_change", args=[t.id]), t) for t in warning.twins),
            )
            text = "The catalogue may have this film already: {}. If not, tick the box below."
            raise forms.ValidationError(format_html(text, links)) from warning


class ExternalIdForm(forms.ModelForm):
    class Meta:
        model = ExternalId
        fields = ["source", "key"]
        help_texts = {
            "source": "imdb, tmdb, movielens, or a data set's name.",
            "key": "For IMDb and TMDB, the id or the address of the film's page.",
        }

    def clean(self) -> None:
        super().clean()
        data = self.cleaned_data
        if self.has_changed() and "source" in data and "key" in data:
            try:
                data["source"], data["key"] = adding.tidy_id(
                    data["source"], data["key"], self.instance.movie_id
                )
            except UserError as error:
                raise forms.ValidationError({"key": str(error)}) from error
