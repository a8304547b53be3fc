"""Noticing that the catalogue has fallen behind, and what would bring it up to date."""

from collections.abc import Iterable
from dataclasses import dataclass

from django.utils import timezone

from movies.models import Dataset, Movie
from movies.services.base.memo import PerProcess
from movies.services.catalogue import releases, snapshots
from movies.services.catalogue.facts import Source
from movies.services.catalogue.releases import IMDB

NEWEST_RELEASE = releases.RELEASES["ml-32m"]
# An import brings the offer once this many of its unmatched films are too recent.
MANY_ROWS = 3

_has_imdb = PerProcess[bool]()


@dataclass(frozen=True)
class UpdateOffer:
    """What set-up would add to a catalogue that has fallen behind."""

    text: str
    name: str  # of the first source that it would download from
    megabytes: int
    terms: str
    terms_url: str

    @property
    def command(self) -> str:
        return "update_catalogue" if self.name == releases.WIKIDATA else "update_catalogue --full"


def offer(unmatched_years: Iterable[int | None] | None = None) -> UpdateOffer | None:
    """Return what to offer, if the catalogue is behind.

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
            " ratings, and Wikidata those up to today. Every member's ratings are kept."
        )
        return UpdateOffer(
            text, release.name, release.megabytes, releases.TERMS, releases.TERMS_URL
        )
    text = f"{lack} Wikidata adds the notable films up to today."
    return UpdateOffer(
        text,
        releases.WIKIDATA,
        releases.WIKIDATA_MEGABYTES,
        releases.WIKIDATA_TERMS,
        releases.WIKIDATA_TERMS_URL,
    )


def imdb_credit() -> str:
    """Return the line that IMDb's terms ask for, or "" if no film has IMDb's figures."""
    snapshot = snapshots.current()
    from_imdb = Movie.objects.filter(fact_sources__public_votes=Source.DATASET.label(IMDB))
    has_figures = bool(snapshot.crowd.public_scores.any()) and snapshot.derive(
        _has_imdb, from_imdb.exists
    )
    return releases.IMDB_CREDIT if has_figures else ""
