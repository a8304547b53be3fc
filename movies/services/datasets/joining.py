"""Which of a data set's films the catalogue has: by ids, then by title and year.

`movies.titles.pairing` weighs the titles. In doubt a film is added as a new one. Staff can merge
twins later, but a rating on the wrong film cannot be found again.
"""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from django.db.models import Q
from django.db.models.functions import Greatest
from rapidfuzz import fuzz

from movies.errors import InvalidInput
from movies.formats.datasets.films import FilmRow
from movies.models import ExternalId, MergedFilm, Movie, Site
from movies.services.base.memory import gc_paused
from movies.services.catalogue import films, search
from movies.services.catalogue.facts import Source
from movies.services.curation import listing
from movies.titles import pairing
from movies.titles.pairing import Listed
from movies.titles.spelling import FilmTitles, fold, is_distinctive

MOVIELENS, SITE = "movielens", "site"
# The sources whose ids any data set may carry beside its own.
COMMON_SOURCES = ("imdb", "tmdb")
LARGEST_OWN_ID = 2**53 - 1  # the largest that JSON carries exactly
# A list that has this share of a source's ids is its whole catalogue: the rest were withdrawn.
WHOLE_CATALOGUE = 0.95
SIMILAR_TITLES = 70  # out of 100
_PLACEHOLDER = re.compile(r"Film \d+|tt\d+")


@dataclass(frozen=True)
class KnownFilms:
    """The catalogue as it was when the join began."""

    films: dict[int, FilmTitles]
    owners: dict[str, dict[str, int]]  # film ids by source and key
    merged: list[MergedFilm]
    retitled: set[int]  # the films whose title or year staff have changed

    def owner(self, source: str, key: str) -> FilmTitles | None:
        return self.films.get(self.owners[source].get(key, -1))

    @cached_property
    def titles(self) -> set[tuple[str, int | None]]:
        return {(fold(film.title), film.year) for film in self.films.values()}

    @cached_property
    def former_titles(self) -> set[tuple[int, str, int | None]]:
        """Each film's id with the folded title and the year of a twin that was merged into it."""
        return {(twin.movie_id, fold(twin.title), twin.year) for twin in self.merged}

    @cached_property
    def current_ids(self) -> dict[int, int]:
        """The film that each of this site's ids, present or past, means."""
        return {id: id for id in self.films} | {twin.id: twin.movie_id for twin in self.merged}


@dataclass
class Join:
    source: str  # whose ids the data set's keys are
    film_of: dict[str, int] = field(default_factory=dict)  # film ids by the data set's key
    new: dict[int, FilmRow] = field(default_factory=dict)
    old: dict[int, FilmRow] = field(default_factory=dict)
    keys: list[tuple[int, str, str]] = field(default_factory=list)  # to add: film, source, key
    doubtful: list[FilmRow] = field(default_factory=list)
    untitled: set[int] = field(default_factory=set)  # those of `old` that have only a placeholder


def known_films() -> KnownFilms:
    by_id = {film.id: film for film in search.titles()}
    owners: dict[str, dict[str, int]] = defaultdict(dict)
    for source, key, film in ExternalId.objects.values_list("source", "key", "movie").iterator():
        owners[source][key] = film
    by_staff = Q(fact_sources__title=Source.STAFF) | Q(fact_sources__year=Source.STAFF)
    retitled = set(Movie.objects.filter(by_staff).values_list("pk", flat=True))
    return KnownFilms(by_id, owners, list(MergedFilm.objects.all()), retitled)


def placeholder(key: str) -> str:
    """Return the title of a film that is known only by its id."""
    return f"Film {key}" if key.isdecimal() else key


def is_untitled(film: FilmTitles | FilmRow, key: str) -> bool:
    return film.year is None and (film.title == key or bool(_PLACEHOLDER.fullmatch(film.title)))


def alike(row: FilmRow, film: FilmTitles | FilmRow, least: int = SIMILAR_TITLES) -> bool:
    """Say whether any of their titles are at least this similar, out of 100."""
    return row.title == film.title or any(
        fuzz.token_sort_ratio(fold(ours), fold(theirs)) >= least
        for ours in (row.title, *row.aliases)
        for theirs in (film.title, *film.aliases)
    )


def join(rows: Sequence[FilmRow], source: str, known: KnownFilms) -> Join:
    """Give every row a film id: one of the catalogue's, or else a new one."""
    joiner = _Joiner(rows, source, known)
    joiner.match_by_ids()
    joiner.match_by_title()
    joiner.number_the_rest()
    joiner.result.keys = list(joiner.new_keys())
    return joiner.result


def _identity(row: FilmRow) -> Hashable:
    """Return a value that is equal for rows which the data set itself shows to be one film."""
    if "imdb" in row.ids:
        return "imdb", row.ids["imdb"]
    return ("title", fold(row.title), row.year) if row.key_is_title else row.key


class _Joiner:
    def __init__(self, rows: Sequence[FilmRow], source: str, known: KnownFilms) -> None:
        self.rows, self.source, self.known = rows, source, known
        self.result = Join(source)
        # The films that have an id from each source.
        self.holders = {
            name: set(known.owners[name].values()) for name in {source, *COMMON_SOURCES}
        }

    def _ids(self, row: FilmRow) -> dict[str, str]:
        has_own_ids = self.source not in (*COMMON_SOURCES, SITE)
        return {self.source: row.key, **row.ids} if has_own_ids else row.ids

    def _unmatched(self) -> list[FilmRow]:
        return [row for row in self.rows if row.key not in self.result.film_of]

    def match_by_ids(self) -> None:
        for row in self.rows:
            if (film := self._by_ids(row)) is not None:
                self.result.film_of[row.key] = film

    def _by_ids(self, row: FilmRow) -> int | None:
        known = self.known
        if self.source == SITE:
            if not row.key.isdecimal() or int(row.key) not in known.current_ids:
                raise InvalidInput(f"This site has no film with the id {row.key!r}.")
            return known.current_ids[int(row.key)]
        own = None if self.source in COMMON_SOURCES else known.owner(self.source, row.key)
        imdb = known.owner("imdb", row.ids.get("imdb", ""))
        if own and self._could_be(row, own):
            has_other_imdb_id = "imdb" in row.ids and own != imdb and own.id in self.holders["imdb"]
            if not (has_other_imdb_id and row.title) or alike(row, own):
                return own.id
        if imdb:
            return imdb.id
        # MovieLens gives some TMDB ids to two films, so one counts only if no other id objects.
        tmdb = known.owner("tmdb", row.ids.get("tmdb", ""))
        if tmdb and self._could_be(row, tmdb):
            others = self._ids(row).keys() - {"tmdb"}
            is_reloaded = self._was_merged(row, tmdb)
            if is_reloaded or not any(tmdb.id in self.holders[other] for other in others):
                return tmdb.id
        return None

    def _was_merged(self, row: FilmRow, film: FilmTitles) -> bool:
        former = self.known.former_titles
        return bool(former) and (film.id, fold(row.title), row.year) in former

    def _could_be(self, row: FilmRow, film: FilmTitles) -> bool:
        """Check a shared id. Between releases a title or a year is corrected, but seldom both."""
        if not row.title or is_untitled(film, row.key) or self._was_merged(row, film):
            return True
        if film.id in self.known.retitled:
            return True
        years_apart = abs(row.year - film.year) if row.year and film.year else None
        if alike(row, film):
            return (years_apart or 0) <= 5
        names_another = (fold(row.title), row.year) in self.known.titles
        return years_apart is not None and years_apart <= 1 and not names_another

    @gc_paused()
    def match_by_title(self) -> None:
        """Pair the rows that no id has settled with the catalogue's films."""
        waiting: dict[Hashable, FilmRow] = {}
        for row in self._unmatched():
            if row.title:
                waiting.setdefault(_identity(row), row)
        if not (waiting and self.known.films):
            return
        rows, taken = list(waiting.values()), set(self.result.film_of.values())
        # A row with an id of its own cannot be a film that another of the rows has by id.
        are_spellings = all(row.key_is_title and not row.ids for row in rows)
        catalogue = self._catalogue_without(set() if are_spellings else taken)
        film_ids, own_ids_stand = list(catalogue), self._own_ids_stand()
        result = pairing.pair(
            [listing.of_outside(row, self._ruling_ids(row, own_ids_stand)) for row in rows],
            list(catalogue.values()),
            repeats=are_spellings,
        )
        for pair in result.pairs:
            row, film = rows[pair.first], film_ids[pair.second]
            is_renumbered = own_ids_stand and film in self.holders[self.source]
            if pair.exact or not (film in taken or (is_renumbered and not row.key_is_title)):
                self.result.film_of[row.key] = film
        self.result.doubtful = [rows[place] for place in sorted(result.doubtful)]
        merged_into = {(title, year): film for film, title, year in self.known.former_titles}
        for row in rows if merged_into else ():
            former = merged_into.get((fold(row.title), row.year))
            if former in catalogue and not row.ids:
                self.result.film_of.setdefault(row.key, former)

    def _catalogue_without(self, film_ids: set[int]) -> dict[int, Listed]:
        listed = listing.of_catalogue(Movie.objects.all())
        return {id: film for id, film in listed.items() if id not in film_ids}

    def _ruling_ids(self, row: FilmRow, own_ids_stand: bool) -> set[str]:
        """Return the sources of the row's ids. A film with another id from one is another film."""
        sources = set(self._ids(row))
        if row.key_is_title or self._may_be_renumbered(row) or not own_ids_stand:
            sources -= {self.source} - set(COMMON_SOURCES)
        return sources

    def _own_ids_stand(self) -> bool:
        """Say whether a film that has another id from this source is therefore another film."""
        owners = self.known.owners[self.source]
        return sum(row.key in owners for row in self.rows) < WHOLE_CATALOGUE * len(owners)

    def _may_be_renumbered(self, row: FilmRow) -> bool:
        """Say whether this may be one of the few films to which GroupLens has given a new id.

        That takes a long title, since two films seldom share one of those and a year.
        """
        return self.source == MOVIELENS and is_distinctive(fold(row.title))

    def number_the_rest(self) -> None:
        """Make new films of the unmatched rows. On an empty site their integer ids are kept."""
        result = self.result
        matched = [row for row in self.rows if row.key in result.film_of]
        for row in matched:
            result.old.setdefault(result.film_of[row.key], row)
        result.untitled = {
            id
            for id, row in result.old.items()
            if id in self.known.films and is_untitled(self.known.films[id], row.key)
        }
        rest = self._unmatched()
        film_of = {_identity(row): result.film_of[row.key] for row in matched}
        firsts: dict[Hashable, FilmRow] = {}
        for row in rest:
            if _identity(row) not in film_of:
                firsts.setdefault(_identity(row), row)
        unnumbered = []
        for row in firsts.values():
            number = int(row.key) if row.key.isdecimal() and not self.known.films else -1
            if 0 <= number <= LARGEST_OWN_ID and number not in result.new:
                result.new[number] = row
            else:
                unnumbered.append(row)
        Site.change(next_movie_id=Greatest("next_movie_id", max(result.new, default=0) + 1))
        result.new.update(zip(films.new_ids(len(unnumbered)), unnumbered, strict=True))
        film_of.update({_identity(row): number for number, row in result.new.items()})
        result.film_of.update({row.key: film_of[_identity(row)] for row in rest})

    def new_keys(self) -> Iterator[tuple[int, str, str]]:
        """Yield the ids that the catalogue lacks. No film gets a second IMDb or TMDB id."""
        given: dict[str, set[str]] = defaultdict(set)
        for row in self.rows:
            film = self.result.film_of[row.key]
            for name, key in self._ids(row).items():
                is_second = name in COMMON_SOURCES and film in self.holders[name]
                if not (is_second or key in self.known.owners[name] or key in given[name]):
                    given[name].add(key)
                    self.holders[name].add(film)
                    yield film, name, key
