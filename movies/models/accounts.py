from django.conf import settings
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models


class Invitation(models.Model):
    """A link that lets people sign up. Only its hash is kept."""

    digest = models.CharField(max_length=64, unique=True)
    note = models.CharField(max_length=100, blank=True, help_text="Who it is for.")
    places = models.PositiveIntegerField(
        default=1,
        validators=[MinValueValidator(1), MaxValueValidator(1000)],
        help_text="How many more people can sign up with the link.",
    )
    makes_admin = models.BooleanField(default=False)
    created_by = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+"
    )
    expires_at = models.DateTimeField()

    new_path = ""  # the link, known only to the request that made it

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return self.note or f"invitation {self.pk}"


class Attempt(models.Model):
    """One try that counts against a limit. It is a row so that limits hold with the cache down."""

    key = models.CharField(max_length=64, db_index=True)
    expires_at = models.DateTimeField()

    def __str__(self) -> str:
        return f"attempt {self.pk}"


class SentForm(models.Model):
    """A form that is being acted on, or has been. See `services.base.sent_forms`."""

    digest = models.CharField(max_length=64, unique=True)
    page = models.CharField(max_length=64, db_index=True)
    sent_at = models.DateTimeField(auto_now_add=True)
    answered_at = models.DateTimeField(null=True)
    answer = models.BinaryField(null=True, help_text="Encrypted.")

    def __str__(self) -> str:
        return f"sent form {self.pk}"
