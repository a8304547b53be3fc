"""Weights among the most rated films, from a ridge regression of each on all the others.

This is EASE (Steck 2019) with a penalty that grows with a film's fame (EDLAE, Steck 2020), and
with films that a user rated close together counting as more alike.
"""

from dataclasses import dataclass, replace

import numpy as np
import scipy.sparse as sp
from scipy.linalg import lapack

from recommender.kernels import learning
from recommender.kernels.vectors import LANES
from recommender.learned.histories import Histories
from recommender.learned.settings import SETTINGS, Learning
from recommender.neighbors import Neighbors
from recommender.progress import Progress, stage
from recommender.similarity import aligned_zeros
from recommender.threads import in_order, spans

GROUP_SIZE = 1024  # users whose panel fits a processor's second-level cache
CLOSENESS_PENALTY = 0.4  # closeness adds to the sums, so the penalty grows by this share of it
NEXT_DAMPING = 20  # added to the raters of a film in the share of them who went on to another
ROWS_AT_A_TIME = 256


@dataclass(frozen=True)
class Pairs:
    """Sums over users for each two films, of the product of their `interest`; float32."""

    together: np.ndarray  # centred, as if the regression had an intercept
    followers: np.ndarray | None  # [j, i]: i came after j, fading to nothing with the gap
    squares: np.ndarray  # each film's with itself

    @classmethod
    def of(cls, head: Histories, progress: Progress) -> "Pairs":
        together = gram(head, stage(progress, 0, 0.7))
        squares = together.diagonal().copy()
        users = len(head) + SETTINGS.crowd
        totals = (head.totals(head.interest) / np.sqrt(users)).astype(np.float32)
        for rows in spans(head.size, ROWS_AT_A_TIME):
            together[rows] -= np.outer(totals[rows], totals)
        return cls(together, followers(head) if head.dated.any() else None, squares)

    def weights(self, learning: Learning, k: int, progress: Progress) -> Neighbors:
        """Return each film's k largest weights, of either sign: B = -P / diag(P), P = G^-1."""
        if not len(self.squares):
            return strongest(self.together, k)
        matrix, closeness = self.together.copy(), 0.0
        if self.followers is not None and learning.closeness:
            closeness = learning.closeness
            for rows in spans(len(matrix), ROWS_AT_A_TIME):
                matrix[rows] += closeness * (self.followers[rows] + self.followers[:, rows].T)
        penalty = SETTINGS.base_penalty + learning.penalty * self.squares
        matrix.flat[:: len(matrix) + 1] += penalty * (1 + CLOSENESS_PENALTY * closeness)
        inverse = _inverse(matrix, stage(progress, 0.1, 0.8))
        inverse /= -inverse.diagonal().copy()
        table = strongest(inverse, k)
        return replace(table, weights=sharpened(table.weights, learning.sharpness))

    def liked_next(self, k: int) -> Neighbors:
        """Return for each film the k that its raters most often went on to."""
        if self.followers is None:
            return strongest(self.together, 0)
        return strongest(self.followers / (self.squares[:, None] + NEXT_DAMPING), k)


def gram(head: Histories, progress: Progress) -> np.ndarray:
    """Return X'X, for the users x films matrix X of `interest`."""
    groups = spans(len(head), GROUP_SIZE)
    starts = np.empty((len(groups), head.size + 1), np.int64)
    users, values = np.empty(len(head.films), np.uint16), head.interest.copy()

    def transpose(number: int) -> None:
        edges = head.starts[groups[number].start : groups[number].stop + 1]
        span, rows = slice(edges[0], edges[-1]), (edges - edges[0]).astype(np.int32)
        parts = values[span], head.films[span].view(np.int32), rows
        by_film = sp.csr_array(parts, shape=(len(rows) - 1, head.size)).tocsc()
        starts[number] = by_film.indptr + edges[0]
        users[span], values[span] = by_film.indices, by_film.data

    list(in_order(transpose, range(len(groups))))
    sums = np.empty((head.size, head.size), np.float32)

    def multiply(tile: slice) -> None:
        panel, out = (aligned_zeros(rows, LANES) for rows in (GROUP_SIZE, head.size - tile.start))
        learning.gram_tile(starts, users, values, tile.start, panel, out)
        sums[tile.start :, tile] = out[:, : tile.stop - tile.start]
        sums[tile, tile.start :] = out[:, : tile.stop - tile.start].T

    tiles = spans(head.size, LANES)
    for done, _ in enumerate(in_order(multiply, tiles), 1):
        progress(done / len(tiles))
    return sums


def followers(head: Histories) -> np.ndarray:
    """Return F, where F[j, i] sums the interest in j x that in an i which came soon after it.

    The fade is a triangle and the diagonal half a film's square, so F + F' is semidefinite.
    """
    step = -(-int(head.lengths[head.dated].sum() + 1) // SETTINGS.max_ordered)
    sample = head.of_users(head.dated & (head.dated.cumsum() % step == 0))
    window = SETTINGS.closeness_window
    fade = (step * (1 - np.arange(1, window) / window)).astype(np.float32)
    sums = np.zeros((head.size, head.size), np.float32)
    learning.count_followers(sample.starts, sample.films, sample.interest, fade, sums)
    np.fill_diagonal(sums, step * sample.totals(sample.interest**2) / 2)
    return sums


def strongest(weights: np.ndarray, k: int) -> Neighbors:
    """Return the k weights of each row that are largest in size, the diagonal aside."""
    size = len(weights)
    k = max(min(k, size - 1), 0)
    films, values = np.zeros((size, k), np.intp), np.zeros((size, k), np.float32)

    def select(rows: slice) -> None:
        sizes = np.abs(weights[rows])
        sizes.flat[rows.start :: size + 1] = -1
        films[rows] = np.sort(np.argpartition(sizes, -k)[:, -k:])
        values[rows] = np.take_along_axis(weights[rows], films[rows], axis=1)

    list(in_order(select, spans(size if k else 0, ROWS_AT_A_TIME)))
    return Neighbors.from_table(films, values)


def sharpened(weights: np.ndarray, sharpness: float) -> np.ndarray:
    """Return each row with its large weights raised and its small ones, mostly noise, lowered."""
    raised = weights * np.abs(weights) ** sharpness
    return raised * (np.vecdot(weights, weights) / np.vecdot(raised, weights).clip(1e-30))[:, None]


def _inverse(matrix: np.ndarray, progress: Progress) -> np.ndarray:
    """Invert a positive definite matrix in place."""
    factor, failed = lapack.spotrf(matrix.T, lower=True, overwrite_a=True)
    if failed:
        raise ArithmeticError("The films' matrix is not positive definite.")
    progress(0.4)
    upper = lapack.spotri(factor, lower=True, overwrite_c=True)[0].T
    progress(1)
    for rows in spans(len(upper), ROWS_AT_A_TIME):
        upper[rows, : rows.start] = upper[: rows.start, rows].T
        upper[rows, rows] += np.triu(upper[rows, rows], 1).T
    return upper
