"""The watchlist, films seen without a rating, and films of no interest."""

from movies.models import Mark, Rater
from movies.services.base.inputs import check_choice
from movies.services.catalogue import snapshots


def add(rater: Rater, movie_id: int, kind: str) -> None:
    _check(movie_id, kind)
    Mark.objects.get_or_create(rater=rater, movie_id=movie_id, kind=kind)


def remove(rater: Rater, movie_id: int, kind: str) -> None:
    """The exact undo of `add`: marks are independent of each other and of ratings."""
    _check(movie_id, kind)
    Mark.objects.filter(rater=rater, movie_id=movie_id, kind=kind).delete()


def film_ids(rater: Rater, kind: str) -> list[int]:
    """The films with this mark, newest first."""
    marks = Mark.objects.filter(rater=rater, kind=check_kind(kind))
    return list(marks.order_by("-marked_at", "-id").values_list("movie_id", flat=True))


def check_kind(kind: str) -> str:
    return check_choice("mark", kind, Mark.Kind.values)


def _check(movie_id: int, kind: str) -> None:
    check_kind(kind)
    snapshots.current().catalogue.film(movie_id)
