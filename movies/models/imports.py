from functools import cache
from typing import Self

from django.db import models
from django.db.models.base import ModelState

from movies.models.films import Movie, with_year
from movies.models.lists import Collection
from movies.models.ratings import Rater


class Import(models.Model):
    """One file of a member's history, from upload to undo, or all that a linked account brings."""

    LINK_SOURCE = "Linked account"

    class State(models.TextChoices):
        READING = "reading", "Not read yet"
        QUESTION = "question", "Needs an answer"
        PREVIEW = "preview", "Not imported yet"
        APPLIED = "applied", "Imported"
        UNDONE = "undone", "Undone"
        LINKED = "linked", "Still being synced"

    rater = models.ForeignKey(Rater, models.CASCADE, related_name="imports")
    filename = models.CharField(max_length=300)
    source = models.CharField(max_length=30, blank=True)
    state = models.CharField(max_length=10, choices=State, default=State.QUESTION)
    created_at = models.DateTimeField(auto_now_add=True)
    applied_at = models.DateTimeField(null=True)
    # Kept until the import is applied, so that an answer can be given or changed.
    upload = models.BinaryField(default=b"")
    answers = models.JSONField(default=dict)
    question = models.JSONField(null=True)
    notes = models.JSONField(default=list)
    problem = models.TextField(blank=True, help_text="Why its last job did not succeed.")
    overwrite = models.BooleanField(default=False, help_text="Its ratings replace newer ones.")
    # Only Double Feature's own export has these.
    method = models.CharField(max_length=20, blank=True)
    current = models.FloatField(default=1.0, db_default=1.0)
    collections = models.JSONField(default=dict, help_text="Whether each is shared, by name.")
    films_revision = models.CharField(
        max_length=32, help_text="The catalogue last matched against."
    )

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return self.filename

    @property
    def is_from_link(self) -> bool:
        return self.source == self.LINK_SOURCE


class ManyAtOnce(models.Model):
    """For the models that an import makes by the ten thousand."""

    class Meta:
        abstract = True

    @classmethod
    def blank(cls) -> Self:
        """Return an unsaved instance, several times faster than the constructor does.

        Default lists and dicts are shared between instances, so replace them before changing them.
        """
        instance = cls.__new__(cls)
        vars(instance).update(_defaults(cls), _state=ModelState())
        return instance


@cache
def _defaults(model: type[models.Model]) -> dict[str, object]:
    return vars(model())


class RowQuerySet(models.QuerySet["ImportRow"]):
    def with_status(self, *statuses: str) -> "RowQuerySet":
        wanted = models.Q(match__in=statuses, superseded="")
        return self.filter(wanted | ~models.Q(superseded="") if "skipped" in statuses else wanted)

    def waiting(self) -> "RowQuerySet":
        """Return the rows of applied imports and of linked accounts that have no film yet."""
        states = (Import.State.APPLIED, Import.State.LINKED)
        return self.filter(batch__state__in=states).with_status("ambiguous", "unmatched")


class ImportRow(ManyAtOnce):
    """One row of an imported file: what it says, which film that is, and what it changes."""

    class Kind(models.TextChoices):
        RATING = "rating"
        WATCHED = "watched"
        WATCHLIST = "watchlist"
        HIDDEN = "hidden", "Not interested"
        COLLECTION = "collection"

    class Status(models.TextChoices):
        MATCHED = "matched"
        AMBIGUOUS = "ambiguous"
        UNMATCHED = "unmatched"
        SKIPPED = "skipped"

    class Effect(models.TextChoices):
        NEW = "new"
        SAME = "same", "Already there"
        REPLACES = "replaces", "Replaces your rating"
        KEPT = "kept", "Your rating stays"
        REDATED = "redated", "Same stars, with a later date"
        OUTDATED = "outdated", "You have seen it since"

    batch = models.ForeignKey(Import, models.CASCADE, related_name="rows", db_index=False)
    number = models.PositiveIntegerField()
    place = models.CharField(max_length=120)

    # What the file says.
    kind = models.CharField(max_length=10, choices=Kind)
    title = models.CharField(max_length=300, blank=True)
    alias = models.CharField(max_length=300, blank=True)
    year = models.PositiveSmallIntegerField(null=True)
    ids = models.JSONField(default=dict)
    half_stars = models.SmallIntegerField(null=True)
    at = models.DateTimeField(null=True)
    collection = models.CharField(max_length=100, blank=True)
    note = models.CharField(max_length=100, blank=True)

    # Which film that is.
    match = models.CharField(max_length=10, choices=Status)
    match_reason = models.CharField(max_length=200, blank=True)
    movie = models.ForeignKey(Movie, models.SET_NULL, null=True, related_name="+")
    exact = models.BooleanField(default=False, help_text="Nobody need check the match.")
    candidates = models.JSONField(default=list)
    rejected = models.JSONField(default=list, help_text="Films that the member says it is not.")
    superseded = models.CharField(max_length=200, blank=True, help_text="Why another row counts.")

    # What it does to the account.
    effect = models.CharField(max_length=10, choices=Effect, blank=True)
    existing_half_stars = models.SmallIntegerField(null=True)
    leaves_watchlist = models.BooleanField(default=False)

    objects = RowQuerySet.as_manager()

    class Meta:
        ordering = ["number"]
        constraints = [models.UniqueConstraint(fields=["batch", "number"], name="one_import_row")]

    def __str__(self) -> str:
        return with_year(self.title or next(iter(self.ids.values()), "(no title)"), self.year)

    @property
    def stars(self) -> float | None:
        return self.half_stars / 2 if self.half_stars else None

    @property
    def existing_stars(self) -> float | None:
        return self.existing_half_stars / 2 if self.existing_half_stars else None

    @property
    def status(self) -> str:
        return "skipped" if self.superseded else self.match

    @property
    def reason(self) -> str:
        return self.superseded or f"{self.match_reason} {self.note}".strip()

    @property
    def explanation(self) -> str:
        """The reason, and what happens to whatever the account already says of the film."""
        leaving = " It leaves your watchlist." if self.leaves_watchlist else ""
        if self.effect == self.Effect.REPLACES:
            change = f"Replaces your {self.existing_stars:g} stars with {self.stars:g}."
            return f"{self.reason} {change}{leaving}"
        if self.effect == self.Effect.KEPT:
            why = "is not known to be newer" if self.at else "has no date"
            stay = f"Your {self.existing_stars:g} stars stay: the file's {self.stars:g} {why}."
            return f"{self.reason} {stay}"
        if self.effect in (self.Effect.REDATED, self.Effect.OUTDATED):
            return f"{self.reason} {self.get_effect_display()}."
        return self.reason + leaving

    @property
    def film_id(self) -> int | None:
        """The film, if this row counts for one."""
        return None if self.superseded else self.movie_id


class ChangeQuerySet(models.QuerySet["ImportChange"]):
    def written(self) -> "ChangeQuerySet":
        """Return the ratings, marks and collection entries that were written."""
        return self.exclude(movie=None).exclude(kind=ImportChange.UNLISTED)


class ImportChange(ManyAtOnce):
    """One thing that an import wrote, and what was there before, for undoing it."""

    UNLISTED = "unlisted"  # a film that left the watchlist; `at` is when it had been put there

    batch = models.ForeignKey(Import, models.CASCADE, related_name="changes")
    kind = models.CharField(max_length=10, help_text="A row's kind, 'unlisted' or 'method'.")
    # Empty where the change is a new collection, or the method.
    movie = models.ForeignKey(Movie, models.CASCADE, null=True, related_name="+")
    collection = models.ForeignKey(Collection, models.CASCADE, null=True, related_name="+")
    half_stars = models.SmallIntegerField(null=True)
    at = models.DateTimeField(null=True)
    half_stars_before = models.SmallIntegerField(null=True)
    at_before = models.DateTimeField(null=True)

    objects = ChangeQuerySet.as_manager()

    def __str__(self) -> str:
        return f"{self.kind} by import {self.batch_id}"

    @property
    def stars(self) -> float | None:
        return self.half_stars / 2 if self.half_stars else None


class ImportChoice(models.Model):
    """A member's word that rows which name a film in this way are, or are not, this film."""

    rater = models.ForeignKey(Rater, models.CASCADE, related_name="import_choices")
    title = models.CharField(max_length=300, blank=True)
    alias = models.CharField(max_length=300, blank=True)
    year = models.PositiveSmallIntegerField(null=True)
    ids = models.JSONField(default=dict)
    movie = models.ForeignKey(Movie, models.CASCADE, related_name="+")
    is_the_film = models.BooleanField()

    def __str__(self) -> str:
        return f"{self.title} is {'' if self.is_the_film else 'not '}film {self.movie_id}"


class MissingFilm(Import):
    """Gives the admin a page, and a permission, for the films that imports are waiting for."""

    class Meta:
        proxy = True
        verbose_name = "missing film"
