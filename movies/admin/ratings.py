"""The raters and ratings of data sets. Members' ratings are private, so they are not here."""

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.urls import reverse
from django.utils.html import format_html

from movies.admin.base import ReadOnlyAdmin
from movies.models import Rater, Rating
from movies.templatetags.site_tags import day


@admin.register(Rater)
class RaterAdmin(ReadOnlyAdmin):
    list_display = ["key", "dataset", "recommendations", "their_ratings"]
    list_display_links = None
    search_fields = ["key__exact"]
    search_help_text = "A user's id in their data set, such as 320."
    ordering = ["id"]
    list_select_related = ()

    def get_queryset(self, request: HttpRequest) -> QuerySet[Rater]:
        return Rater.objects.in_use().filter(user=None).prefetch_related("dataset")

    def recommendations(self, rater: Rater) -> str:
        return format_html('<a href="{}">Recommendations</a>', reverse("rater", args=[rater.pk]))

    @admin.display(description="ratings")
    def their_ratings(self, rater: Rater) -> str:
        url = reverse("admin:movies_rating_changelist", query={"rater": rater.pk})
        return format_html('<a href="{}">Ratings</a>', url)


@admin.register(Rating)
class RatingAdmin(ReadOnlyAdmin):
    list_display = ["rater", "movie", "stars", "rated_on"]
    list_display_links = None
    # With joins, the planner may sort the whole table to show one page.
    list_select_related = ()

    def get_queryset(self, request: HttpRequest) -> QuerySet[Rating]:
        members = Rater.objects.filter(user__gt=0)
        return Rating.objects.exclude(rater__in=members).prefetch_related("rater__dataset", "movie")

    def rated_on(self, rating: Rating) -> str | None:
        return day(rating.rated_at) if rating.rated_at else None
