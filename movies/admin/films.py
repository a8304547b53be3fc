"""Adding, editing and deleting films and genres."""

from collections.abc import Iterable, Sequence

from django import forms
from django.contrib import admin, messages
from django.db.models import Case, QuerySet, When
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import URLPattern, path, reverse
from django.utils.html import format_html, format_html_join

from movies.admin import twins
from movies.admin.base import LargeTableAdmin
from movies.errors import UserError
from movies.models import Artwork, Collection, ExternalId, Genre, Mark, Movie
from movies.services.base.inputs import as_id
from movies.services.catalogue import crowd, films
from movies.services.curation import adding, merging
from movies.services.lists import browsing
from movies.services.lists.queries import Query

SEARCH_RESULTS = 100

# What a delete page shows: lines of text, counts by name, missing permissions, and what protects.
Deletion = tuple[list[str], dict[str, int], set[str], list[str]]


class LinesField(forms.CharField):
    """A list of texts, typed one to a line."""

    def __init__(self, label: str) -> None:
        widget = forms.Textarea({"rows": 3})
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
    aliases = LinesField("Other titles")
    tags = LinesField("Tags")

    class Meta:
        model = Movie
        fields = ["title", "year", "genres", "aliases", "tags", "runtime"]

    def clean(self) -> None:
        super().clean()
        data = self.cleaned_data
        if "title" in self.changed_data and "title" in data:
            try:
                title = adding.tidy_title(data["title"], data.get("year"))
            except UserError as error:
                raise forms.ValidationError({"title": str(error)}) from error
            aliases = list(dict.fromkeys([*data.get("aliases", ()), *title.aliases]))
            data.update(title=title.name, year=title.year, aliases=aliases)


class NewFilmForm(FilmForm):
    """Warns of likely twins, and then shows a box for saying that the film is none of them."""

    not_twins = forms.CharField(
        label="It is a different film", required=False, widget=forms.HiddenInput
    )

    def clean_not_twins(self) -> list[int]:
        ids = map(as_id, self.cleaned_data["not_twins"].split(","))
        return [id for id in ids if id is not None]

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


class ExternalIdInline(admin.TabularInline):
    model = ExternalId
    form = ExternalIdForm
    extra = 1


@admin.register(Movie)
class FilmAdmin(LargeTableAdmin):
    form = FilmForm
    inlines = [ExternalIdInline]
    filter_horizontal = ["genres"]
    list_display = ["title", "year", "id"]
    list_filter = ["genres"]
    search_fields = ["title"]
    search_help_text = "A title, with or without its year, or a film id."
    actions = ["merge"]

    def get_urls(self) -> list[URLPattern]:
        return [
            path("twins/", self.admin_site.admin_view(twins.likely), name="likely_twins"),
            path("merge/", self.admin_site.admin_view(twins.merge), name="merge_films"),
            *super().get_urls(),
        ]

    @admin.action(description="Merge the two selected films", permissions=["delete"])
    def merge(self, request: HttpRequest, queryset: QuerySet[Movie]) -> HttpResponse | None:
        ids = list(queryset.values_list("pk", flat=True)[:3])
        if len(ids) != 2:
            self.message_user(request, "Select exactly two films to merge.", messages.ERROR)
            return None
        return redirect(reverse("admin:merge_films", query={"pair": f"{ids[0]},{ids[1]}"}))

    def get_form(
        self, request: HttpRequest, obj: Movie | None = None, change: bool = False, **kwargs: object
    ) -> type[forms.ModelForm]:
        return super().get_form(
            request, obj, change, form=FilmForm if obj else NewFilmForm, **kwargs
        )

    def change_view(
        self,
        request: HttpRequest,
        object_id: str,
        form_url: str = "",
        extra_context: dict[str, object] | None = None,
    ) -> HttpResponse:
        """Send the address of a merged film on to the film that stayed."""
        movie_id = as_id(object_id)
        if movie_id is not None and (current := merging.current_id(movie_id)) != movie_id:
            self.message_user(request, f"Film {movie_id} was merged into this one.", "warning")
            return redirect("admin:movies_movie_change", current)
        return super().change_view(request, object_id, form_url, extra_context)

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[Movie], search_term: str
    ) -> tuple[QuerySet[Movie], bool]:
        text = search_term.strip()
        if not text:
            return queryset, False
        ids = [film.id for film in browsing.browse(Query(SEARCH_RESULTS), text).films]
        if movie_id := as_id(text):
            ids.insert(0, merging.current_id(movie_id))
        by_match = Case(*(When(pk=id, then=place) for place, id in enumerate(ids)), default=0)
        return queryset.filter(pk__in=ids).order_by(by_match), False

    def save_model(
        self, request: HttpRequest, obj: Movie, form: forms.ModelForm, change: bool
    ) -> None:
        if change:
            obj.save()
            films.changed()
        else:
            adding.add(obj, not_twins=form.cleaned_data["not_twins"])

    def save_related(
        self,
        request: HttpRequest,
        form: forms.ModelForm,
        formsets: Sequence[forms.BaseModelFormSet],
        change: bool,
    ) -> None:
        """Also drop the film's artwork if what it was looked up by has changed."""
        super().save_related(request, form, formsets, change)
        if {"title", "year"} & set(form.changed_data) or any(f.has_changed() for f in formsets):
            Artwork.objects.filter(movie=form.instance).delete()

    def get_deleted_objects(self, objs: Iterable[Movie], request: HttpRequest) -> Deletion:
        """Count what goes with the films. Django would list each rating, and whose it is."""
        names = {film.pk: str(film) for film in objs}
        saved = Mark.objects.filter(movie__in=list(names), kind=Mark.Kind.WATCHLIST)
        collected = Collection.movies.through.objects.filter(movie__in=list(names))
        counts = {
            "films": len(names),
            "ratings": sum(summary.count for summary in crowd.summaries(names).values()),
            "places on watchlists": saved.count(),
            "places in collections": collected.count(),
        }
        warning = (
            "Every member's rating of these films and mark on them, counted above or not."
            " To keep all of that for a film that is listed twice, merge it instead."
        )
        return [*names.values(), warning], counts, set(), []

    def delete_model(self, request: HttpRequest, obj: Movie) -> None:
        films.delete([obj.pk])

    def delete_queryset(self, request: HttpRequest, queryset: Iterable[Movie]) -> None:
        films.delete([film.pk for film in queryset])


class GenreForm(forms.ModelForm):
    def clean_name(self) -> str:
        name = " ".join(self.cleaned_data["name"].split())
        for other in Genre.objects.exclude(pk=self.instance.pk):
            if other.name.casefold() == name.casefold():
                raise forms.ValidationError(f"There is a genre “{other}” already.")
        return name


@admin.register(Genre)
class GenreAdmin(admin.ModelAdmin):
    form = GenreForm

    def save_model(
        self, request: HttpRequest, obj: Genre, form: forms.ModelForm, change: bool
    ) -> None:
        obj.save()
        films.changed()

    def get_deleted_objects(self, objs: Iterable[Genre], request: HttpRequest) -> Deletion:
        names = [str(genre) for genre in objs]
        return names, {"genres": len(names)}, set(), []

    def delete_model(self, request: HttpRequest, obj: Genre) -> None:
        self.delete_queryset(request, Genre.objects.filter(pk=obj.pk))

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[Genre]) -> None:
        queryset.delete()
        films.changed()
