"""Changing which film a row means, before or after its import is applied."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db.models import Q

from movies.errors import Conflict, NotFound
from movies.models import Import, ImportChoice, ImportRow
from movies.services.base import sql
from movies.services.catalogue import snapshots
from movies.services.catalogue.finding import identity
from movies.services.imports import batches, effects, rows, storage, writes
from movies.titles.matching import Match

OPEN = (Import.State.PREVIEW, Import.State.APPLIED)


def get_row(batch: Import, number: int) -> ImportRow:
    row = batch.rows.filter(number=number).first() if 0 < number < 2**31 else None
    if row is None:
        raise NotFound(f"This import has no row {number}.")
    return row


def choose(batch: Import, number: int, movie_id: int | None) -> ImportRow:
    """Say which film a row is. None means none of those offered: the row waits for another."""
    if movie_id is not None:
        snapshots.current().catalogue.film(movie_id)
    with batches.locked(batch, *OPEN):
        chosen = get_row(batch, number)
        if chosen.match == ImportRow.Status.SKIPPED:
            raise Conflict(f"This row cannot be imported. {chosen.match_reason}")
        _remember(batch, chosen, movie_id)
        films = [film for film in (chosen.movie_id, movie_id) if film is not None]
        with correcting(batch, Q(title=chosen.title) | Q(movie__in=films)) as related:
            for row in related:
                if row.number == number or _follows(row, chosen):
                    _set_film(row, movie_id)
    return get_row(batch, number)


@contextmanager
def correcting(batch: Import, *only: Q) -> Iterator[list[ImportRow]]:
    """Yield rows for their matches to be changed, and then bring the account in line.

    `only` has to take in every row that could supersede a changed one, or be superseded by it.
    """
    with batches.locked(batch, *OPEN):
        related = batch.rows.filter(*only)
        if only:  # a film's rows are weighed together, so none of them may be missing
            related |= batch.rows.filter(movie__in=related.values("movie"))
        everything = list(related)
        films = [row.film_id for row in everything]
        with storage.saving(everything):
            yield everything
            rows.supersede(batch, everything)
            if batch.state == Import.State.PREVIEW:
                effects.work_out(batch, everything, effects.account_of(batch.rater_id))
            elif moved := [
                (row, film)
                for row, film in zip(everything, films, strict=True)
                if row.film_id != film
            ]:
                _rewrite(batch, moved)


def _rewrite(batch: Import, moved: list[tuple[ImportRow, int | None]]) -> None:
    """Take back what these rows wrote for the films they were, and write the films they are."""
    stale = {(row.kind, row.collection, film) for row, film in moved}
    names = dict(batch.rater.collections.values_list("id", "name"))
    account = effects.account_of(batch.rater_id)
    stale |= {(kind, account.private_name(name), film) for kind, name, film in stale}
    written = [
        change
        for films in sql.batches(list({film for _, film in moved if film is not None}))
        for change in batch.changes.written().filter(movie__in=films)
        if (change.kind, names.get(change.collection_id or 0, ""), change.movie_id) in stale
    ]
    writes.revert(batch, written)
    writes.write(batch, [row for row, _ in moved])


def _remember(batch: Import, row: ImportRow, movie_id: int | None) -> None:
    """Keep a correction for the member's later imports, which may name the film the same way."""
    words = {"title": row.title, "alias": row.alias, "year": row.year, "ids": row.ids}
    before = ImportChoice.objects.filter(rater=batch.rater_id, title=row.title)
    # A namesake that was only offered is not ruled out, since another row may be that film.
    offered = (row.movie_id, *(row.candidates if movie_id is None else ()))
    wrong = [film for film in offered if film is not None]
    verdicts = dict.fromkeys(wrong, False) | ({} if movie_id is None else {movie_id: True})
    replaced = [c.pk for c in before if identity(c) == identity(row) and c.movie_id in verdicts]
    before.filter(pk__in=replaced).delete()
    catalogue = snapshots.current().catalogue
    ImportChoice.objects.bulk_create(
        ImportChoice(rater_id=batch.rater_id, movie_id=film, is_the_film=verdict, **words)
        for film, verdict in verdicts.items()
        if film in catalogue
    )


def _follows(row: ImportRow, chosen: ImportRow) -> bool:
    """Say whether the choice for one row settles this row too.

    It settles a film's other rows, except a second rating, which may be a namesake's.
    """
    return (
        row.kind != ImportRow.Kind.RATING
        and (row.match, row.movie_id) == (chosen.match, chosen.movie_id)
        and identity(row) == identity(chosen)
    )


def _set_film(row: ImportRow, movie_id: int | None) -> None:
    offered = [film for film in (row.movie_id, *row.candidates) if film is not None]
    if movie_id is None:
        row.rejected = sorted({*row.rejected, *offered})
        rows.set_match(row, Match("unmatched", reason="You said it is none of the films found."))
    else:
        others = tuple(film for film in offered if film != movie_id)
        # If the chosen film is ever deleted, none of these may take its place unasked.
        row.rejected = sorted({*row.rejected, *others} - {movie_id})
        rows.set_match(row, Match("matched", movie_id, others, "Your choice.", exact=True))
