from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models

from movies.formats.facts import MAX_LENGTHS
from movies.titles.spelling import with_year

FIRST_YEAR, LAST_YEAR = 1800, 2200


class Genre(models.Model):
    name = models.CharField(max_length=100, unique=True)

    class Meta:
        ordering = ["name"]

    def __str__(self) -> str:
        return self.name


class Movie(models.Model):
    # Not automatic: a first catalogue brings its own ids, and `films.new_ids` makes the rest.
    id = models.BigIntegerField(primary_key=True, editable=False)
    title = models.CharField(max_length=500, help_text="As people say it: The Matrix.")
    year = models.PositiveSmallIntegerField(
        null=True,
        blank=True,
        validators=[MinValueValidator(FIRST_YEAR), MaxValueValidator(LAST_YEAR)],
    )
    aliases = models.JSONField("other titles", default=list, blank=True)
    genres = models.ManyToManyField(Genre, blank=True, related_name="movies")
    tags = models.JSONField(default=list, blank=True)
    runtime = models.PositiveIntegerField("runtime in minutes", null=True, blank=True)
    public_votes = models.PositiveIntegerField(null=True, blank=True)
    public_score = models.FloatField(null=True, blank=True)
    # These, the three above and the credits are written by `catalogue.facts`.
    series = models.CharField(
        max_length=MAX_LENGTHS["series"], blank=True, default="", db_default=""
    )
    language = models.CharField(max_length=2, blank=True, default="", db_default="")
    age_rating = models.CharField(
        max_length=MAX_LENGTHS["age_rating"], blank=True, default="", db_default=""
    )
    plot = models.TextField(blank=True, default="", db_default="")
    plot_url = models.CharField(
        max_length=MAX_LENGTHS["plot_url"], blank=True, default="", db_default=""
    )
    trailer = models.CharField(
        max_length=MAX_LENGTHS["trailer"], blank=True, default="", db_default=""
    )
    # The label of each fact's source, by name. See `catalogue.facts.Source`.
    fact_sources = models.JSONField(default=dict, db_default={}, editable=False)

    class Meta:
        verbose_name = "film"

    def __str__(self) -> str:
        return with_year(self.title, self.year)

    def get_absolute_url(self) -> str:
        return f"/films/{self.pk}/"


class ExternalId(models.Model):
    """A film's id elsewhere: imdb:tt0133093, tmdb:603, movielens:2571, or a data set's own."""

    movie = models.ForeignKey(Movie, models.CASCADE, related_name="external_ids")
    source = models.CharField(max_length=64)
    key = models.CharField(max_length=200)

    class Meta:
        verbose_name = "outside id"
        constraints = [models.UniqueConstraint(fields=["key", "source"], name="one_film_per_key")]

    def __str__(self) -> str:
        return f"{self.source}:{self.key}"


class MergedFilm(models.Model):
    """A film that was merged into its twin. Its id, title and year now mean that twin."""

    id = models.BigIntegerField(primary_key=True)
    movie = models.ForeignKey(Movie, models.CASCADE, related_name="merged_films")
    title = models.CharField(max_length=500)
    year = models.PositiveSmallIntegerField(null=True)

    def __str__(self) -> str:
        return with_year(self.title, self.year)


class DistinctPair(models.Model):
    """Two films that look like twins, but that staff have found to be different."""

    first = models.ForeignKey(Movie, models.CASCADE, related_name="+")
    second = models.ForeignKey(Movie, models.CASCADE, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["first", "second"], name="one_pair")]

    def __str__(self) -> str:
        return f"films {self.first_id} and {self.second_id}"
