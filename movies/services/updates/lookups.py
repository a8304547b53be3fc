"""Finding the catalogue's films in Wikidata, and storing their ids, facts, fame and plots.

Each film's `Lookup` row is written after its facts, so an interruption loses at most one step.
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime, timedelta

from django.db import transaction
from django.utils import timezone

from movies.formats.wikidata import WikidataFilm
from movies.models import Lookup, Movie, UpdateState
from movies.services.base import sql
from movies.services.catalogue import facts, films, snapshots
from movies.services.catalogue.arrays import Catalogue
from movies.services.catalogue.facts import Source
from movies.services.curation import intake
from movies.services.updates.wikidata import Wikidata
from movies.services.updates.wikipedia import ARTICLES_A_CALL, Wikipedia
from movies.titles.spelling import FilmTitles, fold, is_distinctive

FILMS_A_STEP = 200
# The facts and fame of this year's and last year's films change quickly, and others' seldom do.
RENEW_NEW_AFTER, RENEW_OLD_AFTER = timedelta(days=6), timedelta(days=180)
ID_SOURCES = ("imdb", "wikidata", "tmdb")
NAMES_TRIED = 3  # of a film's title and other titles


@dataclass(frozen=True)
class Clues:
    """What a film is sought by: its ids or, if it has none, its titles and year."""

    film: FilmTitles
    ids: Mapping[str, str]

    def __str__(self) -> str:
        return " ".join(f"{source}:{key}" for source, key in self.ids.items()) or str(self.film)

    @property
    def names(self) -> list[str]:
        return [self.film.title, *map(str, self.film.aliases)][:NAMES_TRIED]


@dataclass
class PendingChange:
    happened: bool = True


@contextmanager
def unannounced() -> Iterator[PendingChange]:
    """Note beforehand that this block changes films, so that even after a crash `announce` knows.

    The block may say afterwards that nothing happened.
    """
    was_due, change = UpdateState.load().has_unannounced_changes, PendingChange()
    UpdateState.change(has_unannounced_changes=True)
    yield change
    if not (was_due or change.happened):
        UpdateState.change(has_unannounced_changes=False)


def announce() -> None:
    """Let every process see what has changed. They all reload the catalogue, so do it seldom."""
    with transaction.atomic():
        if UpdateState.objects.filter(has_unannounced_changes=True).update(
            has_unannounced_changes=False
        ):
            films.changed()


def due() -> list[int]:
    """Return the films to ask about, the best known first.

    Those are the films that were never sought, were sought long ago, or have other clues by now.
    """
    snapshot = snapshots.current()
    by_fame = snapshot.catalogue.ids[snapshot.crowd.by_fame].tolist()
    fresh = Lookup.objects.filter(due_at__gt=timezone.now())
    sought_by = dict(fresh.values_list("movie", "clues"))
    return [
        movie_id
        for batch in sql.batches(by_fame)
        for movie_id, clues in _clues(batch).items()
        if sought_by.get(movie_id) != str(clues)
    ]


def look_up(wikidata: Wikidata, movie_ids: Sequence[int]) -> None:
    """Find these films in Wikidata, and store what it says of them."""
    clues_of = _clues(movie_ids)
    candidates = _by_ids(wikidata, clues_of) | _by_titles(wikidata, clues_of)
    known = wikidata.films(item for items in candidates.values() for item in items)
    film_of: dict[int, WikidataFilm | None] = {}
    for movie_id in clues_of:
        # Two items may share an id, such as a film and its duplicate, or a film and its series.
        rivals = [known[item] for item in sorted(candidates.get(movie_id, ())) if item in known]
        film_of[movie_id] = max(
            rivals, key=lambda film: (film.is_feature, film.sitelinks), default=None
        )
    described = {movie_id: film.described for movie_id, film in film_of.items() if film}
    with unannounced() as change:
        has_new_facts = intake.enrich(described, Source.WIKIDATA)
        change.happened = record(film_of) or has_new_facts


def record(film_of: Mapping[int, WikidataFilm | None]) -> bool:
    """Note that these films were sought, and with what result. Returns whether any fame changed."""
    with transaction.atomic():
        films.lock(list(film_of))
        lookups = []
        for movie_id, clues in _clues(list(film_of)).items():
            lookup = Lookup(movie_id=movie_id, clues=str(clues), due_at=_next_time(clues.film))
            if film := film_of[movie_id]:
                lookup.item, lookup.sitelinks = film.item, film.sitelinks
                lookup.article, lookup.needs_plot = film.article, bool(film.article)
            lookups.append(lookup)
        earlier = Lookup.objects.filter(movie__in=film_of)
        fame = set(earlier.filter(sitelinks__gt=0).values_list("movie", "sitelinks"))
        earlier.delete()
        Lookup.objects.bulk_create(lookups)
    return fame != {(lookup.movie_id, lookup.sitelinks) for lookup in lookups if lookup.sitelinks}


def fetch_plots(wikipedia: Wikipedia) -> None:
    """Store the plot of every film that is waiting for one, the best known first."""
    waiting = Lookup.objects.filter(needs_plot=True).exclude(movie=None).order_by("-sitelinks")
    for batch in sql.batches(list(waiting.values_list("movie", "article")), ARTICLES_A_CALL):
        plots = wikipedia.plots([article for _, article in batch])
        facts.write(
            {movie_id: plots[article] for movie_id, article in batch if article in plots},
            Source.WIKIDATA,
        )
        Lookup.objects.filter(movie__in=dict(batch)).update(needs_plot=False)


def _next_time(film: FilmTitles) -> datetime:
    now = timezone.now()
    return now + (RENEW_NEW_AFTER if (film.year or 0) >= now.year - 1 else RENEW_OLD_AFTER)


def _clues(movie_ids: Sequence[int]) -> dict[int, Clues]:
    """Return the clues of those of the films that still exist, in the same order."""
    titles_of = films.titles(Movie.objects.filter(pk__in=movie_ids))
    return {
        movie_id: Clues(
            titles_of[movie_id], {name: ids[name] for name in ID_SOURCES if name in ids}
        )
        for movie_id, ids in films.outside_ids(movie_ids).items()
        if movie_id in titles_of
    }


def _by_ids(wikidata: Wikidata, clues_of: Mapping[int, Clues]) -> dict[int, list[str]]:
    """Return the items that each film's ids lead to.

    A TMDB id counts only where there is no IMDb id, because MovieLens has some of them wrong.
    """
    ids_of = {movie_id: clues.ids for movie_id, clues in clues_of.items()}
    items = {movie_id: [ids["wikidata"]] for movie_id, ids in ids_of.items() if "wikidata" in ids}
    by_imdb = {movie_id: ids["imdb"] for movie_id, ids in ids_of.items() if "imdb" in ids}
    by_tmdb = {movie_id: ids["tmdb"] for movie_id, ids in ids_of.items() if set(ids) == {"tmdb"}}
    for source, key_of in (("imdb", by_imdb), ("tmdb", by_tmdb)):
        items_of = wikidata.with_ids(source, list(key_of.values()))
        items |= {movie_id: items_of[key] for movie_id, key in key_of.items() if key in items_of}
    return items


def _by_titles(wikidata: Wikidata, clues_of: Mapping[int, Clues]) -> dict[int, list[str]]:
    """Return the item of each film without ids, where its title and year leave no doubt.

    Within a year of the film's own, both Wikidata and the catalogue must have just one film of
    that title. Only a long title may be a year off.
    """
    unidentified = [clues for clues in clues_of.values() if not clues.ids and clues.film.year]
    if not unidentified:
        return {}
    years_of = wikidata.with_titles([name for clues in unidentified for name in clues.names])
    namesakes = _count_titles(snapshots.current().catalogue)
    items = {}
    for clues in unidentified:
        film, year = clues.film, clues.film.year or 0
        near = {
            item: its_year
            for name in clues.names
            for item, its_year in years_of.get(name, {}).items()
            if abs(its_year - year) <= 1
        }
        is_alone = sum(namesakes[film.title.casefold(), year + gap] for gap in (-1, 0, 1)) <= 1
        is_close = year in near.values() or is_distinctive(fold(film.title))
        if len(near) == 1 and is_alone and is_close:
            items[film.id] = list(near)
    return items


def _count_titles(catalogue: Catalogue) -> Counter[tuple[str, int]]:
    return Counter(zip(map(str.casefold, catalogue.titles), catalogue.years.tolist(), strict=True))
