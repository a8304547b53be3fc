"""Adding, editing and deleting films and genres."""

from collections.abc import Iterable
from typing import Any

from django import forms
from django.contrib import admin
from django.db.models import Case, QuerySet, When
from django.http import HttpRequest

from movies.admin.base import LargeTableAdmin
from movies.models import ExternalId, Genre, Movie
from movies.services.base.inputs import as_id
from movies.services.catalogue import crowd, films
from movies.services.lists import browsing
from movies.services.lists.queries import Query

SEARCH_RESULTS = 100


class LinesField(forms.CharField):
    """A list of texts, typed one to a line."""

    def __init__(self, label: str) -> None:
        widget = forms.Textarea({"rows": 3})
        super().__init__(label=label, help_text="One to a line.", required=False, widget=widget)

    def prepare_value(self, value: Any) -> Any:
        return "\n".join(value) if isinstance(value, list) else value

    def clean(self, value: Any) -> list[str]:
        return [line.strip() for line in super().clean(value).splitlines() if line.strip()]


class FilmForm(forms.ModelForm):
    aliases = LinesField("Other titles")
    tags = LinesField("Tags")

    class Meta:
        model = Movie
        fields = ["title", "year", "genres", "aliases", "tags", "runtime"]
        widgets = {"genres": forms.CheckboxSelectMultiple}


class ExternalIdInline(admin.TabularInline):
    model = ExternalId
    extra = 1


@admin.register(Movie)
class FilmAdmin(LargeTableAdmin):
    form = FilmForm
    inlines = [ExternalIdInline]
    list_display = ["title", "year", "id"]
    list_filter = ["genres"]
    search_fields = ["title"]
    search_help_text = "A title, with or without its year, or a film id."

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[Movie], search_term: str
    ) -> tuple[QuerySet[Movie], bool]:
        text = search_term.strip()
        if not text:
            return queryset, False
        ids = [film.id for film in browsing.browse(Query(SEARCH_RESULTS), text).films]
        if movie_id := as_id(text):
            ids.insert(0, movie_id)
        by_match = Case(*(When(pk=id, then=place) for place, id in enumerate(ids)), default=0)
        return queryset.filter(pk__in=ids).order_by(by_match), False

    def save_model(self, request: HttpRequest, obj: Movie, form: Any, change: bool) -> None:
        if not change:
            obj.pk = films.new_ids(1)[0]
        obj.save()
        films.changed()

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        # Django would read the whole table of ratings to list each one.
        doomed = {film.pk: str(film) for film in objs}
        ratings = sum(summary.count for summary in crowd.summaries(doomed).values())
        return list(doomed.values()), {"films": len(doomed), "ratings": ratings}, set(), []

    def delete_model(self, request: HttpRequest, obj: Movie) -> None:
        films.delete([obj.pk])

    def delete_queryset(self, request: HttpRequest, queryset: Iterable[Movie]) -> None:
        films.delete([film.pk for film in queryset])


@admin.register(Genre)
class GenreAdmin(admin.ModelAdmin):
    def save_model(self, request: HttpRequest, obj: Genre, form: Any, change: bool) -> None:
        obj.save()
        films.changed()

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        return [str(genre) for genre in objs], {"genres": len(objs)}, set(), []

    def delete_model(self, request: HttpRequest, obj: Genre) -> None:
        self.delete_queryset(request, Genre.objects.filter(pk=obj.pk))

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[Genre]) -> None:
        queryset.delete()
        films.changed()
