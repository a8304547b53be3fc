"""Films whose titles and years are so alike that they may be one film."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from enum import StrEnum
from itertools import product

from rapidfuzz import fuzz

from movies.titles import near
from movies.titles.pairing import telling_words
from movies.titles.spelling import FilmTitles, essential_words, fold, is_distinctive, title_key

LETTERS_PER_TYPO = 7
YEARS_MISREMEMBERED = 2
# A film may wait for years between its making, its first festival and its release.
YEARS_DELAYED, YEARS_DELAYED_IF_LONG_TITLE = 3, 10
SIMILAR_SPELLING = 80  # out of 100
CLUE_LETTERS = 4
# A word that more titles of one year share picks none of them out.
MAX_SHARING = 20
_SMALL_WORDS = frozenset(["an", "at", "de", "for", "from", "in", "is", "of", "on", "to", "with"])
_SUBTITLE = re.compile(r": | [-–—] ")


class Likeness(StrEnum):
    """Why two films look like twins, from the surest reason to the least sure."""

    SAME = "Same title and year"
    YEAR_APART = "Same title, a year apart"
    NO_YEAR = "Same title, and one has no year"
    SUBTITLE = "Same year and title, but for a subtitle"
    YEARS_APART = "Same title, some years apart"
    SIMILAR = "Similar titles, at most a year apart"
    NAMESAKES = "Same title and year, but one source lists both"

    @property
    def is_strong(self) -> bool:
        """Whether it is worth a warning. Most pairs with a weaker reason are two films."""
        return self not in (Likeness.YEARS_APART, Likeness.SIMILAR, Likeness.NAMESAKES)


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


class Resemblances:
    """An index of films that finds looser likenesses than `Lookalikes`, for a person to judge."""

    def __init__(self, films: Iterable[FilmTitles]) -> None:
        self._by_title: dict[str, list[tuple[int, int]]] = defaultdict(list)
        self._by_clue: dict[tuple[str, int], list[tuple[int, list[str]]]] = defaultdict(list)
        for film in films:
            if film.year:
                for folded in map(fold, (film.title, *film.aliases)):
                    self._by_title["".join(essential_words(folded))].append((film.id, film.year))
                    words = _main_words(folded)
                    for clue in _clues(words):
                        self._by_clue[clue, film.year].append((film.id, words))

    def of(self, film: FilmTitles) -> Iterator[tuple[int, Likeness]]:
        """Yield the ids of the films that resemble this one, some of them more than once."""
        if not film.year:
            return
        for folded in map(fold, (film.title, *film.aliases)):
            delay = YEARS_DELAYED_IF_LONG_TITLE if is_distinctive(folded) else YEARS_DELAYED
            for id, year in self._by_title.get("".join(essential_words(folded)), ()):
                if 1 < abs(year - film.year) <= delay:
                    yield id, Likeness.YEARS_APART
            words = _main_words(folded)
            for clue, gap in product(_clues(words), (0, -1, 1)):
                sharing = self._by_clue.get((clue, film.year + gap), ())
                for id, others in sharing if len(sharing) <= MAX_SHARING else ():
                    if _are_similar(words, others, same_year=gap == 0):
                        yield id, Likeness.SIMILAR


def _main_words(folded: str) -> list[str]:
    words = telling_words(essential_words(folded))
    return [word for word in words if word not in _SMALL_WORDS] or list(words)


def _clues(words: list[str]) -> list[str]:
    """Return how the words begin. Only titles that share such a beginning are compared."""
    return list(dict.fromkeys(word[:CLUE_LETTERS] for word in words))


def _are_similar(first: list[str], second: list[str], same_year: bool) -> bool:
    """Say whether one title contains the other, or they share most of their words or letters.

    Titles with different numbers are parts of a series. A year apart, more has to be shared.
    """
    short, long = sorted((set(first), set(second)), key=len)
    shared = len(short & long)
    if any(map(str.isdigit, short - long)) and any(map(str.isdigit, long - short)):
        return False
    if short <= long:
        return shared >= 2 or (same_year and len(long) <= 4)
    if not same_year:
        return False
    if shared >= 2 and 3 * shared >= 2 * len(short):
        return True
    return fuzz.ratio(" ".join(first), " ".join(second)) >= SIMILAR_SPELLING


def _of_years(first: int | None, second: int | None) -> Likeness | None:
    if first is None or second is None:
        return Likeness.NO_YEAR
    return {0: Likeness.SAME, 1: Likeness.YEAR_APART}.get(abs(first - second))


def _keys(film: FilmTitles) -> list[str]:
    return list(dict.fromkeys(map(title_key, (film.title, *film.aliases))))


def _main_title_keys(film: FilmTitles) -> list[str]:
    splits = (_SUBTITLE.split(name, maxsplit=1) for name in (film.title, *film.aliases))
    return [title_key(parts[0]) for parts in splits if len(parts) == 2]
