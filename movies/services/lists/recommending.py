"""Ranked lists and predictions, computed on request from someone's current ratings."""

from collections.abc import Sequence

import numpy as np

from movies.errors import InvalidInput
from movies.services.builds import rankers
from movies.services.builds.rankers import Ranker
from movies.services.catalogue import franchises, snapshots
from movies.services.catalogue.snapshots import Snapshot
from movies.services.lists import listings
from movies.services.lists.listings import Entry, Listing
from movies.services.lists.queries import MAX_RESULTS, Query
from movies.services.ratings.raters import DEFAULT_METHOD
from movies.services.ratings.tastes import Taste

MAX_BASKET = 200


def recommend(taste: Taste, query: Query, snapshot: Snapshot | None = None) -> Listing:
    """The best films that are not rated, seen or hidden; with nothing to go by, well-liked ones."""
    snapshot = snapshot or snapshots.current()
    allowed = query.filters.allowed(snapshot) & ~snapshot.catalogue.mask(taste.dealt_with)
    ranker = rankers.find(snapshot, query.method) if taste.ratings else None
    if ranker is None:
        return _well_liked(snapshot, query, allowed)
    spread = query.spread and query.method == DEFAULT_METHOD
    count = max(query.end + 1, franchises.WINDOW if spread else 0)
    picks = ranker.model.recommend(taste.ratings, count, candidates=ranker.candidates(allowed))
    if spread:
        picks = franchises.spread(picks, snapshot.catalogue)
    return listings.page(snapshot, taste, query, picks)


def similar(
    like: Sequence[int],
    query: Query,
    *,
    unlike: Sequence[int] = (),
    taste: Taste | None = None,
    snapshot: Snapshot | None = None,
) -> Listing:
    """Films like a basket. A taste adds predicted stars and leaves out its hidden films."""
    check_basket(len(like), len(unlike))
    snapshot, taste = snapshot or snapshots.current(), taste or Taste()
    if both := snapshot.catalogue.films(sorted(set(like) & set(unlike))):
        raise InvalidInput(f"{both[0]} is in the basket as both like and unlike.")
    snapshot.catalogue.films([*like, *unlike])
    allowed = query.filters.allowed(snapshot) & ~snapshot.catalogue.mask(taste.hidden)
    ranker = rankers.find(snapshot, query.method)
    if ranker is None or not (like or unlike):
        return Listing([], False, query.method, snapshot.model_version)
    picks = ranker.model.similar(
        like, query.end + 1, unlike=unlike, candidates=ranker.candidates(allowed)
    )
    return listings.page(snapshot, taste, query, picks)


def check_basket(*sizes: int) -> None:
    if sum(sizes) > MAX_BASKET:
        raise InvalidInput(f"A basket holds at most {MAX_BASKET} films, not {sum(sizes):,}.")


def rank(
    taste: Taste, movie_ids: Sequence[int], query: Query, snapshot: Snapshot | None = None
) -> Listing:
    """Put given films in order. None is dropped: those with no score follow, well-liked first."""
    snapshot = snapshot or snapshots.current()
    allowed = query.filters.within(movie_ids).allowed(snapshot)
    ranker = rankers.find(snapshot, query.method) if taste.ratings else None
    if ranker is None:
        return _well_liked(snapshot, query, allowed)
    positions = snapshot.crowd.by_liking[allowed[snapshot.crowd.by_liking]]
    scores = scores_by_position(snapshot, ranker, taste)[positions]
    ordered = snapshot.catalogue.ids[positions[np.argsort(-scores, kind="stable")]]
    shown = ordered[query.offset : query.end].tolist()
    picks = ranker.model.explain(taste.ratings, shown)
    found = listings.entries(snapshot, taste, query.method, shown, picks)
    return Listing(found, len(ordered) > query.end, query.method, snapshot.model_version)


def watchlist(taste: Taste, query: Query) -> Listing:
    return rank(taste, sorted(taste.watchlist), query)


def predict(taste: Taste, movie_ids: Sequence[int], method: str = DEFAULT_METHOD) -> Listing:
    """Each film's prediction as its `score`, in the order asked; None where there is none."""
    snapshot, ranker = _ready(movie_ids, method)
    picks = ranker.model.explain_prediction(taste.ratings, movie_ids)
    found = listings.entries(snapshot, taste, method, movie_ids, picks)
    return Listing(found, False, method, snapshot.model_version)


def explain(taste: Taste, movie_id: int, method: str = DEFAULT_METHOD) -> Entry:
    """A film's ranking score for this taste, with its parts."""
    snapshot, ranker = _ready([movie_id], method)
    picks = ranker.model.explain(taste.ratings, [movie_id])
    return listings.entries(snapshot, taste, method, [movie_id], picks)[0]


def scores_by_position(snapshot: Snapshot, ranker: Ranker, taste: Taste) -> np.ndarray:
    """The ranking score at every catalogue position, NaN where there is none."""
    return ranker.by_position(ranker.model.scores(taste.ratings), len(snapshot.catalogue))


def _ready(movie_ids: Sequence[int], method: str) -> tuple[Snapshot, Ranker]:
    if len(movie_ids) > MAX_RESULTS:
        raise InvalidInput(f"Ask for at most {MAX_RESULTS:,} films, not {len(movie_ids):,}.")
    snapshot = snapshots.current()
    snapshot.catalogue.films(movie_ids)
    return snapshot, rankers.require(snapshot, method)


def _well_liked(snapshot: Snapshot, query: Query, allowed: np.ndarray) -> Listing:
    crowd, catalogue = snapshot.crowd, snapshot.catalogue
    positions = crowd.by_liking[allowed[crowd.by_liking]]
    found = [
        Entry(catalogue.at(position), crowd.liking.item(position), None, None, catalogue)
        for position in positions[query.offset : query.end].tolist()
    ]
    return Listing(
        found, len(positions) > query.end, query.method, snapshot.model_version, "popular"
    )
