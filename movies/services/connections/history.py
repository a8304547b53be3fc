"""Writing what a linked account has played and rated to its member's own account.

Each link has one standing `Import`. Its rows hold the last thing that the service said of each
film, and a sync writes only what differs from them. So a second sync changes nothing, and what the
member has removed does not come back. The import's changes make it possible to take it all back.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime

from django.db.models import F, Max, QuerySet
from django.utils import timezone

from movies.formats.entries import HistoryEntry
from movies.formats.limits import MAX_TITLE_LENGTH
from movies.models import Import, ImportChange, ImportRow, Link, Movie, Rater
from movies.services.base import sql
from movies.services.catalogue import snapshots
from movies.services.catalogue.finding import identity
from movies.services.imports import applying, batches, rows, storage, writes
from movies.services.ratings import ratings

PLAY, RATING = ImportRow.Kind.WATCHED.value, ImportRow.Kind.RATING.value


@dataclass(frozen=True, slots=True)
class Statement:
    """A service's word that a film was played, or that it has this rating."""

    kind: str
    movie_id: int
    at: datetime | None
    half_stars: int | None = None

    @property
    def subject(self) -> tuple[str, int]:
        return self.kind, self.movie_id

    @property
    def order(self) -> tuple[float, int]:
        return self.at.timestamp() if self.at else 0, self.half_stars or 0

    def is_news_after(self, earlier: "Statement | None") -> bool:
        """Say whether this is a first word, a later play or other stars."""
        if earlier is None:
            return True
        if self.kind == RATING:
            return self.half_stars != earlier.half_stars
        return self.order > earlier.order


@dataclass(frozen=True)
class Totals:
    """How many films a link can play, and how much it has brought in."""

    playable: int
    plays: int
    ratings: int
    waiting: int  # entries whose film the catalogue lacks


def bring_in(link: Link, statements: Iterable[Statement]) -> None:
    """Write what is new among these. Of several about one film, the latest counts."""
    batch = link.history
    said_before = _latest(
        Statement(*row)
        for row in batch.rows.exclude(movie=None).values_list("kind", "movie", "at", "half_stars")
    )
    news = [
        statement
        for subject, statement in _latest(statements).items()
        if statement.is_news_after(said_before.get(subject))
    ]
    if not news:
        return
    with batches.locked(batch, Import.State.LINKED):
        existing = ratings.lock([batch.rater_id], {each.movie_id for each in news}).movie_ids
        news = [each for each in news if each.movie_id in existing]
        _withdraw(batch, said_before.keys() & {each.subject for each in news})
        new_rows = _rows(batch, news)
        writes.write(batch, new_rows)
        _store(batch, new_rows)
        Import.objects.filter(pk=batch.pk).update(applied_at=timezone.now())


def bring_in_entries(link: Link, entries: Iterable[HistoryEntry]) -> None:
    """Match entries as those of a file are matched, and write what is new among them.

    One whose film the catalogue lacks is stored, and tried again at each sync.
    """
    batch, finder = link.history, rows.MembersFinder(snapshots.current(), link.rater_id)
    waiting = list(batch.rows.with_status("ambiguous", "unmatched"))
    for row in waiting:
        rows.set_match(row, finder.find(row))
    stored = set(map(_wording, waiting))
    fresh = [row for row in rows.from_entries(entries, finder) if _wording(row) not in stored]
    bring_in(
        link,
        (
            Statement(row.kind, row.movie_id, row.at, row.half_stars)
            for row in (*waiting, *fresh)
            if row.movie_id is not None
        ),
    )
    with batches.locked(batch, Import.State.LINKED):
        batch.rows.filter(pk__in=[row.pk for row in waiting if row.movie_id is not None]).delete()
        _store(batch, [row for row in fresh if row.movie_id is None])


def brought_in(link: Link) -> QuerySet[ImportChange]:
    """Return the plays and ratings that a link has written, the latest first."""
    changes = ImportChange.objects.filter(batch=link.history_id).written()
    return changes.order_by(F("at").desc(nulls_last=True), "-pk")


def totals(link: Link) -> Totals:
    changes = brought_in(link)
    playable = link.playable.exclude(movie=None).values("movie").distinct().count()
    waiting = ImportRow.objects.waiting().filter(batch=link.history_id, kind=PLAY).count()
    plays, rated = changes.filter(kind=PLAY).count(), changes.filter(kind=RATING).count()
    return Totals(playable, plays, rated, waiting)


def reopen(rater: Rater, name: str) -> Import:
    """Return the standing import for a new link.

    If the same account was linked before, its import goes on, so that removals are remembered.
    """
    named = rater.imports.filter(source=Import.LINK_SOURCE, filename=name)
    batch = named.filter(state=Import.State.APPLIED).first() or Import(
        rater=rater, source=Import.LINK_SOURCE, filename=name, applied_at=timezone.now()
    )
    batch.state = Import.State.LINKED
    batch.save()
    return batch


def close(batch: Import) -> None:
    """Make a link's import an ordinary one, which its member can see and undo among the others."""
    with batches.locked(batch, Import.State.LINKED):
        batch.state = Import.State.APPLIED
        batch.save(update_fields=["state"])


def take_back(batch: Import) -> applying.Undone:
    """Undo a closed import, and forget it."""
    undone = applying.undo(batch)
    batch.delete()
    return undone


def _latest(statements: Iterable[Statement]) -> dict[tuple[str, int], Statement]:
    return {each.subject: each for each in sorted(statements, key=lambda each: each.order)}


def _withdraw(batch: Import, subjects: set[tuple[str, int]]) -> None:
    """Take back the service's earlier word on these films, wherever the member has let it stand."""
    for some in sql.batches(list({movie_id for _, movie_id in subjects})):
        changes = batch.changes.filter(movie__in=some)
        writes.revert(batch, [each for each in changes if (each.kind, each.movie_id) in subjects])
        said = batch.rows.filter(movie__in=some).values_list("pk", "kind", "movie")
        outdated = [pk for pk, kind, movie_id in said if (kind, movie_id) in subjects]
        ImportRow.objects.filter(pk__in=outdated).delete()


def _rows(batch: Import, statements: Sequence[Statement]) -> list[ImportRow]:
    titles = {
        movie_id: (title[:MAX_TITLE_LENGTH], year)
        for some in sql.batches([each.movie_id for each in statements])
        for movie_id, title, year in Movie.objects.filter(pk__in=some).values_list(
            "pk", "title", "year"
        )
    }
    new_rows = []
    for statement in statements:
        row = ImportRow.blank()
        row.kind, row.at, row.half_stars = statement.kind, statement.at, statement.half_stars
        row.movie_id, (row.title, row.year) = statement.movie_id, titles[statement.movie_id]
        row.place, row.match, row.exact = batch.filename[:120], ImportRow.Status.MATCHED, True
        new_rows.append(row)
    return new_rows


def _store(batch: Import, new_rows: Sequence[ImportRow]) -> None:
    last_number = batch.rows.aggregate(last=Max("number"))["last"] or 0
    for number, row in enumerate(new_rows, start=last_number + 1):
        row.batch_id, row.number = batch.pk, number
    storage.insert(new_rows)


def _wording(row: ImportRow) -> tuple[object, ...]:
    return row.kind, row.at, row.half_stars, identity(row)
