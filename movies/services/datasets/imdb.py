"""IMDb's daily files: the films that enough people voted on. They hold no user's ratings."""

from collections.abc import Callable, Container, Iterator, Sequence

from movies.errors import InvalidInput
from movies.formats.entries import clean_title
from movies.formats.values import parse_number
from movies.services.catalogue import releases
from movies.services.datasets import film_rows, limits
from movies.services.datasets.files import DataFile
from movies.services.datasets.reading import Contents, Report

BASICS, RATINGS = "title.basics.tsv", "title.ratings.tsv"
FILM_TYPES = ("movie", "tvMovie")
_BASICS_COLUMNS = "titleType primaryTitle originalTitle isAdult startYear runtimeMinutes genres"
_BLOCK_BYTES = 4 * 1024**2
# MovieLens' names, so that one filter finds both.
_SAME_GENRE = {"Family": "Children"}


def read(files: Sequence[DataFile], min_votes: int, notes: list[str], report: Report) -> Contents:
    named = {file.name: file for file in files}
    if missing := {BASICS, RATINGS} - named.keys():
        raise InvalidInput(f"IMDb's {missing.pop()}.gz is needed too.")
    votes = {}
    for key, (score, count) in _rows(
        named[RATINGS], "averageRating numVotes", None, lambda _: report(0, "Reading votes")
    ):
        if count.isdecimal() and len(count) < 10 and int(count) >= min_votes:
            votes[key] = (int(count), score)
    films = []
    for key, (kind, title, original, adult, year, minutes, genres) in _rows(
        named[BASICS], _BASICS_COLUMNS, votes, lambda done: report(done, "Reading titles")
    ):
        imdb_id = key.decode("latin-1")
        if kind in FILM_TYPES and adult != "1":
            film = film_rows.describe(
                imdb_id, {"imdb": imdb_id, "year": year, "runtime": minutes, "genres": genres}
            )
            # As they stand: here a bracket or a last ", The" is part of the title.
            film.title, original = clean_title(title), clean_title(original)
            film.aliases = () if original in (film.title, "\\N", "") else (original,)
            film.genres = tuple(_SAME_GENRE.get(name, name) for name in film.genres)
            film.public_votes, film.public_score = votes[key][0], parse_number(votes[key][1])
            if film.title and film.ids:
                films.append(film)
    if not 0 < len(films) <= limits.MAX_FILMS:
        raise InvalidInput(f"{len(films):,} films have {min_votes:,} votes. Change --min-votes.")
    notes.append(f"Took the films with {min_votes:,} votes or more. {releases.IMDB_TERMS}")
    return Contents(films, ratings=None, rated={}, has_links=False)


def _rows(
    file: DataFile, columns: str, only: Container[bytes] | None, progress: Callable[[float], None]
) -> Iterator[tuple[bytes, list[str]]]:
    """Each title's id and these cells. Few of ten million lines are wanted, so few are split."""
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
