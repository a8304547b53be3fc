"""Model builds beside other libraries: from a frame of ratings to each film's neighbours.

python -m benchmarks.builds [--quick]
"""

import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import scipy.sparse as sp

import recommender
from benchmarks.generate import generate
from benchmarks.measure import apart, best_time, resident, with_peak
from benchmarks.report import Row, duration, line, size
from recommender import Film, Model

K = 200
TEXTBOOK = ("centered", "binary")
FILMS_CHECKED = 500
DEMO = Path(__file__).parents[1] / "movies" / "demo" / "ratings.csv.xz"


def run(quick: bool) -> Iterator[Row]:
    demo = pd.read_csv(DEMO, header=0, names=["user", "item", "rating", "timestamp"])
    yield from apart((demo, []), partial(_textbook, "demo data"))
    if quick:
        jobs = partial(_textbook, "1M"), partial(_learned, "1M")
        yield from apart(generate(1_000_000), *jobs)
        return
    yield from apart(generate(1_000_000), partial(_textbook, "1M"))
    yield from apart(_other_shape(), partial(_textbook, "2M, flatter, shuffled, string ids"))
    yield from apart(generate(), partial(_textbook, "20M"), partial(_learned, "20M"))


def _other_shape() -> tuple[pd.DataFrame, list[Film]]:
    frame, _ = generate(2_000_000, users=40_000, films=15_000, skew=0.7, spread=0.7, seed=7)
    frame = frame.sample(frac=1, random_state=7, ignore_index=True)
    return frame.astype({"user": str, "item": str}), []


def _textbook(data: str, frame: pd.DataFrame, _: list[Film]) -> Iterator[Row]:
    from benchmarks import peers  # slow to import, and only the measuring process needs it

    recommender.train(frame[:20_000], "centered", K)  # loads the compiled kernels
    builds = {method: partial(recommender.train, frame, method, K) for method in TEXTBOOK}
    before = resident()
    memory = max(with_peak(build)[0] for build in builds.values()) - before
    for method, build in builds.items():
        ours, model = best_time(build)
        times = {}
        for name, peer in peers.for_method(method).items():
            times[name], found = best_time(partial(peer, frame, method, K))
            _check(model, name, *found)
        yield _row(f"Build `{method}`, {K} neighbours, {data}", ours, times)
    if len(frame) > 10_000_000:
        yield Row(f"Memory of those builds beside the frame, {data}", size(memory))


def _check(model: Model, peer: str, ids: np.ndarray, similarities: sp.csr_matrix) -> None:
    """Stop unless the peer found the same positive cosines, for famous and obscure films alike."""
    row_of = {item: row for row, item in enumerate(ids.tolist())}
    for item in model.items[:: len(model.items) // FILMS_CHECKED + 1].tolist():
        row = similarities[[row_of[item]]]
        theirs = dict(zip(ids[row.indices].tolist(), row.data.tolist(), strict=True))
        theirs.pop(item, None)
        ours = {pick.item: pick.score for pick in model.similar([item], K)}
        # Each side may pick different films among those that tie for the last place.
        ranked = [np.sort([*found.values(), *[0] * K])[-K:] for found in (ours, theirs)]
        shared = [ours[film] - theirs[film] for film in ours.keys() & theirs.keys()]
        alone = [ours[film] for film in ours.keys() - theirs.keys()]
        gaps = [*(ranked[0] - ranked[1]), *shared, *(np.maximum(alone, 0) - ranked[0][0])]
        if np.abs(gaps).max() > 1e-3:
            raise AssertionError(f"{peer} and {model.method} disagree about film {item}.")


def _learned(data: str, frame: pd.DataFrame, films: list[Film]) -> Iterator[Row]:
    from benchmarks import peers

    recommender.train(frame[:500_000], "learned", films=films)  # loads the compiled kernels
    before = resident()
    build = partial(recommender.train, frame, "learned", films=films)
    peak, ours = with_peak(lambda: best_time(build)[0])
    times = {
        "implicit's ALS": best_time(partial(peers.als, frame))[0],
        "dense EASE": best_time(partial(peers.ease, frame))[0],
    }
    yield _row(f"Build `learned`, validation included, {data}", ours, times)
    yield Row(f"Memory of that build beside the frame, {data}", size(peak - before))


def _row(what: str, ours: float, peers: dict[str, float]) -> Row:
    fastest_first = sorted(peers, key=peers.__getitem__)
    theirs = ", ".join(f"{name} {duration(peers[name])}" for name in fastest_first)
    return Row(what, duration(ours), theirs, f"{min(peers.values()) / ours:.1f}x")


if __name__ == "__main__":
    for row in run("--quick" in sys.argv):
        print(line(row), flush=True)
