"""Writing matched rows to an account, and taking them back. Call both under `batches.locked`."""

from collections.abc import Iterable, Sequence

from django.db.models import QuerySet
from django.utils import timezone

from movies.models import Collection, Import, ImportChange, ImportRow, Mark
from movies.services.base import sql
from movies.services.imports import effects, storage
from movies.services.imports.effects import MARKS, Account
from movies.services.ratings import ratings
from movies.services.sharing import collections

Kind, Effect = ImportRow.Kind, ImportRow.Effect


def write(batch: Import, rows: Sequence[ImportRow], *, overwrite: bool = False) -> None:
    account = effects.account_of(batch.rater_id)
    effects.work_out(batch, rows, account, overwrite=overwrite)
    owned = dict(Collection.objects.filter(owner=batch.rater_id).values_list("name", "id"))
    now = timezone.now()
    changes = []
    for row in rows:
        if (film := row.film_id) is None:
            continue
        change = ImportChange(batch_id=batch.pk, kind=row.kind, movie_id=film, at=row.at)
        if row.kind == Kind.RATING:
            change.half_stars = row.half_stars
            change.half_stars_before, change.at_before = account.ratings.get(film, (None, None))
            # The same stars with a later date: without that date, an older file could win.
            later = row.at and (change.at_before is None or row.at > change.at_before)
            wanted = later if row.effect == Effect.SAME else row.effect != Effect.KEPT
        elif row.kind == Kind.COLLECTION:
            change.collection_id = owned.get(row.collection)  # it may have been deleted since
            wanted = row.effect == Effect.NEW and change.collection_id is not None
        else:
            change.at = row.at or now
            wanted = row.effect == Effect.NEW
        if wanted:
            changes.append(change)

    rater = batch.rater_id
    ratings.apply(
        [ratings.Change(rater, _film(c), c.half_stars, c.at) for c in _of(changes, Kind.RATING)]
    )
    marks = [
        Mark(rater_id=rater, movie_id=_film(c), kind=MARKS[c.kind], marked_at=c.at or now)
        for c in _of(changes, *MARKS)
    ]
    Mark.objects.bulk_create(marks, ignore_conflicts=True)
    for collection, films in _by_collection(changes).items():
        collections.add_films(collection, films)
    storage.insert(changes)


def revert(batch: Import, changes: Sequence[ImportChange]) -> list[ImportChange]:
    """Take changes back, except where the member has acted since. Returns those taken back."""
    account = effects.account_of(batch.rater_id)
    standing = [change for change in changes if _stands(change, account)]
    rater = batch.rater_id
    # Removed first, because a change without a date would not take the present date away.
    rated = _of(standing, Kind.RATING)
    ratings.apply([ratings.Change(rater, _film(c), None) for c in rated if not c.at_before])
    ratings.apply(
        [ratings.Change(rater, _film(c), c.half_stars_before, c.at_before) for c in rated]
    )
    for kind, mark in MARKS.items():
        for films in sql.batches([_film(change) for change in _of(standing, kind)]):
            Mark.objects.filter(rater=rater, kind=mark, movie__in=films).delete()
    for collection, listed in _by_collection(standing).items():
        collections.remove_films(collection, listed)

    _hand_on(_of(changes, Kind.RATING), ImportChange.objects.filter(batch__rater=rater))
    for ids in sql.batches([change.pk for change in changes]):
        ImportChange.objects.filter(pk__in=ids).delete()
    return standing


def _stands(change: ImportChange, account: Account) -> bool:
    if change.kind == Kind.RATING:
        return account.ratings.get(_film(change)) == (change.half_stars, change.at)
    if change.kind in MARKS:
        return account.marks.get((MARKS[change.kind], _film(change))) == change.at
    return True


def _hand_on(undone: list[ImportChange], everything: QuerySet[ImportChange]) -> None:
    """Where a later import replaced an undone rating, its own undo must not bring that back."""
    by_result = {(c.movie_id, c.half_stars, c.at): c for c in undone}
    heirs = []
    for later in everything.exclude(half_stars_before=None):
        earlier = by_result.get((later.movie_id, later.half_stars_before, later.at_before))
        if earlier and earlier.pk < later.pk:
            later.half_stars_before, later.at_before = earlier.half_stars_before, earlier.at_before
            heirs.append(later)
    ImportChange.objects.bulk_update(heirs, ["half_stars_before", "at_before"], batch_size=200)


def _of(changes: Iterable[ImportChange], *kinds: str) -> list[ImportChange]:
    return [change for change in changes if change.kind in kinds]


def _film(change: ImportChange) -> int:
    assert change.movie_id is not None
    return change.movie_id


def _by_collection(changes: Iterable[ImportChange]) -> dict[Collection, list[int]]:
    films: dict[int | None, list[int]] = {}
    for change in _of(changes, Kind.COLLECTION):
        films.setdefault(change.collection_id, []).append(_film(change))
    return {found: films[found.pk] for found in Collection.objects.filter(pk__in=films)}
