"""Writing ratings. Every change passes through `apply`, which keeps the tallies in step."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from django.db import connection, transaction
from django.db.models import F
from django.utils import timezone

from movies.errors import NotFound
from movies.models import Rater, Rating, Site
from movies.services.base import sql
from movies.services.catalogue import snapshots
from movies.services.ratings import marks
from movies.stars import half_stars

Pair = tuple[int, int]


@dataclass(frozen=True, slots=True)
class Change:
    rater_id: int
    movie_id: int
    half_stars: int | None  # None removes the rating
    rated_at: datetime | None = None


def rate(rater: Rater, movie_id: int, stars: object) -> float | None:
    """Give or change a rating. Returns the stars that it replaced."""
    return _set(rater, movie_id, half_stars(stars))


def rate_many(rater: Rater, stars_of: Mapping[int, float]) -> None:
    """Give ratings of known films, oldest first. Their dates keep that order."""
    start = timezone.now() - timedelta(microseconds=len(stars_of))
    apply(
        [
            Change(rater.pk, movie_id, half_stars(stars), start + timedelta(microseconds=place))
            for place, (movie_id, stars) in enumerate(stars_of.items())
        ]
    )


def unrate(rater: Rater, movie_id: int) -> float | None:
    return _set(rater, movie_id, None)


def _set(rater: Rater, movie_id: int, value: int | None) -> float | None:
    snapshots.current().catalogue.film(movie_id)
    before = apply([Change(rater.pk, movie_id, value, timezone.now())])
    return before[rater.pk, movie_id] / 2 if before else None


def apply(
    changes: Sequence[Change], *, undated_at: datetime | None = None, keep_watchlist: bool = False
) -> dict[Pair, int]:
    """Make all of the changes or none; the last for a rater and film wins.

    A change without a date gets `undated_at`, unless it repeats the rating that is there.
    A rated film leaves its rater's watchlist, unless `keep_watchlist` is set, as for an undo.
    Returns the half stars that each (rater, film) had before, where it had any.
    """
    latest = {(change.rater_id, change.movie_id): change for change in changes}
    adapt = connection.ops.adapt_datetimefield_value
    with transaction.atomic():
        dataset_of = _lock_raters({rater_id for rater_id, _ in latest})
        _hold_films(latest)
        before = _existing(list(latest))
        writes, removals = [], []
        tallies: Counter[tuple[int, int, int]] = Counter()
        changed = 0
        for pair, change in latest.items():
            old, new = before.get(pair), change.half_stars
            if new is not None and (new != old or change.rated_at):
                writes.append((*pair, new, adapt(change.rated_at or undated_at)))
            if new != old:
                changed += 1
                if old:
                    tallies[change.movie_id, dataset_of[change.rater_id], old] -= 1
                if new is None:
                    removals.append(pair)
                else:
                    tallies[change.movie_id, dataset_of[change.rater_id], new] += 1
        sql.execute_many(
            "INSERT INTO movies_rating (rater_id, movie_id, half_stars, rated_at)"
            " VALUES (%s, %s, %s, %s) ON CONFLICT (rater_id, movie_id)"
            " DO UPDATE SET half_stars = excluded.half_stars, rated_at = excluded.rated_at",
            writes,
        )
        sql.execute_many(
            "DELETE FROM movies_rating WHERE rater_id = %s AND movie_id = %s", removals
        )
        # In one order for everyone, so that two writers cannot deadlock.
        sql.execute_many(
            "INSERT INTO movies_tally (movie_id, dataset_id, half_stars, count)"
            " VALUES (%s, %s, %s, %s) ON CONFLICT (movie_id, dataset_id, half_stars)"
            " DO UPDATE SET count = movies_tally.count + excluded.count",
            sorted((*key, count) for key, count in tallies.items() if count),
        )
        if not keep_watchlist:
            marks.leave_watchlist(pair for pair, change in latest.items() if change.half_stars)
        if changed:
            Site.change(rating_changes=F("rating_changes") + changed)
    return before


def delete_rater(rater: Rater) -> None:
    """Delete a rater with all that is theirs. Their ratings leave the next model."""
    delete_raters([rater.pk])


def delete_raters(rater_ids: Sequence[int]) -> None:
    with transaction.atomic():
        _lock_raters(set(rater_ids))
        rated = Rating.objects.filter(rater__in=rater_ids).values_list("rater_id", "movie_id")
        apply([Change(*pair, None) for pair in rated])
        Rater.objects.filter(pk__in=rater_ids).delete()


def _lock_raters(rater_ids: set[int]) -> dict[int, int]:
    """Hold off other writers for these raters. Returns each one's data set."""
    dataset_of: dict[int, int] = {}
    for batch in sql.batches(sorted(rater_ids)):
        raters = Rater.objects.select_for_update(no_key=True).filter(pk__in=batch).order_by("pk")
        dataset_of.update(raters.values_list("pk", "dataset_id"))
    if len(dataset_of) < len(rater_ids):
        raise NotFound("The user has been deleted.")
    return dataset_of


def _hold_films(changes: Mapping[Pair, Change]) -> None:
    """What a foreign key would do: rated films exist, and none is deleted before the commit."""
    lock = " FOR KEY SHARE" if connection.features.has_select_for_update else ""
    gone = {change.movie_id for change in changes.values() if change.half_stars}
    for batch in sql.batches(sorted({movie_id for _, movie_id in changes})):
        places = ", ".join(["%s"] * len(batch))
        query = f"SELECT id FROM movies_movie WHERE id IN ({places}) ORDER BY id{lock}"
        gone.difference_update(id for (id,) in sql.rows(query, batch))
    if gone:
        raise NotFound("A rated film has just been deleted, so no rating was stored.")


def _existing(pairs: list[Pair]) -> dict[Pair, int]:
    found = {}
    for batch in sql.batches(pairs, 500):
        values = ", ".join(["(%s, %s)"] * len(batch))
        query = (
            f"SELECT rater_id, movie_id, half_stars FROM (VALUES {values}) AS wanted"
            " JOIN movies_rating ON rater_id = wanted.column1 AND movie_id = wanted.column2"
        )
        for rater_id, movie_id, value in sql.rows(query, [id for pair in batch for id in pair]):
            found[rater_id, movie_id] = value
    return found
