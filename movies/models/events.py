"""What a service's users did, which lists they were shown, and what came of those lists."""

from django.db import models
from django.db.models import Q

from movies.models.films import Movie
from movies.models.ratings import Rater
from movies.models.site import new_token


class Viewing(models.Model):
    """All of one user's views and plays of one film, folded into a row.

    Members have none: a member's play is a `seen` mark. Only `services.ratings.viewings` and the
    data set loader write these.
    """

    # As for ratings, writers hold the rater and the film themselves, which is quicker in bulk.
    rater = models.ForeignKey(
        Rater, models.CASCADE, related_name="viewings", db_constraint=False, db_index=False
    )
    movie = models.ForeignKey(Movie, models.CASCADE, related_name="viewings", db_constraint=False)
    percent = models.SmallIntegerField(
        null=True, help_text="How far the furthest play got. Empty if there were only views."
    )
    at = models.DateTimeField(
        null=True, help_text="The latest play, or else view. Empty if the source had no date."
    )
    counted_at = models.DateTimeField(
        null=True, help_text="When the site learned that the film was watched. Empty until it is."
    )

    class Meta:
        constraints = [models.UniqueConstraint(fields=["rater", "movie"], name="one_viewing")]
        indexes = [
            models.Index(
                fields=["counted_at"], condition=Q(counted_at__isnull=False), name="new_watches"
            )
        ]

    def __str__(self) -> str:
        return f"a viewing of film {self.movie_id}"


class Experiment(models.Model):
    """Splits the users who ask for a scenario between it (arm A) and an alternative (arm B)."""

    name = models.SlugField(max_length=100, unique=True)
    a_scenario = models.CharField(max_length=100, blank=True)
    a_method = models.CharField(max_length=20, blank=True)
    b_scenario = models.CharField(max_length=100, blank=True)
    b_method = models.CharField(max_length=20, blank=True)
    b_share = models.FloatField(default=0.5)
    salt = models.CharField(max_length=32, default=new_token, editable=False)
    started_at = models.DateTimeField(auto_now_add=True)
    stopped_at = models.DateTimeField(null=True, editable=False)

    class Meta:
        ordering = ["-id"]
        constraints = [
            models.UniqueConstraint(
                fields=["a_scenario"],
                condition=Q(stopped_at=None),
                name="one_running_experiment_per_scenario",
            )
        ]

    def __str__(self) -> str:
        return self.name


class ShownList(models.Model):
    """A list that a service was given lately."""

    list_id = models.UUIDField(unique=True)
    user = models.BigIntegerField(null=True, help_text="A digest of the user's id, if it had one.")
    scenario = models.CharField(max_length=100, blank=True)
    # Unchecked, because the experiment may be deleted while the list waits to be written.
    experiment = models.ForeignKey(
        Experiment,
        models.DO_NOTHING,
        null=True,
        related_name="+",
        db_constraint=False,
        db_index=False,
    )
    arm = models.CharField(max_length=1, blank=True)
    shown_at = models.DateTimeField()
    films = models.BinaryField(help_text="Their ids, as 64-bit integers.")
    tallied = models.BooleanField(default=False)

    class Meta:
        indexes = [
            models.Index(fields=["user", "id"], name="shown_lists_by_user"),
            models.Index(fields=["id"], condition=Q(tallied=False), name="untallied_lists"),
        ]

    def __str__(self) -> str:
        return self.list_id.hex


class ListEvent(models.Model):
    """An event that carried a list's id. It is kept so that a retry is not credited again."""

    class Type(models.TextChoices):
        VIEW = "view"
        PLAY = "play"

    # Unchecked, because the event can arrive before another process has written its list.
    list = models.ForeignKey(
        ShownList,
        models.DO_NOTHING,
        to_field="list_id",
        related_name="events",
        db_constraint=False,
        db_index=False,
    )
    film = models.BigIntegerField(help_text="Its id, which only tells the list's events apart.")
    type = models.CharField(max_length=4, choices=Type)
    received_at = models.DateTimeField()
    tallied = models.BooleanField(default=False, db_default=False)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["list", "film", "type"], name="one_event_per_list_item")
        ]
        indexes = [models.Index(fields=["id"], condition=Q(tallied=False), name="untallied_events")]

    def __str__(self) -> str:
        return f"a {self.type} from list {self.list_id}"


class ListCounts(models.Model):
    """How many lists were shown, and how many views and plays were credited to them."""

    lists = models.BigIntegerField(default=0)
    views = models.BigIntegerField(default=0)
    plays = models.BigIntegerField(default=0)

    class Meta:
        abstract = True


class ListDay(ListCounts):
    """The counts of the lists that one scenario showed on one day."""

    day = models.DateField()
    scenario = models.CharField(max_length=100, blank=True)
    films = models.BinaryField(default=bytes, help_text="The ids of those shown, compressed.")

    class Meta:
        verbose_name = verbose_name_plural = "list usage"
        constraints = [models.UniqueConstraint(fields=["day", "scenario"], name="one_list_day")]

    def __str__(self) -> str:
        return f"{self.scenario or 'no scenario'} on {self.day}"


class Participant(ListCounts):
    """The counts of the lists that one user was shown in an experiment."""

    experiment = models.ForeignKey(Experiment, models.CASCADE, related_name="participants")
    user = models.BigIntegerField(help_text="A digest of the user's id.")
    arm = models.CharField(max_length=1)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["user", "experiment"], name="one_participant")
        ]

    def __str__(self) -> str:
        return f"a user in arm {self.arm}"
