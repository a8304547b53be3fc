"""Noticing that the catalogue has fallen behind, and what would bring it up to date."""

from collections.abc import Iterable
from dataclasses import dataclass

from django.conf import settings
from django.utils import timezone

from movies.models import Dataset
from movies.services.catalogue import releases, snapshots
from movies.services.catalogue.releases import IMDB

NEWEST_RELEASE = releases.RELEASES["ml-32m"]
# An import brings the offer once this many of its unmatched films are too recent.
MANY_ROWS = 3


@dataclass(frozen=True)
class Offer:
    """A data set that would add recent films."""

    text: str
    name: str  # as `import_dataset` takes it
    megabytes: int
    terms: str
    terms_url: str

    @property
    def is_personal_only(self) -> bool:
        return self.name == IMDB


def offer(unmatched_years: Iterable[int | None] | None = None) -> Offer | None:
    """Return the data set to offer, if the catalogue is behind.

    Given the years of an import's unmatched rows, that is judged by them and not by the calendar.
    """
    last_year = snapshots.current().catalogue.last_year
    if last_year is None:
        return None
    in_use = Dataset.objects.filter(state=Dataset.State.ACTIVE)
    if unmatched_years is None:
        # An operator's own catalogue is as recent as they want it to be.
        is_public = any(each.details.get("ids") in ("movielens", IMDB) for each in in_use)
        if not is_public or last_year >= timezone.now().year - 1:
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
    if settings.API_ONLY:  # such a site serves a product, which IMDb's terms rule out
        return None
    text = f"{lack} IMDb's daily files add the better-known films up to today."
    return Offer(text, IMDB, releases.IMDB_MEGABYTES, releases.IMDB_TERMS, releases.IMDB_TERMS_URL)


def imdb_credit() -> str:
    """Return the line that IMDb's terms ask for, or "" if no film has IMDb's figures."""
    return releases.IMDB_CREDIT if snapshots.current().crowd.public_scores.any() else ""
