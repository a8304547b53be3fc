"""Noticing that the catalogue has fallen behind, and what would bring it up to date."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from django.utils import timezone

from movies.models import Dataset
from movies.services.catalogue import releases, snapshots
from movies.services.catalogue.releases import IMDB

NEWEST_RELEASE = releases.RELEASES["ml-32m"]
# A few later films, added by hand, do not make a catalogue recent.
LAST_YEAR_QUANTILE = 0.998
MANY_ROWS = 3


@dataclass(frozen=True)
class Offer:
    text: str
    name: str  # as `import_dataset` takes it
    megabytes: int
    terms: str
    terms_url: str


def offer(unmatched_years: Iterable[int | None] | None = None) -> Offer | None:
    """For an import, give the years of its unmatched rows. Without them it is about the site."""
    years = snapshots.current().catalogue.years
    years = years[years > 0]
    if not len(years):
        return None
    last_year = int(np.quantile(years, LAST_YEAR_QUANTILE, method="higher"))
    this_year = timezone.now().year
    in_use = Dataset.objects.filter(state=Dataset.State.ACTIVE)
    if unmatched_years is None:
        # An operator's own catalogue is as recent as they want it to be.
        public = any(each.details.get("ids") in ("movielens", IMDB) for each in in_use)
        if not public or last_year >= this_year - 1:
            return None
        lack = f"The catalogue ends in {last_year}, so members' recent films will not be found."
    else:
        later = sum((year or 0) > last_year for year in unmatched_years)
        if later < MANY_ROWS:
            return None
        lack = f"The catalogue ends in {last_year}, and {later:,} unmatched films are more recent."
    release = NEWEST_RELEASE
    if last_year < release.last_year - 1 and not in_use.filter(name=release.name):
        text = (
            f"{lack} MovieLens 32M adds films up to {release.last_year} with {release.ratings}"
            " ratings. It replaces the demo's raters and keeps every member's ratings."
        )
        return Offer(text, release.name, release.megabytes, releases.TERMS, releases.TERMS_URL)
    text = f"{lack} IMDb's daily files add the better-known films up to today."
    return Offer(text, IMDB, releases.IMDB_MEGABYTES, releases.IMDB_TERMS, releases.IMDB_TERMS_URL)
