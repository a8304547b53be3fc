"""Search as you type among people's names.

There are several names for each film, so the index is plain arrays, with no Python object for a
name or a word. Its scores are on the scale of the search for titles.
"""

import struct
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from rapidfuzz import process
from rapidfuzz.distance import OSA

from movies.titles.search import (
    BEGUN,
    MAX_QUERY_LENGTH,
    ONE_SLIP,
    TWO_SLIPS,
    WORDS,
    Scores,
    slips_allowed,
)
from movies.titles.spelling import fold

LETTERS = 12  # A longer word is known by its beginning.
MAX_QUERY_WORDS = 6
# What a match gains if it has the surname, and if it has every word of the name without a slip.
SURNAME, WHOLE_NAME = 0.2, 0.6

_SUFFIXES = frozenset(["jr", "sr", "ii", "iii"])
# One word of one name, as it is packed and as NumPy reads it.
_PACKED = struct.Struct(f"={LETTERS}si?")
_POSTING = np.dtype([("word", f"S{LETTERS}"), ("name", np.int32), ("is_surname", bool)])
# One of 32 bits for each character of a word, and none for the zeros that pad it.
_BIT_OF = np.array([0, *(1 << code % 32 for code in range(1, 256))], np.uint32)


class NameHits(NamedTuple):
    """How well each name matches a query. Every array has one entry for each name."""

    scores: Scores  # 0 where there is no match
    as_typed: NDArray[np.bool_]  # every typed word is, or begins, a word of the name
    # The typed words are whole words of the name, and are its surname or more than one.
    spelled_out: NDArray[np.bool_]


class _Fit(NamedTuple):
    """How well each name holds one typed word, and whether it holds it as its surname."""

    quality: Scores
    is_surname: NDArray[np.bool_]


class NameIndex:
    def __init__(self, names: Iterable[str]) -> None:
        packed, word_counts = bytearray(), bytearray()
        for number, name in enumerate(names):
            words = _words(name)
            word_counts.append(min(len(words), 255))
            for word, is_surname in _indexed_words(words, name):
                packed += _PACKED.pack(word.encode(), number, is_surname)
        # Sorting the packed bytes where they lie needs no second copy of them.
        np.frombuffer(packed, f"S{_PACKED.size}").sort()
        postings = np.frombuffer(packed, _POSTING)
        is_new_word = np.ones(len(postings), bool)
        is_new_word[1:] = postings["word"][1:] != postings["word"][:-1]
        self._words = postings["word"][is_new_word]
        self._starts = np.flatnonzero(np.append(is_new_word, True)).astype(np.int32)
        self._names = postings["name"].copy()
        self._is_surname = postings["is_surname"].copy()
        del postings, packed
        self._word_counts = np.array(word_counts, np.uint8)
        self._lengths = np.strings.str_len(self._words).astype(np.int8)
        self._letter_sets = _letter_sets(self._words)

    def search(self, query: str) -> NameHits:
        """Match the query's words, in any order, with the words of each name."""
        count = len(self._word_counts)
        hits = NameHits(np.zeros(count, np.float32), np.zeros(count, bool), np.zeros(count, bool))
        words = _words(query[:MAX_QUERY_LENGTH])
        if not 0 < len(words) <= MAX_QUERY_WORDS:
            return hits
        fits = [self._fit(word, slips_allowed(word)) for word in words]
        self._add_hits(hits, fits)
        # People also type "di caprio" for DiCaprio.
        for at, pair in enumerate(pairwise(words)):
            self._add_hits(hits, [*fits[:at], self._fit("".join(pair), 0), *fits[at + 2 :]])
        return hits

    def _add_hits(self, hits: NameHits, fits: list[_Fit]) -> None:
        """Enter the names that hold all of these words in `hits`, where that betters them."""
        names = np.flatnonzero(fits[0].quality > 0)
        for fit in fits[1:]:
            names = names[fit.quality[names] > 0]
        qualities = np.array([fit.quality[names] for fit in fits])
        has_surname = np.any([fit.is_surname[names] for fit in fits], axis=0)
        is_exact = qualities.min(axis=0) == 1
        is_whole = is_exact & (len(fits) >= np.maximum(self._word_counts[names], 2))
        scores = WORDS * qualities.mean(axis=0) + SURNAME * has_surname + WHOLE_NAME * is_whole
        hits.scores[names] = np.maximum(hits.scores[names], scores)
        hits.as_typed[names] |= qualities.min(axis=0) > ONE_SLIP
        hits.spelled_out[names] |= is_exact & (has_surname | (len(fits) > 1))

    def _fit(self, word: str, slips: int) -> _Fit:
        typed = word.encode()[:LETTERS]
        first = int(self._words.searchsorted(typed))
        end = int(self._words.searchsorted(typed.ljust(LETTERS, b"\xff"), "right"))
        equal = first + (first < end and self._words[first] == typed)
        # Ranges of words, with the better fits last so that they overwrite the worse.
        ranges = [(at, at + 1, quality) for quality, at in sorted(self._near_words(typed, slips))]
        ranges += [(equal, end, BEGUN), (first, equal, 1)]
        count = len(self._word_counts)
        fit = _Fit(np.zeros(count, np.float32), np.zeros(count, bool))
        for start, stop, quality in ranges:
            postings = slice(self._starts[start], self._starts[stop])
            fit.quality[self._names[postings]] = quality
            fit.is_surname[self._names[postings]] = self._is_surname[postings]
        return fit

    def _near_words(self, typed: bytes, slips: int) -> list[tuple[float, int]]:
        """Return the quality and the place of each word that is within so many slips."""
        if not slips:
            return []
        # A slip adds at most one letter and removes at most one. That rules out nearly all words.
        letters = _letter_sets(np.array([typed], f"S{LETTERS}"))
        places = np.flatnonzero(
            (np.abs(self._lengths - len(typed)) <= slips)
            & (np.bitwise_count(self._letter_sets & ~letters) <= slips)
            & (np.bitwise_count(~self._letter_sets & letters) <= slips)
        )
        near = process.extract(
            typed, self._words[places].tolist(), scorer=OSA.distance, score_cutoff=slips, limit=None
        )
        return [
            (ONE_SLIP if distance <= 1 else TWO_SLIPS, places.item(at)) for _, distance, at in near
        ]


def _words(name: str) -> list[str]:
    return [word for word in fold(name).split() if word not in _SUFFIXES]


def _indexed_words(words: list[str], name: str) -> Iterator[tuple[str, bool]]:
    """Yield the words that a name is found by, each with whether it is the surname."""
    for at, word in enumerate(words, start=1):
        yield word, at == len(words)
    # People also type "deniro" and "joonho".
    if len(words) > 2 or "-" in name:
        for at, pair in enumerate(pairwise(words), start=2):
            yield "".join(pair), at == len(words)


def _letter_sets(words: NDArray[np.bytes_]) -> NDArray[np.uint32]:
    """Return the characters that each word has, as the bits of one number."""
    sets = np.zeros(len(words), np.uint32)
    for characters in words.view(np.uint8).reshape(-1, LETTERS).T:
        sets |= _BIT_OF[characters]
    return sets
