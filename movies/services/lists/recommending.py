"""Ranked lists and predictions, computed on request from someone's current ratings."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

import numpy as np

from movies.errors import InvalidInput
from movies.services.builds import rankers
from movies.services.builds.rankers import Ranker
from movies.services.catalogue import franchises, snapshots
from movies.services.catalogue.snapshots import Snapshot
from movies.services.lists import listings
from movies.services.lists.listings import Entry, Listing
from movies.services.lists.queries import MAX_RESULTS, Filters, Query
from movies.services.ratings.raters import DEFAULT_METHOD
from movies.services.ratings.tastes import Taste
from recommender.signs import QueryTooLarge

MAX_BASKET = 200


def recommend(taste: Taste, query: Query, snapshot: Snapshot | None = None) -> Listing:
    """Return the best films that are not rated, seen or hidden, or else well-liked ones."""
    snapshot = snapshot or snapshots.current()
    allowed = query.filters.allowed(snapshot) & ~snapshot.catalogue.mask(taste.dealt_with)
    ranker = rankers.find(snapshot, query.method) if taste.ratings else None
    if ranker is None:
        return _well_liked(snapshot, query, allowed)
    spread = query.spread and query.method == DEFAULT_METHOD
    count = max(query.end + 1, franchises.WINDOW if spread else 0)
    with _refusing_large_queries():
        picks = ranker.model.recommend(
            taste.ratings,
            count,
            candidates=ranker.candidates(allowed),
            neighbors_used=query.neighbors_used,
        )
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
    """Return films like a basket. A taste adds predicted stars and leaves out its hidden films."""
    check_basket(len(like), len(unlike))
    snapshot, taste = snapshot or snapshots.current(), taste or Taste()
    if both := snapshot.catalogue.films(sorted(set(like) & set(unlike))):
        raise InvalidInput(f"{both[0]} is in the basket as both like and unlike.")
    snapshot.catalogue.films([*like, *unlike])
    allowed = query.filters.allowed(snapshot) & ~snapshot.catalogue.mask(taste.hidden)
    ranker = rankers.find(snapshot, query.method)
    if ranker is None or not (like or unlike):
        return Listing([], False, query.method, snapshot.model_version)
    with _refusing_large_queries():
        picks = ranker.model.similar(
            like,
            query.end + 1,
            unlike=unlike,
            candidates=ranker.candidates(allowed),
            neighbors_used=query.neighbors_used,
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
    scores = scores_by_position(snapshot, ranker, taste, query.neighbors_used)[positions]
    ordered = snapshot.catalogue.ids[positions[np.argsort(-scores, kind="stable")]]
    shown = ordered[query.offset : query.end].tolist()
    picks = ranker.model.explain(taste.ratings, shown, neighbors_used=query.neighbors_used)
    entries = listings.entries(snapshot, taste, query.method, shown, picks, query.neighbors_used)
    return Listing(entries, len(ordered) > query.end, query.method, snapshot.model_version)


def watchlist(taste: Taste, query: Query) -> Listing:
    return rank(taste, sorted(taste.watchlist), query)


def predict(
    taste: Taste,
    movie_ids: Sequence[int],
    method: str = DEFAULT_METHOD,
    neighbors_used: int | None = None,
    filters: Filters | None = None,
) -> Listing:
    """Return each film's prediction as its `score`, in the order asked.

    The score is None where the method has no prediction, or the film does not pass `filters`.
    """
    snapshot, ranker = _ready(movie_ids, method)
    with _refusing_large_queries():
        picks = ranker.model.explain_prediction(
            taste.ratings, movie_ids, neighbors_used=neighbors_used
        )
    entries = listings.entries(snapshot, taste, method, movie_ids, picks, neighbors_used)
    if filters:
        passes = filters.allowed(snapshot)[snapshot.catalogue.positions(movie_ids)]
        entries = [
            entry if passed else replace(entry, score=None, stars=None, pick=None)
            for entry, passed in zip(entries, passes, strict=True)
        ]
    return Listing(entries, False, method, snapshot.model_version)


def explain(taste: Taste, movie_id: int, method: str = DEFAULT_METHOD) -> Entry:
    """Return a film's ranking score for this taste, with its parts."""
    snapshot, ranker = _ready([movie_id], method)
    picks = ranker.model.explain(taste.ratings, [movie_id])
    return listings.entries(snapshot, taste, method, [movie_id], picks)[0]


def scores_by_position(
    snapshot: Snapshot, ranker: Ranker, taste: Taste, neighbors_used: int | None = None
) -> np.ndarray:
    """Return the ranking score at every catalogue position, NaN where there is none."""
    with _refusing_large_queries():
        scores = ranker.model.scores(taste.ratings, neighbors_used=neighbors_used)
    return ranker.by_position(scores, len(snapshot.catalogue))


@contextmanager
def _refusing_large_queries() -> Iterator[None]:
    """Turn the engine's refusal of a query that would take too long into a user's error."""
    try:
        yield
    except QueryTooLarge as error:
        raise InvalidInput(str(error)) from error


def _ready(movie_ids: Sequence[int], method: str) -> tuple[Snapshot, Ranker]:
    if len(movie_ids) > MAX_RESULTS:
        raise InvalidInput(f"Ask for at most {MAX_RESULTS:,} films, not {len(movie_ids):,}.")
    snapshot = snapshots.current()
    snapshot.catalogue.films(movie_ids)
    return snapshot, rankers.require(snapshot, method)


def _well_liked(snapshot: Snapshot, query: Query, allowed: np.ndarray) -> Listing:
    crowd, catalogue = snapshot.crowd, snapshot.catalogue
    positions = crowd.by_liking[allowed[crowd.by_liking]]
    entries = [
        Entry(catalogue.at(position), crowd.liking.item(position), None, None, catalogue)
        for position in positions[query.offset : query.end].tolist()
    ]
    return Listing(
        entries, len(positions) > query.end, query.method, snapshot.model_version, "popular"
    )
