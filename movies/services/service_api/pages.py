"""One page of a list under a scenario's rules.

Conditions narrow the items. Boosts, rotation and, for similar items, the user's taste each scale
the scores. `arranging` then fills the places.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from movies.services.catalogue.snapshots import Snapshot
from movies.services.lists.listings import Basis, Entry, Term
from movies.services.lists.queries import Filters, Query
from movies.services.ratings.tastes import Taste
from movies.services.service_api import arranging, conditions, fields, ids
from movies.services.service_api.arranging import FilledPlace, Placed, Variety
from movies.services.service_api.rankings import Ranking, Recommended
from movies.services.service_api.scenarios import Rotation, Rules
from recommender.ranking import best_first

# The user's taste reorders this many of the most similar items, and at most doubles a score.
PERSONALISED = 100
LEAST_ROTATION_FACTOR = 1e-9
# Smaller in size than any real score but 0.
NEARLY_ZERO = 1e-200


class Scaling(NamedTuple):
    label: str  # of its part of a score
    factors: np.ndarray  # one for each catalogue position


@dataclass(frozen=True)
class Result:
    """An item in a list, with what the rules did to it."""

    entry: Entry  # as the model scored it
    changes: Sequence[Term] = ()
    placed: Placed | None = None

    @property
    def score(self) -> float | None:
        score = self.entry.score
        return None if score is None else score + sum(change.value for change in self.changes)

    @property
    def parts(self) -> list[Term]:
        """Every term of the score, the largest first. They add up to it."""
        return sorted([*self.entry.parts, *self.changes], key=lambda term: -abs(term.value))


class ItemPage(NamedTuple):
    results: list[Result]
    has_more: bool
    basis: Basis

    @property
    def film_ids(self) -> list[int]:
        return [result.entry.film.id for result in self.results]


def make(
    snapshot: Snapshot,
    ranking: Ranking,
    taste: Taste,
    query: Query,
    rules: Rules,
    times_ignored: Mapping[int, int],
) -> ItemPage:
    """Return the query's page. Rotation goes by `times_ignored`, which has counts by film id."""
    if rules.conditions:
        narrowed = [*query.filters.conditions, conditions.all_of(rules.conditions)]
        query = replace(query, filters=replace(query.filters, conditions=narrowed))
    personalise = ranking.needs_personalising and taste.is_personal
    if not (rules.changes_order or personalise):
        listing = ranking.listing(snapshot, taste, query)
        return ItemPage(
            [Result(entry) for entry in listing.entries], listing.has_more, listing.basis
        )

    allowed = query.filters.allowed(snapshot) & ranking.offered(snapshot, taste)
    scores = np.where(allowed, ranking.scores(snapshot, taste, query), np.nan)
    scalings = [_by_taste(snapshot, taste, query, scores)] if personalise else []
    scalings += _by_boosts(snapshot, rules)
    if rules.rotation:
        scalings.append(_by_rotation(snapshot, rules.rotation, times_ignored))
    listed = allowed if ranking.keeps_unscored else ~np.isnan(scores)
    places = _arrange(snapshot, rules, allowed, listed, _sort_keys(scores, scalings), query.end + 1)

    on_page = places[query.offset : query.end]
    films = [snapshot.catalogue.at(place.position) for place in on_page]
    only_these = Filters(only=[film.id for film in films])
    listing = ranking.listing(snapshot, taste, replace(query, offset=0, filters=only_these))
    entry_of = {entry.film.id: entry for entry in listing.entries}
    results = []
    for film, (position, placed) in zip(films, on_page, strict=True):
        entry = entry_of.get(film.id) or Entry(film, None, None, None, snapshot.catalogue)
        results.append(Result(entry, list(_changes(entry.score, position, scalings)), placed))
    return ItemPage(results, len(places) > query.end, listing.basis)


def _scaled(scores: np.ndarray | float, factors: np.ndarray | float) -> np.ndarray:
    """Return the scores, raised by a factor above 1 and lowered by one below, at either sign."""
    return np.where(np.greater(scores, 0), scores * factors, scores / factors)


def _sort_keys(scores: np.ndarray, scalings: Sequence[Scaling]) -> np.ndarray:
    """Return the scaled scores, with the lowest value for items that have none."""
    if scalings:
        factors = np.prod([scaling.factors for scaling in scalings], axis=0)
        # No factor can change a score of 0, so among such items the factors give the order.
        scores = _scaled(np.where(scores == 0, NEARLY_ZERO, scores), factors)
    return np.where(np.isnan(scores), -np.inf, scores)


def _changes(score: float | None, position: int, scalings: Sequence[Scaling]) -> Iterator[Term]:
    """Yield what each scaling in turn adds to one item's score."""
    for label, factors in scalings:
        if score is not None and (factor := factors.item(position)) != 1:
            before, score = score, _scaled(score, factor).item()
            yield Term(score - before, None, label)


def _by_boosts(snapshot: Snapshot, rules: Rules) -> Iterator[Scaling]:
    for boost in rules.boosts:
        boosted = conditions.all_of(boost.conditions)
        factors = np.where(boosted.mask(snapshot), boost.factor, 1.0)
        yield Scaling(f"boost: {boost.name or boosted.words}", factors)


def _by_rotation(snapshot: Snapshot, rule: Rotation, times_ignored: Mapping[int, int]) -> Scaling:
    steps = (np.array(list(times_ignored.values())) - rule.after + 1).clip(0)
    factors = np.maximum(rule.factor**steps, LEAST_ROTATION_FACTOR)
    return Scaling("rotation", snapshot.catalogue.by_position(times_ignored, factors, 1.0))


def _by_taste(snapshot: Snapshot, taste: Taste, query: Query, similarity: np.ndarray) -> Scaling:
    """Return factors from 1 to 2 for the most similar items, by their rank in the user's list."""
    nearest = best_first(similarity, PERSONALISED)
    appeal = np.nan_to_num(Recommended().scores(snapshot, taste, query)[nearest])
    factors = np.ones(len(similarity))
    factors[nearest] += np.sort(appeal).searchsorted(appeal) / max(1, len(nearest) - 1)
    return Scaling("the user's taste", factors)


def _arrange(
    snapshot: Snapshot,
    rules: Rules,
    allowed: np.ndarray,
    listed: np.ndarray,
    sort_keys: np.ndarray,
    count: int,
) -> list[FilledPlace]:
    """Return the first places. Pinned and promoted items join the listed ones, if allowed."""
    known, film_of = fields.of(snapshot), ids.items(snapshot).film_of
    pinned = {pin.place: film_of[pin.item] for pin in rules.pins if pin.item in film_of}
    positions = snapshot.catalogue.positions(pinned.values()).tolist()
    # Merging two films can make one item of two pinned ones.
    place_of = dict(zip(positions, pinned, strict=True))
    pins = {place: position for position, place in place_of.items() if allowed[position]}
    promotions = [
        (promotion.share, conditions.all_of(promotion.tests()).mask(snapshot) & allowed)
        for promotion in rules.promotions
    ]
    listed = np.logical_or.reduce([listed, *(promoted for _, promoted in promotions)])
    varieties = [
        Variety(column, limit.most, limit.within)
        for limit in rules.variety
        if (column := known.find(limit.field))
    ]
    by_liking = snapshot.crowd.by_liking
    return arranging.arrange(
        by_liking[listed[by_liking]], sort_keys, count, pins, promotions, varieties
    )
