"""Guessing from a film's facts what its ratings would say.

A build regresses, on the facts of the rated films, how many people like a film, its mean rating,
its traits and the direction of its audience (see `regression.py`). The guesses stand in for
ratings that a film lacks, and give way as those come in.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from recommender.learned.content import Content
from recommender.learned.links import rows_of
from recommender.learned.settings import SETTINGS
from recommender.threads import spans

# The columns that are guessed. The traits are relative to those of an unknown film.
APPEAL, MEAN = 0, 1
DIRECTION = slice(2, 2 + SETTINGS.audience_rank)
TRAITS = slice(DIRECTION.stop, None)
# The first columns of `features`.
CONSTANT, HAS_VOTES, VOTES, SCORE = range(4)
USUAL_SCORE, SCORE_DAMPING = 6.7, 100  # a public score is drawn to the usual by so many votes
USUAL_VOTES = 0.05  # as a share of the most voted film's
USUAL_RUNTIME = 105
ERA_CENTRES, ERA_WIDTH = np.arange(1920, 2045, 6), 6
FILMS_AT_A_TIME = 2048


class Yardsticks(NamedTuple):
    """The scales of one build, by which later films are measured too."""

    most_votes: float
    last_year: float  # newer films are taken to be like those of this year
    top_liking: float  # of the best liked films
    top_size: float  # the factor that puts such a film's guessed weights on the ridge's scale
    ratings_per_liking: float


def features(content: Content, films: np.ndarray, yardsticks: Yardsticks) -> np.ndarray:
    """Return films x features, for the facts that are numbers or genres."""
    years, runtimes, scores, votes = content.numbers[films].T.astype(np.float64)
    has_votes = votes > 0
    shares = (votes / yardsticks.most_votes).clip(1e-6, 1)
    fame = has_votes * np.log(shares / USUAL_VOTES)
    trust = np.where(has_votes, votes / (votes + SCORE_DAMPING), 0.5)
    merit = (scores > 0) * trust * (scores.clip(max=10) - USUAL_SCORE)
    years = np.minimum(years, yardsticks.last_year)
    age = (years > 0) * (years - 2000).clip(-30) / 30
    length = (runtimes > 0) * np.log(runtimes.clip(40, 240) / USUAL_RUNTIME)
    # Curves are fitted only where films are many, and are flat past that.
    bounded_fame, bounded_merit = fame.clip(-4), merit.clip(-3, 2)
    return np.column_stack(
        [
            np.ones(len(films)),
            has_votes,
            fame,
            merit,
            0.3 * bounded_fame * bounded_merit,
            0.2 * bounded_fame**2,
            0.3 * bounded_merit**2,
            bounded_fame * age,
            bounded_merit * age,
            2 * length,
            np.exp(-(((years[:, None] - ERA_CENTRES) / ERA_WIDTH) ** 2)),
            2 * content.genre_vectors(films),
        ]
    )


@dataclass(frozen=True)
class Guesser:
    """The fitted regression."""

    yardsticks: Yardsticks
    feature_weights: np.ndarray  # features x columns
    words: np.ndarray  # ascending: those that have weights
    word_weights: np.ndarray  # those words x columns, float32

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, np.ndarray], yardsticks: Yardsticks) -> "Guesser":
        names = ("feature_weights", "words", "word_weights")
        return cls(yardsticks, *(arrays[f"guesser.{name}"] for name in names))

    def to_arrays(self) -> dict[str, np.ndarray]:
        return {f"guesser.{name}": a for name, a in vars(self).items() if name != "yardsticks"}

    def guess(self, content: Content, films: np.ndarray, columns: slice) -> np.ndarray:
        """Return films x columns."""
        feature_weights = self.feature_weights[:, columns]
        guesses = np.empty((len(films), feature_weights.shape[1]))
        for span in spans(len(films), FILMS_AT_A_TIME):
            block = features(content, films[span], self.yardsticks) @ feature_weights
            owners, words, values = content.entries(films[span])
            weighted, rows = rows_of(self.words, words)
            if len(rows):
                terms = self.word_weights[rows, columns] * values[weighted, None]
                summed, starts = np.unique(owners[weighted], return_index=True)
                block[summed] += np.add.reduceat(terms, starts)
            guesses[span] = block
        return guesses


def weight_sizes(liking: np.ndarray, yardsticks: Yardsticks) -> np.ndarray:
    """Return how large the weights toward films so well liked are, beside 1 for the best liked."""
    return np.minimum(liking / yardsticks.top_liking, 1) ** SETTINGS.appeal_power


class Known(NamedTuple):
    """What their ratings say of some films. Each field has a row for each film."""

    films: np.ndarray  # ascending positions
    counts: np.ndarray
    liking: np.ndarray
    means: np.ndarray
    norms: np.ndarray


def filled_in(
    known: Known, traits: np.ndarray, content: Content, guesser: Guesser
) -> dict[str, np.ndarray]:
    """Return the model's arrays for these films, with guesses for what their ratings lack.

    `traits` is the model's `Traits.rated`. A film is expected to have as many ratings as films
    with such facts have, and the more it falls short of that, the more its facts count.
    """
    films, counts, yardsticks = known.films, known.counts, guesser.yardsticks
    is_described, has_votes = content.kinds[films] > 0, content.votes[films] > 0
    log_appeal, means = guesser.guess(content, films, slice(MEAN + 1)).T
    appeal = np.exp(np.minimum(log_appeal, np.log(yardsticks.top_liking)))
    expected = appeal * yardsticks.ratings_per_liking
    enough = SETTINGS.few_ratings + 0.05 * expected
    unknown = (is_described | has_votes) * enough / (enough + counts)
    missing = unknown * (1 - counts / expected).clip(0)
    # A few ratings already say more of a film's stars than they do of its audience.
    unrated = (unknown > 0) * 2 / (2 + counts)

    sizes = missing * weight_sizes(appeal, yardsticks) * np.where(has_votes, 1, SETTINGS.unvoted)
    chosen = np.sort(np.argsort(-sizes, kind="stable")[: SETTINGS.max_guessed])
    chosen = chosen[sizes[chosen] > 0]
    vectors = guesser.guess(content, films[chosen], slice(None))
    own_traits = traits.take(films[chosen], axis=0, mode="clip")
    guessed_traits = traits[-1] + vectors[:, TRAITS]
    guessed_traits = own_traits + unrated[chosen, None] * (guessed_traits - own_traits)
    return {
        # Only public votes are evidence enough to call a film well liked.
        "liking": known.liking + 0.5 * missing * appeal * has_votes,
        "popularity": counts + missing * expected,
        "means": known.means + unrated * (means - known.means),
        "norms": np.sqrt(known.norms**2 + unrated * missing * expected),
        "guessed.films": films[chosen],
        "guessed.sizes": sizes[chosen],
        "guessed.incoming": vectors[:, DIRECTION] * (yardsticks.top_size * sizes[chosen, None]),
        "guessed.traits": guessed_traits.astype(np.float32),
    }
