"""An import as its member reads it: the totals, and its rows by what became of them."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from django.db.models import QuerySet
from django.template.defaultfilters import pluralize
from django.utils.text import get_text_list

from movies.errors import InvalidInput
from movies.models import Import, ImportRow
from movies.services.catalogue import recent, snapshots
from movies.services.catalogue.arrays import Film
from movies.services.imports import batches, effects, rematching, storage

Status, Effect = ImportRow.Status, ImportRow.Effect
# "changes" and "near" are the matched rows that are worth a look.
VIEWS = (*Status.values, "changes", "near")
_COUNTED = ("match", "superseded", "kind", "effect", "exact", "year")
_NOUNS = {
    "rating": "new rating",
    "replaces": "changed rating",
    "watched": "watched film",
    "watchlist": "watchlist film",
    "hidden": "hidden film",
    "collection": "collection film",
}


@dataclass(frozen=True)
class Summary:
    rows: int
    counts: dict[str, int]  # for each of VIEWS
    effects: dict[str, int]
    new: dict[str, int]  # by kind
    offer: recent.Offer | None  # where many rows are unmatched because the catalogue is old

    @property
    def writes(self) -> int:
        return self.effects[Effect.NEW] + self.effects[Effect.REPLACES]

    @property
    def changes(self) -> str:
        """As in "12 new ratings, 1 changed rating and 3 watchlist films"."""
        counts = {**self.new, "replaces": self.effects[Effect.REPLACES]}
        parts = [
            f"{counts[name]:,} {noun}{pluralize(counts[name])}"
            for name, noun in _NOUNS.items()
            if counts[name]
        ]
        return str(get_text_list(parts, "and")) or "nothing new"


@dataclass(frozen=True)
class Line:
    row: ImportRow
    film: Film | None
    candidates: list[Film]


def refresh(batch: Import) -> None:
    """Bring a preview up to date with the catalogue and the account."""
    if batch.state != Import.State.PREVIEW:
        return
    rematching.match_again(batch)
    with batches.locked(batch):
        if batch.state == Import.State.PREVIEW:
            rows = list(batch.rows.with_status(Status.MATCHED).only(*storage.FOR_EFFECTS))
            with storage.saving(rows, storage.EFFECT):
                effects.work_out(batch, rows, effects.account_of(batch.rater_id))


def summary(batch: Import) -> Summary:
    return _summary(Counter(batch.rows.values_list(*_COUNTED)))


def summary_of(rows: Iterable[ImportRow]) -> Summary:
    return _summary(Counter(tuple(getattr(row, name) for name in _COUNTED) for row in rows))


def select(batch: Import, view: str = "") -> QuerySet[ImportRow]:
    """The rows of one of `VIEWS`, or all, in the file's order."""
    if view == "changes":
        return batch.rows.filter(effect__in=[Effect.REPLACES, Effect.KEPT])
    if view == "near":
        return batch.rows.with_status(Status.MATCHED).filter(exact=False)
    if view and view not in VIEWS:
        raise InvalidInput(f"Unknown rows {view[:40]!r}. Choose from {', '.join(VIEWS)}.")
    return batch.rows.with_status(view) if view else batch.rows.all()


def lines(rows: Sequence[ImportRow]) -> list[Line]:
    catalogue = snapshots.current().catalogue
    ids = list({id for row in rows for id in (row.film_id, *row.candidates) if id is not None})
    positions = catalogue.positions(ids).tolist()
    films: dict[int | None, Film] = {
        id: catalogue.at(at) for id, at in zip(ids, positions, strict=True) if at >= 0
    }
    return [
        Line(row, films.get(row.film_id), [films[id] for id in row.candidates if id in films])
        for row in rows
    ]


def row_data(row: ImportRow) -> dict[str, Any]:
    """The JSON shape that the API and the command share."""
    return {
        "title": row.title,
        "year": row.year,
        "kind": row.kind,
        "status": row.status,
        "movie": row.film_id,
        "stars": row.stars,
        "reason": row.explanation,
    }


def _summary(tally: Counter[tuple]) -> Summary:
    counts, new = dict.fromkeys(VIEWS, 0), dict.fromkeys(ImportRow.Kind.values, 0)
    outcomes = dict.fromkeys(Effect.values, 0)
    unmatched_years: list[int] = []
    for (match, superseded, kind, effect, exact, year), count in tally.items():
        status = "skipped" if superseded else match
        counts[status] += count
        if effect:
            outcomes[effect] += count
        new[kind] += count * (effect == Effect.NEW)
        counts["near"] += count * (status == Status.MATCHED and not exact)
        if status == Status.UNMATCHED and year:
            unmatched_years += [year] * count
    counts["changes"] = outcomes[Effect.REPLACES] + outcomes[Effect.KEPT]
    return Summary(tally.total(), counts, outcomes, new, recent.offer(unmatched_years))
