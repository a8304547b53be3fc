"""Neighbourhoods: for each film, the k of a member's films that are most similar to it.

`nearest_films` lists them film by film. For all films at once, `nearest_sums` gives the sums over
them, and `NearestAverages` gives `centered`'s averages.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from recommender.neighbors import LINKS_AT_ONCE, Links, Neighbors, RowBatches, add_to
from recommender.picks import Query
from recommender.ranking import TIE, best_first, nth_best
from recommender.signs import Signs
from recommender.threads import spans

WEIGHT_BITS = 30  # a float32 from 0 to under 2 has its two highest bits clear
WEIGHT_MASK = 2**WEIGHT_BITS - 1
FEW_VOTES = 1500  # up to this many votes, sorting them all is quicker than ruling films out
FEW_LINKS = 300  # up to this many, sorting them all is quicker than picking the best first


def leaves_films_out(query: Query, k: int | None) -> bool:
    """Return whether a neighbourhood of size k is too small to hold all of the query's films."""
    return k is not None and k < len(query.films)


def nearest_films(
    toward: Callable[[np.ndarray, np.ndarray], list[Links]],
    query: Query,
    targets: np.ndarray,
    k: int | None,
) -> list[Links]:
    """Return each target's links from the k query films with the highest weights, or from all.

    `toward` finds the links. Of two films with equal weights, the more rated one comes first.
    """
    order = query.films.argsort()
    neighborhoods = []
    for sources, weights in toward(query.films[order], targets):
        nearest = slice(None) if k is None else _highest(weights, k)
        neighborhoods.append((order[sources[nearest]], weights[nearest].astype(np.float64)))
    return neighborhoods


def _highest(weights: np.ndarray, k: int) -> np.ndarray:
    is_few = len(weights) <= FEW_LINKS
    return (np.argsort(-weights, kind="stable") if is_few else best_first(weights, k))[:k]


def nearest_sums(
    weights: Neighbors | Signs, query: Query, factors: np.ndarray, k: int | None, missing: float
) -> np.ndarray:
    """Return each film's sum of weight x factor over its neighbourhood, or else `missing`."""
    if not leaves_films_out(query, k):
        return weights.sums(query.films, factors, missing)
    if isinstance(weights, Signs):
        weights.check_cost(query.films, len(weights))
    sums = np.empty(len(weights))
    # Popular films have most of the links. Each round takes every n-th film, to share those out.
    rounds = 1 + weights.most_links(query.films) // LINKS_AT_ONCE
    for first in range(rounds):
        targets = np.arange(first, len(weights), rounds)
        sums[targets] = [
            w @ factors[sources] if len(w) else missing
            for sources, w in nearest_films(weights.toward, query, targets, k)
        ]
    return sums


@dataclass(frozen=True)
class NearestAverages:
    """Scores each film as its base plus the weighted average vote of its k nearest voters.

    A film's voters are the member's films that have a weight, from 0 to 1, towards it. Of equally
    near voters, the earlier counts. Most films have at most k voters, so their averages are two
    sums. Only the "crowded" films, which have more, need their voters sorted, and for a short list
    most of those can be ruled out first.
    """

    base: np.ndarray  # float64, for each film
    rows: RowBatches  # the voters' weights
    votes: np.ndarray  # float64, for each voter
    k: int

    def scores(self) -> np.ndarray:
        """Return each film's score, NaN if it has no voters."""
        scores, _, voters = self._over_all_voters()
        crowded = np.flatnonzero(voters > self.k)
        scores[crowded] = self._over_nearest(crowded)
        return scores

    def contenders(self, barred: np.ndarray, n: int) -> np.ndarray:
        """Return `scores`, with NaN at `barred` and for some films outside the best n."""
        scores, totals, voters = self._over_all_voters()
        scores[barred], voters[barred] = np.nan, 0
        crowded = np.flatnonzero(voters > self.k)
        scores[crowded] = np.nan
        if voters[crowded].sum() > FEW_VOTES:
            # No average is above the highest vote, nor below the lowest.
            needed = np.maximum(nth_best(scores, n) - self.base[crowded], self.votes.min())
            needed -= 2 * TIE
            possible = needed <= self.votes.max()
            crowded, needed = crowded[possible], needed[possible]
            if voters[crowded].sum() > FEW_VOTES:
                # The k nearest voters hold at least k / voters of a film's weight. Even if they
                # cast all its votes above some level, their average is at most `lift` above it.
                level = (needed.min() + needed.mean()) / 2
                excess = self._above(level)[crowded]
                lift = excess * voters[crowded] / (self.k * totals[crowded])
                crowded = crowded[level + lift >= needed]
        scores[crowded] = self._over_nearest(crowded)
        return scores

    def _over_all_voters(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Return each film's score if all its voters counted, their weight, and their number."""
        size = len(self.base)
        scores, totals, voters = np.zeros(size), np.zeros(size), np.zeros(size, np.int32)
        for films, weights, sources in self.rows:
            weights = weights.astype(np.float64)
            add_to(totals, films, weights)
            weights *= self.votes[sources, None]
            add_to(scores, films, weights)
            np.add.at(voters, films.ravel(), np.int32(1))
        with np.errstate(invalid="ignore"):
            scores /= totals
        scores += self.base
        return scores, totals, voters

    def _above(self, level: float) -> np.ndarray:
        """Return each film's sum of weight x (vote - level), over the votes above that level."""
        sums = np.zeros(len(self.base))
        for films, weights, sources in self.rows:
            excess = self.votes[sources] - level
            high = excess > 0
            add_to(sums, films[high], weights[high] * excess[high, None])
        return sums

    def _over_nearest(self, crowded: np.ndarray) -> np.ndarray:
        """Return the scores of these films, which have more than k voters each."""
        voter_bits = len(self.votes).bit_length()
        scores = self.base[crowded]
        at_once = min(1 + LINKS_AT_ONCE // max(1, self.k), 2 ** (63 - WEIGHT_BITS - voter_bits))
        for span in spans(len(crowded), at_once):
            nearest = self._nearest_keys(crowded[span], voter_bits)
            bits = (~nearest >> voter_bits & WEIGHT_MASK).astype(np.int32)
            w = bits.view(np.float32).astype(np.float64)
            votes = self.votes[nearest & (2**voter_bits - 1)]
            with np.errstate(invalid="ignore"):  # a film whose only entries are padding
                scores[span] += np.vecdot(w, votes) / w.sum(axis=1)
        return scores

    def _nearest_keys(self, crowded: np.ndarray, voter_bits: int) -> np.ndarray:
        """Return the k nearest voters of each of these films, as films x k int64 keys.

        A key is (film, inverted weight, voter), so one sort puts each film's nearest voters first.
        """
        film_shift = WEIGHT_BITS + voter_bits
        film_keys = np.arange(len(crowded)) << film_shift
        is_wanted, key_of = np.zeros(len(self.base), bool), np.empty(len(self.base), np.int64)
        is_wanted[crowded], key_of[crowded] = True, film_keys
        keys = np.empty(0, np.int64)
        for films, weights, sources in self.rows:
            entries = np.flatnonzero(is_wanted.take(films))
            bits = weights.take(entries).view(np.int32)
            new = np.left_shift(WEIGHT_MASK - bits, voter_bits, dtype=np.int64)
            new |= key_of.take(films.take(entries))
            new |= sources.take(entries // films.shape[1])
            # Of the earlier batches' keys, only each film's first k can still count.
            owners = keys >> film_shift
            later = keys[self.k :][owners[self.k :] != owners[: -self.k]]
            keys = np.concatenate([keys[: self.k], later, new])
            keys.sort()
        return keys[keys.searchsorted(film_keys)[:, None] + np.arange(self.k)]
