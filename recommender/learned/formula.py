"""The score. Queries and validation both compute it with these functions.

    score(i) = stars share(i) x youth(i) x (priors(i) + reach(i) x linked(i))
    linked(i) = sum over the member's films j of weight(j, i) x pull(j)

Arrays run over films. In validation they are cases x films, and each coefficient is a column.
"""

from typing import NamedTuple

import numpy as np

from recommender.learned.settings import IS_EXPONENT, SETTINGS, Blend, Mix, Number
from recommender.model import MAX_STARS

POOR_WIDTH = 0.1  # in stars: how gradually a film starts to count as poor


class Member(NamedTuple):
    """What decides a member's mix. Each figure runs from 0 to 1."""

    experience: Number  # where the history stands between short and long
    mainstream: Number  # how well the films that everyone sees suit this member
    timeliness: Number  # how much the present counts


class Signals(NamedTuple):
    """What is known of each film, whoever asks. Those that need a time are 0 without one.

    The arrays are float32, whose exponentials are several times quicker than float64's.
    """

    liking: np.ndarray  # the share of users who like it
    fame: np.ndarray  # the log of how many times over it has the ratings of a famous film
    quick_trend: Number = 0.0  # its recent likes, as a share of the leading film's
    slow_trend: Number = 0.0
    lift: Number = 0.0  # the log of its recent likes over those that its past suggests
    youth: Number = 0.0  # 1 on the day that it appears, fading to 0

    def of(self, films: np.ndarray) -> "Signals":
        """Return the signals of these films only."""
        liking, fame, *timed = self
        chosen = (signal[films] if isinstance(signal, np.ndarray) else signal for signal in timed)
        return Signals(liking[films], fame[films], *chosen)


def mix_for(member: Member, timeless: Blend, timely: Blend) -> Mix:
    """Return the coefficients for this member."""
    experience, timeliness = np.expand_dims(member.experience, -1), member.timeliness
    values = _between(timeless, experience)
    if np.any(timeliness):
        values += np.expand_dims(timeliness, -1) * (_between(timely, experience) - values)
    # Unlike NumPy's own scalars, plain floats do not widen the float32 signals.
    mix = Mix(*(values.tolist() if values.ndim == 1 else np.moveaxis(values, -1, 0)))
    return mix._replace(
        audience=member.mainstream * mix.audience,
        liked=member.mainstream * mix.liked,
        slow_trend=member.mainstream**2 * mix.slow_trend,
    )


def _between(blend: Blend, experience: np.ndarray) -> np.ndarray:
    """Interpolate from short to long: exponents linearly, and multipliers geometrically."""
    short, long = np.array(blend, np.result_type(experience, np.float32))
    linear = short + (long - short) * experience
    return np.where(IS_EXPONENT, linear, abs(short) ** (1 - experience) * abs(long) ** experience)


def liked_prior(mix: Mix, signals: Signals) -> np.ndarray:
    return mix.liked * signals.liking


def trend_prior(mix: Mix, signals: Signals) -> Number:
    return mix.quick_trend * signals.quick_trend + mix.slow_trend * signals.slow_trend


def reach(mix: Mix, signals: Signals) -> np.ndarray:
    """Return the factor on each film's links, which discounts fame and favours a rising film."""
    return np.exp(mix.lift * signals.lift - mix.fame * signals.fame)


def youth(mix: Mix, signals: Signals) -> Number:
    """Return the factor by which each film gains from being new."""
    return np.exp(mix.youth * signals.youth)


def present_gain(mix: Mix, signals: Signals) -> Number:
    """Return the factor by which `reach` and `youth` together raise links for being current."""
    return np.exp(mix.lift * signals.lift) * youth(mix, signals)


def before_stars(mix: Mix, signals: Signals, linked: np.ndarray) -> np.ndarray:
    """Return the scores but for `stars_share`, which can only lower them."""
    scores = reach(mix, signals) * linked
    scores += liked_prior(mix, signals)
    scores += trend_prior(mix, signals)
    scores *= youth(mix, signals)
    return scores


def stars_share(mix: Mix, scores: np.ndarray, stars: np.ndarray, usual: Number) -> np.ndarray:
    """Return the share of its score that each film keeps: little if its predicted stars are poor.

    For a member whose `usual` rating is poor, only what falls below that counts as poor. A
    negative score is left whole, since a share of it would be higher.
    """
    shortfall = np.minimum(usual, SETTINGS.poor_stars) - stars
    shares = (stars / MAX_STARS) ** mix.stars / (1 + np.exp(shortfall / POOR_WIDTH))
    return np.where(scores > 0, shares, 1)
