"""What every method shares: ids, checks of input, filters, the cut to n and lazy parts."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any, ClassVar, Self

import numpy as np

from recommender.ids import Id, Index, id_list, most_rated_first
from recommender.picks import Pick, Query, Terms
from recommender.ranking import rounded, top

MIN_STARS, MAX_STARS = 0.5, 5.0
# Reading one pick's parts works out those of this many picks, since they share most of the work.
EXPLAINED_TOGETHER = 32

Stars = Mapping[Any, float]
Candidates = Iterable[Id] | np.ndarray | None


@dataclass(frozen=True)
class Film:
    """What a catalogue knows about a film besides its ratings."""

    item: Id
    genres: tuple[str, ...] = ()
    year: int | None = None
    tags: tuple[str, ...] = ()
    title: str = ""


def check_stars(stars: np.ndarray) -> None:
    """Refuse any rating that is not on the scale."""
    if len(stars) and not (stars.min() >= MIN_STARS and stars.max() <= MAX_STARS):
        wrong = stars[~((stars >= MIN_STARS) & (stars <= MAX_STARS))][0]
        raise ValueError(f"A rating must be from {MIN_STARS} to {MAX_STARS:g}, not {wrong:g}.")


def check_count(name: str, value: Any, least: int) -> None:
    """Refuse anything but a whole number from `least` up."""
    if isinstance(value, bool) or not isinstance(value, int | np.integer) or value < least:
        raise ValueError(f"{name} must be a whole number, {least} or more, not {value!r}.")


def _keep_freed_memory() -> None:
    """Have glibc reuse the memory of a query's arrays, which halves the time of a query.

    It gives freed memory back to the system, to be faulted in again page by page, above twice the
    size of the largest block under 32 MiB that it has seen freed. This one is never touched.
    """
    np.empty(30 * 2**20, np.uint8)


class Model(ABC):
    """Weights between films. A model is immutable, and threads may share it.

    Its whole state is `arrays`, which hold at least "items" and "counts", and the JSON-safe `info`.
    """

    method: ClassVar[str]
    has_neighborhood: ClassVar[bool] = False  # whether queries take `neighbors_used`

    def __init__(self, arrays: Mapping[str, np.ndarray], info: dict[str, Any]) -> None:
        self.arrays = arrays
        self.info = info
        self.items = arrays["items"]
        self.counts = arrays["counts"]
        self._index = Index(self.items)
        _keep_freed_memory()

    def __repr__(self) -> str:
        return f"<{self.method} model of {len(self.items):,} films>"

    @property
    def has_stars(self) -> bool:
        """Whether `predict` gives stars."""
        return True

    @classmethod
    def check_neighbors_used(cls, size: int | None) -> None:
        """Refuse a neighbourhood size that this method cannot use. None is its default."""
        if size is None:
            return
        check_count("neighbors_used", size, least=1)
        if not cls.has_neighborhood:
            raise ValueError(
                f"The neighbourhood size is an option of binary and centered, not of {cls.method}."
            )

    def positions(self, ids: Iterable[Id]) -> np.ndarray:
        """Return each id's position in `items`, or -1 where it is unknown."""
        return self._index.positions(ids)

    def recommend(
        self,
        ratings: Stars,
        n: int = 10,
        *,
        candidates: Candidates = None,
        exclude: Iterable[Id] = (),
        neighbors_used: int | None = None,
        min_ratings: int = 0,
    ) -> list[Pick]:
        """Return the n best films for someone with these ratings, given oldest first.

        `candidates` are ids, or a boolean array aligned with `items`. They, `exclude` and
        `min_ratings`, the least number of ratings that a listed film has, apply before the cut
        to n. With `neighbors_used`, a film's score rests on only that many of the rated films:
        those most similar to it.
        """
        query = self._member(ratings, neighbors_used)
        return self._list(query, n, self._barred(query, candidates, exclude, min_ratings))

    def similar(
        self,
        items: Iterable[Id],
        n: int = 10,
        *,
        unlike: Iterable[Id] = (),
        candidates: Candidates = None,
        exclude: Iterable[Id] = (),
        neighbors_used: int | None = None,
        min_ratings: int = 0,
    ) -> list[Pick]:
        """Return the n films most like `items` and least like `unlike`."""
        query = self._basket(items, unlike, neighbors_used)
        return self._list(query, n, self._barred(query, candidates, exclude, min_ratings))

    def scores(
        self, ratings: Stars, *, neighbors_used: int | None = None, min_ratings: int = 0
    ) -> np.ndarray:
        """Return the ranking score of each of `items`, rated or not; NaN where it has none."""
        scores = rounded(self._scores(self._member(ratings, neighbors_used)))
        scores[self._rated_less_than(min_ratings)] = np.nan
        return scores

    def predict(
        self,
        ratings: Stars,
        items: Iterable[Id],
        *,
        neighbors_used: int | None = None,
        min_ratings: int = 0,
    ) -> np.ndarray:
        """Return one prediction for each film, in order; NaN where there is none."""
        targets = self.positions(items)
        predictions = rounded(self._predict(self._member(ratings, neighbors_used), targets))
        predictions[self._too_rare(targets, min_ratings)] = np.nan
        return predictions

    def explain(
        self,
        ratings: Stars,
        items: Iterable[Id],
        *,
        neighbors_used: int | None = None,
        min_ratings: int = 0,
    ) -> list[Pick | None]:
        """Return the ranking scores of these films with their parts."""
        query = self._member(ratings, neighbors_used)
        return self._explain(query, items, min_ratings, self._known_terms)

    def explain_prediction(
        self,
        ratings: Stars,
        items: Iterable[Id],
        *,
        neighbors_used: int | None = None,
        min_ratings: int = 0,
    ) -> list[Pick | None]:
        """Return what `predict` gives for these films, with its parts."""
        query = self._member(ratings, neighbors_used)
        return self._explain(query, items, min_ratings, self._prediction_terms)

    def with_films(self, films: Sequence[Film]) -> Self:
        """Return a model that also knows these films, if the method can use unrated ones."""
        return self

    # What a method defines. A query may be empty, and may be a basket.

    @abstractmethod
    def _scores(self, query: Query) -> np.ndarray:
        """Return a new float64 array with every film's score, NaN where there is none."""

    @abstractmethod
    def _terms(self, query: Query, targets: np.ndarray) -> Sequence[Terms | None]:
        """Return the terms of `_scores` for these known films, None where there is no score."""

    def _contenders(self, query: Query, barred: np.ndarray, n: int) -> np.ndarray:
        """Return `_scores`, with NaN at `barred` and optionally for films outside the top n."""
        scores = self._scores(query)
        scores[barred] = np.nan
        return scores

    def _prediction_terms(self, query: Query, targets: np.ndarray) -> Sequence[Terms | None]:
        """Return the terms of each film's prediction. A target of -1 is an unknown film."""
        return self._known_terms(query, targets)

    def _predict(self, query: Query, targets: np.ndarray) -> np.ndarray:
        """Return the totals of `_prediction_terms` as float64."""
        found = self._prediction_terms(query, targets)
        return np.array([terms.total if terms else np.nan for terms in found], np.float64)

    # The shared machinery.

    def _member(self, ratings: Stars, neighbors_used: int | None = None) -> Query:
        self.check_neighbors_used(neighbors_used)
        try:
            ratings = ratings if isinstance(ratings, dict) else dict(ratings)
            stars = np.fromiter(ratings.values(), np.float64, len(ratings))
        except (TypeError, ValueError, OverflowError) as error:
            raise ValueError(f"Ratings must map film ids to numbers: {error}") from None
        check_stars(stars)
        films = self.positions(ratings)
        known = films >= 0
        films = films[known]
        return Query(films, stars[known], self.items[films], neighbors_used=neighbors_used)

    def _basket(
        self, like: Iterable[Id], unlike: Iterable[Id], neighbors_used: int | None
    ) -> Query:
        self.check_neighbors_used(neighbors_used)
        signs = dict.fromkeys(self._known(like).tolist(), 1.0)
        for film in self._known(unlike).tolist():
            if signs.setdefault(film, -1.0) > 0:
                raise ValueError(f"Film {self.items[film]} is given as both like and unlike.")
        films = np.fromiter(signs, np.intp)
        values = np.fromiter(signs.values(), np.float64)
        return Query(
            films, values, self.items[films], is_basket=True, neighbors_used=neighbors_used
        )

    def _known(self, ids: Iterable[Id]) -> np.ndarray:
        films = self.positions(ids)
        return films[films >= 0]

    def _rated_less_than(self, min_ratings: int) -> np.ndarray:
        """Return the positions of the films with fewer ratings than this."""
        check_count("min_ratings", min_ratings, least=0)
        return np.flatnonzero(self.counts < min_ratings) if min_ratings else np.empty(0, np.intp)

    def _too_rare(self, targets: np.ndarray, min_ratings: int) -> np.ndarray:
        """Return for each target whether it has too few ratings. An unknown film has none."""
        check_count("min_ratings", min_ratings, least=0)
        counts = np.zeros(len(targets), np.int64)
        counts[targets >= 0] = self.counts[targets[targets >= 0]]
        return counts < min_ratings

    def _barred(
        self, query: Query, candidates: Candidates, exclude: Iterable[Id], min_ratings: int
    ) -> np.ndarray:
        barred = np.concatenate(
            [query.films, self._known(exclude), self._rated_less_than(min_ratings)]
        )
        if candidates is None:
            return barred
        if isinstance(candidates, np.ndarray) and candidates.dtype == bool:
            if candidates.shape != self.items.shape:
                raise ValueError("A mask of candidates needs one value for each of model.items.")
            outside = ~candidates
        else:
            outside = np.ones(len(self.items), bool)
            outside[self._known(candidates)] = False
        outside[barred] = True
        return np.flatnonzero(outside)

    def _list(self, query: Query, n: int, barred: np.ndarray) -> list[Pick]:
        check_count("n", n, least=0)
        if n == 0:
            return []
        scores = self._contenders(query, barred, int(n))
        best = top(scores, int(n), self._tie_ranks)
        batches: dict[int, Sequence[Terms | None]] = {}

        def terms_of(rank: int) -> Terms:
            first = rank - rank % EXPLAINED_TOGETHER
            if first not in batches:
                batches[first] = self._terms(query, best[first : first + EXPLAINED_TOGETHER])
            terms = batches[first][rank - first]
            assert terms is not None, "a film with a score has terms"
            return terms

        listed = zip(self.items[best].tolist(), rounded(scores[best]).tolist(), strict=True)
        return [
            Pick(item, score, query, partial(terms_of, rank))
            for rank, (item, score) in enumerate(listed)
        ]

    def _known_terms(self, query: Query, targets: np.ndarray) -> list[Terms | None]:
        known = np.unique(targets[targets >= 0])
        found = dict(zip(known.tolist(), self._terms(query, known), strict=True))
        return [found.get(target) for target in targets.tolist()]

    def _explain(
        self,
        query: Query,
        items: Iterable[Id],
        min_ratings: int,
        find_terms: Callable[[Query, np.ndarray], Sequence[Terms | None]],
    ) -> list[Pick | None]:
        items = id_list(items)
        targets = self.positions(items)
        too_rare = self._too_rare(targets, min_ratings)

        def pick(item: Id, terms: Terms) -> Pick:
            return Pick(item, float(rounded(np.array(terms.total))), query, lambda: terms)

        found = zip(items, find_terms(query, targets), too_rare, strict=True)
        return [pick(item, terms) if terms and not rare else None for item, terms, rare in found]

    @cached_property
    def _tie_ranks(self) -> np.ndarray:
        return np.argsort(most_rated_first(self.items, self.counts))
