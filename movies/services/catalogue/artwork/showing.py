"""What pages and the API show of TMDB's artwork. Without a key that is nothing."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import timedelta

from django.conf import settings
from django.db import connection
from django.utils import timezone

from movies.models import Artwork
from movies.services.base import sql

# TMDB allows a copy to be kept for six months.
EXPIRES_AFTER = timedelta(days=175)


@dataclass(frozen=True)
class Art:
    poster: str  # an address, or empty
    large_poster: str
    plot: str


@dataclass(frozen=True)
class Notice:
    logo: str
    text: str = (
        "This website uses TMDB and the TMDB APIs but is not endorsed, certified, or otherwise"
        " approved by TMDB."
    )
    url: str = "https://www.themoviedb.org/"


def for_films(movie_ids: Iterable[int]) -> dict[int, Art]:
    """Return the artwork by film id, leaving out the films with neither a poster nor a plot."""
    if not settings.TMDB_KEY:
        return {}
    oldest = connection.ops.adapt_datetimefield_value(timezone.now() - EXPIRES_AFTER)
    return {
        movie_id: Art(_address("w342", path), _address("w500", path), plot)
        for batch in sql.batches(list(movie_ids))
        for movie_id, path, plot in sql.rows(
            "SELECT movie_id, poster_path, plot FROM movies_artwork"
            f" WHERE movie_id IN ({sql.placeholders(batch)}) AND fetched_at > %s",
            [*batch, oldest],
        )
        if path or plot
    }


def notice() -> Notice | None:
    """Return the credit that TMDB's terms require wherever its artwork may appear."""
    return Notice(settings.TMDB_LOGO_URL) if settings.TMDB_KEY else None


def forget_expired() -> None:
    Artwork.objects.filter(fetched_at__lte=timezone.now() - EXPIRES_AFTER).delete()


def _address(size: str, path: str) -> str:
    return f"{settings.TMDB_IMAGE_URL.rstrip('/')}/{size}{path}" if path else ""
