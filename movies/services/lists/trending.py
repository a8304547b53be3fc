"""The films that the most people have rated or watched lately."""

import numpy as np

from movies.services.builds import rankers
from movies.services.catalogue import snapshots
from movies.services.catalogue.snapshots import Snapshot
from movies.services.lists import listings
from movies.services.lists.listings import TRENDING, Entry, Listing
from movies.services.lists.queries import Query
from movies.services.ratings.raters import DEFAULT_METHOD
from movies.services.ratings.tastes import Taste
from recommender.ranking import best_first


def exists(snapshot: Snapshot) -> bool:
    """Say whether anything is trending. Nothing is where the data is undated or ended long ago."""
    ranker = rankers.find(snapshot)
    return ranker is not None and ranker.model.has_trend(snapshot.at)


def films(taste: Taste, query: Query, snapshot: Snapshot | None = None) -> Listing:
    """Return the trending films, each with a score of about how many people saw it lately.

    The order is the same for everyone. A taste adds predicted stars, and leaves out its rated, seen
    and hidden films; pass `Taste()` for neither.
    """
    snapshot = snapshot or snapshots.current()
    catalogue = snapshot.catalogue
    ranker = rankers.find(snapshot)
    if ranker is None or not (people := ranker.model.trending(snapshot.at)).any():
        return Listing([], False, DEFAULT_METHOD, snapshot.model_version, "popular")
    allowed = query.filters.allowed(snapshot) & ~catalogue.mask(taste.dealt_with)
    offered = np.flatnonzero((people > 0) & ranker.candidates(allowed))
    shown = offered[best_first(people[offered], query.end)[query.offset : query.end]]
    movie_ids = ranker.model.items[shown].tolist()
    stars = listings.predicted_stars(snapshot, taste, movie_ids, query.method)
    entries = [
        Entry(film, round(score, 1), predicted, None, catalogue, prior=TRENDING)
        for film, score, predicted in zip(
            catalogue.films(movie_ids), people[shown].tolist(), stars, strict=True
        )
    ]
    has_more = len(offered) > query.end
    return Listing(entries, has_more, DEFAULT_METHOD, snapshot.model_version, "popular", True)
