"""Films whose titles and years are so alike that they may be one film."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from enum import StrEnum

from movies.titles import near
from movies.titles.spelling import FilmTitles, title_key

LETTERS_PER_TYPO = 7
YEARS_MISREMEMBERED = 2
_SUBTITLE = re.compile(r": | [-–—] ")


class Likeness(StrEnum):
    """Why two films look like twins, from the surest reason to the least sure."""

    SAME = "Same title and year"
    YEAR_APART = "Same title, a year apart"
    NO_YEAR = "Same title, and one has no year"
    SUBTITLE = "Same year and title, but for a subtitle"


class Lookalikes:
    """An index of films by each of their titles, with and without its subtitle."""

    def __init__(self, films: Iterable[FilmTitles]) -> None:
        self._by_title: dict[str, dict[int | None, list[int]]] = defaultdict(dict)
        self._by_main_title: dict[tuple[str, int | None], list[int]] = defaultdict(list)
        for film in films:
            for key in _keys(film):
                self._by_title[key].setdefault(film.year, []).append(film.id)
            for key in _main_title_keys(film):
                self._by_main_title[key, film.year].append(film.id)

    def of(self, film: FilmTitles) -> Iterator[tuple[int, Likeness]]:
        """Yield the ids of the films that look like this one, which may include its own."""
        keys = _keys(film)
        for key in keys:
            for year, ids in self._by_title.get(key, {}).items():
                if likeness := _of_years(film.year, year):
                    yield from ((id, likeness) for id in ids)
        if film.year:
            longer = [self._by_main_title.get((key, film.year), []) for key in keys]
            shorter = [
                self._by_title.get(key, {}).get(film.year, []) for key in _main_title_keys(film)
            ]
            yield from ((id, Likeness.SUBTITLE) for ids in longer + shorter for id in ids)

    def mistyped(self, film: FilmTitles) -> Iterator[int]:
        """Yield the ids of the films that this one is, if its title or its year has a slip."""
        for key in _keys(film):
            for spelling in (key, *near.slips(key, list(self._by_title), LETTERS_PER_TYPO)):
                for year, ids in self._by_title.get(spelling, {}).items():
                    if not (year and film.year) or abs(year - film.year) <= YEARS_MISREMEMBERED:
                        yield from ids


def _of_years(first: int | None, second: int | None) -> Likeness | None:
    if first is None or second is None:
        return Likeness.NO_YEAR
    return {0: Likeness.SAME, 1: Likeness.YEAR_APART}.get(abs(first - second))


def _keys(film: FilmTitles) -> list[str]:
    return list(dict.fromkeys(map(title_key, (film.title, *film.aliases))))


def _main_title_keys(film: FilmTitles) -> list[str]:
    splits = (_SUBTITLE.split(name, maxsplit=1) for name in (film.title, *film.aliases))
    return [title_key(parts[0]) for parts in splits if len(parts) == 2]
