"""A scored film, and the arithmetic behind its score."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np

from recommender.ids import Id
from recommender.ranking import best_first

RATED, WATCHED, NOT_INTERESTED = "rated", "watched", "not interested"

LinkKind = Literal["series", "director", "writer", "cast", "tag"]


class Link(NamedTuple):
    """A fact that two films share, such as Link("director", "Bong Joon Ho")."""

    kind: LinkKind
    name: str


class Part(NamedTuple):
    """One term of a score: a film's `weight` x `factor`, or a prior if `item` is None.

    A film's label is RATED, WATCHED or NOT_INTERESTED, or in a basket "like" or "unlike".
    """

    value: float
    item: Id | None
    label: str
    rating: float | None = None
    weight: float | None = None
    factor: float | None = None
    link: Link | None = None  # where a shared fact makes a fair share of the weight


@dataclass(frozen=True)
class Query:
    """The known films of a member's history or of a basket.

    A history has the rated films, oldest first, and then the films that have a mark but no stars.
    """

    films: np.ndarray  # positions in the model
    values: np.ndarray  # float64: stars, NaN for a marked film, or in a basket +1 and -1
    items: np.ndarray  # the films' ids
    is_basket: bool = False
    neighbors_used: int | None = None  # how many of the films count towards each score
    # For the last films: the strength of each watch, oldest first, and -1 for "not interested".
    marks: np.ndarray = field(default_factory=lambda: np.empty(0))
    at: float | None = None  # the Unix time for which the list is meant
    current: float = 1.0  # how much that time counts, from 0 to 1

    @property
    def rated(self) -> slice:
        """The films that have stars."""
        return slice(len(self.films) - len(self.marks))

    @cached_property
    def all_marks(self) -> np.ndarray:
        """`marks` lined up with `films`, with 0 for a rated film."""
        return np.append(np.zeros(self.rated.stop), self.marks)


class Terms(NamedTuple):
    """One score as arrays: the sum of the priors and of weights x factors."""

    sources: np.ndarray  # indexes into the query
    weights: np.ndarray
    factors: np.ndarray
    priors: tuple[tuple[str, float], ...] = ()  # (label, value)
    links: Callable[[np.ndarray], Sequence[Link | None]] | None = None  # for some of `sources`

    @property
    def values(self) -> np.ndarray:
        return np.multiply(self.weights, self.factors, dtype=np.float64)

    @property
    def total(self) -> float:
        return float(self.values.sum() + sum(value for _, value in self.priors))


@dataclass(frozen=True)
class Pick:
    """A film with its score. The parts are worked out when they are first read.

    A long history gives thousands of parts, so ask for the few that you show.
    """

    item: Id
    score: float
    _query: Query = field(repr=False, compare=False)
    _terms: Callable[[], Terms] = field(repr=False, compare=False)

    @cached_property
    def parts(self) -> tuple[Part, ...]:
        """All the terms that add up to the score, largest in size first."""
        return self.largest(self.part_count)

    @property
    def part_count(self) -> int:
        """The length of `parts`."""
        terms = self._terms()
        return len(terms.priors) + len(terms.sources)

    @property
    def priors(self) -> tuple[Part, ...]:
        """The parts that come from no film of the query."""
        return tuple(Part(float(value), None, label) for label, value in self._terms().priors)

    def largest(self, k: int, offset: int = 0) -> tuple[Part, ...]:
        """Return `parts[offset : offset + k]`, without making the others."""
        terms, priors = self._terms(), self.priors
        sizes = np.abs(np.append([prior.value for prior in priors], terms.values))
        chosen = _highest(sizes, offset + k)[offset:] - len(priors)
        film_parts = iter(self._film_parts(terms, chosen[chosen >= 0]))
        return tuple(priors[index] if index < 0 else next(film_parts) for index in chosen.tolist())

    def strongest(self, k: int, *, rated_above: float = 0) -> tuple[Part, ...]:
        """Return up to `k` of the films that raised the score, the one that did most first.

        Films with `rated_above` stars or fewer are passed over, and so are those marked as not
        interesting. Watched films and a basket's films have no stars, and count.
        """
        terms, query = self._terms(), self._query
        values = terms.values
        if not query.is_basket:
            values[query.values[terms.sources] <= rated_above] = 0
            values[query.all_marks[terms.sources] < 0] = 0
        return self._positive_parts(terms, values, k)

    def most_negative(self, k: int) -> tuple[Part, ...]:
        """Return up to `k` of the films that lowered the score, the one that did most first."""
        terms = self._terms()
        return self._positive_parts(terms, -terms.values, k)

    def _positive_parts(self, terms: Terms, values: np.ndarray, k: int) -> tuple[Part, ...]:
        """Return the parts that have the `k` highest of the positive `values`."""
        chosen = _highest(values, k)
        return tuple(self._film_parts(terms, chosen[values[chosen] > 0]))

    def _film_parts(self, terms: Terms, chosen: np.ndarray) -> list[Part]:
        query, sources = self._query, terms.sources[chosen]
        columns = zip(
            query.items[sources].tolist(),
            query.values[sources].tolist(),
            query.all_marks[sources].tolist(),
            terms.weights[chosen].tolist(),
            terms.factors[chosen].tolist(),
            terms.links(sources) if terms.links else [None] * len(sources),
            strict=True,
        )
        parts = []
        for item, value, mark, weight, factor, link in columns:
            if query.is_basket:
                label = "like" if value > 0 else "unlike"
            else:
                label = WATCHED if mark > 0 else NOT_INTERESTED if mark < 0 else RATED
            rating = value if label == RATED else None
            parts.append(Part(weight * factor, item, label, rating, weight, factor, link))
        return parts


def _highest(values: np.ndarray, k: int) -> np.ndarray:
    """Return the indexes of the `k` highest values, highest first."""
    return best_first(values, k)[:k] if k > 0 else np.empty(0, np.intp)
