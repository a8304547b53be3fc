import secrets

from django.db import models, transaction


def new_token() -> str:
    return secrets.token_urlsafe(16)


class Site(models.Model):
    """The single row through which every process learns what has changed."""

    active_version = models.ForeignKey("ModelVersion", models.PROTECT, null=True, related_name="+")
    # Random, not counted: after a restore, a number could name other data in a cache.
    films_revision = models.CharField(max_length=32, default=new_token)
    crowd_revision = models.CharField(max_length=32, default=new_token)
    # How many ratings and watches, and how many films' facts, have ever changed.
    rating_changes = models.BigIntegerField(default=0)
    fact_changes = models.BigIntegerField(default=0, db_default=0)
    # How often a rater was deleted, or a member took back their choice to count alone.
    erasures = models.BigIntegerField(default=0, db_default=0)
    # What `erasures` stood at after the latest one that was a member's.
    last_member_erasure = models.BigIntegerField(default=0, db_default=0)
    next_movie_id = models.BigIntegerField(default=10**9)
    members_add_films = models.BooleanField(default=True, db_default=True)
    worker_seen_at = models.DateTimeField(null=True)
    secret_key_digest = models.CharField(max_length=64, blank=True)

    def __str__(self) -> str:
        return "site"

    @classmethod
    def load(cls) -> "Site":
        return cls.objects.get_or_create(pk=1)[0]

    @classmethod
    def change(cls, **values: object) -> None:
        if not cls.objects.filter(pk=1).update(**values):
            cls.load()
            cls.objects.filter(pk=1).update(**values)

    @classmethod
    def note_erasure(cls, *, by_member: bool) -> None:
        count = models.F("erasures") + 1
        cls.change(erasures=count, **({"last_member_erasure": count} if by_member else {}))

    @classmethod
    def add_on_commit(cls, counter: str, amount: int) -> None:
        """Raise a counter after the caller's transaction, which may thus go on taking locks."""
        if amount:
            change = {counter: models.F(counter) + amount}
            transaction.on_commit(lambda: cls.change(**change), robust=True)
