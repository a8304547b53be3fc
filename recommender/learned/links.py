"""Weights from film to film, in the forms that a model holds them."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from recommender.learned.content import ERA_YEARS, ERAS, Content
from recommender.learned.settings import SETTINGS
from recommender.neighbors import Neighbors, add_up, ranges
from recommender.picks import Link


class Links(Protocol):
    """A films x films matrix with a zero diagonal. The films of a call are distinct."""

    def add(self, sums: np.ndarray, sources: np.ndarray, factors: np.ndarray) -> None:
        """Add to each film's sum the weight from each source x that source's factor."""

    def between(self, sources: np.ndarray, targets: np.ndarray) -> np.ndarray:
        """Return the targets x sources weights; anything where the two are the same film."""


@dataclass(frozen=True)
class Table:
    """Each film's strongest weights. Films past the end of the table have none."""

    neighbors: Neighbors

    def add(self, sums: np.ndarray, sources: np.ndarray, factors: np.ndarray) -> None:
        size = len(self.neighbors)
        used = (sources < size) & (factors != 0)
        sums[:size] += self.neighbors.sums(sources[used], factors[used], missing=0)

    def between(self, sources: np.ndarray, targets: np.ndarray) -> np.ndarray:
        rows, columns = (np.flatnonzero(f < len(self.neighbors)) for f in (targets, sources))
        column, row, values = self.neighbors.links(sources[columns], targets[rows])
        weights = np.zeros((len(targets), len(sources)))
        weights[rows[row], columns[column]] = values
        return weights


@dataclass(frozen=True)
class LowRank:
    """weight(j, i) = outgoing(j) . incoming(i), toward the films that have an incoming vector."""

    outgoing: Callable[[np.ndarray], np.ndarray]  # from films to their vectors
    films: np.ndarray  # ascending
    incoming: np.ndarray  # those films x rank, float64

    def add(self, sums: np.ndarray, sources: np.ndarray, factors: np.ndarray) -> None:
        if not len(self.films):
            return
        vectors = self.outgoing(sources)
        values = self.incoming @ (factors @ vectors)
        own, rows = rows_of(self.films, sources)
        values[rows] -= factors[own] * np.vecdot(vectors[own], self.incoming[rows])
        sums[self.films] += values

    def between(self, sources: np.ndarray, targets: np.ndarray) -> np.ndarray:
        reached, rows = rows_of(self.films, targets)
        vectors = np.zeros((len(targets), self.incoming.shape[1]))
        vectors[reached] = self.incoming[rows]
        return vectors @ self.outgoing(sources).T


def rows_of(ascending: np.ndarray, films: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the indexes of the `films` that are in `ascending`, and where they are in it."""
    if not len(ascending):
        return np.empty(0, np.intp), np.empty(0, np.intp)
    rows = ascending[:-1].searchsorted(films)
    present = np.flatnonzero(ascending[rows] == films)
    return present, rows[present]


def _era_closeness() -> np.ndarray:
    """Return eras x eras: 1 within an era, falling toward 0.35 over the decades."""
    years = np.abs(np.subtract.outer(np.arange(ERAS), np.arange(ERAS))) * ERA_YEARS
    closeness = 0.35 + 0.65 * np.exp(-years / 15)
    closeness[0] = closeness[:, 0] = 0.65
    return closeness


ERA_CLOSENESS = _era_closeness()


@dataclass(frozen=True)
class Kinds:
    """weight(j, i) = cosine of their genres x closeness of their years x promise(i).

    A catalogue has few distinct sets of genres, so sums are worked out for each set and era.
    """

    content: Content
    promise: np.ndarray

    def add(self, sums: np.ndarray, sources: np.ndarray, factors: np.ndarray) -> None:
        vectors, eras = self.content.genre_vectors(sources), self.content.kinds[sources] % ERAS
        profile = (vectors.T * factors) @ ERA_CLOSENESS[eras]
        values = (self.content.genres @ profile).take(self.content.kinds)
        values[sources] -= factors * np.vecdot(vectors, vectors) * ERA_CLOSENESS[eras, eras]
        values *= self.promise
        sums += values

    def between(self, sources: np.ndarray, targets: np.ndarray) -> np.ndarray:
        vectors, kinds = self.content.genre_vectors, self.content.kinds
        cosines = (vectors(targets) * self.promise[targets, None]) @ vectors(sources).T
        return cosines * ERA_CLOSENESS[kinds[targets] % ERAS][:, kinds[sources] % ERAS]


@dataclass(frozen=True)
class Words:
    """weight(j, i) = promise(i) x the sum over their shared words of both values x its rarity."""

    content: Content
    promise: np.ndarray

    def add(self, sums: np.ndarray, sources: np.ndarray, factors: np.ndarray) -> None:
        owners, words, values, rarities = self._shared_entries(sources)
        distinct, which = np.unique(words, return_inverse=True)
        pulls = factors[owners] * values * rarities
        entries, sizes = ranges(self.content.word_starts, distinct)
        films = self.content.word_films[entries].astype(np.intp)
        terms = add_up(len(distinct), which, pulls).repeat(sizes)
        np.add.at(sums, films, terms * self.content.word_values[entries] * self.promise[films])
        np.subtract.at(sums, sources[owners], pulls * values * self.promise[sources[owners]])

    def between(self, sources: np.ndarray, targets: np.ndarray) -> np.ndarray:
        weights = np.zeros((len(targets), len(sources)))
        rows, columns, _, terms = self._pairs(sources, targets)
        np.add.at(weights, (rows, columns), terms)
        return weights

    def names(self, sources: np.ndarray, target: int) -> list[Link | None]:
        """Return for each source the most telling fact that it shares with the target."""
        names: list[Link | None] = [None] * len(sources)
        _, columns, words, terms = self._pairs(sources, np.array([target]))
        for pair in terms.argsort(kind="stable").tolist():
            names[columns[pair]] = self.content.link(words[pair]) or names[columns[pair]]
        return names

    def _pairs(self, sources: np.ndarray, targets: np.ndarray) -> tuple[np.ndarray, ...]:
        """Return the (index into targets, index into sources, word, weight) of shared words."""
        owners, words, values, rarities = self._shared_entries(targets)
        entries, sizes = ranges(self.content.word_starts, words)
        order = sources.argsort()
        shared, places = rows_of(sources[order], self.content.word_films[entries])
        origins = np.arange(len(words)).repeat(sizes)[shared]
        terms = (values * rarities * self.promise[targets[owners]])[origins]
        terms *= self.content.word_values[entries[shared]]
        return owners[origins], order[places], words[origins], terms

    def _shared_entries(self, films: np.ndarray) -> tuple[np.ndarray, ...]:
        """Return the (index into films, word, value, rarity) of the entries that link films."""
        owners, words, values = self.content.entries(films)
        sharers = self.content.word_starts[words + 1] - self.content.word_starts[words]
        useful = (sharers > 1) & (sharers <= SETTINGS.max_sharers)
        rarities = SETTINGS.common_word / (SETTINGS.common_word + sharers[useful])
        return owners[useful], words[useful], values[useful].astype(np.float64), rarities
