"""The public catalogues that can be fetched by name, with their sizes and terms."""

import re
from dataclasses import dataclass

IMDB = "imdb"
TERMS = (
    "MovieLens data is from GroupLens Research at the University of Minnesota. It is for research;"
    " commercial or revenue-bearing use needs their permission."
)
TERMS_URL = "https://grouplens.org/datasets/movielens/"
WIKIDATA = "wikidata"
WIKIDATA_MEGABYTES = 60  # an estimate, for the recent films and a small catalogue's facts
WIKIDATA_TERMS = (
    "Wikidata is free for any use (CC0). Plots are the opening lines of Wikipedia's articles"
    " (CC BY-SA), and each is shown with its credit and link."
)
WIKIDATA_TERMS_URL = "https://www.wikidata.org/wiki/Wikidata:Licensing"
IMDB_MEGABYTES = 230
IMDB_TERMS = "IMDb's files are for personal and non-commercial use only."
# The wording that IMDb's terms ask for on any site that shows its data.
IMDB_CREDIT = "Information courtesy of IMDb (https://www.imdb.com). Used with permission."
IMDB_TERMS_URL = "https://developer.imdb.com/non-commercial-datasets/"


@dataclass(frozen=True)
class Release:
    name: str
    megabytes: int
    ratings: str
    last_year: int
    replaces_demo: bool = True  # it is drawn from the same users as the demo
    shares_ids: bool = True


RELEASES = {
    release.name: release
    for release in (
        Release("ml-latest-small", 1, "100,000", 2018),
        Release("ml-100k", 5, "100,000", 1998, replaces_demo=False, shares_ids=False),
        Release("ml-1m", 6, "1 million", 2000, replaces_demo=False),
        Release("ml-10m", 63, "10 million", 2008, replaces_demo=False),
        Release("ml-20m", 190, "20 million", 2015),
        Release("ml-25m", 250, "25 million", 2019),
        Release("ml-32m", 239, "32 million", 2023),
        Release("ml-latest", 335, "33 million", 2023),
    )
}


def named(name: str) -> Release | None:
    """Return the release behind a folder name such as ml-latest-small-2018 or ml-10m100k."""
    match = re.match(rf"({'|'.join(RELEASES)})(?:100k|-|$)", name)
    return RELEASES[match[1]] if match else None
