"""Every film, held as arrays, so that filtering and naming a list needs no query."""

import zlib
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from movies.errors import NotFound
from movies.models import MergedFilm
from movies.services.base import sql
from movies.titles.spelling import with_year

LARGEST_ID = 2**63 - 1
# A few later films, added by hand, do not make a catalogue recent.
LAST_YEAR_QUANTILE = 0.998


@dataclass(frozen=True, slots=True)
class CatalogueFilm:
    """What a list shows of a film."""

    id: int
    title: str
    year: int | None
    genres: tuple[str, ...]

    def __str__(self) -> str:
        return with_year(self.title, self.year)


@dataclass(frozen=True, eq=False)
class Catalogue:
    """Films in order of id. A film's place in these arrays is its position."""

    revision: str
    ids: np.ndarray
    titles: list[str]
    years: np.ndarray  # 0 where unknown
    genre_sets: list[tuple[str, ...]]
    genre_set_of: np.ndarray
    merged_into: dict[int, int]  # the present id for the id of each film that was merged away

    def __len__(self) -> int:
        return len(self.ids)

    def __contains__(self, movie_id: int) -> bool:
        return abs(movie_id) <= LARGEST_ID and self.positions([movie_id])[0] >= 0

    def current_id(self, movie_id: int) -> int:
        """Return the id itself or, if its film was merged into another, that one's id.

        Use it on any id that has been outside the database: in an address, a session or a file.
        """
        return self.merged_into.get(movie_id, movie_id)

    def positions(self, ids: Iterable[int]) -> np.ndarray:
        """Return each id's position, or -1 if no film has it."""
        wanted = np.asarray(ids if isinstance(ids, np.ndarray) else list(ids), dtype=np.int64)
        if not len(self):
            return np.full(len(wanted), -1)
        nearest = np.minimum(self.ids.searchsorted(wanted), len(self) - 1)
        return np.where(self.ids[nearest] == wanted, nearest, -1)

    def at(self, position: int) -> CatalogueFilm:
        return CatalogueFilm(
            self.ids.item(position),
            self.titles[position],
            self.years.item(position) or None,
            self.genre_sets[self.genre_set_of.item(position)],
        )

    def films(self, ids: Iterable[int]) -> list[CatalogueFilm]:
        """Return the films with these ids, in order. An unknown id is an error."""
        wanted = list(ids)
        positions = self.positions(id if abs(id) <= LARGEST_ID else -1 for id in wanted).tolist()
        if -1 in positions:
            raise NotFound(f"There is no film with the id {wanted[positions.index(-1)]}.")
        return [self.at(position) for position in positions]

    def film(self, movie_id: int) -> CatalogueFilm:
        return self.films([movie_id])[0]

    def find(self, movie_id: int) -> CatalogueFilm | None:
        """Return the film, if there is one. Reasons name the same few, so it is remembered."""
        if movie_id not in self._by_id:
            position = self.positions([movie_id]).item()
            self._by_id[movie_id] = self.at(position) if position >= 0 else None
        return self._by_id[movie_id]

    @cached_property
    def _by_id(self) -> dict[int, CatalogueFilm | None]:
        return {}

    def mask(self, ids: Iterable[int]) -> np.ndarray:
        positions = self.positions(ids)
        mask = np.zeros(len(self), bool)
        mask[positions[positions >= 0]] = True
        return mask

    def by_position(
        self, ids: Iterable[int], values: ArrayLike, missing: float | np.number
    ) -> np.ndarray:
        """Return each id's value at its film's position, and `missing` at every other position.

        The array has the type of `missing`. An id that no film has is passed over.
        """
        column = np.full(len(self) + 1, missing)
        column[self.positions(ids)] = values  # an unknown id lands in the spare last place
        return column[:-1]

    def in_any_genre(self, names: set[str]) -> np.ndarray:
        matches = [not names.isdisjoint(genres) for genres in self.genre_sets]
        return np.array(matches, bool)[self.genre_set_of]

    @cached_property
    def fingerprint(self) -> tuple[str, int]:
        """A value that two catalogues share only if their positions mean the same films.

        The revision alone is not enough, since films can change while the catalogue is being read.
        """
        return self.revision, zlib.crc32(self.ids.tobytes())

    @cached_property
    def genres(self) -> list[str]:
        return sorted({name for genres in self.genre_sets for name in genres})

    @cached_property
    def last_year(self) -> int | None:
        """The year in which the catalogue ends, or None if no film has a year."""
        years = self.years[self.years > 0]
        return int(np.quantile(years, LAST_YEAR_QUANTILE, method="higher")) if len(years) else None

    @cached_property
    def decades(self) -> list[int]:
        return np.unique(self.years[self.years > 0] // 10 * 10).tolist()


def read(revision: str) -> Catalogue:
    films = sql.rows("SELECT id, title, COALESCE(year, 0) FROM movies_movie ORDER BY id")
    genres_of = defaultdict(list)
    for movie_id, name in sql.rows(
        "SELECT movie_id, name FROM movies_movie_genres JOIN movies_genre g ON g.id = genre_id"
    ):
        genres_of[movie_id].append(name)
    sets: dict[tuple[str, ...], int] = {}
    set_of = [sets.setdefault(tuple(sorted(genres_of[film[0]])), len(sets)) for film in films]
    return Catalogue(
        revision=revision,
        ids=np.array([film[0] for film in films], np.int64),
        titles=[film[1] for film in films],
        years=np.array([film[2] for film in films], np.int16),
        genre_sets=list(sets),
        genre_set_of=np.array(set_of, np.int32),
        merged_into=dict(MergedFilm.objects.values_list("id", "movie")),
    )
