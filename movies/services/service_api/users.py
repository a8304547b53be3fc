"""A service's users and their ratings. A user exists from their first rating or event on."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from typing import Annotated, Literal, NamedTuple, Protocol, TypeVar

from django.db import transaction
from django.db.models import OuterRef, Subquery
from django.utils import timezone
from pydantic import PlainValidator
from typing_extensions import TypedDict

from movies.errors import InvalidInput, NotFound, UserError
from movies.models import Rater, Rating, Viewing
from movies.services.base import sql
from movies.services.base.records import Input
from movies.services.ratings import ratings, viewings
from movies.services.ratings.ratings import Change
from movies.services.service_api import bulk, ids, items
from movies.services.service_api.bulk import Id, Outcome
from movies.services.usage import tallies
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


class UserAndItem(Input):
    user: Id
    item: Id


class ServiceRating(UserAndItem):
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


class Merge(Input):
    visitor: Id
    """The id that someone had before they logged in."""
    user: Id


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


class _AboutPair(Protocol):
    @property
    def user(self) -> str: ...

    @property
    def item(self) -> str: ...


Row = TypeVar("Row", bound=_AboutPair)


def hold_rows(rows: Mapping[int, Row], outcome: Outcome) -> list[tuple[ratings.Pair, Row]]:
    """Return each row with its rater and film, which are held until the commit.

    Unknown users are added. A row is reported and left out if its item is unknown, or if another
    call deletes its user or item meanwhile.
    """
    film_of = ids.films_of(row.item for row in rows.values())
    rater_of = ids.add_users({row.user for row in rows.values() if row.item in film_of})
    rater_of, film_of = ids.hold(rater_of, film_of)
    held = []
    for place, row in rows.items():
        if row.item not in film_of:
            outcome.reject(place, ids.unknown_item(row.item))
        elif row.user not in rater_of:
            outcome.reject(place, _just_deleted(row.user))
        else:
            held.append(((rater_of[row.user], film_of[row.item]), row))
    return held


def rate(rows: Sequence[object], out_of: float = 5) -> Outcome:
    """Store ratings. Of two for one user and item, the one sent last wins."""

    def read(row: object) -> _Checked:
        rating = ServiceRating.parse(row)
        return _Checked(rating.user, rating.item, rating.half_stars(out_of), rating.rated_at)

    outcome = Outcome()
    checked = outcome.sift(rows, read)
    with transaction.atomic():
        held = hold_rows(checked, outcome)
        changes = [Change(*pair, row.half_stars, row.rated_at) for pair, row in held]
        before = ratings.apply(changes, undated_at=timezone.now())
    after = {(change.rater_id, change.movie_id): change.half_stars for change in changes}
    outcome.changed = sum(before.get(pair) != value for pair, value in after.items())
    return outcome


def unrate(rows: Sequence[object]) -> Outcome:
    """Remove ratings. One that is not there is not an error."""
    outcome = Outcome()
    pairs = outcome.sift(rows, UserAndItem.parse).values()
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
    """Delete users with their ratings, events and lists. A rebuild takes them out of the model."""
    outcome = Outcome()
    named = set(outcome.sift(users, bulk.read_id).values())
    rater_ids = sorted(ids.raters_of(named).values())
    outcome.changed = sum(map(ratings.delete_raters, sql.batches(rater_ids, DELETE_TOGETHER)))
    tallies.forget_users(named)
    return outcome


def merge(rows: Sequence[object]) -> Outcome:
    """Merge visitors into users, in order. A visitor of whom nothing is stored is no error."""
    outcome = Outcome()
    for place, row in outcome.sift(rows, Merge.parse).items():
        try:
            outcome.changed += _merge(row.visitor, row.user)
        except UserError as error:
            outcome.reject(place, error)
    return outcome


def _merge(visitor: str, user: str) -> bool:
    """Move a visitor's events and ratings to a user, and say whether there was such a visitor."""
    if visitor == user:
        raise InvalidInput("The visitor and the user are the same.")
    if (visitor_id := ids.raters_of([visitor]).get(visitor)) is None:
        return False
    with transaction.atomic():
        user_id = ids.add_users({user}).get(user, 0)
        existing = ratings.lock([visitor_id, user_id], ()).dataset_of
        if user_id not in existing:
            raise _just_deleted(user)
        if visitor_id not in existing:
            return False
        rated = Rating.objects.filter(rater=visitor_id)
        viewed = Viewing.objects.filter(rater=visitor_id).values_list("movie", flat=True)
        ratings.lock((), {*viewed, *rated.values_list("movie", flat=True)})
        # The user's own rating stands, since the visitor at a shared screen may be someone else.
        new = rated.exclude(movie__in=Rating.objects.filter(rater=user_id).values("movie"))
        changes = [Change(user_id, each.movie_id, each.half_stars, each.rated_at) for each in new]
        changes += [Change(visitor_id, each.movie_id, None) for each in rated]
        ratings.apply(changes)
        viewings.move(visitor_id, user_id)
        # Nothing is erased, so this needs no rebuild, unlike `ratings.delete_raters`.
        Rater.objects.filter(pk=visitor_id).delete()
    return True


def _just_deleted(user: str) -> NotFound:
    return NotFound(f"The user {user!r} has just been deleted.")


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
