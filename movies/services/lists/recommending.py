"""Ranked lists and predictions, computed on request from someone's taste as it is now."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

import numpy as np

import recommender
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
    """Return the best films that are not rated, seen or hidden.

    Someone with no ratings or watches gets what is current, or else films that are well liked.
    """
    snapshot = snapshot or snapshots.current()
    allowed = query.filters.allowed(snapshot)
    ranker = ranker_for(snapshot, taste, query)
    if ranker is None:
        return well_liked(snapshot, taste, query, allowed)
    return best_of(snapshot, ranker, taste, query, ranker.candidates(allowed))


def ranker_for(snapshot: Snapshot, taste: Taste, query: Query) -> Ranker | None:
    """Return the query's model, or None if there is none or it has nothing to go by."""
    if not taste.ratings and query.method != DEFAULT_METHOD:
        return None  # the textbook methods read only stars
    ranker = rankers.find(snapshot, query.method)
    if ranker is None or taste.is_personal or _shows_trend(snapshot, ranker, taste, query):
        return ranker
    # The crowd's figures count only ratings, so they cannot say what most people watch.
    return ranker if snapshot.is_mostly_watches else None


def best_of(
    snapshot: Snapshot, ranker: Ranker, taste: Taste, query: Query, candidates: np.ndarray
) -> Listing:
    """Return the query's page of the candidates, which are a mask over the model's films."""
    spread = query.spread and query.method == DEFAULT_METHOD
    count = max(query.end + 1, franchises.WINDOW if spread else 0)
    with _refusing_large_queries():
        picks = ranker.model.recommend(
            taste.ratings,
            count if candidates.any() else 0,
            candidates=candidates,
            still_offered=taste.recent_views,
            neighbors_used=query.neighbors_used,
            **context(snapshot, taste, query),
        )
    if spread:
        picks = franchises.spread(picks, snapshot)
    return _with_basis(listings.page(snapshot, taste, query, picks), snapshot, ranker, taste, query)


def well_liked(snapshot: Snapshot, taste: Taste, query: Query, allowed: np.ndarray) -> Listing:
    """Return the allowed films that the taste has not dealt with, in the crowd's order."""
    return _by_liking(snapshot, query, allowed & ~snapshot.catalogue.mask(taste.dealt_with))


def context(snapshot: Snapshot, taste: Taste, query: Query) -> recommender.Context:
    """Return all that the engine takes of a taste besides its ratings, and the present time."""
    return {
        "watched": taste.strengths,
        "not_interested": sorted(taste.hidden),
        "at": snapshot.at,
        "current": share_of_current(taste, query),
    }


def share_of_current(taste: Taste, query: Query) -> float:
    """Return how much a list favours what is current. The query overrides the taste."""
    return taste.current if query.current is None else query.current


def similar(
    like: Sequence[int],
    query: Query,
    *,
    unlike: Sequence[int] = (),
    taste: Taste | None = None,
    snapshot: Snapshot | None = None,
) -> Listing:
    """Return films like a basket. A taste adds predicted stars and leaves out its hidden films."""
    snapshot, taste = snapshot or snapshots.current(), taste or Taste()
    _check_films_of_basket(snapshot, like, unlike)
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


def similarities_by_position(
    snapshot: Snapshot, like: Sequence[int], unlike: Sequence[int], query: Query
) -> np.ndarray:
    """Return the score in `similar` at every catalogue position, with NaN where there is none."""
    _check_films_of_basket(snapshot, like, unlike)
    ranker = rankers.find(snapshot, query.method)
    if ranker is None:
        return np.full(len(snapshot.catalogue), np.nan)
    with _refusing_large_queries():
        scores = ranker.model.similarities(like, unlike=unlike, neighbors_used=query.neighbors_used)
    return ranker.by_position(scores, len(snapshot.catalogue))


def _check_films_of_basket(snapshot: Snapshot, like: Sequence[int], unlike: Sequence[int]) -> None:
    check_basket(len(like), len(unlike))
    if both := snapshot.catalogue.films(sorted(set(like) & set(unlike))):
        raise InvalidInput(f"{both[0]} is in the basket as both like and unlike.")
    snapshot.catalogue.films([*like, *unlike])


def check_basket(*sizes: int) -> None:
    if sum(sizes) > MAX_BASKET:
        raise InvalidInput(f"A basket holds at most {MAX_BASKET} films, not {sum(sizes):,}.")


def rank(
    taste: Taste, movie_ids: Sequence[int], query: Query, snapshot: Snapshot | None = None
) -> Listing:
    """Put given films in order. None is dropped: those with no score follow, well-liked first."""
    snapshot = snapshot or snapshots.current()
    allowed = query.filters.within(movie_ids).allowed(snapshot)
    ranker = ranker_for(snapshot, taste, query)
    if ranker is None:
        return _by_liking(snapshot, query, allowed)
    positions = snapshot.crowd.by_liking[allowed[snapshot.crowd.by_liking]]
    scores = scores_by_position(snapshot, ranker, taste, query)[positions]
    ordered = snapshot.catalogue.ids[positions[np.argsort(-scores, kind="stable")]]
    shown = ordered[query.offset : query.end].tolist()
    entries = _explained(snapshot, ranker, taste, query, shown)
    listing = Listing(entries, len(ordered) > query.end, query.method, snapshot.model_version)
    return _with_basis(listing, snapshot, ranker, taste, query)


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


def explain(taste: Taste, movie_id: int, query: Query) -> Entry:
    """Return the score that a film has in this taste's list, with its parts."""
    snapshot, ranker = _ready([movie_id], query.method)
    return _explained(snapshot, ranker, taste, query, [movie_id])[0]


def scores_by_position(
    snapshot: Snapshot, ranker: Ranker, taste: Taste, query: Query
) -> np.ndarray:
    """Return the ranking score at every catalogue position, with NaN where there is none."""
    with _refusing_large_queries():
        scores = ranker.model.scores(
            taste.ratings, neighbors_used=query.neighbors_used, **context(snapshot, taste, query)
        )
    return ranker.by_position(scores, len(snapshot.catalogue))


def _explained(
    snapshot: Snapshot, ranker: Ranker, taste: Taste, query: Query, movie_ids: Sequence[int]
) -> list[Entry]:
    size = query.neighbors_used
    picks = ranker.model.explain(
        taste.ratings, movie_ids, neighbors_used=size, **context(snapshot, taste, query)
    )
    return listings.entries(snapshot, taste, query.method, movie_ids, picks, size)


def _shows_trend(snapshot: Snapshot, ranker: Ranker, taste: Taste, query: Query) -> bool:
    return share_of_current(taste, query) > 0 and ranker.model.has_trend(snapshot.at)


def _with_basis(
    listing: Listing, snapshot: Snapshot, ranker: Ranker, taste: Taste, query: Query
) -> Listing:
    """Return a model's listing, marked as popular if nothing personal went into it."""
    if taste.is_personal:
        return listing
    is_current = _shows_trend(snapshot, ranker, taste, query)
    return replace(listing, basis="popular", is_current=is_current)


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


def _by_liking(snapshot: Snapshot, query: Query, allowed: np.ndarray) -> Listing:
    crowd, catalogue = snapshot.crowd, snapshot.catalogue
    positions = crowd.by_liking[allowed[crowd.by_liking]]
    entries = [
        Entry(catalogue.at(position), crowd.liking.item(position), None, None, catalogue)
        for position in positions[query.offset : query.end].tolist()
    ]
    return Listing(
        entries, len(positions) > query.end, query.method, snapshot.model_version, "popular"
    )
