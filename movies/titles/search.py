"""Search as you type, in memory, so that every database gives the same answers.

A film's title and each of its aliases is one *spelling*. Words and whole-title keys are kept
sorted, so whatever begins with some letters is one slice of an array.
"""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence
from itertools import chain, pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray
from rapidfuzz import process
from rapidfuzz.distance import OSA

from movies.titles.spelling import FilmTitles, essential_words, fold, move_article, same_word

MAX_QUERY_LENGTH = 200
MAX_QUERY_WORDS = 12

# How well a typed word fits a word of a title; the word itself is 1.
BEGUN, ONE_SLIP, TWO_SLIPS = 0.85, 0.6, 0.4
# What else counts. Fame runs from 0 to FAME, so a well-known film that begins with the query
# can pass an unknown one that equals it, but a slip seldom passes a film that is spelled right.
WORDS, COVERAGE, STARTS, EQUALS, SAME_YEAR, FAME = 2.0, 0.4, 0.25, 0.35, 0.6, 1.0

_SMALL_WORDS = frozenset(["the", "a", "an", "and", "of", "part"])
_ONE = frozenset(["1", "one", "i"])
_YEAR = re.compile(r"18[89]\d|19\d\d|20\d\d")
_BEGUN_YEAR = re.compile(r"(?:19|20)\d?")

Scores = NDArray[np.float32]


class Hits(NamedTuple):
    ids: NDArray[np.int64]  # of films, best first
    as_typed: NDArray[np.bool_]  # whether each has every word, and the year, without a slip
    scores: Scores  # of the words alone
    fame: Scores


class SearchIndex:
    def __init__(self, films: Sequence[FilmTitles]) -> None:
        self.ids = np.array([film.id for film in films], dtype=np.int64)
        owners: list[int] = []
        keys, lengths = [], []
        postings: dict[str, list[int]] = defaultdict(list)
        for position, film in enumerate(films):
            for name in (film.title, *film.aliases):
                folded = fold(name)
                words, essential = folded.split(), essential_words(folded)
                # "Spider-Man" is also typed "spiderman".
                joined = map("".join, pairwise(words)) if "-" in name else ()
                for word in {*words, *essential, *joined}:
                    postings[word].append(len(owners))
                owners.append(position)
                keys.append("".join(essential))
                lengths.append(len(essential) or 1)
        self._film = np.array(owners, dtype=np.int32)
        self._year = np.array([film.year or 0 for film in films], dtype=np.int16)[self._film]
        self._length = np.array(lengths, dtype=np.float32)
        self._key_order = np.array(sorted(range(len(keys)), key=keys.__getitem__), dtype=np.int32)
        self._keys = sorted(keys)
        self._words = sorted(postings)
        self._starts = np.cumsum([0, *(len(postings[word]) for word in self._words)])
        self._postings = np.fromiter(
            chain.from_iterable(postings[word] for word in self._words), dtype=np.int32
        )
        self._words_of_length: dict[int, list[str]] = defaultdict(list)
        for word in self._words:
            self._words_of_length[len(word)].append(word)

    def search(self, query: str, fame: Scores) -> Hits:
        """Return the films that match. `fame` is from `fame_of`, in the order of `ids`."""
        words = fold(move_article(query[:MAX_QUERY_LENGTH].strip())).split()[:MAX_QUERY_WORDS]
        if not words or not self.ids.size:
            return Hits(self.ids[:0], np.zeros(0, bool), fame[:0], fame[:0])
        fits = {word: self._fit(word) for word in words}
        series = self._series_of_first(words, fits)
        words = series or words
        scores = self._scores_with_year(words, fits, spare=0)
        without_slips = {word: fit * (fit > ONE_SLIP) for word, fit in fits.items()}
        as_typed = self._scores_with_year(words, without_slips, spare=0, other_year=-np.inf) > 0
        if series:
            scores[self._first_of(series)] += FAME
        if not scores.any():
            scores = self._near_beginnings("".join(essential_words(" ".join(words))))
            if len(words) > 2:
                scores = np.maximum(scores, self._scores_with_year(words, fits, spare=1))
        spellings = np.flatnonzero(scores)
        films = self._film[spellings]
        best = spellings[best_of_each(films, scores[spellings] + FAME * fame[films])]
        films = self._film[best]
        return Hits(
            self.ids[films], np.isin(films, self._film[as_typed]), scores[best], fame[films]
        )

    def _series_of_first(self, words: list[str], fits: dict[str, Scores]) -> list[str]:
        """Return the words before the number in "terminator 1", unless some title has them all.

        The first film of a series seldom has a number, but people give it one.
        """
        if len(words) < 2 or words[-1] not in _ONE:
            return []
        needed = [word for word in words if word not in _SMALL_WORDS]
        if np.all([fits[word] > BEGUN for word in needed], axis=0).any():
            return []
        return words[:-2] if len(words) > 2 and words[-2] == "part" else words[:-1]

    def _first_of(self, series: list[str]) -> NDArray[np.int32]:
        """Return the spellings that equal these words, or else the oldest that begin with them."""
        first, equal, end = _slice(self._keys, "".join(essential_words(" ".join(series))))
        if first < equal:
            return self._key_order[first:equal]
        begun = self._key_order[equal:end]
        years = self._year[begun]
        return begun[years == years[years > 0].min(initial=np.iinfo(years.dtype).max)]

    def _scores_with_year(
        self, words: list[str], fits: dict[str, Scores], spare: int, other_year: float = -SAME_YEAR
    ) -> Scores:
        """Score each spelling, trying a number at either end both as a word and as a year.

        It is a year in "heat 1995" and a word in "blade runner 2049". `other_year` is added to the
        score of a film that is more than a year off.
        """
        scores = self._scores(words, fits, spare)
        for at in {0, len(words) - 1} if len(words) > 1 else ():
            rest = words[:at] + words[at + 1 :]
            if _YEAR.fullmatch(words[at]):
                gap = np.abs(self._year - int(words[at]))
                weight = np.select([gap == 0, gap == 1], [SAME_YEAR, 0], other_year)
            elif at and _BEGUN_YEAR.fullmatch(words[at]):
                scale = 10 ** (4 - len(words[at]))  # a year that is still being typed
                weight = np.where(self._year // scale == int(words[at]), -0.2, -np.inf)
            else:
                continue
            dated = self._scores(rest, fits, spare)
            scores = np.maximum(scores, np.where(dated > 0, dated + weight, 0), dtype=np.float32)
        return scores

    def _scores(self, words: list[str], fits: dict[str, Scores], spare: int) -> Scores:
        """Score each spelling, with 0 where more than `spare` of the words are missing."""
        needed = [word for word in words if word not in _SMALL_WORDS] or words
        present = np.sum([fits[word] > 0 for word in needed], axis=0, dtype=np.int8)
        enough = np.flatnonzero(present >= max(len(needed) - spare, 1))
        fit = np.mean([fits[word][enough] for word in needed], axis=0)
        small = [fits[word][enough] for word in words if word not in needed]
        essential = essential_words(" ".join(words))
        coverage = np.minimum(len(essential) / self._length[enough], 1)
        scores = np.zeros(len(self._film), dtype=np.float32)
        scores[enough] = WORDS * fit + COVERAGE * coverage + 0.1 * sum(small) / len(words)

        first, equal, end = _slice(self._keys, "".join(essential))
        begun, same = self._key_order[equal:end], self._key_order[first:equal]
        scores[begun] = np.maximum(scores[begun], WORDS * BEGUN) + STARTS
        scores[same] = np.maximum(scores[same], WORDS + COVERAGE) + STARTS + EQUALS
        return scores

    def _near_beginnings(self, key: str) -> Scores:
        """Score titles that begin nearly like the key, as for "intersetl" or "pulpofiction"."""
        scores = np.zeros(len(self._film), dtype=np.float32)
        if len(key) >= 5:
            first, _, end = _slice(self._keys, key[0])
            beginnings = [other[: len(key)] for other in self._keys[first:end]]
            # A dropped or doubled letter shifts the end as well, so it counts twice.
            allowed = 1 if len(key) < 7 else 2
            slips = process.cdist([key], beginnings, scorer=OSA.distance, score_cutoff=allowed)[0]
            near = slips <= allowed
            scores[self._key_order[first:end][near]] = WORDS - slips[near] / 3
        return scores

    def _fit(self, word: str) -> Scores:
        """Return how well each spelling holds one typed word. Better fits overwrite worse ones."""
        fit = np.zeros(len(self._film), dtype=np.float32)
        for slips, near in sorted(self._near_words(word), reverse=True):
            fit[self._holding(near)] = ONE_SLIP if slips == 1 else TWO_SLIPS
        first, _, end = _slice(self._words, word)
        fit[self._postings[self._starts[first] : self._starts[end]]] = BEGUN
        fit[self._holding(same_word(word))] = 0.95
        fit[self._holding(word)] = 1
        return fit

    def _holding(self, word: str) -> NDArray[np.int32]:
        first, equal, _ = _slice(self._words, word)
        return self._postings[self._starts[first] : self._starts[equal]]

    def _near_words(self, word: str) -> list[tuple[int, str]]:
        if not (allowed := slips_allowed(word)):
            return []
        return [
            (int(slips), near)
            for length in range(max(len(word) - allowed, 3), len(word) + allowed + 1)
            for near, slips, _ in process.extract(
                word,
                self._words_of_length.get(length, ()),
                scorer=OSA.distance,
                score_cutoff=allowed,
                limit=None,
            )
        ]


def best_of_each(films: NDArray[np.integer], ranks: NDArray[np.floating]) -> NDArray[np.intp]:
    """Return the place of each film's best entry, the best first. A film may have several."""
    order = np.argsort(-ranks, kind="stable")
    _, firsts = np.unique(films[order], return_index=True)
    return order[np.sort(firsts)]


def slips_allowed(word: str) -> int:
    """Return how many wrong, missing, extra or swapped letters a typed word may have."""
    if len(word) < 3 or word.isdigit() or word in _SMALL_WORDS:
        return 0
    return 1 if len(word) < 7 else 2


def fame_of(counts: ArrayLike) -> Scores:
    """Return figures from 0 to 1 for counts such as each film's number of ratings."""
    scaled = np.log1p(np.asarray(counts, dtype=np.float32))
    return scaled / max(scaled.max(initial=0), 1)


def _slice(ordered: list[str], start: str) -> tuple[int, int, int]:
    """Return where the texts that begin with `start` begin, stop being equal to it, and end."""
    bounds = (start, start + "\0", start + "\U0010ffff")
    first, equal, end = (bisect_left(ordered, bound) for bound in bounds)
    return first, equal, end
