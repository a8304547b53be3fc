"""The rating scale. Ratings are stored as half stars, 1 to 10."""

import math

from movies.errors import InvalidInput

HALF_STARS = range(1, 11)
LIKED = 4.0
DISLIKED = 2.5
THUMB_UP = 10
THUMB_DOWN = 2


def half_stars(stars: object) -> int:
    """Turn stars as a person gives them, a number or its text, into half stars."""
    try:
        doubled = float(str(stars)) * 2  # by way of text, so that True is no number
    except ValueError:
        doubled = math.nan
    if doubled not in HALF_STARS:
        raise InvalidInput(f"Stars must be 0.5 to 5 in steps of 0.5, not {str(stars)[:40]!r}.")
    return int(doubled)


def from_scale(value: float, maximum: float) -> int:
    """Return the half stars for a value out of `maximum`, rounded half up and at least one."""
    if not 0 <= value <= maximum:
        raise InvalidInput(f"The rating {value:g} is outside the scale of 0 to {maximum:g}.")
    # The nudge keeps an exact half, such as 0.35 out of 1, from falling short in binary.
    return max(1, math.floor(10 * value / maximum + 0.5 + 1e-9))


def on_scale(score: float) -> float | None:
    """Return a prediction as it is shown: clamped to the scale, or None if there is none."""
    return None if math.isnan(score) else min(5.0, max(0.5, float(score)))
