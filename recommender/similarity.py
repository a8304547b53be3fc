"""Cosines between the films' columns of a rating matrix: all of them, or each film's strongest.

Each pair is computed once. Films are taken in "tiles" of LANES films, and a tile is compared only
with itself and with later films, which have fewer ratings. Users are taken in "groups", those with
the most ratings first, and a "run" is one group's ratings of one film.

Where a group has rated enough of a tile, its ratings are spread out in a small dense panel and
multiplied LANES at a time. Elsewhere, each rater's row is walked.

Each film keeps a shortlist of its best cosines so far, and a cosine must pass the shortlist's
cut-off to be offered to it. Tiles run from the least rated to the most rated, so a film has a high
cut-off from its own tile before other tiles offer it neighbours.
"""

from collections.abc import Iterator

import numpy as np

from recommender import budget
from recommender.kernels import products, read_only, selection
from recommender.kernels.products import Matrix
from recommender.kernels.selection import NO_KEY, Scale, Shortlists
from recommender.kernels.vectors import LANES
from recommender.neighbors import Neighbors, position_type
from recommender.progress import Progress, silent, stage
from recommender.ratings import Ratings
from recommender.threads import in_order, spans

GROUP_SIZE = 1024  # its panel, 256 kB, fits the second-level cache of any current processor
# Rough costs in processor cycles, which choose between the two ways to multiply.
DENSE_ENTRY, DENSE_RUN, SPARSE_PAIR, SPARSE_RATER = 6, 30, 2.5, 50
DENSE_FILM = 200  # for each later film, in a tile with any dense group
BLOCK_WIDTH = 32  # of the rows of an exact model


def cosines(
    ratings: Ratings, values: np.ndarray, k: int | None, floor: float, progress: Progress
) -> tuple[Neighbors, int | None]:
    """Return each film's k highest cosines above `floor`, and k.

    If k is None, all cosines are returned while they fit the budget. Past it, the budget sets k.
    """
    if k is None or k >= len(ratings.items) - 1:
        limit = budget.PAIR_BYTES if k is None else np.inf
        exact = every_pair(ratings, values, floor, limit, stage(progress, 0, 0.3))
        if exact is not None:
            return exact, k
    k = k or budget.NEIGHBORS_PAST_BUDGET
    return strongest(ratings, values, k, floor=floor, progress=stage(progress, 0.3, 1)), k


def strongest(
    ratings: Ratings,
    values: np.ndarray,
    k: int,
    *,
    shrink: float = 0.0,
    floor: float = 0.0,
    progress: Progress = silent,
) -> Neighbors:
    """Return each film's k highest non-zero x.y / (|x| |y| + shrink) above `floor`, best first.

    `values` has one number for each entry of `ratings`. The result's arrays are films x k, or
    narrower if there are not k other films. Ties go to the lower film number.
    """
    size = len(ratings.items)
    k = max(min(k, size - 1), 0)
    films, weights = np.zeros((size, k), position_type(size)), np.zeros((size, k), np.float32)
    if k == 0:
        return Neighbors.from_table(films, weights)
    lists = _shortlists(size, k, floor)
    for offered_to, offers in _offers(ratings, values, shrink, lists, progress):
        selection.accept(lists, offered_to, offers)

    def finish(span: slice) -> None:
        keys = lists.keys[span]
        keys[np.arange(keys.shape[1]) >= lists.sizes[span, None]] = NO_KEY
        keys.sort(axis=1)
        best = keys[:, : -k - 1 : -1]
        padding = best == NO_KEY
        films[span], weights[span] = selection.unpack(best)
        # Padding points at the film itself: pointing all of it at one film would slow queries.
        np.copyto(films[span], np.arange(span.start, span.stop)[:, None], "unsafe", padding)
        weights[span][padding] = 0

    list(in_order(finish, spans(size, 512)))
    return Neighbors.from_table(films, weights)


def every_pair(
    ratings: Ratings, values: np.ndarray, floor: float, max_bytes: float, progress: Progress
) -> Neighbors | None:
    """Return all non-zero cosines above `floor`, or None as soon as they outgrow `max_bytes`."""
    size = len(ratings.items)
    pair_bytes = np.dtype(position_type(size)).itemsize + 4
    pairs_by_tile, counts = [], np.zeros(size, np.int64)
    for one, keys in _offers(ratings, values, 0.0, _shortlists(size, 0, floor), progress):
        other, weights = selection.unpack(keys)
        pairs_by_tile.append((one, other.view(np.uint32), weights))
        counts += np.bincount(one, minlength=size) + np.bincount(other, minlength=size)
        if counts.sum() * pair_bytes > max_bytes:
            return None
    blocks = -(-counts // BLOCK_WIDTH)
    starts = np.concatenate([[0], blocks.cumsum()])
    films = np.repeat(np.arange(size, dtype=np.int32), blocks * BLOCK_WIDTH)
    weights = np.zeros(len(films), np.float32)
    cursors = starts * BLOCK_WIDTH
    for pairs in pairs_by_tile:
        selection.place_pairs(*pairs, cursors, films, weights)
    table = films.astype(position_type(size), copy=False).reshape(-1, BLOCK_WIDTH)
    return Neighbors(starts, table, weights.reshape(table.shape))


def _shortlists(size: int, k: int, floor: float) -> Shortlists:
    """Return an empty shortlist for each film, with room for half as many again as k."""
    return Shortlists(
        k,
        keys=np.empty((size, min(k + k // 2 + 1, size)), np.int64),
        sizes=np.zeros(size, np.int64),
        cutoffs=np.full(size, selection.lowest_key(floor)),
        bars=np.full(size + LANES, floor, np.float32),
    )


def _offers(
    ratings: Ratings, values: np.ndarray, shrink: float, lists: Shortlists, progress: Progress
) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Yield for each tile the (films, keys) that it offers to later films' shortlists."""
    size = len(ratings.items)
    if not len(values):
        return
    values = read_only(values, np.float32)
    norms = np.sqrt(ratings.totals(values)[1])
    scale = Scale(norms, np.pad(norms, (0, LANES)).astype(np.float32), float(shrink))
    matrix, tile_runs = _by_group(ratings, values, progress)
    dense, costs = _plan(matrix, tile_runs)

    def scan(tile: int) -> tuple[np.ndarray, np.ndarray]:
        first, runs = tile * LANES, tile_runs[:, tile]
        dense_runs = runs[dense[:, tile]]
        dots = aligned_zeros(LANES if len(dense_runs) else 1, LANES * (size // LANES + 1) + 16)
        if len(dense_runs):
            panel, block = aligned_zeros(GROUP_SIZE, LANES), aligned_zeros(size - first, LANES)
            products.multiply_densely(matrix, first, dense_runs, panel, block, dots)
        groups = np.flatnonzero(~dense[:, tile] & (runs < tile_runs[:, tile + 1]))
        raters = np.empty((len(groups) * GROUP_SIZE, 2), np.uint32)
        room = LANES * (size - first)
        offered_to, offers = np.empty(room, np.uint32), np.empty(room, np.int64)
        space = raters, np.empty(len(costs) - tile, np.int64), dots
        count = selection.scan_tile(
            matrix, scale, lists, first, groups, runs[groups], *space, offered_to, offers
        )
        return offered_to[:count].copy(), offers[:count].copy()

    done = costs[::-1].cumsum() / costs.sum()
    for share, offers in zip(done, in_order(scan, reversed(range(len(costs)))), strict=True):
        yield offers
        progress(min(float(share), 1))


def _by_group(
    ratings: Ratings, values: np.ndarray, progress: Progress
) -> tuple[Matrix, np.ndarray]:
    """Return the ratings laid out in runs, and a groups x (tiles + 1) table of first runs."""
    size, starts = len(ratings.items), read_only(ratings.starts, np.int64)
    group_entries = np.diff(starts[:-1:GROUP_SIZE], append=starts[-1])
    first_runs = np.concatenate([[0], (np.minimum(group_entries, size) + 1).cumsum()])
    matrix = Matrix(
        starts,
        read_only(ratings.films, np.int32).view(np.uint32),
        values,
        GROUP_SIZE,
        run_films=np.empty(first_runs[-1], np.uint32),
        run_starts=np.empty(first_runs[-1], np.uint32),
        run_users=np.empty(len(values), np.uint16),
        run_values=np.empty(len(values), np.float32),
        run_entries=np.empty(len(values), np.uint32),
    )
    tile_runs = np.empty((len(group_entries), -(-size // LANES) + 1), np.int64)

    def transpose(group: int) -> None:
        cursors = np.zeros(size, np.uint32)
        products.transpose(matrix, group, first_runs[group], cursors, tile_runs[group])

    for _ in in_order(transpose, range(len(tile_runs))):
        progress(0)
    return matrix, tile_runs


def _plan(matrix: Matrix, tile_runs: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return whether to multiply densely, for each group and tile, and each tile's rough cost."""
    places = matrix.run_starts[tile_runs].astype(np.int64)
    in_tile, from_tile = np.diff(places), places[:, -1:] - places[:, :-1]
    users = np.minimum(len(matrix.starts) - 1 - GROUP_SIZE * np.arange(len(places)), GROUP_SIZE)
    sparse = in_tile * (SPARSE_RATER + SPARSE_PAIR * from_tile / users[:, None])
    dense = DENSE_ENTRY * from_tile + DENSE_RUN * (tile_runs[:, -1:] - tile_runs[:, :-1])
    dense += GROUP_SIZE * LANES // 8  # clearing the panel
    later_films = LANES * np.arange(dense.shape[1], 0, -1)
    mixed = np.minimum(dense, sparse).sum(axis=0) + DENSE_FILM * later_films
    all_sparse = sparse.sum(axis=0)
    return (dense < sparse) & (mixed < all_sparse), np.minimum(mixed, all_sparse) + 1


def aligned_zeros(rows: int, columns: int) -> np.ndarray:
    """Return a float32 matrix that starts on a cache line, where vectors load twice as fast."""
    spare = np.zeros(rows * columns + 16, np.float32)
    skip = -spare.ctypes.data % 64 // 4
    return spare[skip : skip + rows * columns].reshape(rows, columns)
