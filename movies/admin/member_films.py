"""The films that members have added, and the switch that lets them. It never says who added one."""

from datetime import date

from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.utils import timezone
from django.utils.html import format_html

from movies.admin.base import SinglePageAdmin
from movies.models import MemberFilm
from movies.services.accounts import permissions
from movies.services.accounts.permissions import Action
from movies.services.curation import member_films


@admin.register(MemberFilm)
class MemberFilmsPage(SinglePageAdmin):
    """Offers only the list, since a row's own page would name its member."""

    list_display = ["film", "day", "from_import", "twin"]
    list_display_links = None
    actions = None

    def get_queryset(self, request: HttpRequest) -> QuerySet[MemberFilm]:
        return member_films.listed()

    def lookup_allowed(self, lookup: str, value: str, request: HttpRequest | None = None) -> bool:
        """Refuse every filter, since "?rater=7" would list one member's films."""
        return False

    def changelist_view(self, request: HttpRequest, extra_context: object = None) -> HttpResponse:
        if request.method == "POST":
            permissions.require(request.user, Action.CHANGE_FILMS)
            may_add = "allow" in request.POST
            member_films.set_open(may_add)
            messages.success(request, f"Members can {'now' if may_add else 'no longer'} add films.")
            return self.back_to_page()
        context = {"title": "Films added by members", "is_open": member_films.is_open()}
        return super().changelist_view(request, context)

    @admin.display(description="Film")
    def film(self, added: MemberFilm) -> str:
        page = reverse("admin:movies_movie_change", args=[added.movie_id])
        return format_html('<a href="{}">{}</a>', page, added.movie)

    @admin.display(description="Added")
    def day(self, added: MemberFilm) -> date:
        return timezone.localdate(added.added_at)

    @admin.display(description="To merge it")
    def twin(self, added: MemberFilm) -> str:
        title = added.movie.title if added.movie else ""
        search = reverse("admin:movies_movie_changelist", query={"q": title})
        return format_html('<a href="{}">Similar titles</a>', search)
