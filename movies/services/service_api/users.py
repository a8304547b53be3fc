"""A service's users and their ratings. A user exists from their first rating on."""

from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from typing import Annotated, Literal, NamedTuple

from django.db import transaction
from django.db.models import OuterRef, Subquery
from django.utils import timezone
from pydantic import PlainValidator
from typing_extensions import TypedDict

from movies.errors import InvalidInput, NotFound
from movies.models import Rating
from movies.services.base import sql
from movies.services.base.records import Input
from movies.services.ratings import ratings
from movies.services.ratings.ratings import Change
from movies.services.service_api import bulk, ids, items
from movies.services.service_api.bulk import Id, Outcome
from movies.stars import THUMB_DOWN, THUMB_UP, from_scale

EARLIEST = datetime(1970, 1, 1, tzinfo=UTC)
CLOCK_SLACK = timedelta(days=2)
# Users deleted in one transaction: few enough that other writers hardly wait.
DELETE_TOGETHER = 100


def _read_moment(value: object) -> datetime:
    with suppress(ValueError):
        if EARLIEST <= (moment := bulk.read_moment(value)) <= timezone.now() + CLOCK_SLACK:
            return moment
    raise ValueError("It must be a time from 1970 until now, in ISO 8601 or Unix seconds.")


Moment = Annotated[datetime, PlainValidator(_read_moment, json_schema_input_type=datetime | float)]


class Pair(Input):
    user: Id
    item: Id


class ServiceRating(Pair):
    """Give exactly one of stars, thumb and like."""

    stars: float | None = None
    thumb: Literal["up", "down"] | None = None
    like: bool | None = None
    """Only true."""
    rated_at: Moment | None = None
    """ISO 8601 or Unix seconds. By default it is now."""

    def half_stars(self, out_of: float) -> int:
        if (self.stars, self.thumb, self.like).count(None) != 2:
            raise InvalidInput("Give exactly one of stars, thumb and like.")
        if self.like is False:
            raise InvalidInput(
                "like must be true. Send a thumb for a dislike, and delete a like that was taken"
                " back."
            )
        if self.stars is not None:
            return from_scale(self.stars, out_of)
        return THUMB_DOWN if self.thumb == "down" else THUMB_UP


class StoredRating(TypedDict):
    item: str
    stars: float
    """As stored, from 0.5 to 5."""
    rated_at: datetime | None


class _Checked(NamedTuple):
    user: str
    item: str
    half_stars: int
    rated_at: datetime | None


def rate(rows: Sequence[object], out_of: float = 5) -> Outcome:
    """Store ratings. Of two for one user and item, the one sent last wins.

    A row whose user or item another call deletes meanwhile is reported, and the others go in.
    """

    def read(row: object) -> _Checked:
        rating = ServiceRating.parse(row)
        return _Checked(rating.user, rating.item, rating.half_stars(out_of), rating.rated_at)

    outcome, changes = Outcome(), []
    checked = outcome.sift(rows, read)
    with transaction.atomic():
        film_of = ids.films_of(row.item for row in checked.values())
        rater_of = ids.add_users({row.user for row in checked.values() if row.item in film_of})
        rater_of, film_of = ids.hold(rater_of, film_of)
        for place, (user, item, half_stars, rated_at) in checked.items():
            if item not in film_of:
                outcome.reject(place, ids.unknown_item(item))
            elif user not in rater_of:
                outcome.reject(place, NotFound(f"The user {user!r} has just been deleted."))
            else:
                changes.append(Change(rater_of[user], film_of[item], half_stars, rated_at))
        before = ratings.apply(changes, undated_at=timezone.now())
    after = {(change.rater_id, change.movie_id): change.half_stars for change in changes}
    outcome.changed = sum(before.get(pair) != value for pair, value in after.items())
    return outcome


def unrate(rows: Sequence[object]) -> Outcome:
    """Remove ratings. One that is not there is not an error."""
    outcome = Outcome()
    pairs = outcome.sift(rows, Pair.parse).values()
    with transaction.atomic():
        rater_of, film_of = ids.hold(
            ids.raters_of(pair.user for pair in pairs), ids.films_of(pair.item for pair in pairs)
        )
        removals = [
            Change(rater_of[pair.user], film_of[pair.item], None)
            for pair in pairs
            if pair.user in rater_of and pair.item in film_of
        ]
        outcome.changed = len(ratings.apply(removals))
    return outcome


def delete(users: Sequence[object]) -> Outcome:
    """Delete users with their ratings, which leave the next model."""
    outcome = Outcome()
    rater_ids = sorted(ids.raters_of(outcome.sift(users, bulk.read_id).values()).values())
    outcome.changed = sum(map(ratings.delete_raters, sql.batches(rater_ids, DELETE_TOGETHER)))
    return outcome


def ratings_of(user: str) -> list[StoredRating]:
    """Return a user's ratings of the service's items, oldest first."""
    item_id = Subquery(items.listed().filter(movie=OuterRef("movie_id")).values("key")[:1])
    theirs = Rating.objects.filter(rater__in=ids.raters_of([user]).values()).annotate(item=item_id)
    rows = theirs.order_by("rated_at", "id").values_list("item", "half_stars", "rated_at")
    return [
        {"item": item, "stars": half_stars / 2, "rated_at": rated_at}
        for item, half_stars, rated_at in rows
        if item is not None
    ]
