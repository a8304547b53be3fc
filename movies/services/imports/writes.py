"""Writing matched rows to an account, and taking them back. Call both under `batches.locked`."""

from collections.abc import Iterable, Sequence

from django.db.models import QuerySet
from django.utils import timezone

from movies.models import Collection, Import, ImportChange, ImportRow, Mark
from movies.services.base import sql
from movies.services.imports import effects, storage
from movies.services.imports.effects import MARKS, AccountContents
from movies.services.ratings import marks, ratings
from movies.services.sharing import collections

Kind, Effect = ImportRow.Kind, ImportRow.Effect
UNLISTED = ImportChange.UNLISTED


def write(batch: Import, rows: Sequence[ImportRow]) -> None:
    """Write what these rows change in the account, and record it for `revert`."""
    account = effects.account_of(batch.rater_id)
    effects.work_out(batch, rows, account)
    writing = [row for row in rows if row.effect in (Effect.NEW, Effect.REPLACES, Effect.REDATED)]
    collection_ids = _collections_for(batch, {row.collection for row in writing}, account)
    now, rater = timezone.now(), batch.rater_id
    changes = []
    for row in writing:
        change = ImportChange.blank()
        change.batch_id, change.kind, change.movie_id = batch.pk, row.kind, row.movie_id
        change.at = row.at or (now if row.kind in MARKS else None)
        if row.kind == Kind.RATING:
            change.half_stars = row.half_stars
            before = account.ratings.get(_film(change), (None, None))
            change.half_stars_before, change.at_before = before
        elif row.kind == Kind.COLLECTION:
            if row.collection not in collection_ids:
                continue  # the member has deleted it since the import
            change.collection_id = collection_ids[row.collection]
        changes.append(change)

    leaving = [(rater, row.movie_id) for row in writing if row.leaves_watchlist and row.movie_id]
    changes += [
        ImportChange(batch=batch, kind=UNLISTED, movie_id=entry.movie_id, at=entry.marked_at)
        for entry in marks.leave_watchlist(leaving)
    ]
    ratings.apply(
        [ratings.Change(rater, _film(c), c.half_stars, c.at) for c in _of(changes, Kind.RATING)],
        keep_watchlist=True,
    )
    marks.put_back(
        [_mark(rater, MARKS[c.kind], c, is_dated=c.at != now) for c in _of(changes, *MARKS)]
    )
    for collection, films in _by_collection(changes).items():
        collections.add_films(collection, films)
    storage.insert(changes)


def make_collection(batch: Import, name: str) -> Collection:
    """Make a private collection for an import's member. An undo removes it if it is empty."""
    collection = collections.create(batch.rater, name, exact=True)
    batch.changes.create(kind=Kind.COLLECTION, collection=collection)
    return collection


def revert(batch: Import, changes: Sequence[ImportChange]) -> list[ImportChange]:
    """Take changes back, except where the member has acted since. Returns those taken back.

    A film that one of them took off the watchlist goes back on it.
    """
    rater = batch.rater_id
    account = effects.account_of(rater)
    standing = [change for change in changes if _stands(change, account)]
    # Removed first, because a change without a date would not take the present date away.
    rated = _of(standing, Kind.RATING)
    ratings.apply([ratings.Change(rater, _film(c), None) for c in rated if not c.at_before])
    ratings.apply(
        [ratings.Change(rater, _film(c), c.half_stars_before, c.at_before) for c in rated],
        keep_watchlist=True,
    )
    for kind, mark in MARKS.items():
        marks.remove_many(rater, [_film(change) for change in _of(standing, kind)], mark)
    for collection, listed in _by_collection(standing).items():
        collections.remove_films(collection, listed)

    everything = ImportChange.objects.filter(batch__rater=rater)
    _hand_on(_of(changes, Kind.RATING), everything)
    spent = [*changes, *_relist(batch, standing), *_unlisted_since(changes, everything)]
    for ids in sql.batches([change.pk for change in spent]):
        ImportChange.objects.filter(pk__in=ids).delete()
    return standing


def _collections_for(batch: Import, names: set[str], account: AccountContents) -> dict[str, int]:
    """Return the id of the private collection that takes the films for each of a file's names."""
    owned = dict(Collection.objects.filter(owner=batch.rater_id).values_list("name", "id"))
    ids = {}
    for name in sorted(names & owned.keys()):
        private = account.private_name(name)
        if private not in owned:
            owned[private] = make_collection(batch, private).pk
        ids[name] = owned[private]
    return ids


def _relist(batch: Import, reverted: Sequence[ImportChange]) -> list[ImportChange]:
    """Put back the watchlist entries that these changes displaced, and return their records."""
    films = {change.movie_id for change in _of(reverted, *effects.ENDS_WATCHLIST)}
    unlisted = [c for c in batch.changes.filter(kind=UNLISTED) if c.movie_id in films]
    if unlisted:
        account = effects.account_of(batch.rater_id)
        wanted = [c for c in unlisted if not account.dealt_with_after(_film(c), batch.applied_at)]
        marks.put_back([_mark(batch.rater_id, Mark.Kind.WATCHLIST, change) for change in wanted])
    return unlisted


def _unlisted_since(
    undone: Sequence[ImportChange], everything: QuerySet[ImportChange]
) -> list[ImportChange]:
    """Return later imports' records of undone watchlist entries, which must not come back."""
    entries = {(change.movie_id, change.at) for change in _of(undone, Kind.WATCHLIST)}
    return [c for c in everything.filter(kind=UNLISTED) if (c.movie_id, c.at) in entries]


def _mark(rater_id: int, kind: str, change: ImportChange, *, is_dated: bool = True) -> Mark:
    at = change.at or timezone.now()
    return Mark(
        rater_id=rater_id, movie_id=_film(change), kind=kind, marked_at=at, is_dated=is_dated
    )


def _stands(change: ImportChange, account: AccountContents) -> bool:
    """Say whether the account still holds what this change wrote."""
    if change.kind == Kind.RATING:
        return account.ratings.get(_film(change)) == (change.half_stars, change.at)
    if change.kind in MARKS:
        return account.marks.get((MARKS[change.kind], _film(change))) == change.at
    return True


def _hand_on(undone: list[ImportChange], everything: QuerySet[ImportChange]) -> None:
    """Give later imports the value from before each undone rating that they replaced.

    Otherwise their own undo would bring the undone rating back.
    """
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
    return {each: films[each.pk] for each in Collection.objects.filter(pk__in=films)}
