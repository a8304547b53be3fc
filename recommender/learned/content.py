"""What the catalogue says of films, as arrays.

A film has a kind (its main genres and its era), a few numbers, and words. A word is any fact that
films can share: a series, a person, a tag, a language or an age rating.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, fields, replace
from hashlib import blake2b
from math import log
from typing import get_args

import numpy as np

from recommender.learned.series import known_series, title_and_series
from recommender.learned.settings import SETTINGS
from recommender.model import Film
from recommender.neighbors import ranges
from recommender.picks import Link, LinkKind

FIRST_YEAR, ERA_YEARS, ERAS = 1900, 4, 38  # era 0 is an unknown year
ANY_FILM = 0.25  # the part of a genre vector that all described films share
MAX_TAGS, MAX_CREW, MAX_CAST = 10, 3, 8  # of a film, the first ones
# What each kind of word counts for. A film's directors, writers or tags share theirs.
SERIES, DIRECTORS, WRITERS, ACTOR, TAGS, CATEGORY = 1.25, 0.9, 0.5, 0.35, 0.7, 0.4

Word = tuple[str, str, str, float]  # kind, the form in which it is compared, name, value


@dataclass(frozen=True)
class Content:
    """The facts of some films. An entry is one word of one film."""

    genre_weights: dict[str, float]
    genres: np.ndarray  # distinct sets of genres x (main genres + 1), unit vectors
    kinds: np.ndarray  # each film's set x ERAS + era; 0 if it has neither genres nor a year
    numbers: np.ndarray  # films x (year, runtime, public score, public votes); 0 is unknown
    titles: np.ndarray  # a hash of each distinct title
    # The entries by film: film f has film_starts[f]:film_starts[f + 1].
    film_starts: np.ndarray
    film_words: np.ndarray
    film_values: np.ndarray
    # The same entries by word.
    word_starts: np.ndarray
    word_films: np.ndarray
    word_values: np.ndarray
    # A hash of each word lets a later film find its words without a dictionary of them all.
    word_keys: np.ndarray
    name_starts: np.ndarray
    names: np.ndarray  # "kind name" of each word in UTF-8, end to end

    @classmethod
    def of(cls, films: Sequence[Film]) -> "Content":
        """Describe these films, and weigh each genre by its rarity among them."""
        counts = Counter(genre for film in films for genre in _folded(film.genres))
        main = sorted(counts, key=lambda genre: (-counts[genre], genre))[: SETTINGS.main_genres]
        none, start = np.empty(0, np.int32), np.zeros(1, np.int64)
        empty = cls(
            genre_weights={genre: log(1 + len(films) / counts[genre]) ** 0.5 for genre in main},
            genres=np.zeros((1, len(main) + 1)),
            kinds=none.astype(np.intp),
            numbers=np.empty((0, 4), np.float32),
            titles=none.astype(np.int64),
            film_starts=start,
            film_words=none,
            film_values=none.astype(np.float32),
            word_starts=start,
            word_films=none,
            word_values=none.astype(np.float32),
            word_keys=none.astype(np.int64),
            name_starts=start,
            names=none.astype(np.uint8),
        )
        return empty.extended(films)

    @classmethod
    def from_arrays(
        cls, arrays: Mapping[str, np.ndarray], genre_weights: dict[str, float]
    ) -> "Content":
        return cls(genre_weights, *(arrays[f"content.{part.name}"] for part in fields(cls)[1:]))

    def to_arrays(self) -> dict[str, np.ndarray]:
        return {f"content.{part.name}": getattr(self, part.name) for part in fields(self)[1:]}

    def __len__(self) -> int:
        return len(self.kinds)

    @property
    def years(self) -> np.ndarray:
        return self.numbers[:, 0]

    @property
    def votes(self) -> np.ndarray:
        return self.numbers[:, 3]

    def genre_vectors(self, films: np.ndarray) -> np.ndarray:
        return self.genres.take(self.kinds[films] // ERAS, axis=0)

    def genre_dot(self, films: np.ndarray, weights: np.ndarray) -> np.ndarray:
        """Return `genre_vectors(films) @ weights`."""
        return (self.genres @ weights).take(self.kinds[films] // ERAS)

    def entries(self, films: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Return the (index into films, word, value) of these films' entries."""
        entries, sizes = ranges(self.film_starts, films)
        owners = np.arange(len(films)).repeat(sizes)
        return owners, self.film_words[entries], self.film_values[entries]

    def link(self, word: int) -> Link | None:
        """Return the word as a reason to show, or None if it is not of a kind worth naming."""
        text = self.names[self.name_starts[word] : self.name_starts[word + 1]].tobytes().decode()
        prefix, _, name = text.partition(" ")
        return next((Link(kind, name) for kind in get_args(LinkKind) if kind == prefix), None)

    def only(self, films: np.ndarray) -> "Content":
        """Return the content of these films alone, in this order."""
        entries, sizes = ranges(self.film_starts, films)
        return replace(
            self,
            kinds=self.kinds[films],
            numbers=self.numbers[films],
            film_starts=np.append(0, sizes.cumsum()),
            film_words=self.film_words[entries],
            film_values=self.film_values[entries],
        )._indexed()

    def extended(self, films: Sequence[Film]) -> "Content":
        """Return this content with more films at its end."""
        facts = [(film.year, film.runtime, film.public_score, film.public_votes) for film in films]
        numbers = np.nan_to_num(np.array(facts, np.float32).reshape(-1, 4), posinf=0).clip(0)
        series, titles = self._series(films)
        content = replace(self, numbers=np.vstack([self.numbers, numbers]), titles=titles)
        words = map(self._words, films, series)
        return content._with_kinds(films, numbers[:, 0])._with_words(words)._indexed()

    def _with_kinds(self, films: Sequence[Film], years: np.ndarray) -> "Content":
        sets: dict[tuple[str, ...], int] = {}
        kinds = np.zeros(len(films), np.intp)
        for number, (film, year) in enumerate(zip(films, years.tolist(), strict=True)):
            if film.genres or year:
                main = tuple(sorted(self.genre_weights.keys() & _folded(film.genres)))
                era = min(max((year - FIRST_YEAR) // ERA_YEARS, 1), ERAS - 1) if year else 0
                kinds[number] = sets.setdefault(main, len(self.genres) + len(sets)) * ERAS + era
        genres = np.vstack([self.genres, *map(self._genre_vector, sets)])
        return replace(self, genres=genres, kinds=np.append(self.kinds, kinds))

    def _genre_vector(self, genres: tuple[str, ...]) -> np.ndarray:
        weights = np.array([value * (name in genres) for name, value in self.genre_weights.items()])
        length = (1 - ANY_FILM**2) ** 0.5
        return np.append(weights * length / (np.linalg.norm(weights) or 1), ANY_FILM)

    def _series(self, films: Sequence[Film]) -> tuple[list[str], np.ndarray]:
        """Return each film's series, or "" if it has none, and the titles that are now taken.

        Where the catalogue names no series, the title suggests one. A shared title alone is no
        sign of a series, so of several namesakes only the first, which is the most rated, gets a
        guess; and none does if one of them has a real series.
        """
        parsed = [title_and_series(film.title) if film.title else ("", "") for film in films]
        titles = _hashes(title for title, _ in parsed)
        has_series = np.array([bool(film.series) for film in films], bool)
        is_first = np.zeros(len(films), bool)
        is_first[np.unique(titles, return_index=True)[1]] = True
        is_first &= ~np.isin(titles, np.append(self.titles, titles[has_series]))
        series = [
            known_series(film.series) if film.series else guess if first else ""
            for film, (_, guess), first in zip(films, parsed, is_first.tolist(), strict=True)
        ]
        return series, np.union1d(self.titles, titles)

    def _words(self, film: Film, series: str) -> Iterator[Word]:
        if series and film.series:
            yield "series", series, film.series, SERIES
        elif series:
            # A guess counts once for each genre too, so that it hardly links unlike films.
            genres = sorted(_folded(film.genres))[:MAX_TAGS]
            for suffix in ("", *(f"|{genre}" for genre in genres)):
                yield "series", series + suffix, "", SERIES / (len(genres) + 1) ** 0.5
        rare_genres = [genre for genre in film.genres if genre.casefold() not in self.genre_weights]
        groups = (
            ("director", film.directors[:MAX_CREW], DIRECTORS, 1),
            ("writer", film.writers[:MAX_CREW], WRITERS, 1),
            ("cast", film.cast[:MAX_CAST], ACTOR * MAX_CAST**0.5, MAX_CAST),
            ("tag", [*rare_genres, *film.tags][:MAX_TAGS], TAGS, 3),
            ("language", [film.language] if film.language else (), CATEGORY, 1),
            ("age", [film.age_rating] if film.age_rating else (), CATEGORY, 1),
        )
        for kind, names, total, least_sharing in groups:
            if len(names):
                distinct = {name.casefold(): name for name in names if name}
                value = total / max(len(distinct), least_sharing) ** 0.5
                for folded, name in distinct.items():
                    yield kind, folded, name, value

    def _with_words(self, words_of_films: Iterable[Iterable[Word]]) -> "Content":
        """Append the entries of the new films, and the words that no earlier film has."""
        numbers: dict[str, int] = {}
        names: list[str] = []
        words, values, ends = [], [], []
        for words_of_film in words_of_films:
            for kind, folded, name, value in words_of_film:
                word = numbers.setdefault(f"{kind} {folded}", len(numbers))
                if word == len(names):
                    names.append("")
                if name and not names[word]:
                    names[word] = f"{kind} {name}"
                words.append(word)
                values.append(value)
            ends.append(len(words))
        keys, ids = _hashes(numbers), np.full(len(numbers), -1, np.int32)
        _, here, there = np.intersect1d(keys, self.word_keys, True, return_indices=True)
        ids[here] = there
        unseen = np.flatnonzero(ids < 0)
        ids[unseen] = len(self.word_keys) + np.arange(len(unseen))
        texts = [names[word].encode(errors="replace") for word in unseen.tolist()]
        text_ends = np.fromiter(map(len, texts), np.int64).cumsum() + len(self.names)
        return replace(
            self,
            film_starts=np.append(self.film_starts, np.array(ends, int) + len(self.film_words)),
            film_words=np.append(self.film_words, ids[words]),
            film_values=np.append(self.film_values, np.array(values, np.float32)),
            word_keys=np.append(self.word_keys, keys[unseen]),
            name_starts=np.append(self.name_starts, text_ends).astype(np.int32),
            names=np.append(self.names, np.frombuffer(b"".join(texts), np.uint8)),
        )

    def _indexed(self) -> "Content":
        """Return this content with its entries by word brought up to date."""
        order = self.film_words.argsort(kind="stable")
        sharers = np.bincount(self.film_words, minlength=len(self.word_keys))
        films = np.arange(len(self), dtype=np.int32).repeat(np.diff(self.film_starts))
        return replace(
            self,
            word_starts=np.append(0, sharers.cumsum()).astype(np.int32),
            word_films=films[order],
            word_values=self.film_values[order],
        )


def _folded(names: Iterable[str]) -> set[str]:
    return {name.casefold() for name in names}


def _hashes(texts: Iterable[str]) -> np.ndarray:
    digests = (blake2b(text.encode(errors="replace"), digest_size=8).digest() for text in texts)
    return np.frombuffer(b"".join(digests), "<i8")
