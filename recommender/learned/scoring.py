"""One query's scores: for all films at once, or in parts for a few. See `formula.py`."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from recommender.learned import formula
from recommender.learned.formula import Member, Signals
from recommender.learned.links import Links, Words
from recommender.learned.settings import Mix
from recommender.learned.stars import Opinion
from recommender.picks import Link, Terms
from recommender.ranking import TIE, nth_best
from recommender.threads import spans

WELL_LIKED, PUBLIC_VOTES = "well liked", "public votes"
TRENDING, LATEST_LIKES = "trending", "liked in the latest ratings"
SHORTLIST = 60
CHUNK = 8192  # films whose stars are predicted at a time
NAMED_SHARE = 0.1  # a shared fact is named as a reason if such facts make this much of a weight


class Channel(NamedTuple):
    """One kind of link, as a query uses it."""

    links: Links
    strengths: np.ndarray  # for each of the query's films


@dataclass(frozen=True)
class Scoring:
    """All that goes into one query's scores."""

    films: np.ndarray
    pulls: np.ndarray
    channels: Mapping[str, Channel]  # by the name of their coefficient in the mix
    member: Member
    mix: Mix
    signals: Signals
    opinion: Opinion | None
    # These only serve to name the parts.
    words: Words
    counts: np.ndarray
    trending: np.ndarray | None

    def scores(self, barred: np.ndarray | None = None, n: int | None = None) -> np.ndarray:
        """Return every film's score; with `n`, NaN for some that are not among the n best."""
        linked = np.zeros(len(self.counts))
        for name, (links, strengths) in self.channels.items():
            links.add(linked, self.films, getattr(self.mix, name) * strengths * self.pulls)
        sums = formula.before_stars(self.mix, self.signals, linked)
        if barred is not None:
            sums[barred] = np.nan
        if self.opinion is None:
            return sums
        if n is None:
            return sums * self._stars_shares(sums, np.arange(len(sums)))
        # Stars only ever lower a score, so few films need theirs predicted.
        first = nth_best(sums, 2 * n + SHORTLIST)
        scores = np.full(len(sums), np.nan)
        films = np.flatnonzero(sums >= first)
        scores[films] = sums[films] * self._stars_shares(sums[films], films)
        bar = nth_best(scores[films], n) - 2 * TIE
        if bar < first:
            films = np.flatnonzero((sums >= bar) & (sums < first))
            scores[films] = sums[films] * self._stars_shares(sums[films], films)
        return scores

    def terms(self, targets: np.ndarray) -> list[Terms]:
        """Return the parts of these films' scores, with the common factors multiplied in."""
        weights = np.zeros((len(targets), len(self.films)))
        by_words = np.zeros_like(weights)
        for name, (links, strengths) in self.channels.items():
            used = slice(None) if strengths.all() else np.flatnonzero(strengths)
            factors = getattr(self.mix, name) * strengths[used]
            block = links.between(self.films[used], targets) * factors
            weights[:, used] += block
            if links is self.words:
                by_words[:, used] = block
        weights[targets[:, None] == self.films] = 0
        is_named = (weights > 0) & (by_words >= NAMED_SHARE * weights)

        mix, signals = self.mix, self.signals.of(targets)
        sums = formula.before_stars(mix, signals, weights @ self.pulls)
        scales = formula.youth(mix, signals) * self._stars_shares(sums, targets)
        weights *= (scales * formula.reach(mix, signals))[:, None]
        liked = scales * formula.liked_prior(mix, signals)
        trend = scales * formula.trend_prior(mix, signals)
        if self.trending is not None:
            # What a trending film's links gain from the present is the trend's doing, not theirs.
            linked = weights @ self.pulls
            gains = formula.present_gain(mix, signals)
            gains = np.where((self.trending[targets] > 0) & (linked > 0) & (gains > 1), gains, 1)
            weights /= gains[:, None]
            trend = trend + linked - linked / gains
        terms = []
        for row, target in enumerate(targets.tolist()):
            sources = weights[row].nonzero()[0]
            priors = self._priors(target, float(liked[row]), float(trend[row]))
            names = partial(self._names, target, is_named[row])
            terms.append(Terms(sources, weights[row, sources], self.pulls[sources], priors, names))
        return terms

    def _priors(self, film: int, liked: float, trend: float) -> tuple[tuple[str, float], ...]:
        is_trending = self.trending is not None and self.trending[film] > 0
        priors = (
            (WELL_LIKED if self.counts[film] else PUBLIC_VOTES, liked),
            (TRENDING if is_trending else LATEST_LIKES, trend),
        )
        return tuple(prior for prior in priors if prior[1])

    def _names(self, target: int, is_named: np.ndarray, sources: np.ndarray) -> list[Link | None]:
        named = sources[is_named[sources]]
        links = self.words.names(self.films[named], target) if len(named) else []
        by_source = dict(zip(named.tolist(), links, strict=True))
        return [by_source.get(source) for source in sources.tolist()]

    def _stars_shares(self, sums: np.ndarray, films: np.ndarray) -> np.ndarray:
        shares = np.ones(len(films))
        if self.opinion:
            positive = np.flatnonzero(sums > 0)
            for span in spans(len(positive), CHUNK):
                chunk = positive[span]
                stars, usual = self.opinion.predict(films[chunk]), self.opinion.usual
                shares[chunk] = formula.stars_share(self.mix, sums[chunk], stars, usual)
        return shares
