"""Trains the models of each round, and asks them for each case's list and predictions."""

import inspect
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import Protocol

import numpy as np
import pandas as pd

from recommender import holdout
from recommender.evaluation import baselines, splits
from recommender.evaluation.figures import Outcome, Row, summarize
from recommender.evaluation.splits import NEW_USERS, Case, Round
from recommender.ids import Id, Index
from recommender.methods import METHODS, train
from recommender.model import MAX_STARS, MIN_STARS, Film, Model, check_count
from recommender.picks import Pick
from recommender.progress import Progress, silent, stage
from recommender.ratings import Ratings, prepare

MAX_SIZES = 20  # in one sweep
SECONDS_IN_A_YEAR = 365.2425 * 86400
Options = dict[str, float | None]


class Recommender(Protocol):
    """What `evaluate` needs of a model.

    To get an RMSE it also has `predict(ratings, items)`, which returns stars or NaN for each film.
    Both are given the options `at`, `neighbors_used` and `min_ratings` if they name them.
    """

    def recommend(self, ratings: dict[Id, float], n: int, /) -> Iterable[Id | Pick]:
        """Return the n best films for someone with these ratings, best first."""


Trainer = Callable[[pd.DataFrame], Recommender]


def evaluate(
    frame: pd.DataFrame,
    *,
    films: Sequence[Film] = (),
    methods: Sequence[str] | None = None,
    models: Mapping[str, Trainer] | None = None,
    neighbors_used: int | Iterable[int] | None = None,
    min_ratings: int = 0,
    progress: Progress | None = None,
) -> list[Row]:
    """Return a row for each split and method, or raise ValueError if the ratings are too few.

    `models` adds the caller's own: each name has a function that is given a frame of training
    ratings and returns a `Recommender`. Several sizes in `neighbors_used` make a sweep, with a row
    for each size. No list has a film with fewer than `min_ratings` training ratings.
    """
    report, models, sizes = progress or silent, models or {}, _sizes(neighbors_used)
    if methods is None:
        # With a neighbourhood size, binary scores each film on its own, which takes minutes.
        methods = ("learned", "centered") if sizes else METHODS
    _check_names(methods, models)
    check_count("min_ratings", min_ratings, least=0)
    ratings = prepare(frame)
    del frame  # so that a caller who drops it too gets its memory back
    rounds = splits.rounds(ratings)
    if not rounds:
        raise ValueError(
            f"There are too few ratings to evaluate: it takes {splits.MIN_USERS} users who have"
            f" each rated {holdout.MIN_RATINGS} films or more, some of them {holdout.LIKED:g} stars"
            " or higher."
        )
    unrated = {film.item for film in films} - set(ratings.items.tolist())
    catalogue = Index(np.array([*ratings.items.tolist(), *unrated], object))
    if not np.ptp(ratings.stars):  # centring turns ratings that are all the same into zeros
        methods = [method for method in methods if method != "centered"]

    outcomes: dict[tuple[str, str, int | None], list[Outcome]] = defaultdict(list)
    for round_, round_progress in zip(rounds, _steps(report, len(rounds)), strict=True):
        trial = _Trial(ratings, round_, catalogue, min_ratings)
        names = [*dict.fromkeys(methods), *models]
        for name, step in zip(names, _steps(round_progress, len(names)), strict=True):
            if name in models:
                model = models[name](trial.training_frame())
            else:
                model = trial.train(name, films, stage(step, 0, 0.5))
            for case, size, outcome in trial.ask_model(model, sizes, stage(step, 0.5, 1)):
                outcomes[case.split, name, size].append(outcome)
            del model  # before the next is built
        for case, name, outcome in trial.ask_baselines():
            outcomes[case.split, name, None].append(outcome)

    rated_shares = np.append(ratings.counts / len(ratings.user_ids), np.zeros(len(unrated)))
    rows = [summarize(*key, cases, rated_shares) for key, cases in outcomes.items()]
    report(1)
    # A method that needs ratings to go by has nothing to say to new users.
    rows = [row for row in rows if row.split != NEW_USERS or row.coverage.value > 0]
    return sorted(rows, key=lambda row: splits.SPLITS.index(row.split))


@dataclass(frozen=True)
class _Trial:
    """Trains and questions the models of one round."""

    ratings: Ratings
    round: Round
    catalogue: Index  # numbers films as `ratings` does, and then those that nobody has rated
    min_ratings: int

    def training_frame(self) -> pd.DataFrame:
        ratings, training = self.ratings, self.round.training
        columns = {
            "user": ratings.user_ids[ratings.users[training]],
            "item": ratings.items[ratings.films[training]],
            "rating": ratings.stars[training],
        }
        if ratings.times is not None:
            columns["timestamp"] = ratings.times[training]
        return pd.DataFrame(columns, copy=False)

    def train(self, method: str, films: Sequence[Film], progress: Progress) -> Model:
        """Return one of the package's models. It is not told of films from after the cut."""
        if self.round.at is not None:
            year = 1970 + self.round.at // SECONDS_IN_A_YEAR
            rated = set(self.ratings.items[self._counts > 0].tolist())
            films = [film for film in films if film.item in rated or (film.year or 0) <= year]
        return train(self.training_frame(), method, films=films, progress=progress)

    def ask_model(
        self, model: Recommender, sizes: list[int], progress: Progress
    ) -> Iterator[tuple[Case, int | None, Outcome]]:
        """Yield the model's outcome for each case, at each neighbourhood size if it takes one."""
        takes_size = getattr(model, "has_neighborhood", _takes(model.recommend, "neighbors_used"))
        has_stars = getattr(model, "has_stars", True) and np.ptp(self.ratings.stars) > 0
        predict = getattr(model, "predict", None) if has_stars else None
        tried: list[int | None] = [*sizes] if takes_size and sizes else [None]
        for done, case in enumerate(self.round.cases):
            progress(done / len(self.round.cases))
            stars = self.ratings.stars[case.shown].tolist()
            shown = dict(zip(self._ids(case.shown), stars, strict=True))
            for size in tried:
                options = {
                    "at": self.round.at,
                    "neighbors_used": size,
                    "min_ratings": self.min_ratings,
                }
                picks = model.recommend(shown, holdout.LENGTH, **_taken(model.recommend, options))
                errors = None
                if predict and case.split != NEW_USERS:
                    predicted = predict(shown, self._ids(case.hidden), **_taken(predict, options))
                    errors = self._errors(case, np.array(predicted, float))
                yield case, size, self._outcome(case, self._film_numbers(picks), errors)

    def ask_baselines(self) -> Iterator[tuple[Case, str, Outcome]]:
        """Yield each baseline's outcome for each case."""
        for name, ranking in baselines.rankings(self.ratings, self.round).items():
            allowed = ranking[self._counts[ranking] >= self.min_ratings]
            for case in self.round.cases:
                best = allowed[: holdout.LENGTH + len(case.shown)]
                unseen = best[~np.isin(best, self.ratings.films[case.shown])]
                yield case, name, self._outcome(case, unseen[: holdout.LENGTH], None)

    def _outcome(self, case: Case, listed: np.ndarray, errors: np.ndarray | None) -> Outcome:
        likes = case.hidden[self.ratings.stars[case.hidden] >= holdout.LIKED]
        return Outcome(case.user, listed, self.ratings.films[likes], errors)

    def _ids(self, entries: np.ndarray) -> list[Id]:
        return self.ratings.items[self.ratings.films[entries]].tolist()

    def _film_numbers(self, picks: Iterable[Id | Pick]) -> np.ndarray:
        """Return the films of a model's list. One that it lists twice counts once."""
        first = islice(picks, holdout.LENGTH)
        ids = list(dict.fromkeys(pick.item if isinstance(pick, Pick) else pick for pick in first))
        numbers = self.catalogue.positions(ids)
        if (numbers < 0).any():
            raise ValueError(f"A model listed {ids[numbers.argmin()]!r}, which is no film's id.")
        return numbers

    def _errors(self, case: Case, predicted: np.ndarray) -> np.ndarray:
        """Return predicted less real stars. The film's mean stands in for a missing answer."""
        if predicted.shape != case.hidden.shape:
            raise ValueError("A model's predict must return one number for each film.")
        means = self._means[self.ratings.films[case.hidden]]
        answers = np.where(np.isnan(predicted), means, predicted).clip(MIN_STARS, MAX_STARS)
        return answers - self.ratings.stars[case.hidden]

    @cached_property
    def _counts(self) -> np.ndarray:
        """Each film's number of training ratings."""
        return self.ratings.totals(self.round.training)[0]

    @cached_property
    def _means(self) -> np.ndarray:
        """Each film's mean training rating, or the mean of them all if it has none."""
        sums = self.ratings.totals(self.ratings.stars * self.round.training)[0]
        overall = np.full(len(sums), sums.sum() / self._counts.sum())
        return np.divide(sums, self._counts, out=overall, where=self._counts > 0)


def _sizes(neighbors_used: int | Iterable[int] | None) -> list[int]:
    """Return the neighbourhood sizes to try, smallest first."""
    if neighbors_used is None:
        return []
    given = neighbors_used if isinstance(neighbors_used, Iterable) else [neighbors_used]
    sizes = list(islice(given, MAX_SIZES + 1))
    if len(sizes) > MAX_SIZES:
        raise ValueError(f"A sweep takes at most {MAX_SIZES} neighbourhood sizes.")
    for size in sizes:
        check_count("neighbors_used", size, least=1)
    return sorted(set(map(int, sizes)))


def _check_names(methods: Sequence[str], models: Mapping[str, Trainer]) -> None:
    if isinstance(methods, str):
        raise ValueError(f"methods must be a list of names, such as [{methods!r}].")
    for method in methods:
        if method not in METHODS:
            raise ValueError(f"Unknown method {method!r}: choose from {', '.join(METHODS)}.")
    for name, trainer in models.items():
        if name in (*METHODS, baselines.MOST_LIKED, baselines.TRENDING):
            raise ValueError(f"{name!r} is the name of a built-in method. Give yours another.")
        if not callable(trainer):
            raise ValueError(
                f"models[{name!r}] must be a function that trains a model on a frame of ratings,"
                " because a model that is trained already has seen the hidden ones."
            )


def _steps(progress: Progress, count: int) -> list[Progress]:
    """Return a callback for each of `count` equal steps."""
    return [stage(progress, step / count, (step + 1) / count) for step in range(count)]


def _takes(function: Callable[..., object], option: str) -> bool:
    return option in inspect.signature(function).parameters


def _taken(function: Callable[..., object], options: Options) -> Options:
    """Return the options that are set and that the function names as parameters."""
    return {name: value for name, value in options.items() if value and _takes(function, name)}
