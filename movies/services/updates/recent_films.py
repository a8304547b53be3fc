"""Adding the films that have come out since the catalogue ends, the newest first."""

from collections.abc import Iterator
from datetime import date, timedelta

import numpy as np
from django.utils import timezone

from movies.formats.wikidata import WikidataFilm
from movies.models import Lookup, UpdateState
from movies.services.base import sql
from movies.services.catalogue import snapshots
from movies.services.catalogue.arrays import Catalogue
from movies.services.catalogue.facts import Source
from movies.services.curation import intake
from movies.services.updates import lookups
from movies.services.updates.wikidata import Wikidata

# A film is worth listing once this many Wikipedias and their sister sites have a page on it.
LEAST_SITELINKS = 3
SPAN = timedelta(days=92)
# How far an update reaches back from the catalogue's last year, or from today if it has none.
MOST_YEARS_BACK = 10


def add(wikidata: Wikidata) -> Iterator[tuple[float, date]]:
    """Add the recent films. Before each step, yield the share that is done and the date reached."""
    start, until = _unlisted_days()
    tomorrow = timezone.localdate() + timedelta(days=1)
    while until > start:
        since = max(start, until - SPAN)
        progress = (tomorrow - until) / (tomorrow - start), until - timedelta(days=1)
        yield progress
        items = wikidata.released_between(since, until, LEAST_SITELINKS)
        for batch in sql.batches(_never_seen(items), lookups.FILMS_A_STEP):
            films = wikidata.films(batch)
            in_order = [films[item] for item in batch if item in films]
            _take_in([film for film in in_order if _is_recent_feature(film, start)])
            yield progress
        until = since
        UpdateState.change(unlisted_until=until)


def forget_progress() -> None:
    """Have the next update search again. Call this when a whole update has succeeded."""
    UpdateState.change(unlisted_from=None, unlisted_until=None)


def last_full_year(catalogue: Catalogue) -> int:
    """Return the last year with at least half as many films as the fullest of the last years.

    A catalogue thins out before it ends, and a few newer films from elsewhere fill no gap.
    """
    this_year = timezone.localdate().year
    years = catalogue.years[(catalogue.years > 0) & (catalogue.years <= this_year)]
    if not len(years):
        return this_year - MOST_YEARS_BACK
    counts = np.bincount(years)
    last = np.flatnonzero(2 * counts >= counts.max())[-1].item()
    return max(last, min(catalogue.last_year or 0, this_year) - MOST_YEARS_BACK)


def _unlisted_days() -> tuple[date, date]:
    """Return the days still to search: what an interrupted update left, or else a new range."""
    state, today = UpdateState.load(), timezone.localdate()
    start, until = state.unlisted_from, state.unlisted_until
    if start and until and (until > start or state.listed_on == today):
        return start, until
    # Last year is searched again, since films take time to gain their dates and their sitelinks.
    year = (state.listed_on or today).year - 1
    if state.listed_on is None:
        year = min(year, last_full_year(snapshots.current().catalogue))
    start, until = date(year, 1, 1), today + timedelta(days=1)
    UpdateState.change(listed_on=today, unlisted_from=start, unlisted_until=until)
    return start, until


def _never_seen(items: list[str]) -> list[str]:
    seen = {
        item
        for batch in sql.batches(items)
        for item in Lookup.objects.filter(item__in=batch).values_list("item", flat=True)
    }
    return [item for item in items if item not in seen]


def _is_recent_feature(film: WikidataFilm, start: date) -> bool:
    """Say whether to list a film. An old one that was released again is not recent."""
    is_recent = (film.described.year or 0) >= start.year
    return film.is_feature and is_recent and film.is_out_by(timezone.localdate())


def _take_in(films: list[WikidataFilm]) -> None:
    with lookups.unannounced() as change:
        taken = intake.take_in([film.described for film in films], Source.WIKIDATA, announce=False)
        # Where two items are one film, the better known comes first, and so is the one that stays.
        pairs = reversed(list(zip(taken.ids, films, strict=True)))
        film_of = {movie_id: film for movie_id, film in pairs if movie_id is not None}
        change.happened = lookups.record(film_of) or taken.changed
