"""Making a media server's description of a film fit for the catalogue.

People edit these by hand, so one value that cannot be right is left out and stops nothing.
"""

from collections.abc import Iterable
from datetime import UTC, datetime, timedelta

from movies.formats.facts import MAX_LENGTHS, MAX_NAME_LENGTH, NUMBER_RANGES, Facts
from movies.stars import from_scale


def facts(
    directors: Iterable[str],
    writers: Iterable[str],
    cast: Iterable[str],
    plot: str | None,
    age_rating: str | None,
    seconds: float,
) -> Facts:
    """Return the facts that a server does give. What it leaves blank, others may fill in."""
    minutes, (shortest, longest) = round(seconds / 60), NUMBER_RANGES["runtime"]
    rating = (age_rating or "").rpartition("/")[2].upper()  # Plex writes "gb/15"
    return Facts(
        directors=_names(directors),
        writers=_names(writers),
        cast=_names(cast),
        plot=(plot or "").strip()[: MAX_LENGTHS["plot"]] or None,
        age_rating=rating if 0 < len(rating) <= MAX_LENGTHS["age_rating"] else None,
        runtime=minutes if shortest <= minutes <= longest else None,
    )


def half_stars(out_of_ten: float | None) -> int | None:
    """Return a rating out of ten as half stars. Servers write zero or less for no rating."""
    return from_scale(out_of_ten, 10) if out_of_ten and 0 < out_of_ten <= 10 else None


def moment(at: datetime | None) -> datetime | None:
    """Return a time with its zone, unless it is a server's way to say "never", or in the future."""
    if at is None or at.year <= 1970:
        return None
    at = at.replace(tzinfo=at.tzinfo or UTC)
    return at if at < datetime.now(UTC) + timedelta(days=2) else None


def _names(names: Iterable[str]) -> tuple[str, ...] | None:
    return tuple(name for name in names if 0 < len(name.strip()) <= MAX_NAME_LENGTH) or None
