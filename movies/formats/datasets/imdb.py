"""IMDb's daily files: the films that enough people voted on. They hold no user's ratings."""

from collections.abc import Callable, Container, Iterator, Sequence

from movies.errors import InvalidInput
from movies.formats.datasets import films, limits
from movies.formats.datasets.files import DataFile
from movies.formats.datasets.films import FilmRow
from movies.formats.datasets.options import NeedsAnswer
from movies.formats.entries import clean_title
from movies.formats.facts import NUMBER_RANGES, Facts
from movies.formats.values import parse_number, parse_whole

BASICS, RATINGS = "title.basics.tsv", "title.ratings.tsv"
FILM_TYPES = ("movie", "tvMovie")
_BASICS_COLUMNS = "titleType primaryTitle originalTitle isAdult startYear runtimeMinutes genres"
_BLOCK_BYTES = 4 * 1024**2
# MovieLens' names, so that one filter finds both.
_SAME_GENRE = {"Family": "Children"}


def is_among(files: Sequence[DataFile]) -> bool:
    return any(file.name in (BASICS, RATINGS) for file in files)


def read(
    files: Sequence[DataFile], min_votes: int, report: Callable[[float, str], None]
) -> list[FilmRow]:
    """Return the feature and TV films that have at least `min_votes`."""
    named = {file.name: file for file in files}
    if missing := {BASICS, RATINGS} - named.keys():
        raise InvalidInput(f"IMDb's {missing.pop()}.gz is needed too.")
    votes = {}
    for key, (score, count) in _rows(
        named[RATINGS], "averageRating numVotes", None, lambda _: report(0, "Reading votes")
    ):
        if count.isdecimal() and len(count) < 10 and int(count) >= min_votes:
            votes[key] = (int(count), score)
    chosen = []
    for key, (kind, title, original, adult, year, minutes, genres) in _rows(
        named[BASICS], _BASICS_COLUMNS, votes, lambda done: report(done, "Reading titles")
    ):
        imdb_id = key.decode("latin-1")
        if kind in FILM_TYPES and adult != "1":
            film = films.describe(imdb_id, {"imdb": imdb_id, "year": year, "genres": genres})
            # The titles are not parsed, for here a bracket or a last ", The" belongs to them.
            film.title, original = clean_title(title), clean_title(original)
            film.aliases = () if original in (film.title, "\\N", "") else (original,)
            film.genres = tuple(_SAME_GENRE.get(name, name) for name in film.genres)
            film.facts = _facts(minutes, *votes[key])
            if film.title and film.ids:
                chosen.append(film)
    if not 0 < len(chosen) <= limits.MAX_FILMS:
        raise NeedsAnswer(
            f"{len(chosen):,} films have {min_votes:,} votes. Choose another number of votes.",
            "min_votes",
        )
    return chosen


def _facts(minutes: str, votes: int, score: str) -> Facts:
    """Return a title's figures, without any that is missing or out of range."""
    numbers = {"runtime": parse_whole(minutes), "public_score": parse_number(score)}
    return Facts.of(
        {"public_votes": votes}
        | {
            name: number
            for name, number in numbers.items()
            if number is not None and NUMBER_RANGES[name][0] <= number <= NUMBER_RANGES[name][1]
        }
    )


def _rows(
    file: DataFile, columns: str, only: Container[bytes] | None, progress: Callable[[float], None]
) -> Iterator[tuple[bytes, list[str]]]:
    """Yield each title's id and its cells in these columns.

    Few of the ten million lines are wanted, so only those with an id in `only` are split.
    """
    with file.open() as (stream, share_read):
        header = stream.readline(10_000).decode("utf-8-sig", "replace").split()
        if header[:1] != ["tconst"] or not set(columns.split()) <= set(header):
            raise InvalidInput(f"{file} does not have IMDb's columns: tconst {columns}.")
        positions = [header.index(name) for name in columns.split()]
        while block := stream.read(_BLOCK_BYTES) + stream.readline(limits.MAX_LINE_CHARACTERS):
            for line in block.splitlines():
                key = line[: line.find(b"\t")]
                if only is None or key in only:
                    cells = line.decode("utf-8", "replace").split("\t")
                    if len(cells) == len(header):
                        yield key, [cells[at] for at in positions]
            progress(share_read())
