from django.db import models

from movies.formats.facts import MAX_NAME_LENGTH
from movies.models.films import Movie


class Person(models.Model):
    """A director, writer or actor. Most sources give only a name, so namesakes are one person."""

    name = models.CharField(max_length=MAX_NAME_LENGTH)
    key = models.CharField(
        max_length=MAX_NAME_LENGTH,
        unique=True,
        help_text="The name without case, accents, spaces or punctuation.",
    )

    class Meta:
        verbose_name_plural = "people"

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return f"/people/{self.pk}/"


class Credit(models.Model):
    """One person's part in one film. Only `catalogue.facts` writes these."""

    class Role(models.TextChoices):
        DIRECTOR = "directors", "Director"
        WRITER = "writers", "Writer"
        CAST = "cast", "Cast"

    movie = models.ForeignKey(Movie, models.CASCADE, related_name="credits", db_index=False)
    person = models.ForeignKey(Person, models.CASCADE, related_name="credits")
    role = models.CharField(max_length=10, choices=Role)
    place = models.PositiveSmallIntegerField(help_text="The order of billing, from 0.")

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["movie", "role", "person"], name="one_credit")
        ]

    def __str__(self) -> str:
        return f"person {self.person_id} in film {self.movie_id}"
