"""A file of titles or ids as films, for filling a collection."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from movies.formats.entries import Entry
from movies.formats.film_lists import read_film_list
from movies.formats.values import parse_imdb_id
from movies.models.films import with_year
from movies.services.catalogue import films, matching, snapshots
from movies.services.catalogue.snapshots import Snapshot
from movies.titles.matching import Match

_INTEGER = re.compile(r"[0-9]{1,18}")
_IMDB_ID = re.compile(r"(?:imdb:|\S*/)?tt\d+(?:/\S*)?")


@dataclass(frozen=True)
class Unmatched:
    place: str  # "Line 4"
    text: str
    reason: str
    candidates: tuple[int, ...] = ()


@dataclass(frozen=True)
class FilmsInFile:
    movie_ids: list[int]  # in the file's order, each once
    unmatched: list[Unmatched]


def read(data: bytes, filename: str = "") -> FilmsInFile:
    """Any export or table of films, or a text with one title or id on each line."""
    entries, bare = read_film_list(data, filename)
    snapshot = snapshots.current()
    matches = (
        _bare(entries, snapshot) if bare else [_by_title(entry, snapshot) for entry in entries]
    )
    found: dict[int, None] = {}
    unmatched = []
    for entry, match in zip(entries, matches, strict=True):
        if match.movie is None:
            text = with_year(entry.title or next(iter(entry.ids.values()), ""), entry.year)
            unmatched.append(Unmatched(entry.place, text, match.reason, match.candidates))
        else:
            found[match.movie] = None
    return FilmsInFile(list(found), unmatched)


def _by_title(entry: Entry, snapshot: Snapshot) -> Match:
    if not (entry.title or entry.ids):
        return Match("unmatched", reason=entry.skip)
    title = "" if entry.not_a_film else entry.title
    aliases = [entry.alias] if title and entry.alias else []
    return matching.matcher(snapshot).match(title, entry.year, entry.ids, aliases=aliases)


def _bare(entries: Sequence[Entry], snapshot: Snapshot) -> list[Match]:
    """Each line is an id if it names a film as one. Among titles, "300" may be either."""
    by_key = films.with_keys([entry.title for entry in entries])

    def by_id(text: str) -> Sequence[int]:
        if _INTEGER.fullmatch(text):
            return [int(text)] if int(text) in snapshot.catalogue else []
        return list(by_key.get(text, ()))

    among_titles = any(
        not (_INTEGER.fullmatch(text) or text in by_key or re.fullmatch(r"\w+:\S+|tt\d+", text))
        for text in (entry.title for entry in entries)
    )
    matches = []
    for entry in entries:
        ids = by_id(entry.title)
        match = Match("unmatched", reason="No film has this id.")
        if _IMDB_ID.fullmatch(entry.title):
            imdb = {"imdb": parse_imdb_id(entry.title) or ""}
            match = _by_title(replace(entry, title="", ids=imdb), snapshot)
        elif among_titles:
            match = _by_title(entry, snapshot)
        named = match.candidates if match.status == "ambiguous" else [match.movie]
        either = tuple(dict.fromkeys(film for film in (*ids, *named) if film is not None))
        if len(either) == 1:
            match = Match("matched", either[0])
        elif ids:
            match = Match("ambiguous", None, either, "This could mean more than one film.")
        matches.append(match)
    return matches
