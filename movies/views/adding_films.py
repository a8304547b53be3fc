"""The page on which a member adds a film that the catalogue lacks, and rates it."""

import re

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone

from movies.errors import UserError
from movies.formats.limits import MAX_TITLE_LENGTH
from movies.services.base.inputs import as_ids
from movies.services.catalogue import films
from movies.services.curation import adding, member_films
from movies.stars import DISLIKED
from movies.titles.spelling import split_year
from movies.views.rating import stars_label
from movies.views.responses import form_page
from movies.views.viewers import Viewer, member, viewer_of


class MemberFilmForm(forms.Form):
    title = forms.CharField(max_length=MAX_TITLE_LENGTH)
    year = forms.IntegerField(required=False, help_text="When it first came out.")
    stars = forms.TypedChoiceField(
        label="Your rating", coerce=float, empty_value=None, required=False
    )
    genres = forms.MultipleChoiceField(required=False, widget=forms.CheckboxSelectMultiple)
    imdb = forms.CharField(
        label="Its page on IMDb",
        required=False,
        max_length=500,
        help_text="With this, its people and plot can be filled in later.",
    )

    @classmethod
    def for_viewer(cls, request: HttpRequest, viewer: Viewer) -> "MemberFilmForm":
        title, year = _title_and_year(request.GET.get("title", ""))
        initial = {"title": title, "year": request.GET.get("year") or year}
        form = cls(request.POST if request.method == "POST" else None, initial=initial)
        scale = [5, DISLIKED] if viewer.likes_only else [half / 2 for half in range(10, 0, -1)]
        stars = [(f"{n:g}", stars_label(n, viewer.likes_only).capitalize()) for n in scale]
        genres = [(name, name) for name in viewer.snapshot.catalogue.genres]
        for name, choices in (("stars", [("", "Not yet"), *stars]), ("genres", genres)):
            field = form.fields[name]
            assert isinstance(field, forms.ChoiceField)
            field.choices = choices
        return form


def _title_and_year(search: str) -> tuple[str, int | None]:
    """Split a search such as "Anora 2024". The number in "Blade Runner 2049" is not a year yet."""
    ending = re.fullmatch(r"(.+) ((?:19|20)[0-9]{2})", search.strip())
    if ending and int(ending[2]) <= timezone.now().year:
        return ending[1], int(ending[2])
    return split_year(search)


@login_required
@form_page
def add(request: HttpRequest) -> HttpResponse:
    member_films.require_open()
    viewer = viewer_of(request)
    form = MemberFilmForm.for_viewer(request, viewer)
    context: dict[str, object] = {"form": form}
    status = 400 if form.errors else 200
    if form.is_valid():
        try:
            if "existing" in request.POST:
                return _rate_existing(request, viewer, form.cleaned_data["stars"])
            return _add(request, viewer, form)
        except adding.LikelyTwins as warning:
            context["twins"] = warning.twins
        except UserError as error:
            context["error"], status = error, error.status
    return render(request, "films/add.html", context, status=status)


def _add(request: HttpRequest, viewer: Viewer, form: MemberFilmForm) -> HttpResponse:
    data = form.cleaned_data
    film = member_films.add(
        member(request),
        data["title"],
        data["year"],
        genres=data["genres"],
        ids={"imdb": data["imdb"]} if data["imdb"] else {},
        stars=data["stars"],
        not_twins=as_ids(request.POST.get("not_twins", "")),
    )
    rating = stars_label(data["stars"], viewer.likes_only)
    messages.success(request, f"Added {film}." + (f" Your rating: {rating}." if rating else ""))
    return redirect(film)


def _rate_existing(request: HttpRequest, viewer: Viewer, stars: float | None) -> HttpResponse:
    """Go to the twin that the member says they meant, and give it their rating."""
    movie_id = films.named(request.POST["existing"]).id
    if stars is not None:
        viewer.rate(movie_id, stars)
        messages.success(request, f"Your rating: {stars_label(stars, viewer.likes_only)}.")
    return redirect("film", movie_id)
