"""Fitting the `Guesser`: a ridge regression of what ratings say of films on the films' facts."""

import numpy as np
import scipy.sparse as sp

from recommender import holdout
from recommender.learned import facts
from recommender.learned.content import Content
from recommender.learned.factors import Factors
from recommender.learned.facts import Guesser, Yardsticks
from recommender.learned.histories import Histories
from recommender.learned.settings import SETTINGS
from recommender.neighbors import Neighbors

MOST_RATED, OTHERS = 5000, 3000  # films to learn from; the others are a sample
TRUSTED = 30  # with this many ratings, a film's mean and vectors count half
BEST_LIKED = 50  # films that set the scale of the guessed weights
SCALING_USERS = 100  # and users
LAST_YEAR = 0.99  # the data is taken to end with the year whose films complete this share of it
FEATURE_PENALTY = 4
ROUNDS = 10
# Where no rated film has public votes, these hold: the votes of a very famous film, the power of
# its votes that a film's appeal follows, and what a point of public score adds to its log appeal
# and to its mean stars.
FAMOUS_VOTES, VOTES_POWER, SCORE_APPEAL, SCORE_STARS = 2e6, 0.7, 0.3, 0.35


def fit(
    content: Content, histories: Histories, liking: np.ndarray, factors: Factors, ridge: Neighbors
) -> Guesser:
    """Learn from the rated films, which are the first of `content`."""
    # A film's ridge weights point roughly along its audience vector, with each axis given an
    # equal say.
    spreads = np.square(factors.audience).sum(axis=0).clip(1)
    lengths = np.sqrt(np.square(factors.audience) @ (1 / spreads)).clip(1e-6)
    directions = factors.audience / spreads / lengths[:, None]
    counts = histories.counts
    yardsticks = _yardsticks(content, counts, liking)
    incoming = directions * facts.weight_sizes(liking, yardsticks)[:, None]
    outgoing = factors.audience / factors.norms[:, None]
    top_size = _ridge_scale(histories, ridge, outgoing, incoming[: len(ridge)])
    yardsticks = yardsticks._replace(top_size=top_size)

    step = max(len(counts) - MOST_RATED, 0) // OTHERS + 1
    films = np.r_[: min(len(counts), MOST_RATED), MOST_RATED : len(counts) : step]
    floor = max(yardsticks.top_liking / 300, 0.5 / yardsticks.ratings_per_liking)
    log_appeal = np.log(liking[films] + floor)
    traits = factors.traits[films] - factors.traits[-1]
    targets = np.column_stack([log_appeal, factors.means[films], directions[films], traits])
    # Obscure films say little of means and vectors, but all films count toward appeal.
    trust = counts[films] / (counts[films] + TRUSTED)
    shares = np.where(films < MOST_RATED, 1.0, step)
    # A film that came out after most of the ratings were made has had no chance to show its appeal.
    shares[content.years[films] > yardsticks.last_year] = 0

    features = facts.features(content, films, yardsticks)
    owners, all_words, values = content.entries(films)
    words, columns = np.unique(all_words, return_inverse=True)
    word_matrix = sp.csr_array((values, (owners, columns)), shape=(len(films), len(words)))
    feature_weights = np.zeros((features.shape[1], targets.shape[1]))
    usual_appeal = np.average(log_appeal, weights=shares) if shares.any() else np.log(floor)
    _set_expectations(feature_weights, yardsticks, usual_appeal, factors.means[-1])
    word_weights = np.zeros((len(words), targets.shape[1]), np.float32)
    for part, weights in (slice(facts.MEAN), shares), (slice(facts.MEAN, None), trust):
        residuals = targets[:, part] - features @ feature_weights[:, part]
        weighted = features.T * weights
        normal = weighted @ features + FEATURE_PENALTY * np.eye(features.shape[1])
        change = np.linalg.solve(normal, weighted @ residuals)
        feature_weights[:, part] += change
        word_weights[:, part] = sparse_ridge(word_matrix, residuals - features @ change, weights)
    return Guesser(yardsticks, feature_weights, words, word_weights)


def _yardsticks(content: Content, counts: np.ndarray, liking: np.ndarray) -> Yardsticks:
    best = np.argsort(-liking, kind="stable")[:BEST_LIKED]
    years, last_year = content.years[: len(counts)], 2100.0
    if years.any():
        weights = counts * (years > 0)
        last_year = float(np.quantile(years, LAST_YEAR, weights=weights, method="inverted_cdf"))
    has_likes = bool(liking.any())
    return Yardsticks(
        most_votes=float(content.votes.max(initial=0)) or FAMOUS_VOTES,
        last_year=last_year,
        top_liking=float(liking[best].mean()) if has_likes else 0.1,
        top_size=0.0,
        ratings_per_liking=float(counts.sum() / liking.sum() if has_likes else SETTINGS.crowd),
    )


def _ridge_scale(
    histories: Histories, ridge: Neighbors, outgoing: np.ndarray, incoming: np.ndarray
) -> float:
    """Return the factor by which these vectors give a list the scores that the ridge gives it."""
    by_ridge = by_vectors = 0.0
    for user in range(0, len(histories), len(histories) // SCALING_USERS + 1):
        entries = slice(*histories.starts[user : user + 2])
        is_solved = histories.films[entries] < len(ridge)
        films = histories.films[entries][is_solved].astype(np.intp)
        pulls = histories.interest[entries][is_solved]
        sums = np.array([ridge.sums(films, pulls, missing=0), incoming @ (pulls @ outgoing[films])])
        sums[:, films] = 0
        tops = np.sort(sums)[:, -holdout.LENGTH :].clip(0).sum(axis=1) / (len(films) + 10)
        by_ridge, by_vectors = by_ridge + tops[0], by_vectors + tops[1]
    return float(by_ridge / by_vectors) if by_vectors > 1e-6 else 0.0


def _set_expectations(
    weights: np.ndarray, yardsticks: Yardsticks, usual_appeal: float, usual_mean: float
) -> None:
    """Set the weights that hold until the rated films show otherwise."""
    voted_appeal = np.log(yardsticks.top_liking) + VOTES_POWER * np.log(facts.USUAL_VOTES)
    weights[facts.CONSTANT, [facts.APPEAL, facts.MEAN]] = usual_appeal, usual_mean
    weights[facts.HAS_VOTES, facts.APPEAL] = voted_appeal - usual_appeal
    weights[facts.VOTES, facts.APPEAL] = VOTES_POWER
    weights[facts.SCORE, [facts.APPEAL, facts.MEAN]] = SCORE_APPEAL, SCORE_STARS


def sparse_ridge(matrix: sp.csr_array, targets: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Return the W that minimises sum of weights x (targets - matrix W)^2 + penalty x |W|^2.

    It is solved by conjugate gradients, for all columns at once. Films share few words, so a
    few rounds are enough.
    """
    penalty, tiny = SETTINGS.facts_penalty, np.float32(1e-30)
    weighted = (matrix.T * weights.astype(np.float32)).tocsr()
    diagonal = (matrix.power(2).T @ weights + penalty).astype(np.float32)[:, None]
    residual = weighted @ targets.astype(np.float32)
    solution, direction = np.zeros_like(residual), residual / diagonal
    error = np.einsum("ij,ij->j", residual, direction)
    for _ in range(ROUNDS):
        change = weighted @ (matrix @ direction) + penalty * direction
        step = error / (np.einsum("ij,ij->j", direction, change) + tiny)
        solution += step * direction
        residual -= step * change
        scaled = residual / diagonal
        error, previous = np.einsum("ij,ij->j", residual, scaled), error
        direction = scaled + error / (previous + tiny) * direction
    return solution
