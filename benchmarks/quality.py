"""Compare the lists and stars of `learned` with those of other libraries, on held-out ratings.

python -m benchmarks.quality [RATINGS] [--parts PART ...] [--likes-only] [--watched]

RATINGS has the columns user, film, rating and time: a .csv with a header, a .dat separated by
"::", or else separated by tabs. The default is the demo data. The parts are calendar, lists,
stars, approximation and worth.
"""

import argparse
import copy
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
import scipy.sparse as sp

import recommender
from benchmarks import quality_peers
from benchmarks.builds import DEMO
from benchmarks.report import line
from recommender import Film, Model, datasets, holdout
from recommender.learned import training
from recommender.progress import silent
from recommender.ratings import prepare

COLUMNS = ["user", "item", "rating", "timestamp"]
SPLITS = ("random", "latest", "few")
# The calendar stops after these shares of the ratings, and the next share is hidden.
CUTS, WINDOW = (0.6, 0.7, 0.8, 0.9), 0.05
SWITCHED_OFF = (
    *("ridge", "audience", "next", "alike", "kind", "words", "facts", "liked", "fame", "stars"),
    *("quick_trend", "slow_trend", "lift", "youth"),
)


class Case(NamedTuple):
    shown: dict[int, float]  # oldest first
    hits: set[int]


Lister = Callable[[list[Case]], list[list[int]]]
Contenders = Callable[[pd.DataFrame], Iterator[tuple[str, Lister]]]


def read(path: Path) -> pd.DataFrame:
    """Return the ratings oldest first, those of the same second shuffled, out of five stars."""
    if ".csv" in path.suffixes:
        frame = pd.read_csv(path, header=0, names=COLUMNS)
    else:
        separator = "::" if ".dat" in path.suffixes else "\t"
        frame = pd.read_csv(path, sep=separator, names=COLUMNS, engine="python")
    if frame.rating.max() > 5:
        frame["rating"] = (frame.rating / 2).clip(lower=0.5)
    return frame.sample(frac=1, random_state=1).sort_values("timestamp", kind="stable")


class Scoreboard:
    """The gains of each contender at each of its settings, by column."""

    def __init__(self) -> None:
        self._gains: dict[tuple[str, str, int], list[float]] = defaultdict(list)
        self._listed: dict[tuple[str, str, int], set[int]] = defaultdict(set)

    def play(self, contenders: Iterator[tuple[str, Lister]], groups: dict[str, list[Case]]) -> None:
        for setting, (name, lister) in enumerate(contenders):
            for column, cases in groups.items():
                if not cases:
                    continue
                lists = lister(cases)
                hits = [[i in c.hits for i in top] for top, c in zip(lists, cases, strict=True)]
                counts = np.array([len(case.hits) for case in cases])
                self._gains[name, column, setting] += holdout.ndcg(np.array(hits), counts).tolist()
                self._listed[name, column, setting].update(*lists)

    def table(self, columns: Sequence[str]) -> pd.DataFrame:
        """Return nDCG@10, with each contender at its best setting in each column."""
        table: dict[str, dict[str, float]] = {name: {} for name, _, _ in self._gains}
        for key in sorted(self._gains, key=lambda key: np.mean(self._gains[key])):  # best last
            name, column, _ = key
            table[name][column] = float(np.mean(self._gains[key]))
            if column == "random":
                table[name]["distinct films"] = len(self._listed[key])
        return pd.DataFrame.from_dict(table, "index").filter([*columns, "distinct films"])


def compare_calendar(frame: pd.DataFrame, contenders: Contenders) -> pd.DataFrame:
    """Return nDCG@10 for the likes that follow each cut, of returning and of unknown users."""
    board = Scoreboard()
    for share in CUTS:
        cut, end = frame.timestamp.quantile([share, share + WINDOW])
        past = frame[frame.timestamp <= cut]
        coming = frame[(frame.timestamp > cut) & (frame.timestamp <= end)]
        likes = coming[(coming.rating >= holdout.LIKED) & coming.item.isin(past.item)]
        histories = _histories(past[past.user.isin(likes.user)])
        groups: dict[str, list[Case]] = {"returning": [], "unknown": []}
        for user, films in likes.groupby("user").item:
            case = Case(histories.get(user, {}), set(films))
            groups["returning" if case.shown else "unknown"].append(case)
        board.play(contenders(past), groups)
    return board.table(["returning", "unknown"])


def _histories(frame: pd.DataFrame) -> dict[int, dict[int, float]]:
    return {user: rows.set_index("item").rating.to_dict() for user, rows in frame.groupby("user")}


def compare_lists(frame: pd.DataFrame, folds: int, contenders: Contenders) -> pd.DataFrame:
    """Return nDCG@10 on users left out of training, each rival at its best setting per split."""
    rng, sizes = np.random.default_rng(2), frame.user.value_counts().sort_index()
    users = rng.permutation(sizes.index[sizes >= holdout.MIN_RATINGS])
    splits = [split for split in SPLITS if split != "latest" or frame.timestamp.nunique() > 1]
    board = Scoreboard()
    for fold in range(folds):
        held_out = frame.user.isin(users[fold::5])
        groups = {split: list(_cases(frame[held_out], split, rng)) for split in splits}
        board.play(contenders(frame[~held_out]), groups)
    return board.table(splits)


def _cases(test: pd.DataFrame, split: str, rng: np.random.Generator) -> Iterator[Case]:
    for _, rows in test.groupby("user"):
        hidden = holdout.hidden(len(rows), split, rng)
        if hits := set(rows.item[hidden & (rows.rating >= holdout.LIKED)]):
            yield Case(rows[~hidden].set_index("item").rating.to_dict(), hits)


def _our_lists(
    model: Model, cases: list[Case], at: float | None = None, watched: bool = False
) -> list[list[int]]:
    shown = [case.shown for case in cases]
    if watched:
        lists = model.recommend_many([{}] * len(cases), holdout.LENGTH, watched=map(list, shown))
    else:
        lists = model.recommend_many(shown, holdout.LENGTH, at=at)
    return [[pick.item for pick in picks] for picks in lists]


def _their_lists(
    ranker: quality_peers.Ranker, items: pd.Index, least: float, cases: list[Case]
) -> list[list[int]]:
    stars = np.zeros((len(cases), len(items) + 1), np.float32)  # the last is any other film
    for row, case in zip(stars, cases, strict=True):
        row[items.get_indexer(list(case.shown))] = list(case.shown.values())
    scores = ranker(sp.csr_matrix(stars[:, :-1] >= least, dtype=np.float32))
    order = np.argsort(np.where(stars[:, :-1] > 0, np.inf, -scores))
    return items.to_numpy()[order[:, : holdout.LENGTH]].tolist()


def _matrix(likes: pd.DataFrame) -> tuple[sp.csr_matrix, np.ndarray, pd.Index]:
    """Return users x films ones, each row's film, and the films' ids."""
    users, (films, items) = pd.factorize(likes.user)[0], pd.factorize(likes.item)
    return sp.csr_matrix((np.ones(len(likes), np.float32), (users, films))), films, items


def with_rivals(train: pd.DataFrame, watched: bool = False) -> Iterator[tuple[str, Lister]]:
    """With `watched`, films are shown without stars, and the rivals learn from every rating."""
    least = 0.5 if watched else holdout.LIKED
    likes, _, items = _matrix(train[train.rating >= least])
    for name, ranker in quality_peers.rankers(likes):
        yield name, partial(_their_lists, ranker, items, least)
    yield "learned", partial(_our_lists, recommender.train(train), watched=watched)


def with_timely_rivals(past: pd.DataFrame) -> Iterator[tuple[str, Lister]]:
    liked, now = past[past.rating >= holdout.LIKED], float(past.timestamp.max())
    likes, films, items = _matrix(liked)
    for name, ranker in quality_peers.timely_rankers(
        likes, films, now - liked.timestamp.to_numpy()
    ):
        yield name, partial(_their_lists, ranker, items, holdout.LIKED)
    yield "learned", partial(_our_lists, recommender.train(past), at=now)


def with_each_part_off(
    train: pd.DataFrame, films: Sequence[Film], timely: bool
) -> Iterator[tuple[str, Lister]]:
    """Set one coefficient at a time to 0, and refit nothing."""
    model = recommender.train(train, films=films)
    at = float(train.timestamp.max()) if timely else None
    yield "nothing", partial(_our_lists, model, at=at)
    for part in SWITCHED_OFF:
        info = copy.deepcopy(model.info)
        for mix in info["blends"].values():
            mix[part] = 0
        yield part, partial(_our_lists, type(model)(model.arrays, info), at=at)


def compare_parts(frame: pd.DataFrame, folds: int, films: Sequence[Film]) -> pd.DataFrame:
    """Return nDCG@10 without each part of the score."""
    table = compare_lists(frame, folds, partial(with_each_part_off, films=films, timely=False))
    if frame.timestamp.nunique() > 1:
        calendar = compare_calendar(frame, partial(with_each_part_off, films=films, timely=True))
        table.insert(0, "returning", calendar["returning"])
    return table


def with_approximations(train: pd.DataFrame) -> Iterator[tuple[str, Lister]]:
    """A large catalogue has only its most rated films solved: try that at several shares."""
    ratings = prepare(train)
    size = len(ratings.items)
    for name, solved, neighbors in (
        ("every film solved, every weight kept", size, size),
        ("the default", None, None),
        ("7% of films solved, as of 87,000", size * 7 // 100, None),
    ):
        yield name, partial(_our_lists, training.train(ratings, neighbors, (), silent, solved))


def compare_stars(frame: pd.DataFrame) -> pd.DataFrame:
    hidden = np.random.default_rng(3).random(len(frame)) < 0.2
    train, test = frame[~hidden], frame[hidden].sort_values("user")
    model = recommender.train(train)
    shown = _histories(train)
    ours = [model.predict(shown.get(user, {}), rows.item) for user, rows in test.groupby("user")]
    predictions = [*quality_peers.predictions(train, test), ("learned", np.concatenate(ours))]
    errors = {name: np.sqrt(np.mean((test.rating - stars) ** 2)) for name, stars in predictions}
    return pd.DataFrame({"RMSE": errors})


def show(table: pd.DataFrame, best: Callable[[pd.DataFrame], pd.Series] | None = None) -> None:
    print(f"\n{line(['', *table.columns])}\n{line(['---'] * (len(table.columns) + 1))}")
    for name, row in table.iterrows():
        print(line([str(name), *(f"{x:,.0f}" if x > 9 else f"{x:.3f}" for x in row)]))
    if best:
        ratios = table.loc["learned"] / best(table.drop("learned"))
        print(line(["learned / best rival", *(f"{ratio:.3f}" for ratio in ratios)]), flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("ratings", type=Path, nargs="?", default=DEMO)
    parts = ["calendar", "lists", "stars", "approximation", "worth"]
    parser.add_argument("--parts", nargs="+", choices=parts, default=parts)
    parser.add_argument("--folds", type=int, choices=range(1, 6), default=5)
    parser.add_argument("--likes-only", action="store_true", help="keep the likes, all as 5 stars")
    parser.add_argument("--watched", action="store_true", help="show the lists' films unrated")
    options = parser.parse_args()
    frame = read(options.ratings)
    if options.likes_only:
        frame = frame[frame.rating >= holdout.LIKED].assign(rating=5.0)
    if "calendar" in options.parts and frame.timestamp.nunique() > 1:
        show(compare_calendar(frame, with_timely_rivals), pd.DataFrame.max)
    if "lists" in options.parts:
        rivals = partial(with_rivals, watched=options.watched)
        show(compare_lists(frame, options.folds, rivals), pd.DataFrame.max)
    if "stars" in options.parts and not options.likes_only:
        show(compare_stars(frame), pd.DataFrame.min)
    if "approximation" in options.parts:
        show(compare_lists(frame, options.folds, with_approximations))
    if "worth" in options.parts:
        films = datasets.load(datasets.DEMO).films if options.ratings == DEMO else []
        show(compare_parts(frame, options.folds, films))


if __name__ == "__main__":
    main()
