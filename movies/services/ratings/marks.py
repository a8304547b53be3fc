"""What a member says of a film without stars: on the watchlist, seen, or not interesting.

The watchlist holds the films that someone still means to see. So a film leaves it at the moment
when it is rated, seen or hidden. It can be saved again afterwards, to be watched once more.
"""

from collections.abc import Iterable, Sequence

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet

from movies.models import Mark, Rater, Rating, Site
from movies.services.base import sql
from movies.services.base.inputs import check_choice
from movies.services.catalogue import snapshots

WATCHLIST, SEEN = Mark.Kind.WATCHLIST.value, Mark.Kind.SEEN.value


def add(rater: Rater, movie_id: int, kind: str) -> None:
    _check(movie_id, kind)
    add_many([Mark(rater=rater, movie_id=movie_id, kind=kind)])


def add_many(marks: Sequence[Mark]) -> list[Mark]:
    """Store new marks, and return the watchlist entries that they displaced.

    A film that these same marks put on the watchlist stays there.
    """
    with transaction.atomic():
        displaced = leave_watchlist(
            {(mark.rater_id, mark.movie_id) for mark in marks if mark.kind != WATCHLIST}
            - {(mark.rater_id, mark.movie_id) for mark in marks if mark.kind == WATCHLIST}
        )
        put_back(marks)
    return displaced


def leave_watchlist(raters_and_films: Iterable[tuple[int, int]]) -> list[Mark]:
    """Take films off their raters' watchlists, and return the entries, for `put_back`."""
    pairs, leaving = set(raters_and_films), []
    for rater_ids in sql.batches(sorted({rater_id for rater_id, _ in pairs})):
        entries = Mark.objects.filter(rater__in=rater_ids, kind=WATCHLIST)
        leaving += [
            Mark(pk=pk, rater_id=rater_id, movie_id=movie_id, kind=WATCHLIST, marked_at=marked_at)
            for pk, rater_id, movie_id, marked_at in entries.values_list(
                "pk", "rater", "movie", "marked_at"
            )
            if (rater_id, movie_id) in pairs
        ]
    for ids in sql.batches([entry.pk for entry in leaving]):
        Mark.objects.filter(pk__in=ids).delete()
    return leaving


def put_back(marks: Sequence[Mark]) -> None:
    """Store marks with their dates, and change nothing else. This is what an undo needs."""
    watchers = {mark.rater_id for mark in marks if mark.kind == SEEN}
    watches = Mark.objects.filter(rater__in=watchers, kind=SEEN)
    before = watches.count()
    Mark.objects.bulk_create(marks, ignore_conflicts=True)
    _note_watch_changes(abs(watches.count() - before))


def remove(rater: Rater, movie_id: int, kind: str) -> None:
    _check(movie_id, kind)
    remove_many(rater.pk, [movie_id], kind)


def remove_many(rater_id: int, movie_ids: Sequence[int], kind: str) -> None:
    for batch in sql.batches(movie_ids):
        removed, _ = Mark.objects.filter(rater=rater_id, kind=kind, movie__in=batch).delete()
        if kind == SEEN:
            _note_watch_changes(removed)


def film_ids(rater: Rater, kind: str) -> list[int]:
    """Return the films with this mark, newest first."""
    marks = Mark.objects.filter(rater=rater, kind=check_kind(kind))
    return list(marks.order_by("-marked_at", "-id").values_list("movie_id", flat=True))


def overtaken(rater: Rater) -> QuerySet[Mark]:
    """Return the watchlist entries whose film was rated, seen or hidden after it was saved.

    Older versions of the site kept such entries, and an upgrade or an import of their exports
    deletes nothing. The watchlist page offers to take them off.
    """
    same_film = Q(rater=rater, movie=OuterRef("movie"))
    rated = Rating.objects.filter(same_film, rated_at__gt=OuterRef("marked_at"))
    marked = Mark.objects.filter(same_film, marked_at__gt=OuterRef("marked_at"))
    return rater.marks.filter(Exists(rated) | Exists(marked), kind=WATCHLIST)


def check_kind(kind: str) -> str:
    return check_choice("mark", kind, Mark.Kind.values)


def _note_watch_changes(count: int) -> None:
    """Bring the next rebuild nearer, since models learn from watches as they do from ratings."""
    Site.add_on_commit("rating_changes", count)


def _check(movie_id: int, kind: str) -> None:
    check_kind(kind)
    snapshots.current().catalogue.film(movie_id)
