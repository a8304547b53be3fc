"""An import's rows: made from a file's entries, matched to films, and weighed one by another."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime
from functools import cached_property, partial

from movies.formats import own
from movies.formats.entries import Entry, clean_title, plausible_year
from movies.models import Import, ImportRow
from movies.services.catalogue import matching
from movies.services.catalogue.snapshots import Snapshot
from movies.titles.matching import Match, Matcher
from movies.titles.spelling import split_year, title_key

Kind, Status = ImportRow.Kind, ImportRow.Status
_LONG_AGO = datetime.min.replace(tzinfo=UTC)


def identity(row: ImportRow) -> tuple[object, ...]:
    """Equal for rows that name a film in the same words."""
    return (row.title, row.alias, row.year, *sorted(row.ids.items()))


class Finder:
    """Matches rows against one revision of the catalogue, each spelling once."""

    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot
        self._found: dict[tuple[object, ...], Match] = {}

    @cached_property
    def matcher(self) -> Matcher:
        return matching.matcher(self.snapshot)

    def find(self, row: ImportRow) -> Match:
        key = (*identity(row), *row.rejected)
        if key not in self._found:
            match = partial(self.matcher.match, year=row.year, ids=row.ids, exclude=row.rejected)
            # A translated title may be some other film's own, so the original goes first.
            found = match(row.alias or row.title)
            if row.alias and not found.exact:
                found = match(row.title, aliases=[row.alias])
            self._found[key] = found
        return self._found[key]


def set_match(row: ImportRow, match: Match) -> None:
    row.match, row.match_reason, row.exact = match.status, match.reason, match.exact
    row.movie_id, row.candidates = match.movie, list(match.candidates)


def from_entries(entries: Sequence[Entry], finder: Finder) -> list[ImportRow]:
    rows = []
    for number, entry in enumerate(entries, start=1):
        row = ImportRow(
            number=number,
            place=entry.place[-120:],
            kind=entry.kind,
            title=entry.title,
            alias=entry.alias,
            year=entry.year,
            ids=dict(entry.ids),
            half_stars=int(entry.stars * 2) if entry.stars and entry.kind == "rating" else None,
            at=entry.at,
            collection=entry.collection,
            note=entry.note,
            rejected=list(entry.rejected),
            match=Status.SKIPPED,
        )
        if entry.skip:
            row.match_reason = entry.skip
        elif match := _first_match(entry, row, finder):
            set_match(row, match)
        else:
            row.match_reason = f"This is {entry.not_a_film}, not a film."
        rows.append(row)
    return rows


def _first_match(entry: Entry, row: ImportRow, finder: Finder) -> Match | None:
    if entry.not_a_film:
        match = finder.matcher.match("", ids={"imdb": entry.ids.get("imdb", "")})
        return match if match.movie is not None else None
    # An export may come from another site, where the id is another film's.
    if entry.film_id is not None and entry.film_id in finder.snapshot.catalogue:
        film = finder.snapshot.catalogue.film(entry.film_id)
        title, year = split_year(clean_title(film.title))
        if (title, plausible_year(film.year) or year) == (entry.title, entry.year):
            return Match("matched", film.id, reason="Same id, title and year.", exact=True)
    return finder.find(row)


def supersede(batch: Import, rows: Sequence[ImportRow]) -> None:
    """Leave each film at most one row of each kind. A rating says "watched" too."""
    groups: dict[tuple[object, ...], list[ImportRow]] = defaultdict(list)
    for row in rows:
        row.superseded = ""
        if row.match == Status.MATCHED:
            groups[row.kind, row.collection, row.movie_id].append(row)
    for group in groups.values():
        if len(group) > 1:
            _release_lookalikes(group)

    groups.clear()
    for row in rows:
        if row.match != Status.SKIPPED:
            film: object = row.movie_id if row.match == Status.MATCHED else identity(row)
            groups[row.kind, row.collection, film].append(row)
    for (kind, _, film), group in groups.items():
        # Double Feature's own export keeps the two apart, as an account does.
        if kind == Kind.WATCHED and batch.source != own.SOURCE and ("rating", "", film) in groups:
            _skip(group, "The file rates this film too.")
        # Two ratings that are not matched yet may be of two films with one title.
        elif len(group) > 1 and (kind != Kind.RATING or group[0].match == Status.MATCHED):
            latest = max(group, key=lambda row: (row.at or _LONG_AGO, row.number))
            others = (row for row in group if row is not latest)
            _skip(others, f"The same film as a later row ({latest.place}).")


def _release_lookalikes(group: list[ImportRow]) -> None:
    """Beside a row that is surely this film, one that is only like it is some other film."""
    sure = next((row for row in group if row.exact), None)
    for row in group:
        if sure and sure.title and not row.exact and row.movie_id is not None:
            other_year = row.year and sure.year and row.year != sure.year
            if other_year or title_key(row.title) != title_key(sure.title):
                reason = "Another row of the file is a better match for the nearest film."
                set_match(row, Match("unmatched", None, (row.movie_id,), reason))


def _skip(rows: Iterable[ImportRow], reason: str) -> None:
    for row in rows:
        row.superseded = reason
