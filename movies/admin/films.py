"""Adding, editing and deleting films and genres."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from django import forms
from django.contrib import admin, messages
from django.db.models import Case, QuerySet, When
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import URLPattern, path, reverse

from movies.admin import twins
from movies.admin.base import Deletion, LargeTableAdmin
from movies.admin.film_forms import ExternalIdForm, FilmForm, NewFilmForm
from movies.formats.facts import ROLES
from movies.models import Artwork, Collection, ExternalId, Genre, Mark, Movie
from movies.services.base.inputs import as_id
from movies.services.catalogue import crowd, facts, films
from movies.services.catalogue.facts import Source
from movies.services.curation import adding, editing, merging
from movies.services.lists import browsing

if TYPE_CHECKING:
    from django.contrib.admin.options import _FieldOpts
    from django.utils.functional import _StrOrPromise

    Fieldsets = list[tuple[_StrOrPromise | None, _FieldOpts]]

SEARCH_RESULTS = 100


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
        ids = [film.id for film in browsing.best_matches(text, SEARCH_RESULTS)]
        if movie_id := as_id(text):
            ids.insert(0, merging.current_id(movie_id))
        by_match = Case(*(When(pk=id, then=place) for place, id in enumerate(ids)), default=0)
        return queryset.filter(pk__in=ids).order_by(by_match), False

    def get_fieldsets(self, request: HttpRequest, obj: Movie | None = None) -> "Fieldsets":
        if obj and not self.has_change_permission(request, obj):
            return [(None, {"fields": ["title", "year", "genres", "aliases", *facts.COLUMNS]})]
        facts_in_order = ["series", "language", "runtime", "age_rating", "plot", "plot_url"]
        warning = [] if obj else ["not_twins"]
        fieldsets: Fieldsets = [
            (None, {"fields": [*warning, "shown", "title", "year", "genres", "aliases", "tags"]}),
            ("People", {"fields": list(ROLES)}),
            ("Facts", {"fields": [*facts_in_order, "trailer", "public_score", "public_votes"]}),
        ]
        if obj and Source.STAFF in obj.fact_sources.values():
            fieldsets.append(("Staff's edits", {"fields": ["release"]}))
        return fieldsets

    def save_model(self, request: HttpRequest, obj: Movie, form: FilmForm, change: bool) -> None:
        """Save through the service, and only what staff changed. `obj` has all of the form."""
        if not change:
            new = Movie(title=obj.title, year=obj.year)
            obj.pk = adding.add(new, not_twins=form.cleaned_data["not_twins"]).pk
        changes = form.changes(editing.values_of(Movie.objects.get(pk=obj.pk)))
        editing.edit(obj.pk, changes, release=form.cleaned_data["release"])
        if changes.keys() & {"title", "year"}:
            _drop_artwork(obj)
        obj.refresh_from_db()

    def save_related(
        self,
        request: HttpRequest,
        form: forms.ModelForm,
        formsets: Sequence[forms.BaseModelFormSet],
        change: bool,
    ) -> None:
        """Save the outside ids. The genres were saved with the film."""
        for formset in formsets:
            self.save_formset(request, form, formset, change)
            if formset.has_changed():
                _drop_artwork(form.instance)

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


def _drop_artwork(film: Movie) -> None:
    """Have the film's poster fetched again, since what it was looked up by has changed."""
    Artwork.objects.filter(movie=film).delete()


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
