"""What every method shares: ids, checks of input, filters, the cut to n and lazy parts."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache, partial
from math import isfinite
from numbers import Real
from typing import ClassVar, Self, TypedDict, Unpack

import numpy as np

from recommender.ids import Id, Index, id_list, most_rated_first
from recommender.picks import Pick, Query, Terms
from recommender.ranking import rounded, top

MIN_STARS, MAX_STARS = 0.5, 5.0
# Reading one pick's parts works out those of this many picks, since they share most of the work.
EXPLAINED_TOGETHER = 32
# A score can have a term for each film of the query. About this many terms are in memory at once.
TERMS_AT_ONCE = 1_000_000

# A mapping's type of key is invariant, so each kind of id needs an entry of its own.
Stars = Mapping[int, float] | Mapping[str, float] | Mapping[Id, float]
Watched = Iterable[Id] | Stars
Candidates = Iterable[Id] | np.ndarray | None


@dataclass(frozen=True)
class Film:
    """What a catalogue knows about a film besides its ratings."""

    item: Id
    genres: tuple[str, ...] = ()
    year: int | None = None
    tags: tuple[str, ...] = ()
    title: str = ""
    directors: tuple[str, ...] = ()
    writers: tuple[str, ...] = ()
    cast: tuple[str, ...] = ()  # the leading actors first
    series: str | None = None
    language: str | None = None
    runtime: int | None = None  # in minutes
    age_rating: str | None = None
    public_score: float | None = None  # out of 10
    public_votes: int | None = None


class Context(TypedDict, total=False):
    """What a query may say of a member besides their ratings.

    A list leaves out the watched and the uninteresting films. Only `learned` makes more use of
    these. A rating outranks "not interested", which outranks a watch.
    """

    watched: Watched  # films seen but not rated, oldest first, or each one's strength from 0 to 1
    not_interested: Iterable[Id]
    at: float | None  # the Unix time for which the list is meant; without it, it is timeless
    current: float  # how much of what is current at that time the member wants, from 0 to 1


class Info(TypedDict, total=False):
    """The JSON-safe part of a model's state. Each method sets the keys that it needs."""

    neighbors: int | None  # weights kept for each film; None if all are
    neighbors_used: int | None
    holds: str
    solved: int  # films that have ridge weights
    has_stars: bool
    average: float  # of all ratings
    validation: float | None  # nDCG@10 on held-out users
    genre_weights: dict[str, float]
    learning: dict[str, float]
    half_lives: dict[str, float]  # in days
    blends: dict[str, dict[str, float]]
    yardsticks: dict[str, float]
    trend_time: float


def check_stars(stars: np.ndarray) -> None:
    """Refuse any rating that is not on the scale."""
    if len(stars) and not (stars.min() >= MIN_STARS and stars.max() <= MAX_STARS):
        wrong = stars[~((stars >= MIN_STARS) & (stars <= MAX_STARS))][0]
        raise ValueError(f"A rating must be from {MIN_STARS} to {MAX_STARS:g}, not {wrong:g}.")


def check_count(name: str, value: object, least: int) -> None:
    """Refuse anything but a whole number from `least` up."""
    if isinstance(value, bool) or not isinstance(value, int | np.integer) or value < least:
        raise ValueError(f"{name} must be a whole number, {least} or more, not {value!r}.")


def check_time(at: object) -> None:
    """Refuse anything but a finite number as the time of a query."""
    if not (isinstance(at, Real) and isfinite(at)):
        raise ValueError(f"at must be a Unix time in seconds, not {at!r}.")


def _marks(watched: Watched, not_interested: Iterable[Id]) -> dict[Id, float]:
    """Return the strength of each watch, oldest first, and -1 for each uninteresting film."""
    if isinstance(watched, Mapping):
        marks: dict[Id, float] = dict(watched.items())
        for strength in marks.values():
            if not (isinstance(strength, float | int | np.number) and 0 <= strength <= 1):
                raise ValueError(f"A watch's strength must be from 0 to 1, not {strength!r}.")
    else:
        # A film that was watched twice stands where it was watched last.
        marks = dict.fromkeys(reversed(dict.fromkeys(reversed(id_list(watched)))), 1.0)
    return marks | dict.fromkeys(id_list(not_interested), -1.0)


def _keep_freed_memory() -> None:
    """Have glibc reuse the memory of a query's arrays, which halves the time of a query.

    It gives freed memory back to the system, to be faulted in again page by page, above twice the
    size of the largest block under 32 MiB that it has seen freed. This one is never touched.
    """
    np.empty(30 * 2**20, np.uint8)


def _in_batches(
    find_terms: Callable[[Query, np.ndarray], Sequence[Terms | None]],
    query: Query,
    targets: np.ndarray,
    size: int | None = None,
) -> Callable[[int], Terms | None]:
    """Return a function that gives the terms of the target at a place, in bounded memory.

    Terms are worked out `size` targets at a time, and only the latest batches are remembered.
    """
    most = max(EXPLAINED_TOGETHER, TERMS_AT_ONCE // max(1, len(query.films)))
    step = size or most

    @lru_cache(maxsize=most // step)
    def batch(number: int) -> Sequence[Terms | None]:
        return find_terms(query, targets[number * step : (number + 1) * step])

    return lambda place: batch(place // step)[place % step]


def _scored(terms_of: Callable[[int], Terms | None], place: int) -> Terms:
    terms = terms_of(place)
    assert terms is not None, "a film with a score has terms"
    return terms


class Model(ABC):
    """Weights between films. A model is immutable, and threads may share it.

    Its whole state is `arrays`, which hold at least "items" and "counts", and the JSON-safe `info`.
    """

    method: ClassVar[str]
    has_neighborhood: ClassVar[bool] = False  # whether queries take `neighbors_used`
    uses_marks: ClassVar[bool] = False  # whether films with no stars count as evidence

    def __init__(self, arrays: Mapping[str, np.ndarray], info: Info) -> None:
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
        watched: Watched = (),
        not_interested: Iterable[Id] = (),
        at: float | None = None,
        current: float = 1.0,
        candidates: Candidates = None,
        exclude: Iterable[Id] = (),
        neighbors_used: int | None = None,
        min_ratings: int = 0,
        still_offered: Iterable[Id] = (),
    ) -> list[Pick]:
        """Return the n best films for someone with these ratings, given oldest first.

        `Context` describes `watched`, `not_interested`, `at` and `current`. Films in
        `still_offered` count as usual but may be listed, as suits one that was only glanced at.

        `candidates` are ids, or a boolean array aligned with `items`. They, `exclude` and
        `min_ratings`, the least number of ratings that a listed film has, apply before the cut
        to n. With `neighbors_used`, a film's score rests on only that many of the rated films:
        those most similar to it.
        """
        marks = _marks(watched, not_interested)
        query = self._history(ratings, marks, at, current, neighbors_used)
        own = np.append(query.films, self._known(marks)) if marks else query.films
        if offered := id_list(still_offered):
            own = np.setdiff1d(own, self._known(offered))
        return self._list(query, n, self._barred(own, candidates, exclude, min_ratings))

    def recommend_many(
        self,
        ratings: Iterable[Stars],
        n: int = 10,
        *,
        watched: Iterable[Watched] | None = None,
        not_interested: Iterable[Iterable[Id]] | None = None,
        at: float | None = None,
        current: float = 1.0,
        candidates: Candidates = None,
        exclude: Iterable[Id] = (),
        neighbors_used: int | None = None,
        min_ratings: int = 0,
    ) -> list[list[Pick]]:
        """Return what `recommend` gives for each of several members.

        `ratings`, `watched` and `not_interested` have one entry for each member. The other
        arguments hold for all of them.
        """
        members = list(ratings)
        nothing: list[tuple[Id, ...]] = [()] * len(members)
        watches = list(nothing if watched is None else watched)
        refusals = list(nothing if not_interested is None else not_interested)
        if not len(members) == len(watches) == len(refusals):
            raise ValueError("watched and not_interested need one entry for each member.")
        recommend = partial(
            self.recommend,
            at=at,
            current=current,
            candidates=None if candidates is None else self._mask(candidates),
            exclude=id_list(exclude),
            neighbors_used=neighbors_used,
            min_ratings=min_ratings,
        )
        return [
            recommend(stars, n, watched=seen, not_interested=refused)
            for stars, seen, refused in zip(members, watches, refusals, strict=True)
        ]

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
        return self._list(query, n, self._barred(query.films, candidates, exclude, min_ratings))

    def similarities(
        self, items: Iterable[Id], *, unlike: Iterable[Id] = (), neighbors_used: int | None = None
    ) -> np.ndarray:
        """Return the score that `similar` gives each film of the model; NaN where it has none."""
        return rounded(self._scores(self._basket(items, unlike, neighbors_used)))

    def scores(
        self,
        ratings: Stars,
        *,
        neighbors_used: int | None = None,
        min_ratings: int = 0,
        **context: Unpack[Context],
    ) -> np.ndarray:
        """Return the ranking score of each of `items`, rated or not; NaN where it has none."""
        scores = rounded(self._scores(self._member(ratings, neighbors_used, **context)))
        scores[self._rated_less_than(min_ratings)] = np.nan
        return scores

    def predict(
        self,
        ratings: Stars,
        items: Iterable[Id],
        *,
        neighbors_used: int | None = None,
        min_ratings: int = 0,
        **context: Unpack[Context],
    ) -> np.ndarray:
        """Return one prediction for each film, in order; NaN where there is none."""
        targets = self.positions(items)
        query = self._member(ratings, neighbors_used, **context)
        predictions = rounded(self._predict(query, targets))
        predictions[self._too_rare(targets, min_ratings)] = np.nan
        return predictions

    def explain(
        self,
        ratings: Stars,
        items: Iterable[Id],
        *,
        neighbors_used: int | None = None,
        min_ratings: int = 0,
        **context: Unpack[Context],
    ) -> list[Pick | None]:
        """Return the ranking scores of these films with their parts."""
        query = self._member(ratings, neighbors_used, **context)
        return self._explain(query, items, min_ratings, self._known_terms)

    def explain_prediction(
        self,
        ratings: Stars,
        items: Iterable[Id],
        *,
        neighbors_used: int | None = None,
        min_ratings: int = 0,
        **context: Unpack[Context],
    ) -> list[Pick | None]:
        """Return what `predict` gives for these films, with its parts."""
        query = self._member(ratings, neighbors_used, **context)
        return self._explain(query, items, min_ratings, self._prediction_terms)

    def with_films(self, films: Sequence[Film]) -> Self:
        """Return a model that also knows these films, if the method can use unrated ones."""
        return self

    def with_activity(
        self, items: Iterable[Id], times: Iterable[float], stars: Iterable[float] | None = None
    ) -> Self:
        """Return a model whose trend also counts these ratings and plays, if it has a trend.

        Give what has happened since the build, at most once for each member and film. Stars of
        NaN mean a play.
        """
        return self

    def trending(self, at: float) -> np.ndarray:
        """Return for each of `items` about how many people rated or played it shortly before `at`.

        The figure is 0 unless it is enough to call the film trending, which takes three people.
        """
        check_time(at)
        return np.zeros(len(self.items))

    def has_trend(self, at: float) -> bool:
        """Return whether the data is fresh enough at this time for any film to be trending."""
        return bool(self.trending(at).any())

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
        each_terms = self._prediction_terms(query, targets)
        return np.array([terms.total if terms else np.nan for terms in each_terms], np.float64)

    # The shared machinery.

    def _member(
        self,
        ratings: Stars,
        neighbors_used: int | None = None,
        *,
        watched: Watched = (),
        not_interested: Iterable[Id] = (),
        at: float | None = None,
        current: float = 1.0,
    ) -> Query:
        return self._history(ratings, _marks(watched, not_interested), at, current, neighbors_used)

    def _history(
        self,
        ratings: Stars,
        marks: dict[Id, float],
        at: float | None,
        current: float,
        neighbors_used: int | None,
    ) -> Query:
        """Check what a caller says of a member, and return the part that the model knows."""
        self.check_neighbors_used(neighbors_used)
        if at is not None:
            check_time(at)
        if not (isinstance(current, Real) and 0 <= float(current) <= 1):
            raise ValueError(f"current must be a number from 0 to 1, not {current!r}.")
        try:
            ratings = ratings if isinstance(ratings, dict) else dict(ratings)
            stars = np.fromiter(ratings.values(), np.float64, len(ratings))
        except (TypeError, ValueError, OverflowError) as error:
            raise ValueError(f"Ratings must map film ids to numbers: {error}") from None
        check_stars(stars)
        films = self.positions(ratings)
        films, stars, strengths = films[films >= 0], stars[films >= 0], np.empty(0)
        if marks and self.uses_marks:
            marked, strengths = self.positions(marks), np.fromiter(marks.values(), np.float64)
            counted = (marked >= 0) & (strengths != 0) & ~np.isin(marked, films)
            films, strengths = np.append(films, marked[counted]), strengths[counted]
            stars = np.append(stars, np.full(len(strengths), np.nan))
        return Query(
            films, stars, self.items[films], False, neighbors_used, strengths, at, float(current)
        )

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
        self, own: np.ndarray, candidates: Candidates, exclude: Iterable[Id], min_ratings: int
    ) -> np.ndarray:
        """Return the positions that may not be listed. `own` are those of the query's films."""
        barred = np.concatenate([own, self._known(exclude), self._rated_less_than(min_ratings)])
        if candidates is None:
            return barred
        outside = ~self._mask(candidates)
        outside[barred] = True
        return np.flatnonzero(outside)

    def _mask(self, candidates: Iterable[Id] | np.ndarray) -> np.ndarray:
        """Return the candidates as a boolean array aligned with `items`."""
        if isinstance(candidates, np.ndarray) and candidates.dtype == bool:
            if candidates.shape != self.items.shape:
                raise ValueError("A mask of candidates needs one value for each of model.items.")
            return candidates
        mask = np.zeros(len(self.items), bool)
        mask[self._known(candidates)] = True
        return mask

    def _list(self, query: Query, n: int, barred: np.ndarray) -> list[Pick]:
        check_count("n", n, least=0)
        if n == 0:
            return []
        scores = self._contenders(query, barred, int(n))
        best = top(scores, int(n), self._tie_ranks)
        terms_of = _in_batches(self._terms, query, best, EXPLAINED_TOGETHER)
        listed = zip(self.items[best].tolist(), rounded(scores[best]).tolist(), strict=True)
        return [
            Pick(item, score, query, partial(_scored, terms_of, rank))
            for rank, (item, score) in enumerate(listed)
        ]

    def _known_terms(self, query: Query, targets: np.ndarray) -> list[Terms | None]:
        known = np.unique(targets[targets >= 0])
        terms_of = _in_batches(self._terms, query, known)
        by_film = {film: terms_of(place) for place, film in enumerate(known.tolist())}
        return [by_film.get(target) for target in targets.tolist()]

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

        terms_of = _in_batches(find_terms, query, targets)

        def pick(place: int, item: Id) -> Pick | None:
            if too_rare[place] or not (terms := terms_of(place)):
                return None
            score = float(rounded(np.array(terms.total)))
            return Pick(item, score, query, partial(_scored, terms_of, place))

        return [pick(place, item) for place, item in enumerate(items)]

    @cached_property
    def _tie_ranks(self) -> np.ndarray:
        return np.argsort(most_rated_first(self.items, self.counts))
