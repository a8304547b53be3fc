"""Whose film ids a data set uses. The heading `movieId` proves nothing; the titles do."""

from collections.abc import Iterable

from movies.errors import InvalidInput
from movies.formats.datasets import files, films
from movies.formats.datasets.films import FilmRow
from movies.formats.datasets.options import NeedsAnswer
from movies.formats.datasets.reading import Contents
from movies.services.catalogue import releases
from movies.services.datasets import joining
from movies.services.datasets.inventory import SERVICE
from movies.services.datasets.joining import COMMON_SOURCES, MOVIELENS, KnownFilms
from movies.services.datasets.requests import DEMO, ID_KINDS
from movies.services.datasets.sources import DEMO_FOLDER
from movies.titles.spelling import FilmTitles

# Ids are shared where at least this share of those in common name the same titles.
AGREEMENT = 0.7
SAME_TITLE = 90
UNBROKEN = 0.98  # the share of a range of numbers that is in use


def decide(contents: Contents, name: str, stated: str, known: KnownFilms) -> str:
    """Return the source under which a data set's ids are kept: a shared one, or its own name.

    `stated` is the one of `ID_KINDS` that the operator gave, if any.
    """
    source = stated or (contents.ratings and contents.ratings.ids) or ""
    if not source and _are_imdb_ids(contents.films):
        source = "imdb"
    if source in COMMON_SOURCES:
        for film in contents.films:
            film.ids.update(films.outside_ids({source: film.key}))
            if source not in film.ids:
                raise InvalidInput(f"{film.key!r} is not one of the {ID_KINDS[source]}.")
    if name == SERVICE and not stated:  # the API knows films by no other ids
        source = "own"
    if not source and _are_movielens(contents.films, name):
        source = MOVIELENS
    if source not in ("", "own"):
        return source
    earlier = ((row, known.owner(name, row.key)) for row in contents.films)
    if (
        _agreement(pair for pair in earlier if pair[1] and pair[1].id not in known.retitled)
        is False
    ):
        raise NeedsAnswer(
            f"This site knows the ids of “{name}” as other films. Choose another name.", "name"
        )
    if not source and not known.owners[name]:
        _refuse_bare_numbers(contents.films, known)
    return name


def _are_imdb_ids(rows: list[FilmRow]) -> bool:
    return all(row.ids.get("imdb") == row.key for row in rows)


def _are_movielens(rows: list[FilmRow], name: str) -> bool:
    if name == DEMO:
        return True
    release = releases.named(name)
    if not all(row.key.isdecimal() for row in rows) or (release and not release.shares_ids):
        return False
    agree = None
    if any(row.title for row in rows):
        demo = films.read(files.on_disk(DEMO_FOLDER / "movies.csv.xz"), [])
        agree = _agreement((row, demo.get(row.key)) for row in rows)
    return release is not None if agree is None else agree


def _agreement(pairs: Iterable[tuple[FilmRow, FilmTitles | FilmRow | None]]) -> bool | None:
    """Say whether most pairs have the same title, or return None if none has two titles."""
    same = [
        joining.alike(row, film, SAME_TITLE)
        for row, film in pairs
        if film and row.title and not joining.is_untitled(film, row.key)
    ]
    return sum(same) >= AGREEMENT * len(same) if same else None


def _refuse_bare_numbers(rows: list[FilmRow], known: KnownFilms) -> None:
    """Ask whose ids these are, if most are numbers without titles that this site uses too."""
    bare = [row.key for row in rows if row.key.isdecimal() and not (row.title or row.ids)]
    taken = [known.owner(MOVIELENS, key) or known.films.get(int(key)) for key in bare]
    # A catalogue that counts 1, 2, 3 on through this site's gaps has a numbering of its own.
    numbers = set(map(int, bare))
    if None in taken and len(numbers) >= UNBROKEN * (max(numbers) - min(numbers) + 1):
        return
    if 2 * sum(film is not None for film in taken) > len(rows):
        key, film = next(pair for pair in zip(bare, taken, strict=True) if pair[1])
        raise NeedsAnswer(
            f"The films have numbers and no titles, and here {key} is “{film and film.title}”."
            f" Add a list of the films, or say whose ids they are: {', '.join(ID_KINDS)}.",
            "ids",
        )
