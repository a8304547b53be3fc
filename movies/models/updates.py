from django.db import models


class UpdateState(models.Model):
    """The single row that says whether the catalogue is kept up to date, and how far that is."""

    is_weekly = models.BooleanField(null=True)  # empty until an update is first asked for
    # The search for recent films goes back in time, so it moves `unlisted_until` down to
    # `unlisted_from`. Both are empty once the whole update has succeeded.
    listed_on = models.DateField(null=True)
    unlisted_from = models.DateField(null=True)
    unlisted_until = models.DateField(null=True)
    has_unannounced_changes = models.BooleanField(default=False)
    pauses = models.JSONField(
        default=dict, help_text="For each source, the Unix time before which it wants no call."
    )

    def __str__(self) -> str:
        return "catalogue updates"

    @classmethod
    def load(cls) -> "UpdateState":
        return cls.objects.filter(pk=1).first() or cls(pk=1)

    @classmethod
    def change(cls, **values: object) -> None:
        cls.objects.update_or_create(pk=1, defaults=values)


class Lookup(models.Model):
    """What came of asking Wikidata about one film, and when to ask again."""

    # The row outlives its film, so that an update does not bring back a film that staff deleted.
    movie = models.OneToOneField("Movie", models.SET_NULL, null=True, related_name="lookup")
    clues = models.TextField(help_text="The ids, or the title and year, that it was sought by.")
    item = models.CharField(max_length=20, blank=True, db_index=True)
    sitelinks = models.PositiveIntegerField(default=0)
    article = models.CharField(max_length=300, blank=True, help_text="In English Wikipedia.")
    needs_plot = models.BooleanField(default=False, db_index=True)
    due_at = models.DateTimeField()

    def __str__(self) -> str:
        return f"lookup of film {self.movie_id}"
