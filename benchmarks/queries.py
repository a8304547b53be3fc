"""`model.recommend` beside LensKit's item-item pipeline, for the same users.

python -m benchmarks.queries [--quick]
"""

import sys
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

import recommender
from benchmarks.builds import TEXTBOOK, K
from benchmarks.generate import generate
from benchmarks.measure import RUNS, apart
from benchmarks.report import Row, duration, line
from recommender import Film, Model

USERS, N = 1000, 10
MANY_RATINGS = 5000


def run(quick: bool) -> Iterator[Row]:
    data, size = ("1M", 1_000_000) if quick else ("20M", 20_000_000)
    yield from apart(generate(size), partial(_lists, data))


def _lists(data: str, frame: pd.DataFrame, _: list[Film]) -> Iterator[Row]:
    import lenskit  # slow to import, and only the measuring process needs it

    from benchmarks import peers

    sizes = frame["user"].value_counts()
    users = sizes.sample(USERS, random_state=0).index.tolist()
    heavy = (sizes - MANY_RATINGS).abs().idxmin()
    ratings = {
        user: dict(zip(rows["item"].tolist(), rows["rating"].tolist(), strict=True))
        for user, rows in frame[frame["user"].isin([*users, heavy])].groupby("user")
    }
    their_list = partial(lenskit.recommend, peers.lenskit_pipeline(frame, K), n=N)
    theirs, their_heavy = _times(their_list, users), _times(their_list, [heavy])[0]
    with TemporaryDirectory() as folder:
        for method in TEXTBOOK:
            recommender.save(recommender.train(frame, method, K), Path(folder, method))
            model = recommender.load(Path(folder, method))
            if method == "centered":
                _check(model, [(ratings[user], their_list(user).scores()) for user in users[:200]])
            our_list = partial(model.recommend, n=N)
            ours = _times(our_list, [ratings[user] for user in users])
            what = f"`model.recommend`, `{method}`, {data}"
            for name, share in (("median", 50), ("p99", 99)):
                our_time, their_time = np.percentile([ours, theirs], share, axis=1)
                yield _row(f"{what}, {name}", our_time, their_time)
            our_heavy = _times(our_list, [ratings[heavy]])[0]
            yield _row(f"{what}, {sizes[heavy]:,} ratings", our_heavy, their_heavy)


def _check(model: Model, cases: list[tuple[dict[int, float], np.ndarray]]) -> None:
    """Stop unless nine in ten scores agree. Others depend on which of tied neighbours are kept."""
    agreeing = [
        np.isclose([pick.score for pick in model.recommend(ratings, N)], theirs, atol=1e-3)
        for ratings, theirs in cases
    ]
    if np.mean(agreeing) < 0.9:
        raise AssertionError(f"Only {np.mean(agreeing):.0%} of LensKit's scores agree with ours.")


def _times(call: Callable[..., object], arguments: list) -> np.ndarray:
    """Return each call's least time over RUNS passes."""
    times = np.empty((RUNS, len(arguments)))
    for run, i in np.ndindex(times.shape):
        started = time.perf_counter()
        call(arguments[i])
        times[run, i] = time.perf_counter() - started
    return times.min(axis=0)


def _row(what: str, ours: float, theirs: float) -> Row:
    return Row(what, duration(ours), f"LensKit {duration(theirs)}", f"{theirs / ours:.1f}x")


if __name__ == "__main__":
    for row in run("--quick" in sys.argv):
        print(line(row), flush=True)
