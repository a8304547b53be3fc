"""The two textbook methods in plain NumPy, to be read beside their formulas.

`ratings` is a users x films array of stars, with NaN where there is no rating. `member` is one
more such row, for the person whose films are scored. `similarities[j, i]` is the weight that a
rated film j has in the score of film i.

The models that `recommender.train` builds are tested against these functions. Those are much
faster, and these need 8 bytes for every pair of films, so they suit up to a few thousand films.
"""

import numpy as np


def cosines(values: np.ndarray) -> np.ndarray:
    """Return the cosine of each pair of columns: cos(x, y) = x . y / (|x| |y|).

    A column of zeros has no direction, so its cosines are 0.
    """
    lengths = np.linalg.norm(values, axis=0)
    unit_columns = values / np.where(lengths > 1e-9, lengths, np.inf)
    return (unit_columns.T @ unit_columns).round(12)  # so that equal cosines compare as equal


def neighborhood(weights: np.ndarray, member: np.ndarray, k: int | None) -> np.ndarray:
    """Return the k of the member's films that have the highest weights, or all if k is None.

    A film with a weight of 0 is no neighbour. Of films with equal weights, the earlier is taken.
    """
    films = np.flatnonzero(~np.isnan(member) & (weights != 0))
    return films[np.argsort(-weights[films], kind="stable")][:k]


# binary, as taught in Stanford's CS124


def binarize(ratings: np.ndarray) -> np.ndarray:
    """Return +1 for a rating above 2.5, -1 for any other rating, and 0 for no rating."""
    return np.select([ratings > 2.5, ratings <= 2.5], [1.0, -1.0], default=0.0)


def binary_similarities(ratings: np.ndarray) -> np.ndarray:
    """Return sim(i, j), the cosines of the binarized columns. No film is its own neighbour."""
    similarities = cosines(binarize(ratings))
    np.fill_diagonal(similarities, 0)
    return similarities


def binary_scores(similarities: np.ndarray, member: np.ndarray, k: int | None = None) -> np.ndarray:
    """Return every film's score.

    score(i) = sum over the member's films j of sim(i, j) x sign(j)
    """
    signs = binarize(member)
    scores = np.zeros(len(member))
    for i, sim in enumerate(similarities.T):
        j = neighborhood(sim, member, k)
        scores[i] = np.sum(sim[j] * signs[j])
    return scores


# centered, as in LensKit's item-item method


def film_means(ratings: np.ndarray) -> np.ndarray:
    """Return each film's mean rating, over the users who rated it."""
    return np.nanmean(ratings, axis=0)


def center(ratings: np.ndarray) -> np.ndarray:
    """Return each rating less its film's mean, and 0 for no rating."""
    return np.nan_to_num(ratings - film_means(ratings))


def centered_similarities(ratings: np.ndarray) -> np.ndarray:
    """Return w(i, j), the positive cosines of the centred columns. No film is its own neighbour."""
    similarities = cosines(center(ratings))
    np.fill_diagonal(similarities, 0)
    return np.where(similarities > 1e-6, similarities, 0)


def centered_predictions(
    similarities: np.ndarray, means: np.ndarray, member: np.ndarray, k: int | None = 20
) -> np.ndarray:
    """Return every film's predicted stars, or NaN if none of the member's films is like it.

    predict(i) = mean(i) + sum of w(i, j) x (r(j) - mean(j)) / sum of w(i, j)
    """
    predictions = np.full(len(member), np.nan)
    for i, w in enumerate(similarities.T):
        j = neighborhood(w, member, k)
        if len(j):
            predictions[i] = means[i] + np.sum(w[j] * (member[j] - means[j])) / np.sum(w[j])
    return predictions
