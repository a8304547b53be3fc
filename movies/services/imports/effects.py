"""What each matched row would do to an account, as the account is now."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import count

from movies.formats import limits, own
from movies.models import Collection, Import, ImportRow, Mark, Rating

Kind, Effect = ImportRow.Kind, ImportRow.Effect
MARKS = {"watched": Mark.Kind.SEEN, "watchlist": Mark.Kind.WATCHLIST, "hidden": Mark.Kind.HIDDEN}
# A film leaves the watchlist when a row of one of these kinds is written.
ENDS_WATCHLIST = ("rating", "watched", "hidden")


@dataclass(frozen=True)
class AccountContents:
    ratings: dict[int, tuple[int, datetime | None]]  # half stars and date, by film
    marks: dict[tuple[str, int], datetime]  # by the mark's kind and film
    collected: set[tuple[str, int]]  # a collection's name, and a film in it
    shared: set[str]  # the names of the collections that other members can see

    def private_name(self, name: str) -> str:
        """Return the collection that takes a file's films for `name`. An import shares nothing."""
        endings = (" (imported)" if n == 1 else f" (imported {n})" for n in count(1))
        private = name
        while private in self.shared:
            ending = next(endings)
            private = name[: limits.MAX_NAME_LENGTH - len(ending)].rstrip() + ending
        return private

    def dealt_with_after(self, film: int, moment: datetime | None) -> bool:
        """Say whether a film was rated, seen or hidden after a moment, or ever if that is None."""
        dates = [self.marks[key] for key in (("seen", film), ("hidden", film)) if key in self.marks]
        rating = self.ratings.get(film)
        if moment is None:
            return bool(rating or dates)
        return any(date and date > moment for date in (*dates, rating and rating[1]))


def account_of(rater_id: int) -> AccountContents:
    """Read an account. Ratings and marks come in the order in which they were first made."""
    ratings = Rating.objects.filter(rater=rater_id).order_by("id")
    marks = Mark.objects.filter(rater=rater_id).order_by("id")
    names = Collection.objects.filter(owner=rater_id).values_list("name", flat=True)
    name_of = dict(names.values_list("id", "name"))
    links = Collection.movies.through.objects.filter(collection__in=name_of)
    return AccountContents(
        {
            film: (half_stars, at)
            for film, half_stars, at in ratings.values_list("movie", "half_stars", "rated_at")
        },
        {(kind, film): at for kind, film, at in marks.values_list("kind", "movie", "marked_at")},
        {(name_of[id], film) for id, film in links.values_list("collection", "movie").iterator()},
        set(names.filter(shared=True)),
    )


def work_out(batch: Import, rows: Sequence[ImportRow], account: AccountContents) -> None:
    """Set each row's effect, and whether it takes its film off the watchlist."""
    listed = _listed_films(batch, rows)
    for row in rows:
        row.effect, row.existing_half_stars, row.leaves_watchlist = "", None, False
        if (film := row.film_id) is None:
            continue
        if row.kind == "rating" and film in account.ratings:
            row.existing_half_stars, rated_at = account.ratings[film]
            row.effect = _effect_on_rating(batch, row, rated_at)
        elif _is_there(batch, row, film, account):
            row.effect = Effect.SAME
        elif row.kind == "watchlist" and _is_outdated(batch, row, film, account):
            row.effect = Effect.OUTDATED
        else:
            row.effect = Effect.NEW
        if row.kind in ENDS_WATCHLIST and ("watchlist", film) in account.marks:
            # Nobody previews a sync, so it leaves a film that was saved after it was played.
            is_later = row.at is not None and row.at > account.marks["watchlist", film]
            row.leaves_watchlist = (
                row.effect in (Effect.NEW, Effect.REPLACES)
                and film not in listed
                and (is_later or not batch.is_from_link)
            )


def _listed_films(batch: Import, rows: Sequence[ImportRow]) -> set[int | None]:
    """Return the films that this import itself keeps on the watchlist, to be seen again."""
    listed = {row.film_id for row in rows if row.kind == "watchlist"}
    if batch.pk:
        stored = batch.rows.with_status("matched").filter(kind="watchlist")
        in_hand = {row.pk for row in rows}
        listed |= {film for pk, film in stored.values_list("pk", "movie") if pk not in in_hand}
    return listed


def _effect_on_rating(batch: Import, row: ImportRow, rated_at: datetime | None) -> str:
    if batch.is_from_link:
        return Effect.SAME if row.half_stars == row.existing_half_stars else Effect.KEPT
    if row.half_stars == row.existing_half_stars:
        # The later date is taken, because otherwise an older file could replace the rating.
        is_later = row.at and (rated_at is None or row.at > rated_at)
        return Effect.REDATED if is_later else Effect.SAME
    # Where either date is missing, nothing shows that the file is the newer.
    is_as_new = row.at and rated_at and row.at >= rated_at
    # The member agreed to replace the ratings that they had then, and not later ones.
    rated_since = rated_at and batch.applied_at and rated_at > batch.applied_at
    return Effect.REPLACES if is_as_new or (batch.overwrite and not rated_since) else Effect.KEPT


def _is_there(batch: Import, row: ImportRow, film: int, account: AccountContents) -> bool:
    """Say whether the account already holds what a row says."""
    if row.kind == "collection":
        names = (row.collection, account.private_name(row.collection))
        return any((name, film) in account.collected for name in names)
    # In a file, a rating says "watched" too. A link's play has a date of its own.
    keeps_both = batch.source == own.SOURCE or batch.is_from_link
    if row.kind == "watched" and not keeps_both and film in account.ratings:
        return True
    return (MARKS.get(row.kind), film) in account.marks


def _is_outdated(batch: Import, row: ImportRow, film: int, account: AccountContents) -> bool:
    """Say whether a watchlist row is older than the member's rating or viewing of its film."""
    # An own export may hold both, and its rating may have been written just before this row.
    is_restoring = batch.source == own.SOURCE and batch.applied_at is not None
    return not is_restoring and account.dealt_with_after(film, row.at)
