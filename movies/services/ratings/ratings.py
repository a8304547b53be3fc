"""Writing and deleting ratings, with the tallies kept in step.

Every writer takes its locks in one order, so that no two can deadlock: raters, then films, then
tallies, and the site's row last. A writer may skip a step, but never go back to an earlier one.
"""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from django.db import connection, transaction
from django.db.models import F, Q
from django.utils import timezone

from movies.errors import NotFound
from movies.models import Contribution, Mark, Rater, Rating, Site, Tally, Viewing
from movies.services.base import sql
from movies.services.catalogue import films, snapshots
from movies.services.ratings import marks
from movies.stars import half_stars

Pair = tuple[int, int]  # a rater's id and a film's


@dataclass(frozen=True, slots=True)
class Change:
    rater_id: int
    movie_id: int
    half_stars: int | None  # None removes the rating
    rated_at: datetime | None = None


@dataclass(frozen=True)
class Locked:
    """The raters and films that `lock` found still there."""

    dataset_of: dict[int, int]  # by rater id
    movie_ids: set[int]


def rate(rater: Rater, movie_id: int, stars: object) -> float | None:
    """Give or change a rating, and return the stars that it replaced."""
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
    """Remove a rating, and return the stars that it had."""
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
    with transaction.atomic():
        locked = lock({rater_id for rater_id, _ in latest}, {movie_id for _, movie_id in latest})
        if any(rater_id not in locked.dataset_of for rater_id, _ in latest):
            raise NotFound("The user has been deleted.")
        rated = [pair for pair, change in latest.items() if change.half_stars]
        if any(movie_id not in locked.movie_ids for _, movie_id in rated):
            raise NotFound("A rated film has just been deleted, so no rating was stored.")
        before = _existing(list(latest))
        changed = _write(latest, before, locked.dataset_of, undated_at)
        if not keep_watchlist:
            marks.leave_watchlist(rated)
        if changed:
            Site.change(rating_changes=F("rating_changes") + changed)
    return before


def delete_rater(rater: Rater) -> None:
    delete_raters([rater.pk])


def delete_raters(rater_ids: Sequence[int]) -> int:
    """Delete raters with all that is theirs, and return how many were still there.

    This makes a rebuild due, which no gate holds back, and no older version can be activated again.
    """
    with transaction.atomic():
        dataset_of = _lock_raters(rater_ids)
        if not dataset_of:
            return 0
        rated = Rating.objects.filter(rater__in=dataset_of)
        contributions = Contribution.objects.filter(rater__in=dataset_of)
        marked = Mark.objects.filter(rater__in=dataset_of)
        viewed = Viewing.objects.filter(rater__in=dataset_of)
        others = (rows.values_list("movie") for rows in (contributions, marked, viewed))
        _hold_films(rated.values_list("movie", flat=True).union(*others))
        before = {
            (rater_id, movie_id): value
            for rater_id, movie_id, value in rated.values_list("rater", "movie", "half_stars")
        }
        _write({pair: Change(*pair, None) for pair in before}, before, dataset_of)
        contributions.erase()
        raters = Rater.objects.filter(pk__in=dataset_of)
        by_member = raters.members().exists()
        raters.delete()
        Site.note_erasure(by_member=by_member)
    return len(dataset_of)


def delete_of_films(dataset_name: str, movie_ids: Sequence[int]) -> None:
    """Delete one data set's ratings and viewings of these films.

    It locks no rater, so the caller may already hold the films. While they are locked, nobody else
    can be writing a rating of them.
    """
    with transaction.atomic():
        films.lock(movie_ids)
        removed = 0
        for batch in sql.batches(movie_ids):
            theirs = Q(movie__in=batch, rater__dataset__name=dataset_name)
            removed += Rating.objects.filter(theirs).delete()[0]
            removed += Viewing.objects.filter(theirs).delete()[0]
            Tally.objects.filter(movie__in=batch, dataset__name=dataset_name).delete()
        if removed:
            Site.change(rating_changes=F("rating_changes") + removed)


def lock(rater_ids: Collection[int], movie_ids: Collection[int]) -> Locked:
    """Keep these raters and films from being deleted until the commit, and say which still exist.

    Other writers for the same raters wait. Call it before `apply`, in the same transaction, to
    leave out the changes whose rater or film has gone, which would otherwise fail the whole batch.
    """
    dataset_of = _lock_raters(rater_ids)
    return Locked(dataset_of, _hold_films(movie_ids))


def _lock_raters(rater_ids: Collection[int]) -> dict[int, int]:
    """Lock those of the raters that exist, and return each one's data set."""
    dataset_of: dict[int, int] = {}
    # In plain SQL, because every event passes here.
    lock = " FOR NO KEY UPDATE" if connection.features.has_select_for_update else ""
    for batch in sql.batches(sorted(rater_ids)):
        query = f"SELECT id, dataset_id FROM movies_rater WHERE id IN ({sql.integers(batch)})"
        dataset_of.update(sql.rows(f"{query} ORDER BY id{lock}"))
    return dataset_of


def _hold_films(movie_ids: Iterable[int]) -> set[int]:
    """Return those of the films that exist, and hold them as a foreign key would."""
    # The ORM has no shared lock, and an exclusive one would make a film's raters queue.
    shared_lock = " FOR KEY SHARE" if connection.features.has_select_for_update else ""
    held: set[int] = set()
    for batch in sql.batches(sorted(movie_ids)):
        query = f"SELECT id FROM movies_movie WHERE id IN ({sql.integers(batch)}) ORDER BY id"
        held.update(movie_id for (movie_id,) in sql.rows(query + shared_lock))
    return held


def _existing(pairs: list[Pair]) -> dict[Pair, int]:
    """Return the half stars of those pairs that have a rating."""
    stored = {}
    for batch in sql.batches(pairs, 500):
        values = ", ".join(["(%s, %s)"] * len(batch))
        query = (
            f"SELECT rater_id, movie_id, half_stars FROM (VALUES {values}) AS wanted"
            " JOIN movies_rating ON rater_id = wanted.column1 AND movie_id = wanted.column2"
        )
        for rater_id, movie_id, value in sql.rows(query, [id for pair in batch for id in pair]):
            stored[rater_id, movie_id] = value
    return stored


def _write(
    changes: Mapping[Pair, Change],
    before: Mapping[Pair, int],
    dataset_of: Mapping[int, int],
    undated_at: datetime | None = None,
) -> int:
    """Write the ratings and their tallies, and return how many ratings now have other stars."""
    adapt = connection.ops.adapt_datetimefield_value
    writes, removals = [], []
    tallies: Counter[tuple[int, int, int]] = Counter()
    changed = 0
    for pair, change in changes.items():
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
    sql.execute_many("DELETE FROM movies_rating WHERE rater_id = %s AND movie_id = %s", removals)
    sql.execute_many(
        "INSERT INTO movies_tally (movie_id, dataset_id, half_stars, count)"
        " VALUES (%s, %s, %s, %s) ON CONFLICT (movie_id, dataset_id, half_stars)"
        " DO UPDATE SET count = movies_tally.count + excluded.count",
        # Sorted, so that every writer locks the tallies in the same order.
        sorted((*key, count) for key, count in tallies.items() if count),
    )
    return changed
