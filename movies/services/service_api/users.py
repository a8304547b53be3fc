"""A service's users and their ratings. A user exists from their first rating on."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from typing import Any

from django.db import transaction
from django.db.models import OuterRef, QuerySet, Subquery
from django.utils import timezone

from movies.errors import InvalidInput
from movies.models import Rating
from movies.services.base import sql
from movies.services.ratings import ratings
from movies.services.ratings.ratings import Change
from movies.services.service_api import bulk, ids, items
from movies.services.service_api.bulk import Outcome
from movies.stars import THUMB_DOWN, THUMB_UP, from_scale

KINDS = ("stars", "thumb", "like")
FIELDS = ("user", "item", *KINDS, "rated_at")
THUMBS = {"up": THUMB_UP, "down": THUMB_DOWN}
EARLIEST = datetime(1970, 1, 1, tzinfo=UTC)
CLOCK_SLACK = timedelta(days=2)
# Users deleted in one transaction: few enough that other writers hardly wait.
DELETE_TOGETHER = 100


def rate(rows: Sequence[Any], out_of: float = 5) -> Outcome:
    """Store ratings. Of two for one user and item, the one sent last wins."""
    outcome, now = Outcome(), timezone.now()
    named = (row.get("item", "") for row in rows[: bulk.MAX_ROWS] if isinstance(row, dict))
    film_of = ids.films_of(item for item in named if bulk.is_text(item))

    def read(row: Any) -> tuple[str, int, int, datetime | None]:
        user, item = _pair(row, FIELDS)
        value, moment = _half_stars(row, out_of), _moment(row.get("rated_at"), now)
        if item not in film_of:
            raise ids.unknown_item(item)
        return user, film_of[item], value, moment

    if good := outcome.sift(rows, read):
        with transaction.atomic():
            rater_of = ids.add_users({row[0] for row in good})
            changes = [Change(rater_of[user], *rest) for user, *rest in good]  # type: ignore[arg-type]
            before = ratings.apply(changes, undated_at=now)
        after = {(each.rater_id, each.movie_id): each.half_stars for each in changes}
        outcome.changed = sum(before.get(pair) != value for pair, value in after.items())
    return outcome


def unrate(rows: Sequence[Any]) -> Outcome:
    """Remove ratings. One that is not there is not an error."""
    outcome = Outcome()
    pairs = outcome.sift(rows, lambda row: _pair(row, ("user", "item")))
    rater_of = ids.raters_of(user for user, _ in pairs)
    film_of = ids.films_of(item for _, item in pairs)
    known = [(user, item) for user, item in pairs if user in rater_of and item in film_of]
    before = ratings.apply([Change(rater_of[user], film_of[item], None) for user, item in known])
    outcome.changed = len(before)
    return outcome


def delete(users: Sequence[object]) -> Outcome:
    """Delete users with their ratings, which leave the next model."""
    outcome = Outcome()
    rater_ids = sorted(ids.raters_of(outcome.sift(users, bulk.text)).values())
    for batch in sql.batches(rater_ids, DELETE_TOGETHER):
        ratings.delete_raters(batch)
    outcome.changed = len(rater_ids)
    return outcome


def ratings_of(user: str) -> QuerySet[Rating]:
    """Oldest first, each with its `item`."""
    item = Subquery(items.listed().filter(movie=OuterRef("movie_id")).values("key")[:1])
    found = Rating.objects.filter(rater__in=ids.raters_of([user]).values())
    return found.annotate(item=item).filter(item__isnull=False).order_by("rated_at", "id")


def _pair(row: object, names: Sequence[str]) -> tuple[str, str]:
    values = bulk.record(row, names)
    return bulk.text(values.get("user"), "user"), bulk.text(values.get("item"), "item")


def _half_stars(row: Mapping[str, Any], out_of: float) -> int:
    given = [kind for kind in KINDS if row.get(kind) is not None]
    if len(given) != 1:
        raise InvalidInput("Give exactly one of stars, thumb and like.")
    value = row[given[0]]
    match given[0], value:
        case "stars", _ if type(value) in (int, float):
            return from_scale(value, out_of)
        case "thumb", "up" | "down":
            return THUMBS[value]
        case "like", True:
            return THUMB_UP
    expected = {
        "stars": "a number",
        "thumb": '"up" or "down"',
        "like": "true (send a thumb for a dislike, and delete a like that was taken back)",
    }[given[0]]
    raise InvalidInput(f"{given[0]} must be {expected}, not {bulk.shown(value)}.")


def _moment(value: Any, now: datetime) -> datetime | None:
    if value is None:
        return None
    moment = None
    with suppress(ValueError, OverflowError, OSError):
        if isinstance(value, str):
            moment = datetime.fromisoformat(value)
            moment = moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)
        elif type(value) in (int, float):
            moment = datetime.fromtimestamp(value, UTC)
    if moment is None or moment.tzinfo is not UTC or not EARLIEST <= moment <= now + CLOCK_SLACK:
        raise InvalidInput(
            "rated_at must be a time from 1970 until now, in ISO 8601 or Unix seconds,"
            f" not {bulk.shown(value)}."
        )
    return moment
