from typing import Self

from django.conf import settings
from django.db import models
from django.db.models import Q

from movies.models.films import Movie


class Dataset(models.Model):
    """A group of raters with ids of their own. Only an active one counts anywhere."""

    MEMBERS = "members"

    class State(models.TextChoices):
        LOADING = "loading"
        ACTIVE = "active"
        REMOVING = "removing"

    name = models.CharField(max_length=64)
    state = models.CharField(max_length=10, choices=State, default=State.LOADING)
    details = models.JSONField(default=dict, blank=True)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        verbose_name = "data set"
        constraints = [
            models.UniqueConstraint(
                fields=["name"], condition=Q(state="active"), name="one_active_dataset_per_name"
            )
        ]

    def __str__(self) -> str:
        return self.name


class RaterQuerySet(models.QuerySet["Rater"]):
    def in_use(self) -> Self:
        return self.filter(dataset__state=Dataset.State.ACTIVE)

    def members(self) -> Self:
        # Unlike "is not null", this uses the index, and so skips the data sets' many raters.
        return self.filter(user__gt=0)

    def non_members(self) -> Self:
        """Return the raters of the data sets in use, and a service's users."""
        return self.in_use().filter(user=None)

    def counting_alone(self) -> Self:
        """Return the raters whose ratings and watches need not wait for a group of five."""
        return self.in_use().filter(Q(user=None) | Q(counts_alone=True))


class Rater(models.Model):
    """Someone with ratings. Only members have a login too."""

    dataset = models.ForeignKey(Dataset, models.CASCADE, related_name="raters")
    key = models.CharField(max_length=200)
    # Protected, so that an account leaves only through the service that keeps the tallies right.
    user = models.OneToOneField(settings.AUTH_USER_MODEL, models.PROTECT, null=True, blank=True)
    method = models.CharField("chosen method", max_length=20, blank=True)
    current = models.FloatField(
        default=1.0,
        db_default=1.0,
        help_text="How much their lists favour what is current, 0 to 1.",
    )
    counts_alone = models.BooleanField(
        default=False,
        db_default=False,
        help_text="The member lets their ratings and watches count without waiting for others'.",
    )

    objects = RaterQuerySet.as_manager()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["key", "dataset"], name="one_rater_per_key")]

    def __str__(self) -> str:
        return self.user.get_username() if self.user else f"{self.dataset}:{self.key}"


class Rating(models.Model):
    """A rater's stars for a film.

    Only `services.ratings` and the data set loader write these, since they keep `Tally` in step.
    """

    # Foreign-key checks and an index by film would each double the time to load a data set.
    rater = models.ForeignKey(
        Rater, models.CASCADE, related_name="ratings", db_constraint=False, db_index=False
    )
    movie = models.ForeignKey(
        Movie, models.DO_NOTHING, related_name="ratings", db_constraint=False, db_index=False
    )
    half_stars = models.SmallIntegerField()
    rated_at = models.DateTimeField(
        null=True, blank=True, help_text="Empty if the source had none."
    )

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["rater", "movie"], name="one_rating_per_film"),
            models.CheckConstraint(condition=Q(half_stars__range=(1, 10)), name="half_stars_1_10"),
        ]

    def __str__(self) -> str:
        return f"{self.stars:g} stars for film {self.movie_id}"

    @property
    def stars(self) -> float:
        return self.half_stars / 2


class Tally(models.Model):
    """How many of a data set's raters gave a film this value.

    The members' rows move with every rating, so they are private. Show figures from `crowd`.
    """

    dataset = models.ForeignKey(Dataset, models.CASCADE, related_name="tallies")
    # Unchecked, because a data set's tallies are written before its films appear.
    movie = models.ForeignKey(
        Movie, models.CASCADE, related_name="tallies", db_constraint=False, db_index=False
    )
    half_stars = models.SmallIntegerField()
    count = models.IntegerField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["movie", "dataset", "half_stars"], name="one_tally")
        ]

    def __str__(self) -> str:
        return f"{self.count} x {self.half_stars / 2:g} stars for film {self.movie_id}"


class ContributionQuerySet(models.QuerySet["Contribution"]):
    def counting(self) -> Self:
        """Return those in a group with no gap, and those of members who chose to count alone."""
        broken = Contribution.objects.filter(rater=None, group__isnull=False).values("group")
        in_whole_group = Q(group__isnull=False) & ~Q(group__in=broken)
        return self.filter(in_whole_group | Q(group=None, rater__counts_alone=True))

    def erase(self) -> None:
        """Forget whose these were and what they said. Each leaves a gap in its group."""
        self.filter(group=None).delete()
        self.update(rater=None, half_stars=None, at=None, erased=True)


class Contribution(models.Model):
    """A member's rating or watch, as it was when it began to count in what others see.

    One without a rater is a gap, and its group no longer counts. See `services.ratings.groups`.
    """

    class Kind(models.TextChoices):
        RATING = "rating"
        WATCH = "watch"

    movie = models.ForeignKey(Movie, models.CASCADE, related_name="contributions")
    kind = models.CharField(max_length=10, choices=Kind)
    # Protected, because a row that simply vanished would leave a group of four that still counts.
    rater = models.ForeignKey(
        Rater, models.PROTECT, null=True, related_name="contributions", db_index=False
    )
    half_stars = models.SmallIntegerField(null=True)
    at = models.DateTimeField(null=True, help_text="When the film was rated or watched.")
    group = models.UUIDField(null=True, help_text="Empty if it was counted alone.")
    erased = models.BooleanField(default=False, help_text="A deleted account left this gap.")
    counted_at = models.DateTimeField()

    objects = ContributionQuerySet.as_manager()

    class Meta:
        indexes = [models.Index(fields=["rater", "movie"], name="contributions_by_rater")]

    def __str__(self) -> str:
        return f"a {self.kind} of film {self.movie_id}"
