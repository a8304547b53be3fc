"""What a rating or a mark did to the top of someone's list."""

from dataclasses import dataclass, replace

from movies.services.catalogue import snapshots
from movies.services.catalogue.arrays import CatalogueFilm
from movies.services.lists import recommending
from movies.services.lists.queries import Query
from movies.services.ratings.tastes import Taste


@dataclass(frozen=True)
class Move:
    film: CatalogueFilm
    before: int | None  # places count from 1
    after: int | None


@dataclass(frozen=True)
class Changes:
    came_in: list[Move]
    rose: list[Move]
    left: list[Move]

    def __bool__(self) -> bool:
        return bool(self.came_in or self.rose or self.left)


def between(before: Taste, after: Taste, query: Query) -> Changes:
    """Return the films that came into, rose in and left the first `query.n` as a taste changed."""
    snapshot, query = snapshots.current(), replace(query, offset=0)
    old, new = (
        [entry.film for entry in recommending.recommend(taste, query, snapshot).entries]
        for taste in (before, after)
    )
    # A film that was just rated or marked has not "left", and those below it have not risen.
    remaining = _places([film for film in old if film.id not in after.dealt_with])
    was, now = _places(old), _places(new)
    return Changes(
        came_in=[Move(film, None, now[film]) for film in new if film not in was],
        rose=[
            Move(film, was[film], now[film]) for film in new if now[film] < remaining.get(film, 0)
        ],
        left=[Move(film, was[film], None) for film in remaining if film not in now],
    )


def _places(films: list[CatalogueFilm]) -> dict[CatalogueFilm, int]:
    return {film: place for place, film in enumerate(films, 1)}
