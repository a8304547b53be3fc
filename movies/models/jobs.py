from collections.abc import Mapping

from django.db import models
from django.db.models import Q

# A job's parameters or result.
JsonObject = Mapping[str, object]


class Job(models.Model):
    """Background work. The row is the truth; a Celery message only wakes a worker."""

    class State(models.TextChoices):
        QUEUED = "queued"
        RUNNING = "running"
        SUCCEEDED = "succeeded"
        FAILED = "failed"
        CANCELLED = "cancelled"

    LIVE = (State.QUEUED, State.RUNNING)
    UNSUCCESSFUL = (State.FAILED, State.CANCELLED)

    kind = models.CharField(max_length=20)
    key = models.CharField(max_length=200, help_text="Jobs with one key run one at a time.")
    params = models.JSONField(default=dict, blank=True)
    automatic = models.BooleanField(default=False)
    state = models.CharField(max_length=10, choices=State, default=State.QUEUED, db_index=True)
    stage = models.CharField(max_length=200, blank=True)
    progress = models.FloatField(default=0)
    result = models.JSONField(default=dict, blank=True)
    error = models.TextField(blank=True)
    committed = models.BooleanField(
        default=False, help_text="It has passed the point of no return, and cannot be cancelled."
    )
    attempts = models.PositiveSmallIntegerField(default=0)
    losses = models.PositiveSmallIntegerField(default=0, help_text="Attempts that were cut short.")
    created_at = models.DateTimeField(auto_now_add=True)
    sent_at = models.DateTimeField(null=True)
    started_at = models.DateTimeField(null=True)
    lease_until = models.DateTimeField(null=True)
    finished_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ["-id"]
        constraints = [
            models.UniqueConstraint(
                fields=["key", "state"],
                condition=Q(state__in=["queued", "running"]),
                name="one_queued_and_one_running_job_per_key",
            )
        ]

    def __str__(self) -> str:
        return f"{self.kind} {self.pk}"

    @property
    def is_live(self) -> bool:
        return self.state in self.LIVE

    @property
    def can_be_cancelled(self) -> bool:
        return self.is_live and not self.committed


class JobPart(models.Model):
    """A piece of one stage of a job, which any worker can make."""

    job = models.ForeignKey(Job, models.CASCADE, related_name="parts", db_index=False)
    stage = models.CharField(max_length=20)
    number = models.PositiveIntegerField()
    params = models.JSONField(default=dict)
    attempts = models.PositiveSmallIntegerField(default=0)
    lease_until = models.DateTimeField(null=True)
    result = models.JSONField(default=dict)
    data = models.BinaryField(null=True, help_text="Empty until the part is made.")

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["job", "stage", "number"], name="one_job_part")
        ]

    def __str__(self) -> str:
        return f"part {self.number} of job {self.job_id}"
