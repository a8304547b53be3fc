from django.db import models

from movies.models.films import Movie
from movies.models.jobs import Job


class ModelVersion(models.Model):
    """One build of every method. It never changes once it is whole."""

    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="versions")
    created_at = models.DateTimeField(auto_now_add=True)
    whole = models.BooleanField(default=False)
    format = models.PositiveIntegerField()
    held_because = models.CharField(max_length=300, blank=True)

    ratings = models.BigIntegerField()
    member_ratings = models.BigIntegerField(default=0, help_text="Those among them by members.")
    watches = models.BigIntegerField(default=0, db_default=0)
    raters = models.BigIntegerField()
    films = models.BigIntegerField()
    has_stars = models.BooleanField(default=True)
    validation = models.FloatField(null=True)
    build_seconds = models.FloatField(default=0)

    # The site's counters when the data was read.
    rating_changes = models.BigIntegerField()
    erasures = models.BigIntegerField(default=0)
    fact_changes = models.BigIntegerField(default=0, db_default=0)
    last_rating_id = models.BigIntegerField(default=0, db_default=0)
    films_revision = models.CharField(max_length=32)

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return f"version {self.pk}"


class LiveTrend(models.Model):
    """The ratings and watches that came after a version's build, summed up by film and day."""

    version = models.OneToOneField(ModelVersion, models.CASCADE, related_name="live_trend")
    activity = models.BinaryField(default=b"", help_text="See `services.builds.live_trend`.")
    revision = models.CharField(max_length=64, blank=True, help_text="The activity's SHA-256.")
    due_at = models.DateTimeField(help_text="When a worker next brings it up to date.")

    def __str__(self) -> str:
        return f"the live trend of version {self.version_id}"


class MemberTally(models.Model):
    """How many of the members' ratings in a version gave a film this value."""

    version = models.ForeignKey(ModelVersion, models.CASCADE, related_name="member_tallies")
    # Unchecked, because a film may be deleted while a version is being built.
    movie = models.ForeignKey(
        Movie, models.CASCADE, related_name="member_tallies", db_constraint=False
    )
    half_stars = models.SmallIntegerField()
    count = models.IntegerField()

    def __str__(self) -> str:
        return f"{self.count} x {self.half_stars / 2:g} stars for film {self.movie_id}"


class Artifact(models.Model):
    """One method's model file."""

    version = models.ForeignKey(ModelVersion, models.CASCADE, related_name="artifacts")
    method = models.CharField(max_length=20)
    sha256 = models.CharField(max_length=64)
    size = models.BigIntegerField()
    info = models.JSONField(default=dict)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["version", "method"], name="one_artifact_per_method")
        ]

    def __str__(self) -> str:
        return f"{self.method}, version {self.version_id}"


class Chunk(models.Model):
    """A piece of a model file."""

    artifact = models.ForeignKey(Artifact, models.CASCADE, related_name="chunks", db_index=False)
    number = models.PositiveIntegerField()
    data = models.BinaryField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["artifact", "number"], name="one_chunk")]

    def __str__(self) -> str:
        return f"chunk {self.number} of artifact {self.artifact_id}"
