"""What `serve` has to do before it opens the port."""

from django.conf import settings
from django.utils.crypto import salted_hmac

from movies.models import Movie, Site, UpdateState
from movies.services.builds import versions


def needs_demo() -> bool:
    return not Movie.objects.exists()


def needs_model() -> bool:
    return versions.active() is None and Movie.objects.exists()


def needs_setup() -> bool:
    """Say whether to point to the set-up page, which is so until an update has been asked for."""
    return not settings.API_ONLY and UpdateState.load().is_weekly is None


def agree_on_secret_key() -> bool:
    """Note this host's key in the database, and return False if another one was there."""
    mine = salted_hmac("secret key", "", algorithm="sha256").hexdigest()
    before = Site.load().secret_key_digest
    Site.change(secret_key_digest=mine)
    return before in {"", mine}
