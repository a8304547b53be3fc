"""Predicted stars: the film's mean, plus a ridge regression on the member's own ratings.

With F the traits of the member's films and f(i) those of film i,

    predict(i) = mean(i) + sum over rated j of w(i, j) x (r(j) - mean(j))
    w(i, .) = f(i) (F'F + I)^-1 F'

The weights are solved jointly, so five films that say the same thing do not count five times.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from recommender.learned.content import Content
from recommender.learned.links import rows_of
from recommender.learned.settings import SETTINGS
from recommender.model import MAX_STARS, MIN_STARS
from recommender.picks import Query, Terms

# The scale of each trait, which sets how readily a member's ratings are put down to it.
# Generosity is the same for every film, and so carries the member's own level.
GENEROSITY, MEAN_SCALE, FAME_SCALE, AUDIENCE_SCALE, GENRE_SCALE = 0.55, 0.25, 0.06, 1.1, 0.25
AUDIENCE_TRAITS = slice(3, 3 + SETTINGS.audience_rank)  # after the first three; opinion follows


@dataclass(frozen=True)
class Traits:
    """What is known of films. A position of -1 is an unknown film."""

    means: np.ndarray  # of each film, and last that of an unknown film
    rated: np.ndarray  # (rated films + 1) x traits; the last row serves all other films
    guessed_films: np.ndarray  # ascending: those whose row owes something to their facts
    guessed: np.ndarray
    content: Content
    average: float  # of all ratings

    def vectors(self, films: np.ndarray) -> np.ndarray:
        """Return films x traits, without the genres."""
        vectors = self.rated.take(np.where(films >= 0, films, len(self.rated)), 0, mode="clip")
        which, rows = rows_of(self.guessed_films, films)
        vectors[which] = self.guessed[rows]
        return vectors

    def of(self, films: np.ndarray) -> np.ndarray:
        """Return films x traits, the genres included."""
        genres = np.zeros((len(films), self.content.genres.shape[1]))
        genres[films >= 0] = GENRE_SCALE * self.content.genre_vectors(films[films >= 0])
        return np.hstack([self.vectors(films), genres])

    def dot(self, films: np.ndarray, weights: np.ndarray) -> np.ndarray:
        """Return `of(films) @ weights`, without a row for each of the many unrated films."""
        of_vectors, of_genres = np.split(weights, [self.rated.shape[1]])
        products = np.full(len(films), self.rated[-1] @ of_vectors)
        rated = np.flatnonzero((films >= 0) & (films < len(self.rated) - 1))
        products[rated] = self.rated.take(films[rated], axis=0) @ of_vectors
        guessed, rows = rows_of(self.guessed_films, films)
        products[guessed] = self.guessed.take(rows, axis=0) @ of_vectors
        products[films >= 0] += GENRE_SCALE * self.content.genre_dot(films[films >= 0], of_genres)
        return products


class Opinion:
    """One member's regression. A rated film is predicted as if it were not rated."""

    def __init__(self, traits: Traits, query: Query) -> None:
        self._traits, self._films = traits, query.films[query.rated]
        self._rated = traits.of(self._films)
        self._offsets = query.values[query.rated] - traits.means[self._films]
        self._gram = self._rated.T @ self._rated
        self._gram.flat[:: len(self._gram) + 1] += 1
        self._leanings = np.linalg.solve(self._gram, self._offsets @ self._rated)

    @property
    def usual(self) -> float:
        """The stars that this member would give an average film."""
        return self._traits.average + GENEROSITY * self._leanings[0]

    def predict(self, targets: np.ndarray) -> np.ndarray:
        offsets = self._traits.dot(targets, self._leanings)
        rated, own = self._among_rated(targets)
        if len(rated):
            leverage = np.vecdot(self._rated[own] @ self._inverse, self._rated[own])
            offsets[rated] = (offsets[rated] - leverage * self._offsets[own]) / (1 - leverage)
        return (self._traits.means[targets] + offsets).clip(MIN_STARS, MAX_STARS)

    def terms(self, targets: np.ndarray) -> list[Terms]:
        weights = self._traits.of(targets) @ self._inverse @ self._rated.T
        rated, own = self._among_rated(targets)
        weights[rated] /= 1 - weights[rated, own][:, None]
        weights[rated, own] = 0
        terms = []
        for mean, row in zip(self._traits.means[targets].tolist(), weights, strict=True):
            total, sources = mean + float(row @ self._offsets), np.flatnonzero(row)
            priors = [("film's mean", mean)]
            if excess := total - min(max(total, MIN_STARS), MAX_STARS):
                priors.append(("end of the scale", -excess))
            terms.append(Terms(sources, row[sources], self._offsets[sources], tuple(priors)))
        return terms

    @cached_property
    def _inverse(self) -> np.ndarray:
        return np.linalg.inv(self._gram)

    def _among_rated(self, targets: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Return the indexes of the targets that are rated, and of the same films in the query."""
        places = np.zeros(len(self._traits.means), np.int32)
        places[self._films] = np.arange(1, len(self._films) + 1)
        rated = np.flatnonzero(places[targets])
        return rated, places[targets[rated]] - 1
