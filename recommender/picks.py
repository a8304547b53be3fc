"""A scored film, and the arithmetic behind its score."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np

from recommender.ids import Id


class Part(NamedTuple):
    """One term of a score: a film's `weight` x `factor`, or a prior if `item` is None."""

    value: float
    item: Id | None
    label: str
    rating: float | None = None
    weight: float | None = None
    factor: float | None = None


@dataclass(frozen=True)
class Query:
    """The known films of a member's ratings, oldest first, or of a basket."""

    films: np.ndarray  # positions in the model
    values: np.ndarray  # float64: stars, or in a basket +1 for like and -1 for unlike
    items: np.ndarray  # the films' ids
    is_basket: bool = False
    neighbors_used: int | None = None  # how many of the films count towards each score


class Terms(NamedTuple):
    """One score as arrays: the sum of the priors and of weights x factors."""

    sources: np.ndarray  # indexes into the query
    weights: np.ndarray
    factors: np.ndarray
    priors: tuple[tuple[str, float], ...] = ()  # (label, value)

    @property
    def values(self) -> np.ndarray:
        return np.multiply(self.weights, self.factors, dtype=np.float64)

    @property
    def total(self) -> float:
        return float(self.values.sum() + sum(value for _, value in self.priors))


@dataclass(frozen=True)
class Pick:
    """A film with its score. The parts are worked out when they are first read."""

    item: Id
    score: float
    _query: Query = field(repr=False, compare=False)
    _terms: Callable[[], Terms] = field(repr=False, compare=False)

    @cached_property
    def parts(self) -> tuple[Part, ...]:
        """The terms that add up to the score, largest in size first."""
        terms = self._terms()
        parts = [Part(float(value), None, label) for label, value in terms.priors]
        parts += self._film_parts(terms, slice(None))
        return tuple(sorted(parts, key=lambda part: -abs(part.value)))

    def strongest(self, k: int, *, rated_above: float = 0) -> tuple[Part, ...]:
        """Return up to `k` of the films that raised the score, the one that did most first.

        Films with `rated_above` stars or fewer are passed over. A basket has no stars.
        """
        terms, query = self._terms(), self._query
        values = terms.values
        if rated_above and not query.is_basket:
            values *= query.values[terms.sources] > rated_above
        # For the few that are wanted, this is quicker than a partition and a sort.
        chosen = []
        for _ in range(min(k, len(values))):
            best = values.argmax()
            if values[best] <= 0:
                break
            values[best] = 0
            chosen.append(best)
        return tuple(self._film_parts(terms, np.array(chosen, np.intp)))

    def _film_parts(self, terms: Terms, chosen: np.ndarray | slice) -> list[Part]:
        query, sources = self._query, terms.sources[chosen]
        columns = zip(
            query.items[sources].tolist(),
            query.values[sources].tolist(),
            terms.weights[chosen].tolist(),
            terms.factors[chosen].tolist(),
            strict=True,
        )
        return [
            Part(weight * factor, item, "like" if value > 0 else "unlike", None, weight, factor)
            if query.is_basket
            else Part(weight * factor, item, "rated", value, weight, factor)
            for item, value, weight, factor in columns
        ]
