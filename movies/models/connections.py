from django.db import models

from movies.models.films import Movie
from movies.models.imports import Import
from movies.models.ratings import Rater
from movies.models.site import new_token


class Status(models.Model):
    """How the last exchange with another service went."""

    problem = models.TextField(blank=True, help_text="Empty if the last try worked.")
    tried_at = models.DateTimeField("last tried", null=True, blank=True)
    worked_at = models.DateTimeField("last worked", null=True, blank=True)

    class Meta:
        abstract = True


class Server(Status):
    """Another service that staff have connected, such as the household's Jellyfin."""

    kind = models.CharField(max_length=20, help_text="A key of `connections.kinds.KINDS`.")
    name = models.CharField(max_length=100)
    url = models.CharField("address", max_length=500)
    browser_url = models.CharField("address for browsers", max_length=500, blank=True)
    remote_id = models.CharField(max_length=100, blank=True, help_text="The server's own id.")
    version = models.CharField(max_length=100, blank=True)
    sealed_token = models.TextField(blank=True, help_text="For a service with one key for all.")
    allows_log_in = models.BooleanField("its accounts may log in here", default=False)
    # The rest is for a service that takes requests.
    everyone_may_request = models.BooleanField(default=False)
    requesters = models.ManyToManyField(Rater, blank=True, related_name="+")
    choices = models.JSONField(default=dict, help_text="Each option's labels, by value.")
    options = models.JSONField(default=dict, help_text="The value chosen for each option.")

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint(fields=["kind", "url"], name="one_server_per_url")]

    def __str__(self) -> str:
        return self.name


class LibraryItem(models.Model):
    """One copy of a film on a media server. A server may hold several of the same film."""

    server = models.ForeignKey(Server, models.CASCADE, related_name="items", db_index=False)
    key = models.CharField(max_length=100, help_text="The server's id for it.")
    # Empty if it could be several films, or if staff have deleted its film, which then stays away.
    movie = models.ForeignKey(Movie, models.SET_NULL, null=True, related_name="library_items")
    poster = models.CharField(max_length=200, blank=True, help_text="The server's name for it.")
    version = models.CharField(max_length=32, help_text="Changes with the server's description.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["server", "key"], name="one_library_item")]

    def __str__(self) -> str:
        return f"item {self.key} of server {self.server_id}"


class Link(Status):
    """A member's own account on a server."""

    server = models.ForeignKey(Server, models.CASCADE, related_name="links")
    rater = models.ForeignKey(Rater, models.CASCADE, related_name="links", db_index=False)
    account_id = models.CharField(max_length=100, blank=True, help_text="Empty if not known.")
    account_name = models.CharField(max_length=100)
    sealed_token = models.TextField(blank=True)
    is_proven = models.BooleanField(
        default=False, help_text="The account itself agreed to the link, so it can log in here."
    )
    history = models.OneToOneField(
        Import, models.CASCADE, related_name="link", help_text="What the account has brought in."
    )

    playable = models.ManyToManyField(LibraryItem, related_name="links")
    playable_revision = models.CharField(max_length=32, default=new_token)
    rights = models.CharField(max_length=32, blank=True, help_text="Changes with what it may see.")
    listed_at = models.DateTimeField(null=True, help_text="When its whole library was last read.")
    short_since = models.DateTimeField(null=True, help_text="Since when many films are missing.")

    wants_playlist = models.BooleanField(default=False)
    playlist_id = models.CharField(max_length=100, blank=True)

    class Meta:
        ordering = ["id"]
        constraints = [
            models.UniqueConstraint(fields=["rater", "server"], name="one_link_per_server"),
            models.UniqueConstraint(
                fields=["server", "account_id"],
                condition=~models.Q(account_id=""),
                name="one_member_per_account",
            ),
        ]

    def __str__(self) -> str:
        return f"{self.account_name} on {self.server}"

    @property
    def trouble(self) -> str:
        """Why it is not syncing. A server has a problem only if none of its links is working."""
        return self.problem or self.server.problem


class FilmRequest(models.Model):
    """A film that has been asked for at Seerr or Radarr."""

    class State(models.TextChoices):
        WAITING = "waiting", "Request queued"
        REQUESTED = "requested"
        ARRIVED = "arrived"
        DECLINED = "declined", "Request declined"
        FAILED = "failed"

    movie = models.OneToOneField(Movie, models.CASCADE, related_name="request")
    server = models.ForeignKey(Server, models.CASCADE, related_name="requests")
    # Only for the limit on a member's requests. It is shown to nobody.
    rater = models.ForeignKey(Rater, models.SET_NULL, null=True, related_name="+")
    tmdb_id = models.PositiveIntegerField(null=True)
    state = models.CharField(max_length=10, choices=State, default=State.WAITING)
    problem = models.TextField(blank=True, help_text="Why it failed.")
    made_at = models.DateTimeField(auto_now_add=True)
    sent_at = models.DateTimeField(null=True)
    checked_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return f"request for film {self.movie_id}"
