"""What an operator asks for: a source, and answers to whatever its files leave open.

A request is stored as the parameters of its job, so a field that is renamed strands queued jobs.
"""

import re
from dataclasses import dataclass, field

from django.utils.text import slugify

from movies.errors import InvalidInput
from movies.formats.datasets.options import (
    LIKES,
    MIN_VOTES,
    PLAYS,
    SCALE_NAMES,
    THUMBS,
    ReadingOptions,
)
from movies.formats.dates import DateOrder
from movies.formats.values import parse_number
from movies.models import Dataset
from movies.services.base.inputs import check_choice
from movies.services.catalogue.releases import IMDB, RELEASES
from movies.services.datasets.inventory import SERVICE

DEMO, WORKED_EXAMPLE = "demo", "worked-example"
NAMES = (DEMO, WORKED_EXAMPLE, IMDB, *RELEASES)
ID_KINDS = {
    "own": "The data set's own",
    "site": "This site's film ids",
    "movielens": "MovieLens ids",
    "imdb": "IMDb ids",
    "tmdb": "TMDB ids",
}
# These already mean something before the colon of a user's or a film's name.
RESERVED_NAMES = {Dataset.MEMBERS, "member", "dataset", *ID_KINDS}


@dataclass(frozen=True)
class ImportRequest:
    """One of `source`, `paths` and `upload` says where the files are."""

    source: str = ""  # one of NAMES
    paths: list[str] = field(default_factory=list)
    upload: str = ""

    name: str = ""
    replace: bool = False
    supersedes: list[str] = field(default_factory=list)  # data sets that hold the same users
    scale: str = ""  # its top, or one of SCALE_NAMES
    ids: str = ""  # one of ID_KINDS
    columns: dict[str, str] = field(default_factory=dict)  # headings of user, film, rating, time
    date_order: DateOrder | None = None
    min_votes: int = MIN_VOTES
    rebuild: bool = True

    def __post_init__(self) -> None:
        if self.name and (self.name != name_from(self.name) or self.name in RESERVED_NAMES):
            raise InvalidInput(
                f"{self.name[:80]!r} cannot name a data set. Use up to 64 lower-case letters,"
                f" digits and hyphens, and none of: {', '.join(sorted(RESERVED_NAMES))}."
            )
        if self.scale not in ("", *SCALE_NAMES) and (parse_number(self.scale) or 0) <= 0:
            raise InvalidInput(
                f"The scale is the highest rating (such as 5 or 10), {THUMBS}, {LIKES} or {PLAYS},"
                f" not {self.scale[:40]!r}."
            )
        if self.ids:
            check_choice("ids", self.ids, ID_KINDS)
        if not 1 <= self.min_votes <= 10**9:
            raise InvalidInput("The vote threshold must be from 1 to 1,000,000,000.")
        if not all(text.isprintable() for text in (*self.paths, *self.columns.values())):
            raise InvalidInput("A path or column name has a character that cannot be printed.")

    @classmethod
    def named(cls, source: str) -> "ImportRequest":
        check_choice("data set", source, NAMES)
        return cls(source=source)

    @property
    def is_download(self) -> bool:
        return self.source == IMDB or self.source in RELEASES

    def reading_options(self) -> ReadingOptions:
        exact_ids = self.name == SERVICE
        return ReadingOptions(self.scale, self.columns, self.date_order, self.min_votes, exact_ids)


@dataclass(frozen=True)
class RemovalRequest:
    name: str
    with_films: bool = False
    rebuild: bool = True


def name_from(text: str) -> str:
    """Return the data set name for a file's or folder's name."""
    return re.sub("-+", "-", slugify(text.replace(".", "-")))[:64]
