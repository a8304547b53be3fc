"""The films that members' imports are waiting for, and adding them to the catalogue."""

import hashlib
from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field

from django.db import transaction

from movies.errors import Conflict
from movies.formats.entries import SITE_ID
from movies.formats.facts import OutsideFilm
from movies.models import Import, ImportRow, Site
from movies.services.catalogue import films, snapshots
from movies.services.catalogue.facts import Source
from movies.services.curation import intake, member_films
from movies.services.imports import corrections, rematching
from movies.titles.spelling import parse_title, title_key, with_year

# Of the films that share a title or an id, and of one film's other titles, this many are compared.
MAX_ALIKE = 10


@dataclass(eq=False)
class Missing:
    title: str = ""
    year: int | None = None
    aliases: list[str] = field(default_factory=list)
    ids: dict[str, str] = field(default_factory=dict)
    raters: set[int] = field(default_factory=set)
    similar: list[int] = field(default_factory=list)  # films that it may be after all

    @property
    def name(self) -> str:
        """The title or, since a row may have nothing else, an id."""
        return self.title or self.ids.get("imdb") or f"TMDB film {self.ids['tmdb']}"

    @property
    def key(self) -> str:
        """A short name by which staff choose it from the list."""
        facts = (self.title, self.year, sorted(self.ids.items()))
        return hashlib.sha256(repr(facts).encode()).hexdigest()[:16]

    @property
    def members(self) -> int:
        return len(self.raters)

    def described(self) -> OutsideFilm:
        return OutsideFilm(self.name, self.year, tuple(self.aliases), ids=self.ids)

    def __str__(self) -> str:
        return with_year(self.name, self.year)


@dataclass(frozen=True)
class Added:
    films: int
    rows: int  # that found their film


def wanted(batch: Import | None = None) -> list[Missing]:
    """Return each film that rows wait for, however they spell it, with the most wanted first.

    The rows are those of every applied import, or else of `batch` alone.
    """
    rows = batch.rows.all() if batch else ImportRow.objects.waiting()
    waiting = rows.filter(match=ImportRow.Status.UNMATCHED).order_by("id")
    facts = waiting.values_list("title", "year", "alias", "ids", "candidates", "batch__rater")
    missing: list[Missing] = []
    known: dict[object, list[Missing]] = defaultdict(list)
    # Rows with more ids go first, so that a bare title joins them and never links two of them.
    for text, year, alias, all_ids, similar, rater in sorted(facts, key=lambda row: -len(row[3])):
        ids = {source: key for source, key in all_ids.items() if source != SITE_ID}
        if not (ids.keys() & {"imdb", "tmdb"} or (text and year)):
            continue
        title = parse_title(text)
        names = [*ids.items(), *([(title_key(title.name), year)] if text and year else [])]
        alike = (film for name in names for film in known[name])
        film = next((film for film in alike if intake.agree(film.ids, ids)), None)
        if film is None:
            missing.append(film := Missing())
        film.title, film.year = film.title or title.name, film.year or year
        aliases = {*film.aliases, *title.aliases, alias} - {"", film.title}
        film.aliases = sorted(aliases)[:MAX_ALIKE]
        film.ids, film.similar = {**ids, **film.ids}, film.similar or similar
        film.raters.add(rater)
        for name in names:
            if len(known[name]) < MAX_ALIKE and film not in known[name]:
                known[name].append(film)
    return sorted(missing, key=lambda film: (-film.members, -(film.year or 0), film.name))


def add(keys: Collection[str] | None = None) -> Added:
    """Add these of the wanted films, or all, and give the waiting rows their film."""
    revision = snapshots.current().films_revision
    matched = rematching.catch_up()
    chosen = [film for film in wanted() if keys is None or film.key in keys]
    if not chosen:
        return Added(0, matched)
    with transaction.atomic():
        ids = films.new_ids(len(chosen))  # this locks the site's row
        if Site.load().films_revision != revision:
            raise Conflict("The catalogue has just changed. Look at the list again.")
        intake.insert(ids, [film.described() for film in chosen], Source.MEMBER)
        films.changed()
    return Added(len(chosen), matched + rematching.catch_up())


def addable(batch: Import) -> list[Missing]:
    """Return the films of one import that its member could add: those with a title and a year."""
    if not member_films.is_open():
        return []
    return [film for film in wanted(batch) if film.title and film.year]


def add_own(batch: Import) -> member_films.AddedInBulk:
    """Add the films that a member's import lacks, as that member, and give its rows their film."""
    if batch.state not in corrections.OPEN:
        raise Conflict("This import is not open, so no films were added.")
    rematching.match_again(batch)
    added = member_films.add_many(batch.rater, [film.described() for film in addable(batch)])
    rematching.match_again(batch)
    return added
