"""What each matched row would do to an account, as the account is now."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime

from movies.formats import own
from movies.models import Collection, Import, ImportRow, Mark, Rating

Kind, Effect = ImportRow.Kind, ImportRow.Effect
MARKS = {"watched": Mark.Kind.SEEN, "watchlist": Mark.Kind.WATCHLIST, "hidden": Mark.Kind.HIDDEN}


@dataclass(frozen=True)
class Account:
    ratings: dict[int, tuple[int, datetime | None]]  # half stars and date, by film
    marks: dict[tuple[str, int], datetime]  # by the mark's kind and film
    collected: set[tuple[str, int]]  # a collection's name, and a film in it


def account_of(rater_id: int) -> Account:
    """Ratings and marks come in the order in which they were first made."""
    ratings = Rating.objects.filter(rater=rater_id).order_by("id")
    marks = Mark.objects.filter(rater=rater_id).order_by("id")
    links = Collection.movies.through.objects.filter(collection__owner=rater_id)
    return Account(
        {
            film: (half_stars, at)
            for film, half_stars, at in ratings.values_list("movie", "half_stars", "rated_at")
        },
        {(kind, film): at for kind, film, at in marks.values_list("kind", "movie", "marked_at")},
        set(links.values_list("collection__name", "movie")),
    )


def work_out(
    batch: Import, rows: Iterable[ImportRow], account: Account, *, overwrite: bool = False
) -> None:
    """Set each row's effect. With `overwrite`, the file wins whatever the dates say."""
    for row in rows:
        row.effect, row.existing_half_stars = "", None
        if (film := row.film_id) is None:
            continue
        if row.kind == Kind.RATING and film in account.ratings:
            row.existing_half_stars, rated_at = account.ratings[film]
            # Where either date is missing, nothing shows that the file is the newer.
            as_new = row.at and rated_at and row.at >= rated_at
            if row.half_stars == row.existing_half_stars:
                row.effect = Effect.SAME
            else:
                row.effect = Effect.REPLACES if as_new or overwrite else Effect.KEPT
        else:
            row.effect = Effect.SAME if _is_there(batch, row, film, account) else Effect.NEW


def _is_there(batch: Import, row: ImportRow, film: int, account: Account) -> bool:
    if row.kind == Kind.COLLECTION:
        return (row.collection, film) in account.collected
    if row.kind == Kind.WATCHED and batch.source != own.SOURCE and film in account.ratings:
        return True
    return (MARKS.get(row.kind), film) in account.marks
