"""The catalogues that set-up offers, and what each one takes."""

import shutil
from dataclasses import dataclass

import psutil
from django.conf import settings

from movies.services.catalogue import releases
from movies.services.catalogue.releases import RELEASES, Release
from movies.services.datasets import inventory


@dataclass(frozen=True)
class CatalogueChoice:
    """The release's size is as published. The other figures are estimates: see docs/setup.md."""

    name: str
    title: str
    advice: str
    release: Release
    films: str
    wikimedia_megabytes: int
    ratings_time: str
    facts_time: str
    memory_gigabytes: int
    disk_gigabytes: int

    @property
    def is_loaded(self) -> bool:
        """Whether the site has this release, or a larger one with the same users."""
        in_use = releases_of_the_same_users().values()
        return any(release.megabytes >= self.release.megabytes for release in in_use)

    @property
    def needs(self) -> str:
        return (
            f"It downloads {self.release.megabytes} MB from GroupLens, and an estimated"
            f" {self.wikimedia_megabytes} MB from Wikidata and Wikipedia. Estimated time:"
            f" {self.ratings_time} for the ratings, then {self.facts_time} for recent films and"
            f" facts. Estimated needs: {self.memory_gigabytes} GB of memory and"
            f" {self.disk_gigabytes} GB of disk."
        )

    @property
    def shortage(self) -> str:
        """A warning if this machine seems too small for this choice."""
        # A machine that is sold as 4 GB reports a little less.
        memory = psutil.virtual_memory().total / 2**30
        disk = shutil.disk_usage(settings.DATA_DIR).free / 2**30
        lacks = []
        if memory < 0.9 * self.memory_gigabytes:
            lacks.append(f"{memory:.1f} GB of memory")
        if disk < self.disk_gigabytes:
            lacks.append(f"{disk:.1f} GB of free disk")
        return f"This machine has only {' and '.join(lacks)}." if lacks else ""


FULL = CatalogueChoice(
    name="full",
    title="The full catalogue",
    advice="Imported histories find the most films in this one.",
    release=RELEASES["ml-32m"],
    films="87,000",
    wikimedia_megabytes=150,
    ratings_time="5 to 15 minutes",
    facts_time="2 to 5 hours",
    memory_gigabytes=5,
    disk_gigabytes=6,
)
SMALL = CatalogueChoice(
    name="small",
    title="The small catalogue",
    advice="This suits a weak machine. You can move up to the full one later.",
    release=RELEASES["ml-latest-small"],
    films="9,700",
    wikimedia_megabytes=releases.WIKIDATA_MEGABYTES,
    ratings_time="a minute",
    facts_time="1 to 2 hours",
    memory_gigabytes=2,
    disk_gigabytes=2,
)
CHOICES = {choice.name: choice for choice in (FULL, SMALL)}


def releases_of_the_same_users() -> dict[str, Release]:
    """Return the releases in use that draw on the demo's users, by the name of their data set."""
    names = inventory.in_use().values_list("name", flat=True)
    return {
        name: release
        for name in names
        if (release := releases.named(name)) and release.replaces_demo
    }
