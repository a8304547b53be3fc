"""An import's rows: made from entries, matched to films, and weighed against one another."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime

from movies.formats import own
from movies.formats.entries import HistoryEntry
from movies.models import Import, ImportChoice, ImportRow
from movies.services.catalogue.finding import Finder, Identity, Naming, identity
from movies.services.catalogue.snapshots import Snapshot
from movies.titles.matching import SAME_TITLE, Match
from movies.titles.spelling import title_key

CHOSEN_BEFORE = "Your earlier choice."
_LONG_AGO = datetime.min.replace(tzinfo=UTC)


class MembersFinder:
    """Finds films as `Finder` does, but follows the corrections that a member has made before."""

    def __init__(self, snapshot: Snapshot, rater_id: int) -> None:
        self._finder = Finder(snapshot)
        self._chosen: dict[Identity, list[int]] = defaultdict(list)
        self._rejected: dict[Identity, list[int]] = defaultdict(list)
        for choice in ImportChoice.objects.filter(rater=rater_id):
            films = self._chosen if choice.is_the_film else self._rejected
            films[identity(choice)].append(choice.movie_id)

    def rejected(self, row: Naming, already: Sequence[int]) -> list[int]:
        """Return the films that the member has said a row is not."""
        before = self._rejected.get(identity(row)) if self._rejected else None
        return sorted({*already, *before}) if before else list(already)

    def find(self, row: ImportRow) -> Match:
        return self._corrected(row, self._finder.find(row, self.rejected(row, row.rejected)))

    def find_entry(self, entry: HistoryEntry, rejected: Sequence[int]) -> Match | None:
        match = self._finder.find_entry(entry, rejected)
        return match if match is None or entry.film_id else self._corrected(entry, match)

    def _corrected(self, row: Naming, match: Match) -> Match:
        chosen = tuple(dict.fromkeys(self._chosen.get(identity(row), ()))) if self._chosen else ()
        if len(chosen) > 1:
            return Match("ambiguous", None, chosen, "You have chosen each of these for it before.")
        if not chosen:
            return match
        rivals = match.candidates if match.status == "ambiguous" else ()
        others = tuple(film for film in rivals if film not in chosen)
        return Match("matched", chosen[0], others, CHOSEN_BEFORE, exact=True)


def set_match(row: ImportRow, match: Match) -> None:
    row.match, row.match_reason, row.exact = match.status, match.reason, match.exact
    row.movie_id, row.candidates = match.movie, list(match.candidates)


def from_entries(entries: Iterable[HistoryEntry], finder: MembersFinder) -> list[ImportRow]:
    """Return a matched row for each entry. The rows are not saved."""
    rows = []
    for number, entry in enumerate(entries, start=1):
        rejected = finder.rejected(entry, entry.rejected)
        row = ImportRow.blank()
        row.number, row.place, row.kind = number, entry.place[-120:], entry.kind
        row.title, row.alias, row.year = entry.title, entry.alias, entry.year
        row.ids, row.rejected, row.candidates = dict(entry.ids), rejected, []
        row.half_stars = int(entry.stars * 2) if entry.stars and entry.kind == "rating" else None
        row.at, row.collection, row.note = entry.at, entry.collection, entry.note
        if not entry.skip and (match := finder.find_entry(entry, rejected)):
            set_match(row, match)
        else:
            not_a_film = entry.not_a_film and f"This is {entry.not_a_film}, not a film."
            row.match, row.match_reason = "skipped", not_a_film or entry.skip
        rows.append(row)
    return rows


def supersede(batch: Import, rows: Sequence[ImportRow]) -> None:
    """Leave each film at most one row of each kind, and say of the others why they do not count."""
    groups: dict[tuple[str, str, object], list[ImportRow]] = defaultdict(list)
    for row in rows:
        row.superseded = ""
        if row.match == "matched":
            groups[row.kind, row.collection, row.movie_id].append(row)
    for group in groups.values():
        if len(group) > 1:
            _release_lookalikes(group)
            _doubt_namesakes([row for row in group if row.movie_id is not None])

    groups.clear()
    for row in rows:
        if row.match != "skipped":
            film = row.movie_id if row.match == "matched" else identity(row)
            groups[row.kind, row.collection, film].append(row)
    # Double Feature's own export is an account as it was, in which these can stand side by side.
    is_own = batch.source == own.SOURCE
    for (kind, _, same_film), group in groups.items():
        if kind == "watched" and not is_own and ("rating", "", same_film) in groups:
            _skip(group, "The file rates this film too.")
        elif kind == "watchlist" and not is_own and _seen_since(group, same_film, groups):
            _skip(group, "The file shows that you have seen this film since.")
        # Two ratings that are not matched yet may be of two films with one title.
        elif len(group) > 1 and (kind != "rating" or group[0].match == "matched"):
            latest = max(group, key=lambda row: (row.at or _LONG_AGO, row.number))
            others = (row for row in group if row is not latest)
            _skip(others, f"The same film as a later row ({latest.place}).")


def _seen_since(
    listed: list[ImportRow], film: object, groups: dict[tuple[str, str, object], list[ImportRow]]
) -> bool:
    """Say whether the file rates, sees or hides a film, and does not list it after that."""
    seen = [
        row for kind in ("rating", "watched", "hidden") for row in groups.get((kind, "", film), ())
    ]
    listed_at = max(row.at or _LONG_AGO for row in listed)
    return any(row.at is None or row.at > listed_at for row in seen)


def _release_lookalikes(group: list[ImportRow]) -> None:
    """Unmatch the rows that are only like this film, if another row is surely the film."""
    sure = next((row for row in group if row.exact), None)
    for row in group:
        if sure and sure.title and not row.exact and row.movie_id is not None:
            other_year = row.year and sure.year and row.year != sure.year
            if other_year or title_key(row.title) != title_key(sure.title):
                reason = "Another row of the file is a better match for the nearest film."
                set_match(row, Match("unmatched", None, (row.movie_id,), reason))


def _doubt_namesakes(group: list[ImportRow]) -> None:
    """Leave the choice to the member where the rows for one film may be of different films."""
    keys: dict[str, set[str]] = defaultdict(set)
    for row in group:
        for source, key in row.ids.items():
            keys[source].add(key)
    ids_differ = any(len(each) > 1 for each in keys.values())
    for row in group if len(group) > 1 else ():
        by_title = row.match_reason == SAME_TITLE or not row.exact
        # An earlier choice between namesakes cannot say which of two ratings it was made for.
        twice = row.match_reason == CHOSEN_BEFORE and row.candidates and row.kind == "rating"
        if row.movie_id is not None and (twice or (ids_differ and by_title)):
            reason = "The file has more than one film of this title and year."
            set_match(row, Match("ambiguous", None, (row.movie_id, *row.candidates), reason))


def _skip(rows: Iterable[ImportRow], reason: str) -> None:
    for row in rows:
        row.superseded = reason
