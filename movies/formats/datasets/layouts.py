"""Which of a data set's files holds the ratings, the films, the links and the tags."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath

from movies.errors import InvalidInput
from movies.formats.datasets import columns, fact_columns, tables
from movies.formats.datasets.files import DataFile

TABLE_SUFFIXES = {".csv", ".tsv", ".dat", ".txt", ".xlsx"}
USUAL_NAMES = {
    "ratings": {"ratings", "rating", "u.data", "likes", "thumbs", "interactions"}
    | {"events", "plays"},
    "films": {"movies", "movie", "u.item", "films", "items", "titles", "catalogue", "catalog"},
    "links": {"links", "link"},
    "tags": {"tags", "tag"},
}
_NOT_NEEDED = ("readme", "license", "licence", "checksums", "genome", "users")


@dataclass(frozen=True)
class Parts:
    ratings: DataFile | None = None
    films: DataFile | None = None
    links: DataFile | None = None
    tags: DataFile | None = None
    unused: tuple[DataFile, ...] = ()


def usual_part(file: DataFile) -> str | None:
    """Return the part that a file of this name usually is, if any."""
    key = file.stem if _is_table(file) else file.name
    return next((part for part, names in USUAL_NAMES.items() if key in names), None)


def identify(files: Sequence[DataFile], known: frozenset[str], has_ratings: bool) -> Parts:
    """Sort the files into parts by their usual names, or else by their columns.

    `has_ratings` is true if the operator's options show that there are ratings among them.
    """
    if len(files) == 1:
        only = files[0]
        part = _by_columns(only, known, alone=True) or usual_part(only)
        return Parts(films=only) if part == "films" and not has_ratings else Parts(ratings=only)
    by_part: dict[str | None, list[DataFile]] = defaultdict(list)
    for file in files:
        by_part[usual_part(file)].append(file)
    named = set(by_part)
    unused: list[DataFile] = []
    for file in by_part.pop(None, []):
        if _is_table(file) and not file.name.startswith(_NOT_NEEDED):
            part = _by_columns(file, known)
            (unused if part is None or part in named else by_part[part]).append(file)
    if "ratings" not in by_part and len(unused) == 1 and not by_part.keys() - {"films"}:
        by_part["ratings"].append(unused.pop())
    for part, rivals in by_part.items():
        if len(rivals) > 1:
            names = " and ".join(repr(str(file.path))[-60:] for file in rivals[:5])
            raise InvalidInput(f"{names} each hold {part}. Name only the files to import.")
    if "ratings" not in by_part and "films" not in by_part:
        raise InvalidInput(
            "Found no ratings or films. Expected ratings.csv, ratings.dat, u.data, or a table"
            " with a user and a film column."
        )
    parts = {part: by_part[part][0] if part in by_part else None for part in USUAL_NAMES}
    return Parts(**parts, unused=tuple(unused))


def _is_table(file: DataFile) -> bool:
    return PurePosixPath(file.name).suffix in TABLE_SUFFIXES


def _by_columns(file: DataFile, known: frozenset[str], alone: bool = False) -> str | None:
    """Return the part that a file's headings suggest. `alone` says that it is the only file."""
    try:
        header = tables.open_table(file, known).header
    except InvalidInput:
        return None

    def has(*facts: str) -> bool:
        return any(columns.has(header, fact) for fact in facts)

    if not has("film", "id", "title", "imdb", "tmdb"):
        return None
    if has("user"):
        if not has("film", "title", "imdb", "tmdb"):
            return None
        return "tags" if has("tags") and not has("rating") else "ratings"
    # A lone table with titles and ratings is taken for ratings whose user column has an unusual
    # heading. Beside other files, or if it tells of films' people or plots, it is a list of films.
    titled = has("title") or "name" in header.keys or (has("name") and has("id"))
    if titled and (not (alone and has("rating")) or fact_columns.describes_films(header)):
        return "films"
    return "links" if has("imdb", "tmdb") and not has("rating") else None
