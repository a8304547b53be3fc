"""The methods by name, and training them."""

from collections.abc import Iterator, Sequence
from importlib import import_module
from typing import TYPE_CHECKING

from recommender.model import Film, Model, check_count
from recommender.progress import Progress, silent, stage

if TYPE_CHECKING:
    import pandas as pd

    from recommender.ratings import Ratings

# Each is a module of this package with a Model subclass, MODEL, and a function `build`.
METHODS = ("learned", "binary", "centered")
# Where each method's share of `train_all` starts and ends, after the ratings are prepared.
_STAGES = {"learned": (0.05, 0.8), "binary": (0.8, 0.9), "centered": (0.9, 1.0)}


def train(
    frame: "pd.DataFrame",
    method: str = "learned",
    neighbors: int | None = None,
    *,
    films: Sequence[Film] = (),
    neighbors_used: int | None = None,
    progress: Progress | None = None,
) -> Model:
    """Build a model from the columns user, item, rating and, optionally, timestamp.

    MovieLens's own names, userId and movieId, are understood too. A rating of NaN is a watch with
    no stars, which only `learned` uses. A timestamp of 0 or NaN means that the date is unknown.

    `neighbors` is how many weights to keep for each film; None is the method's default.
    `neighbors_used` is how many of the member's films count towards a textbook method's score.
    """
    if method not in METHODS:
        raise ValueError(f"Unknown method {method!r}: choose from {', '.join(METHODS)}.")
    if neighbors is not None:
        check_count("neighbors", neighbors, least=1)
        neighbors = int(neighbors)
    options = {}
    if neighbors_used is not None:
        model_class(method).check_neighbors_used(neighbors_used)
        options["neighbors_used"] = int(neighbors_used)
    report = progress or silent
    ratings = _prepare(frame, stage(report, 0, 0.1), model_class(method).uses_marks)
    return _build(method, ratings, neighbors, films, stage(report, 0.1, 1), **options)


def train_all(
    frame: "pd.DataFrame", *, films: Sequence[Film] = (), progress: Progress | None = None
) -> Iterator[Model]:
    """Yield a model for each of METHODS at its defaults, preparing the ratings once."""
    report = progress or silent
    ratings = _prepare(frame, stage(report, 0, 0.05), keep_watches=True)
    del frame  # so that a caller who drops it too gets its memory back
    for method in METHODS:
        if not model_class(method).uses_marks:
            ratings = ratings.without_watches()
        yield _build(method, ratings, None, films, stage(report, *_STAGES[method]))


def model_class(method: str) -> type[Model]:
    return import_module(f"recommender.{method}").MODEL


def _prepare(frame: "pd.DataFrame", progress: Progress, keep_watches: bool) -> "Ratings":
    from recommender.ratings import prepare  # brings in pandas and numba

    return prepare(frame, progress, keep_watches)


def _build(
    method: str,
    ratings: "Ratings",
    neighbors: int | None,
    films: Sequence[Film],
    progress: Progress,
    **options: int,
) -> Model:
    build = import_module(f"recommender.{method}").build
    model = build(ratings, neighbors, films, progress, **options)
    progress(1)
    return model
