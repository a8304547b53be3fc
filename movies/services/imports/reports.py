"""An import as its member reads it: the totals, and its rows by what became of them."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from django.db.models import Count, Q, QuerySet
from django.utils.text import get_text_list

from movies.models import Import, ImportRow
from movies.services.base.inputs import check_choice
from movies.services.catalogue import recent, snapshots
from movies.services.catalogue.arrays import CatalogueFilm
from movies.services.imports import batches, effects, rematching, storage
from movies.text import counted

Status, Effect = ImportRow.Status, ImportRow.Effect
# "changes" and "near" are the matched rows that are worth a look. A skipped row is "repeated" if
# another row says the same of its film, so that nothing is lost, and otherwise "unusable".
VIEWS = (*Status.values, "changes", "near", "repeated", "unusable")
_COUNTED = ("match", "is_repeat", "kind", "effect", "exact", "year", "leaves_watchlist")
_Group = tuple[str, bool, str, str, bool, int | None, bool]  # a value for each of those
_NOUNS = {
    "rating": "new rating",
    "replaces": "changed rating",
    "redated": "later rating date",
    "watched": "watched film",
    "watchlist": "watchlist film",
    "hidden": "hidden film",
    "collection": "collection film",
}


@dataclass(frozen=True)
class ImportSummary:
    rows: int
    counts: dict[str, int]  # for each of VIEWS
    effects: dict[str, int]
    new: dict[str, int]  # by kind
    leaving_watchlist: int
    offer: recent.UpdateOffer | None  # where many rows are unmatched because the catalogue is old

    @property
    def changes(self) -> str:
        """As in "12 new ratings, 1 changed rating and 3 watchlist films"."""
        counts = {**self.new, **self.effects}
        parts = [counted(counts[name], noun) for name, noun in _NOUNS.items() if counts[name]]
        return str(get_text_list(parts, "and")) or "nothing new"


@dataclass(frozen=True)
class RowWithFilms:
    row: ImportRow
    film: CatalogueFilm | None
    candidates: list[CatalogueFilm]


def refresh(batch: Import) -> None:
    """Bring a preview up to date with the catalogue and the account."""
    # A large one stays as its job left it, and is weighed again when it is applied.
    if batch.state != Import.State.PREVIEW or batches.is_large(batch):
        return
    rematching.match_again(batch)
    with batches.locked(batch):
        if batch.state == Import.State.PREVIEW:
            rows = list(batch.rows.with_status(Status.MATCHED).only(*storage.FOR_EFFECTS))
            with storage.saving(rows, storage.EFFECT):
                effects.work_out(batch, rows, effects.account_of(batch.rater_id))


def summary(batch: Import) -> ImportSummary:
    rows = batch.rows.annotate(is_repeat=~Q(superseded="")).order_by()
    groups = rows.values_list(*_COUNTED).annotate(count=Count("id"))
    return _summary({each[:-1]: each[-1] for each in groups})


def summary_of(rows: Iterable[ImportRow]) -> ImportSummary:
    """Return the totals of rows that are only in memory."""
    return _summary(
        Counter(
            (r.match, bool(r.superseded), r.kind, r.effect, r.exact, r.year, r.leaves_watchlist)
            for r in rows
        )
    )


def select(batch: Import, view: str = "") -> QuerySet[ImportRow]:
    """Return the rows of one of `VIEWS`, or else all rows, in the file's order."""
    if view == "changes":
        return batch.rows.filter(effect__in=[Effect.REPLACES, Effect.KEPT])
    if view == "near":
        return batch.rows.with_status(Status.MATCHED).filter(exact=False)
    if view == "repeated":
        return batch.rows.exclude(superseded="")
    if view == "unusable":
        return batch.rows.filter(match=Status.SKIPPED)
    return batch.rows.with_status(check_choice("rows", view, VIEWS)) if view else batch.rows.all()


def lines(rows: Sequence[ImportRow]) -> list[RowWithFilms]:
    """Return each row with its film and its candidates, as far as the catalogue has them."""
    catalogue = snapshots.current().catalogue
    ids = list({id for row in rows for id in (row.film_id, *row.candidates) if id is not None})
    positions = catalogue.positions(ids).tolist()
    films: dict[int | None, CatalogueFilm] = {
        id: catalogue.at(at) for id, at in zip(ids, positions, strict=True) if at >= 0
    }
    return [
        RowWithFilms(
            row, films.get(row.film_id), [films[id] for id in row.candidates if id in films]
        )
        for row in rows
    ]


def _summary(tally: Mapping[_Group, int]) -> ImportSummary:
    counts, new = dict.fromkeys(VIEWS, 0), dict.fromkeys(ImportRow.Kind.values, 0)
    outcomes = dict.fromkeys(Effect.values, 0)
    unmatched_years: list[int] = []
    leaving = 0
    for (match, is_repeat, kind, effect, exact, year, leaves), count in tally.items():
        status = "skipped" if is_repeat else match
        counts["repeated"] += count * is_repeat
        counts["unusable"] += count * (match == Status.SKIPPED)
        leaving += count * leaves
        counts[status] += count
        if effect:
            outcomes[effect] += count
        new[kind] += count * (effect == Effect.NEW)
        counts["near"] += count * (status == Status.MATCHED and not exact)
        if status == Status.UNMATCHED and year:
            unmatched_years += [year] * count
    counts["changes"] = outcomes[Effect.REPLACES] + outcomes[Effect.KEPT]
    return ImportSummary(
        sum(tally.values()), counts, outcomes, new, leaving, recent.offer(unmatched_years)
    )
