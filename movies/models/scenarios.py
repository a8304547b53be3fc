"""What a service says about how its items may be listed."""

from django.db import models

from movies.models.films import Movie

MAX_NAME_LENGTH = 50


class Offer(models.Model):
    """The terms on which a service offers a film: its own attributes, and a window of time."""

    movie = models.OneToOneField(Movie, models.CASCADE, related_name="offer")
    attributes = models.JSONField(default=dict)
    available_from = models.DateTimeField(null=True)
    available_until = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return f"offer of film {self.movie_id}"


class Attribute(models.Model):
    """The type that an attribute was first sent with, to which later items are held."""

    class Type(models.TextChoices):
        TEXT = "text"
        NUMBER = "number"
        BOOLEAN = "true or false"
        LIST = "list of text"

    name = models.CharField(max_length=MAX_NAME_LENGTH, unique=True)
    type = models.CharField(max_length=20, choices=Type)

    def __str__(self) -> str:
        return self.name


class Scenario(models.Model):
    """A named set of rules for a service's lists. `service_api.scenarios` gives their shape."""

    name = models.SlugField(max_length=MAX_NAME_LENGTH, unique=True)
    description = models.CharField(max_length=200, blank=True)
    conditions = models.JSONField(default=list, blank=True)
    boosts = models.JSONField(default=list, blank=True)
    pins = models.JSONField(default=list, blank=True)
    promotions = models.JSONField(default=list, blank=True)
    variety = models.JSONField(default=list, blank=True)
    rotation = models.JSONField(null=True, blank=True)

    class Meta:
        ordering = ["name"]

    def __str__(self) -> str:
        return self.name
