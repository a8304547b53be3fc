"""Which film a row means, for imports, collections and anything else that names films."""

from collections.abc import Mapping, Sequence
from functools import cached_property, partial
from typing import Protocol

from movies.formats.entries import HistoryEntry, clean_title, plausible_year
from movies.models import MergedFilm
from movies.services.base import sql
from movies.services.base.memo import PerProcess
from movies.services.base.memory import gc_paused
from movies.services.catalogue import search
from movies.services.catalogue.snapshots import Snapshot
from movies.titles.matching import Match, Matcher
from movies.titles.spelling import split_year

Identity = tuple[object, ...]

_matcher = PerProcess[Matcher]()


class Naming(Protocol):
    """What a file's entry or a stored row says about which film it is."""

    @property
    def title(self) -> str: ...
    @property
    def alias(self) -> str: ...
    @property
    def year(self) -> int | None: ...
    @property
    def ids(self) -> Mapping[str, str]: ...


def identity(row: Naming) -> Identity:
    """Return a key that is equal for rows that name a film in the same words."""
    return (row.title, row.alias, row.year, *sorted(row.ids.items()))


class Finder:
    """Matches rows against one revision of the catalogue, and each spelling only once."""

    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot
        self._matches: dict[Identity, Match] = {}
        self._titles: dict[int, tuple[str, int | None]] = {}

    @cached_property
    def _matcher(self) -> Matcher:
        return self.snapshot.derive(_matcher, _read_matcher)

    def find(self, row: Naming, rejected: Sequence[int] = ()) -> Match:
        """Return the match for a row's ids, titles and year. It is none of `rejected`."""
        key = (identity(row), *rejected)
        if key not in self._matches:
            exclude = set(map(self.snapshot.catalogue.current_id, rejected))
            attempt = partial(self._matcher.match, year=row.year, ids=row.ids, exclude=exclude)
            # A translated title may be some other film's own, so the original goes first.
            match = attempt(row.alias or row.title)
            if row.alias and not match.exact:
                match = attempt(row.title, aliases=[row.alias])
            self._matches[key] = match
        return self._matches[key]

    def find_entry(self, entry: HistoryEntry, rejected: Sequence[int] = ()) -> Match | None:
        """Return the match for a file's entry, or None if it is a series, a book or the like.

        Even that counts as a film where the catalogue has its IMDb id.
        """
        if entry.not_a_film:
            by_id = self._matcher.match("", ids={"imdb": entry.ids.get("imdb", "")})
            return self.find(entry, rejected) if by_id.movie is not None else None
        # An export may come from another site, where its film id is another film's.
        if entry.film_id is not None:
            film_id = self.snapshot.catalogue.current_id(entry.film_id)
            if self._title_and_year(entry.film_id) == (entry.title, entry.year):
                return Match("matched", film_id, reason="Same id, title and year.", exact=True)
        return self.find(entry, rejected)

    def _title_and_year(self, film_id: int) -> tuple[str, int | None] | None:
        """Return a film's title and year as they read after an export and an import."""
        catalogue = self.snapshot.catalogue
        if film_id not in self._titles and catalogue.current_id(film_id) in catalogue:
            is_merged = film_id not in catalogue
            film = MergedFilm.objects.get(pk=film_id) if is_merged else catalogue.film(film_id)
            title, year = split_year(clean_title(film.title))
            self._titles[film_id] = title, plausible_year(film.year) or year
        return self._titles.get(film_id)


@gc_paused()
def _read_matcher() -> Matcher:
    keys = sql.rows(
        "SELECT movie_id, source, key FROM movies_externalid"
        " WHERE source IN ('imdb', 'tmdb', 'movielens')"
    )
    return Matcher(search.titles(), keys)
