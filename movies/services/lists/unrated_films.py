"""“New for you”: the part of someone's list that nobody here has rated or watched."""

from dataclasses import replace

from movies.services.builds import rankers
from movies.services.catalogue import snapshots
from movies.services.lists import recommending
from movies.services.lists.listings import Listing
from movies.services.lists.queries import Query
from movies.services.ratings.raters import DEFAULT_METHOD
from movies.services.ratings.tastes import Taste

EXPLANATION = (
    "Nobody here has rated these yet, or too few members to count. They are ranked by how their"
    " people, genres and years fit your taste, and by public votes."
)


def for_you(taste: Taste, query: Query) -> Listing:
    """Return the best of the unrated films, with the scores that they have in the main list."""
    snapshot = snapshots.current()
    query = replace(query, method=DEFAULT_METHOD, neighbors_used=None)
    allowed = query.filters.allowed(snapshot) & (snapshot.crowd.counts == 0)
    ranker = rankers.find(snapshot)
    if ranker is None:
        voted = allowed & (snapshot.crowd.public_votes > 0)
        return recommending.well_liked(snapshot, taste, query, voted)
    candidates = ranker.candidates(allowed) & (ranker.model.counts == 0)
    return recommending.best_of(snapshot, ranker, taste, query, candidates)
