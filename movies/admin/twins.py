"""The pages on which staff see likely twins and merge films. They hang under Films."""

from dataclasses import dataclass

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse

from movies.admin.base import render_page
from movies.errors import InvalidInput, UserError
from movies.services.accounts import permissions
from movies.services.accounts.permissions import Action
from movies.services.base.inputs import as_ids
from movies.services.catalogue import crowd, films, snapshots
from movies.services.catalogue.arrays import CatalogueFilm
from movies.services.curation import merging, twins
from movies.views.responses import form_page

PER_PAGE = 100
LIST_PAGE = "admin:likely_twins"


@dataclass(frozen=True)
class Side:
    """One film of a pair, with what tells it from the other."""

    film: CatalogueFilm
    ratings: int
    ids: dict[str, str]


@form_page
def likely(request: HttpRequest) -> HttpResponse:
    """List the likely twins. A POST takes the ticked pairs on to merging, or off the list."""
    snapshot = snapshots.current()
    if "merge" in request.POST:
        return redirect(reverse("admin:merge_films", query={"pair": request.POST.getlist("pair")}))
    if request.method == "POST":
        permissions.require(request.user, Action.CHANGE_FILMS)
        pairs = _pairs(request.POST.getlist("pair"))
        for pair in pairs:
            twins.rule_out(snapshot, *pair)
        messages.info(request, f"Pairs taken off the list as different films: {len(pairs)}.")
        return redirect(LIST_PAGE)
    page = Paginator(twins.likely(snapshot), PER_PAGE).get_page(request.GET.get("page"))
    sides = _sides([(pair.film, pair.twin) for pair in page])
    rows = list(zip(sides, (pair.reason for pair in page), strict=True))
    context = {"title": "Likely twins", "page": page, "rows": rows}
    return render_page(request, "admin/twins/twins.html", context)


@form_page
def merge(request: HttpRequest) -> HttpResponse:
    """Ask which film of each pair stays, and on a POST merge them."""
    permissions.require(request.user, Action.CHANGE_FILMS)
    permissions.require(request.user, Action.DELETE_FILMS)
    if request.method == "POST":
        choices = [request.POST.get(name, "") for name in request.POST if name.startswith("keep-")]
        for choice in choices:
            _merge_one(request, choice)
        return redirect(LIST_PAGE)
    pairs = _pairs(request.GET.getlist("pair"))
    if not pairs:
        messages.warning(request, "There is nothing to merge. Tick some pairs first.")
        return redirect(LIST_PAGE)
    sides = _sides([twins.better_known_first(snapshots.current(), *pair) for pair in pairs])
    return render_page(request, "admin/twins/merge.html", {"title": "Merge films", "pairs": sides})


def _merge_one(request: HttpRequest, choice: str) -> None:
    """Merge a pair whose first film stays. A pair that is one film by now needs nothing."""
    try:
        for film_id, twin_id in _pairs([choice]):
            film = merging.merge(twin_id, film_id)
            messages.success(request, f"Merged film {twin_id} into {film}.")
    except UserError as error:
        messages.error(request, str(error))


def _pairs(texts: list[str]) -> list[tuple[int, int]]:
    """Return the present ids for texts such as "6,1000000004", without pairs that are one film."""
    if len(texts) > PER_PAGE:
        raise InvalidInput(f"Choose at most {PER_PAGE} pairs at a time.")
    pairs = []
    for text in texts:
        ids = as_ids(text)
        if len(ids) != 2:
            raise InvalidInput(f"{text[:40]!r} is not a pair of film ids.")
        first, second = map(merging.current_id, ids)
        if first != second:
            pairs.append((first, second))
    return pairs


def _sides(pairs: list[tuple[CatalogueFilm, CatalogueFilm]]) -> list[list[Side]]:
    ids = [film.id for pair in pairs for film in pair]
    summaries, outside_ids = crowd.summaries(ids), films.outside_ids(ids)
    return [
        [Side(film, summaries[film.id].count, outside_ids[film.id]) for film in pair]
        for pair in pairs
    ]
