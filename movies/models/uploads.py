from django.db import models

from movies.models.ratings import Dataset


class UploadPiece(models.Model):
    """Part of an uploaded data set's file, on its way to a worker."""

    token = models.CharField(max_length=32, db_index=True)
    file = models.PositiveSmallIntegerField()
    name = models.CharField(max_length=200)
    created_at = models.DateTimeField(auto_now_add=True)
    data = models.BinaryField()

    def __str__(self) -> str:
        return f"piece {self.pk} of {self.name}"


class PendingFacts(models.Model):
    """Some of a data set's facts, which wait to be written until its films are in the catalogue."""

    dataset = models.ForeignKey(Dataset, models.CASCADE, null=True, help_text="Empty once due.")
    origin = models.CharField(max_length=64)
    values = models.JSONField(help_text="Each film's facts by name, by the film's id.")

    def __str__(self) -> str:
        return f"facts from {self.origin}"
