"""A few numbers for each film: its mean, and where it stands by audience and by opinion."""

from typing import NamedTuple

import numpy as np

from recommender.kernels import learning
from recommender.kernels.vectors import LANES
from recommender.learned.histories import Histories
from recommender.learned.settings import SETTINGS
from recommender.learned.stars import AUDIENCE_SCALE, FAME_SCALE, GENEROSITY, MEAN_SCALE
from recommender.progress import Progress, stage
from recommender.similarity import aligned_zeros
from recommender.threads import in_order, spans

MEAN_ROUNDS, POWER_ROUNDS = 4, 4
# Users are summed in fixed pieces, so that the result does not depend on the number of cores.
SHARES, PIECES = 4, 128
MAX_SAMPLED = 4_000_000
NO_RATINGS = 3.5


class Factors(NamedTuple):
    """What the ratings say of each film."""

    average: float  # of all ratings
    means: np.ndarray  # of each film, and last that of an unknown film
    traits: np.ndarray  # (films + 1) x traits, float32; the last row is an unknown film's
    audience: np.ndarray  # films x rank; their products are the cosines between audiences
    norms: np.ndarray  # by which those cosines were divided


def fit(histories: Histories, genres: np.ndarray, progress: Progress) -> Factors:
    """Return the factors of the rated films. `genres` is films x genres."""
    counts, lengths = histories.counts, histories.lengths
    fame = np.log(np.append(counts, 0).clip(1) + 1)
    fame -= fame[:-1] @ counts / max(counts.sum(), 1)
    average, variance = _moments(histories.stars)
    means, surprises = _means(histories, average, variance, fame, genres)
    progress(0.2)
    # Someone who rates everything says less with each rating.
    voice = lengths.clip(1) ** -0.25
    voice /= np.sqrt(voice**2 @ lengths / max(lengths.sum(), 1)) or 1
    voices = voice.astype(np.float32).repeat(lengths)
    damping, rank = SETTINGS.audience_damping, SETTINGS.audience_rank
    audience, norms = leading(histories, voices, damping, rank, stage(progress, 0.2, 0.6))
    opinion = np.zeros((histories.size, SETTINGS.opinion_rank))
    if variance:
        surprises *= voices
        damping, rank = SETTINGS.opinion_damping, SETTINGS.opinion_rank
        opinion, _ = leading(histories, surprises, damping, rank, stage(progress, 0.6, 1))
    plain = np.full(len(means), GENEROSITY), MEAN_SCALE * (means - average), FAME_SCALE * fame
    vectors = np.pad(np.hstack([AUDIENCE_SCALE * audience, opinion]), ((0, 1), (0, 0)))
    traits = np.column_stack([*plain, vectors]).astype(np.float32)
    return Factors(average, means, traits, audience, norms)


def _moments(stars: np.ndarray) -> tuple[float, float]:
    """Return the mean and variance of the stars that are not NaN, without copying them all."""
    count = total = squares = 0.0
    for span in spans(len(stars), 2**18):
        rated = stars[span][~np.isnan(stars[span])].astype(np.float64)
        count, total, squares = count + len(rated), total + rated.sum(), squares + rated @ rated
    if not count:
        return NO_RATINGS, 0.0
    return float(total / count), max(float(squares / count - (total / count) ** 2), 0.0)


def _means(
    histories: Histories, average: float, variance: float, fame: np.ndarray, genres: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Return the films' means, and each rating's surprise.

    A mean is damped toward what the film's fame and genres suggest. The last is an unknown film's.
    """
    clues = np.column_stack([np.ones(len(fame)), fame, fame**2, np.pad(genres, ((0, 1), (0, 0)))])
    means, surprises = np.full(len(fame), average), np.empty_like(histories.stars)
    noise, user_damping = 0.7 * variance + 1e-3, float(SETTINGS.user_damping)

    def weigh(starts: np.ndarray) -> np.ndarray:
        totals, ratings = np.zeros((len(means), 2)), (starts, histories.films, histories.stars)
        learning.weigh_raters(*ratings, means, user_damping, noise, surprises, totals)
        return totals

    for _ in range(MEAN_ROUNDS):
        trust, total = np.sum(list(in_order(weigh, histories.shares(SHARES))), axis=0).T
        weight = trust + SETTINGS.film_damping
        shrunk = (total - average * trust) / weight
        normal = (clues.T * trust / weight) @ clues + 10 * np.eye(clues.shape[1])
        effects = np.linalg.solve(normal, shrunk @ clues)
        means = average + shrunk + SETTINGS.film_damping / weight * (clues @ effects)
    return means, surprises


def leading(
    histories: Histories, values: np.ndarray, damping: float, rank: int, progress: Progress
) -> tuple[np.ndarray, np.ndarray]:
    """Return films x rank vectors whose products best match the damped cosines, and the norms.

    Power iteration from a random start, finished by Nyström's approximation.
    """
    norms = np.sqrt(histories.totals(values**2) + damping)
    scaled, pieces = aligned_zeros(histories.size, LANES), histories.shares(PIECES)
    inverse_norms = (1 / norms[:, None]).astype(np.float32)

    def multiply(some: list[np.ndarray]) -> np.ndarray:
        out, only = aligned_zeros(histories.size, LANES), np.zeros(1, np.uint32)
        spare = aligned_zeros(1, LANES)
        for starts in some:
            learning.multiply_twice(starts, histories.films, values, scaled, spare, only, out)
        return out

    product = np.random.default_rng(0).standard_normal(scaled.shape, np.float32)
    for done in range(POWER_ROUNDS):
        basis = product @ _inverse_root(product.T @ product)
        np.multiply(basis, inverse_norms, out=scaled)
        # A sample of the users is enough to find the basis.
        used = pieces[:: 1 if done == POWER_ROUNDS - 1 else len(values) // MAX_SAMPLED + 1]
        product, other = in_order(multiply, [used[::2], used[1::2]])
        product = (product + other) * inverse_norms
        progress((done + 1) / POWER_ROUNDS)
    vectors = product @ _inverse_root(basis.T @ product)
    axes = np.linalg.eigh(vectors.T @ vectors)[1][:, : LANES - rank - 1 : -1]
    return vectors @ axes, norms


def _inverse_root(matrix: np.ndarray) -> np.ndarray:
    """Return R with R'(matrix)R = I, but zero in the directions that are lost in rounding."""
    values, vectors = np.linalg.eigh((matrix + matrix.T).astype(np.float64) / 2)
    real = values > max(1e-6 * values[-1], 1e-12)
    return (vectors * real / np.sqrt(np.where(real, values, 1))).astype(np.float32)
