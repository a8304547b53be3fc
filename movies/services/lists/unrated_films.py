"""“New for you”: films that nobody here has rated, in order of taste and public votes."""

import numpy as np

from movies.services.base.memo import PerProcess
from movies.services.builds import rankers
from movies.services.catalogue import snapshots
from movies.services.catalogue.snapshots import Snapshot
from movies.services.lists import listings, recommending
from movies.services.lists.listings import Listing
from movies.services.lists.queries import Query
from movies.services.ratings.raters import DEFAULT_METHOD
from movies.services.ratings.tastes import Taste
from recommender.ranking import best_first

EXPLANATION = (
    "Nobody here has rated these yet, or too few members to count. They are ranked by how their"
    " genres and years fit your taste, and by public votes where those are known."
)
# IMDb's scores are drawn towards a middling one by this many imaginary votes.
USUAL_SCORE, DAMPING = 6.3, 5000
# Each worth one standard deviation of taste: a point of score, this factor in votes, these years.
VOTES_FACTOR, YEARS = 30, 4
OLDEST = 12  # years behind the newest film, past which age costs no more


_merit = PerProcess[np.ndarray]()


def for_you(taste: Taste, query: Query) -> Listing:
    """Return the films that nobody has rated, best first.

    Public votes decide the order together with taste. Each `score` is still the model's own.
    """
    snapshot = snapshots.current()
    catalogue = snapshot.catalogue
    known = catalogue.mask(taste.dealt_with)
    positions = np.flatnonzero(
        (snapshot.crowd.counts == 0) & ~known & query.filters.allowed(snapshot)
    )
    ranker = rankers.find(snapshot, DEFAULT_METHOD) if taste.ratings and len(positions) else None
    if ranker is None:
        positions = positions[snapshot.crowd.public_votes[positions] > 0]
    merit = snapshot.derive(_merit, lambda: _public_merit(snapshot), snapshot.crowd_revision)
    merit = merit[positions]
    if ranker:
        merit = merit + _standardised(
            recommending.scores_by_position(snapshot, ranker, taste)[positions]
        )
    ordered = positions[best_first(merit, query.end)]
    shown = catalogue.ids[ordered[query.offset : query.end]].tolist()
    picks = ranker.model.explain(taste.ratings, shown) if ranker else [None] * len(shown)
    return Listing(
        listings.entries(snapshot, taste, DEFAULT_METHOD, shown, picks),
        len(positions) > query.end,
        DEFAULT_METHOD,
        snapshot.model_version,
        "personal" if ranker else "popular",
    )


def _public_merit(snapshot: Snapshot) -> np.ndarray:
    votes, years = snapshot.crowd.public_votes, snapshot.catalogue.years
    score = (snapshot.crowd.public_scores - USUAL_SCORE) * votes / (votes + DAMPING)
    age = np.minimum(years.max(initial=0) - years, OLDEST)
    return score + np.log1p(votes) / np.log(VOTES_FACTOR) - age / YEARS


def _standardised(scores: np.ndarray) -> np.ndarray:
    known = scores[~np.isnan(scores)]
    if not len(known) or known.min() == known.max():
        return np.zeros(len(scores))
    return np.nan_to_num((scores - known.mean()) / known.std())
