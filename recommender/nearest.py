"""Neighbourhoods: for each film, the k of a member's films that are most similar to it.

`nearest_films` lists them film by film. `NearestAverages` gives `centered`'s averages over them
for all films at once.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from recommender.neighbors import Links, Rows, add_up
from recommender.picks import Query
from recommender.ranking import TIE, nth_best
from recommender.threads import spans

WEIGHT_BITS = 30  # a float32 from 0 to under 2 has its two highest bits clear
WEIGHT_MASK = 2**WEIGHT_BITS - 1
FEW_VOTES = 1500  # up to this many votes, sorting them all is quicker than ruling films out
KEYS_AT_ONCE = 1_000_000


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
        nearest = slice(None) if k is None else np.argsort(-weights, kind="stable")[:k]
        neighborhoods.append((order[sources[nearest]], weights[nearest].astype(np.float64)))
    return neighborhoods


@dataclass(frozen=True)
class NearestAverages:
    """Scores each film as its base plus the weighted average vote of its k nearest voters.

    A film's voters are the member's films that have a weight, from 0 to 1, towards it. Of equally
    near voters, the earlier counts. Most films have at most k voters, so their averages are two
    sums. Only the "crowded" films, which have more, need their voters sorted, and for a short list
    most of those can be ruled out first.
    """

    base: np.ndarray  # float64, for each film
    rows: Rows  # the voters' weights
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
        size, films = len(self.base), self.rows.films
        weights = self.rows.weights.astype(np.float64)
        totals = add_up(size, films, weights)
        weights *= self.votes[self.rows.sources, None]
        scores = add_up(size, films, weights)
        with np.errstate(invalid="ignore"):
            scores /= totals
        scores += self.base
        voters = np.zeros(size, np.int32)
        np.add.at(voters, films.ravel(), np.int32(1))
        return scores, totals, voters

    def _above(self, level: float) -> np.ndarray:
        """Return each film's sum of weight x (vote - level), over the votes above that level."""
        films, weights, sources = self.rows
        excess = self.votes[sources] - level
        high = excess > 0
        return add_up(len(self.base), films[high], weights[high] * excess[high, None])

    def _over_nearest(self, crowded: np.ndarray) -> np.ndarray:
        """Return the scores of these films, which have more than k voters each.

        One sort of int64 keys (film, inverted weight, voter) puts each film's nearest voters first.
        """
        films, weights, sources = self.rows
        voter_bits = len(self.votes).bit_length()
        film_shift = WEIGHT_BITS + voter_bits
        scores = self.base[crowded]
        # A very long history is sorted a share of the films at a time, which bounds the memory.
        share = 1 + len(crowded) * KEYS_AT_ONCE // max(1, films.size)
        for span in spans(len(crowded), min(share, 2 ** (63 - film_shift))):
            film_keys = np.arange(span.stop - span.start) << film_shift
            in_span, key_of = np.zeros(len(self.base), bool), np.empty(len(self.base), np.int64)
            in_span[crowded[span]], key_of[crowded[span]] = True, film_keys
            entries = np.flatnonzero(in_span.take(films))
            bits = weights.take(entries).view(np.int32)
            keys = np.left_shift(WEIGHT_MASK - bits, voter_bits, dtype=np.int64)
            keys |= key_of.take(films.take(entries))
            keys |= sources.take(entries // films.shape[1])
            keys.sort()
            nearest = keys[keys.searchsorted(film_keys)[:, None] + np.arange(self.k)]
            bits = (~nearest >> voter_bits & WEIGHT_MASK).astype(np.int32)
            w = bits.view(np.float32).astype(np.float64)
            votes = self.votes[nearest & (2**voter_bits - 1)]
            with np.errstate(invalid="ignore"):  # a film whose only entries are padding
                scores[span] += np.vecdot(w, votes) / w.sum(axis=1)
        return scores
