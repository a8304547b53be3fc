from django.db import models
from django.utils import timezone

from movies.models.films import Movie
from movies.models.ratings import Rater
from movies.models.site import new_token


class Mark(models.Model):
    """What a rater says of a film without stars."""

    class Kind(models.TextChoices):
        WATCHLIST = "watchlist"
        SEEN = "seen"
        HIDDEN = "hidden", "Not interested"

    rater = models.ForeignKey(Rater, models.CASCADE, related_name="marks", db_index=False)
    movie = models.ForeignKey(Movie, models.CASCADE, related_name="marks")
    kind = models.CharField(max_length=10, choices=Kind)
    marked_at = models.DateTimeField(default=timezone.now)
    is_dated = models.BooleanField(
        default=True,
        db_default=True,
        help_text="False if its source had no date, so that `marked_at` is only when it came in.",
    )

    class Meta:
        constraints = [models.UniqueConstraint(fields=["rater", "kind", "movie"], name="one_mark")]

    def __str__(self) -> str:
        return f"{self.kind}: film {self.movie_id}"


class Collection(models.Model):
    """A named set of films. Without an owner it is the site's, and staff keep it."""

    owner = models.ForeignKey(
        Rater, models.CASCADE, null=True, blank=True, related_name="collections"
    )
    name = models.CharField(max_length=100)
    shared = models.BooleanField(
        default=False, help_text="Other members can see it and filter by it."
    )
    movies = models.ManyToManyField(Movie, blank=True, related_name="collections")

    class Meta:
        ordering = ["name", "id"]
        constraints = [
            models.UniqueConstraint(fields=["owner", "name"], name="one_collection_per_name"),
            models.UniqueConstraint(
                fields=["name"], condition=models.Q(owner=None), name="one_site_collection_per_name"
            ),
        ]

    def __str__(self) -> str:
        return self.name


class Feed(models.Model):
    """A read-only address for one of a member's lists."""

    class Kind(models.TextChoices):
        WATCHLIST = "watchlist"
        TOP = "top", "Top picks"

    rater = models.ForeignKey(Rater, models.CASCADE, related_name="feeds")
    token = models.CharField(max_length=32, unique=True, default=new_token)
    kind = models.CharField(max_length=10, choices=Kind)
    size = models.PositiveIntegerField(default=20)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return f"{self.kind} feed {self.pk}"


class MovieNight(models.Model):
    host = models.ForeignKey(Rater, models.CASCADE, related_name="hosted_nights")
    token = models.CharField(max_length=32, unique=True, default=new_token)
    name = models.CharField(max_length=100)
    people = models.ManyToManyField(Rater, related_name="nights")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return self.name
