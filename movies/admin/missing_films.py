"""The films that members' imports are waiting for, with one button to add them."""

from django.contrib import admin, messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse

from movies.admin.base import SinglePageAdmin, render_page
from movies.errors import UserError
from movies.models import MissingFilm
from movies.services.accounts import permissions
from movies.services.accounts.permissions import Action
from movies.services.catalogue import snapshots
from movies.services.imports import missing

PER_PAGE = 200


@admin.register(MissingFilm)
class MissingFilmsPage(SinglePageAdmin):
    def changelist_view(self, request: HttpRequest, extra_context: object = None) -> HttpResponse:
        if request.method == "POST":
            self._add(request)
            return self.back_to_page()
        page = Paginator(missing.wanted(), PER_PAGE).get_page(request.GET.get("page"))
        catalogue = snapshots.current().catalogue
        context = {
            "title": "Missing films",
            "page": page,
            "films": [
                (film, catalogue.films(id for id in film.similar[:3] if id in catalogue))
                for film in page
            ],
        }
        return render_page(request, "admin/missing_films.html", context)

    def _add(self, request: HttpRequest) -> None:
        permissions.require(request.user, Action.ADD_FILMS)
        keys = None if "all" in request.POST else set(request.POST.getlist("film"))
        try:
            added = missing.add(keys)
        except UserError as error:
            messages.error(request, str(error))
        else:
            messages.success(
                request, f"Films added: {added.films:,}. Imported rows matched: {added.rows:,}."
            )
