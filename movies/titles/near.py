"""Titles that differ by a subtitle, a maker's name or a slip. Only films of one year compare."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import chain, islice

from rapidfuzz import process
from rapidfuzz.distance import OSA

from movies.titles.spelling import FilmTitles, essential_words, fold

LETTERS_PER_SLIP = 12
# Each break is tried as the end of the title, so the work grows with their square.
MAX_BREAKS = 4

_BREAK = re.compile(r": | [-–—] |,? or:? |; |\.\.\. ")
_MAY_HAVE_PARTS = re.compile(r"[-–—:;.'’]| or ")
_MAKER = re.compile(r"(?!The )(?:(?:[A-Z][\w.]* ){1,2}[A-Z]\w+|Marvel|Disney)['’]s? (\S+ .+)")
_FILLERS = frozenset(["the", "a", "part", "chapter", "episode", "vol", "movie", "film", "3d"])
# A subtitle that makes it another work: "Dune: Part Two", "Jaws: The Making of a Classic".
OTHER_WORK = re.compile(
    r"\b(?:\d{1,2}|making|behind|inside|special|short|prologue|live|ride|game|series|season)\b"
)
# A subtitle that only describes the film: "Zathura: A Space Adventure". Any other may name a
# short or a spin-off, as in "Inception: The Cobol Job".
_DESCRIPTION = re.compile(
    r"^(?:an?|eine?|una?|une|or|the (?:\w+ )?story of)\b|\b(?:movie|film|motion picture|3 ?d)$"
    r"|\b(?:cut|edition|version|redux|remastered)$"
)
_NUMBERED = re.compile(r"(.+?),? (?:(?:Part|Episode|Chapter) )?(?:\d{1,2}|[IVX]{1,4})")
_DIGITS = re.compile(r"\d+")


@dataclass(frozen=True)
class _Spelling:
    film: FilmTitles
    words: frozenset[str]


@dataclass(frozen=True)
class _Year:
    by_key: dict[str, list[FilmTitles]]
    by_part: dict[str, list[_Spelling]]
    keys: list[str]


class NearTitles:
    def __init__(self, films: Iterable[FilmTitles], words_of: Mapping[str, str]) -> None:
        """Index the films by year. `words_of` has each title's essential words, as one text."""
        self._words_of = words_of
        self._films: dict[int | None, list[FilmTitles]] = defaultdict(list)
        for film in films:
            self._films[film.year].append(film)
        self._years: dict[int, _Year] = {}

    def attempts(self, names: Sequence[str], year: int) -> Iterator[list[FilmTitles]]:
        """Yield sets of that year's films which the names could mean, the surest first."""
        index = self._year(year)

        def called(keys: Iterable[str]) -> list[FilmTitles]:
            return [film for key in keys for film in index.by_key.get(key, ())]

        keys = [_key(name) for name in names]
        # "Rocky: Part II" for "Rocky 2"
        yield called(keys)
        # "Star Wars" for "Star Wars: Episode IV - A New Hope"
        yield [spelling.film for key in keys for spelling in index.by_part.get(key, ())]
        # "Alien: The Legacy" for "Alien: The Lost Legacy"
        yield [film for name in names for film in _with_more_or_fewer_words(name, index)]
        # "Zathura: A Space Adventure" for "Zathura"
        yield called(key for name in names for key in _shortenings(name))
        # "The Shawshenk Redemption"
        yield called(slip for key in keys for slip in slips(key, index.keys))

    def with_a_subtitle_less(self, names: Sequence[str], year: int) -> list[FilmTitles]:
        """Return that year's films whose title is how one of the names begins."""
        by_key = self._year(year).by_key
        heads = (_key(head) for name in names for head, _ in reversed(_splits(name)))
        return [film for head in heads for film in by_key.get(head, ())]

    def beginning_with(self, name: str, at_most: int) -> list[FilmTitles]:
        """Return films of any year whose title or subtitle begins with this name's words."""
        start = " ".join(essential_words(fold(name))) + " "
        first = bisect_left(self._in_order, start, key=lambda pair: pair[0])
        following = self._in_order[first : first + at_most]
        return [film for words, film in following if words.startswith(start)]

    @cached_property
    def _in_order(self) -> list[tuple[str, FilmTitles]]:
        pairs = []
        for film in chain.from_iterable(self._films.values()):
            tails = (" ".join(essential_words(fold(tail))) for _, tail in _splits(film.title))
            pairs += [(f"{words} ", film) for words in (self._words_of[film.title], *tails)]
        return sorted(pairs, key=lambda pair: pair[0])

    def _year(self, year: int) -> _Year:
        if year not in self._years:
            by_key, by_part = defaultdict(list), defaultdict(list)
            for film in self._films.get(year, ()):
                for name in (film.title, *film.aliases):
                    words = without_fillers(self._words_of[name])
                    by_key["".join(words)].append(film)
                    for part in _part_keys(name):
                        by_part[part].append(_Spelling(film, frozenset(words)))
            self._years[year] = _Year(by_key, by_part, list(by_key))
        return self._years[year]


def _words(name: str) -> list[str]:
    return without_fillers(" ".join(essential_words(fold(name))))


def without_fillers(spaced: str) -> list[str]:
    """Return a title's words without those that lists add or drop freely, such as "movie"."""
    words = spaced.removesuffix(" 3 d").split()
    return [word for word in words if word not in _FILLERS] or words


@lru_cache(maxsize=256)  # each attempt asks for the same few parts again
def _key(name: str) -> str:
    return "".join(_words(name))


def _splits(name: str) -> list[tuple[str, str]]:
    """Return the text before and after each break in a title, such as a colon or a dash."""
    return [
        (name[: cut.start()], name[cut.end() :])
        for cut in islice(_BREAK.finditer(name), MAX_BREAKS)
    ]


def parts(name: str) -> list[str]:
    """Return what a title may be shortened to: its beginning and, if that says enough, its end."""
    if not _MAY_HAVE_PARTS.search(name):
        return []
    splits = _splits(name)
    shorter = [head for head, _ in splits] + [tail for _, tail in splits if _says_enough(tail)]
    shorter += _unnumbered(name)
    if maker := _MAKER.fullmatch(name):
        shorter.append(maker[1])
    return shorter


def _part_keys(name: str) -> list[str]:
    return [_key(part) for part in parts(name)]


def _unnumbered(name: str) -> list[str]:
    """Return a sequel's title without its number, if a subtitle tells it apart anyway."""
    return [
        f"{numbered[1]} {tail}"
        for head, tail in _splits(name)
        if (numbered := _NUMBERED.fullmatch(head)) and not _key(tail).isdigit()
    ]


def _says_enough(tail: str) -> bool:
    return sum(not word.isdigit() and word not in _FILLERS for word in _words(tail)) >= 2


def _with_more_or_fewer_words(name: str, index: _Year) -> Iterator[FilmTitles]:
    if not (keys := _part_keys(name)):
        return
    words = frozenset(_words(name))
    # A film's whole title with a subtitle after it is for `_shortenings` to judge.
    extended = [film for head, _ in _splits(name) for film in index.by_key.get(_key(head), ())]
    for part in keys:
        for other in index.by_part.get(part, ()):
            extra = " ".join(word for word in words - other.words if not word.isdigit())
            is_longer = other.words <= words and other.film not in extended
            if words <= other.words or (is_longer and not OTHER_WORK.search(extra)):
                yield other.film


def _shortenings(name: str) -> Iterator[str]:
    yield from map(_key, _unnumbered(name))
    for head, tail in _splits(name):
        is_other_work = OTHER_WORK.search(" ".join(essential_words(fold(tail))))
        if _key(tail) == "1" or (_DESCRIPTION.search(fold(tail)) and not is_other_work):
            yield _key(head)
        if _says_enough(tail) and not OTHER_WORK.search(fold(head).strip("0123456789")):
            yield _key(tail)
    if maker := _MAKER.fullmatch(name):
        yield _key(maker[1])


def slips(key: str, keys: Sequence[str], letters_per_slip: int = LETTERS_PER_SLIP) -> list[str]:
    """Return the keys that are one or two slips from this one, and have the same numbers."""
    if not (allowed := min(len(key) // letters_per_slip, 2)):
        return []
    near = process.extract(key, keys, scorer=OSA.distance, score_cutoff=allowed)
    return [other for other, _, _ in near if _DIGITS.findall(other) == _DIGITS.findall(key)]
