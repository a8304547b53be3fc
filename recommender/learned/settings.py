"""Every number that shapes the method, and the types of those that a build chooses for itself."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

DAY = 86_400.0
YEAR = 365.2425 * DAY

Number = float | np.ndarray  # an array holds one number for each case of a validation


class Mix(NamedTuple):
    """The coefficients of the score. `formula.py` shows where each one stands."""

    # Multipliers of the links between films.
    ridge: Number = 0.0
    audience: Number = 0.0
    next: Number = 0.0
    alike: Number = 0.0
    kind: Number = 0.0
    words: Number = 0.0
    facts: Number = 0.0
    # Multipliers of the priors.
    liked: Number = 0.0
    quick_trend: Number = 0.0
    slow_trend: Number = 0.0
    # Exponents.
    fame: Number = 0.0
    stars: Number = 0.0
    lift: Number = 0.0
    youth: Number = 0.0


IS_EXPONENT = np.array([name in ("fame", "stars", "lift", "youth") for name in Mix._fields])


class Blend(NamedTuple):
    """The mixes for a short and for a long history. Most members get one in between."""

    short: Mix
    long: Mix


class Learning(NamedTuple):
    """How ratings become ridge weights."""

    penalty: float = 1.0  # for each unit of a film's own squared norm
    closeness: float = 1.0  # the extra weight of two films rated one after the other
    sharpness: float = 0.4  # the weights are raised to the power of 1 + this
    flatness: float = 0.0  # from 0 to 1: how far a middling rating counts as a plain viewing
    watch: float = 0.8  # what a watch with no stars counts for, beside 1 for four stars


class HalfLives(NamedTuple):
    """After how many days a rating counts half in each of the two trends."""

    quick: float = 14.0  # suits returning members
    slow: float = 60.0  # suits people who are new to the site


_SHORT_LINKS = Mix(ridge=1.0, audience=1.2, next=0.04, alike=0.08, kind=0.04, words=0.03, facts=3.0)
_LONG_LINKS = Mix(ridge=1.0, audience=0.06, next=0.4, alike=0.04, kind=0.04, words=0.02, facts=1.2)
_TIMELESS = Blend(
    _SHORT_LINKS._replace(liked=0.1, fame=0.24, stars=0.7),
    _LONG_LINKS._replace(liked=0.015, fame=0.2, stars=0.5),
)


@dataclass(frozen=True)
class Settings:
    """The method's constants. They are the same for every data set."""

    # Where validation starts from, and what holds where there is too little to validate on.
    timeless: Blend = _TIMELESS
    timely_extras: Blend = field(  # added to the timeless blend
        default=Blend(
            Mix(quick_trend=0.05, slow_trend=0.05, stars=0.5, lift=0.3, youth=0.7),
            Mix(quick_trend=0.2, slow_trend=0.15, stars=1.2, lift=0.1, youth=1.4),
        )
    )
    # Mixes that validation leaves alone. A basket's scores run from about 0 to 1 for each film.
    stranger: Mix = field(default=Mix(liked=0.02, stars=0.5))
    basket: Mix = field(default=Mix(ridge=0.2, alike=1, kind=0.15, words=0.4, liked=0.01, fame=0.1))

    # What a rating counts for: in a build (interest) and in a query (pull), steep and flat.
    graded_stars: tuple[float, ...] = (0.5, 1, 1.5, 2, 2.5, 3, 4, 5)
    interest: tuple[float, ...] = (0.1, 0.1, 0.15, 0.2, 0.35, 0.5, 1, 1.2)
    flat_interest: tuple[float, ...] = (0.4, 0.43, 0.47, 0.5, 0.57, 0.65, 1, 1.1)
    pull: tuple[float, ...] = (-0.4, -0.3, -0.2, -0.1, -0.03, 0.55, 1, 1.25)
    flat_pull: tuple[float, ...] = (-0.2, -0.1, -0.03, 0.35, 0.5, 0.65, 1, 1.1)
    not_interested_pull: float = -0.15

    # A member's history.
    short_history: float = 4  # the total pull of the likes at which each end of a blend holds
    long_history: float = 80
    mixed_taste: float = 0.33  # the mean cosine between the genres of the liked films
    narrow_taste: float = 0.6
    newest_ratings: int = 16  # so many say what comes next, fading by a quarter of this
    poor_stars: float = 2.8  # a film predicted below this keeps little of its score

    # Weights between rated films.
    neighbors: int = 300
    next_neighbors: int = 100
    alike_neighbors: int = 50
    alike_shrink: float = 10
    max_solved: int = 5000  # the solve is cubic in its films, and holds four square matrices
    base_penalty: float = 80
    closeness_window: int = 30  # ratings this far apart in a history are no longer close
    max_ordered: int = 5_000_000  # the order of ratings is read from a sample of this many
    crowd: int = 30  # added to the users in a share of them: a handful are not yet a crowd
    famous: float = 150  # fame is discounted from the most rated film's ratings over this
    few_ratings: float = 8  # a film with this many is known half by them and half by its facts

    # Each film's mean and vectors. Damping is in ratings.
    audience_rank: int = 32
    opinion_rank: int = 20
    audience_damping: float = 15
    opinion_damping: float = 300
    film_damping: float = 4
    user_damping: float = 3

    # Facts.
    main_genres: int = 28  # rarer genres count as tags
    common_word: float = 40  # a person or tag that this many films share counts half
    max_sharers: int = 1000  # and past this many, nothing
    facts_penalty: float = 3
    appeal_power: float = 0.6  # how an unrated film's weights grow with its expected likes
    unvoted: float = 0.4  # the share of its guessed weights that a film with no public votes gets
    guessed_words: float = 2.5  # added to the promise of the most appealing film with no ratings
    max_guessed: int = 4096  # so many of the most promising films get vectors from their facts

    # Time.
    backlog: float = 0.25  # what a member's first day of ratings counts for in the quick trend
    youth_half_lives: float = 3  # a film's youth halves in so many quick half-lives
    trending_days: tuple[float, float] = (7, 21)  # bounds on the half-life of the word "trending"
    recent_years: float = 10  # a member whose films are older than this gets less that is current

    # Validation.
    trial_films: int = 1500
    trial_ratings: int = 2_000_000
    trial_users: tuple[int, int] = (200, 600)  # the least and the most that are held out
    min_cases: int = 20
    calendar_cuts: tuple[float, ...] = (0.7, 0.8, 0.9)  # as shares of the dated ratings
    calendar_films: int = 4000
    calendar_solved: int = 1000
    calendar_ratings: int = 800_000
    variety: float = 0.04  # 10% more distinct films are worth 0.4% of the lists' quality
    least_fame: float = 0.19  # a smaller discount of fame would make lists too much alike


SETTINGS = Settings()
