"""A ranked list as every interface receives it: films with scores, stars and reasons."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

import recommender
from movies.services.builds import rankers
from movies.services.catalogue.arrays import Catalogue, CatalogueFilm
from movies.services.catalogue.snapshots import Snapshot
from movies.services.lists.queries import Query
from movies.services.ratings.raters import DEFAULT_METHOD
from movies.services.ratings.tastes import Taste
from movies.stars import DISLIKED, on_scale
from recommender.learned.scoring import TRENDING, WELL_LIKED

REASONS = 3
# "popular" means that there were no ratings or watches, or no model, to go by.
Basis = Literal["personal", "popular"]


class Term(NamedTuple):
    """One part of a score: from a film of the taste or basket, or else a prior named by `label`."""

    value: float
    film: CatalogueFilm | None
    label: str
    rating: float | None = None
    weight: float | None = None
    factor: float | None = None
    link: recommender.Link | None = None  # a fact that both films share, such as their director


@dataclass(frozen=True)
class Entry:
    film: CatalogueFilm
    score: float | None
    stars: float | None  # predicted, on the scale
    pick: recommender.Pick | None
    catalogue: Catalogue
    prior: str = WELL_LIKED  # what the score is, where no model made it

    @property
    def parts(self) -> list[Term]:
        """Every term of the score, the largest first. They add up to it."""
        if self.pick is None:
            return [Term(self.score, None, self.prior)] if self.score else []
        return self.terms_of(self.pick.parts)

    @cached_property
    def because(self) -> list[Term]:
        """The few liked, watched or basket films that raised the score most."""
        if self.pick is None:
            return []
        raised = self.pick.strongest(REASONS, rated_above=DISLIKED)
        return [term for term in self.terms_of(raised) if term.film]

    @property
    def trend(self) -> float:
        """What the film gains by trending, which is 0 if it is not."""
        priors = self.parts if self.pick is None else self.pick.priors
        return sum(part.value for part in priors if part.label == TRENDING)

    def terms_of(self, parts: Sequence[recommender.Part]) -> list[Term]:
        find = self.catalogue.find
        return [
            Term(
                part.value,
                None if part.item is None else find(int(part.item)),
                part.label,
                part.rating,
                part.weight,
                part.factor,
                part.link,
            )
            for part in parts
        ]


@dataclass(frozen=True)
class Listing:
    entries: list[Entry]
    has_more: bool
    method: str
    model_version: int | None
    basis: Basis = "personal"
    is_current: bool = False  # a "popular" list is of what is trending, not of all-time favourites


def predicted_stars(
    snapshot: Snapshot,
    taste: Taste,
    movie_ids: Sequence[int],
    method: str = DEFAULT_METHOD,
    neighbors_used: int | None = None,
) -> list[float | None]:
    """Return each film's predicted stars. `binary` has none, so it borrows the default method's."""
    ranker = None
    if taste.ratings and movie_ids and snapshot.has_stars:
        ranker = rankers.find(snapshot, method if method == "centered" else DEFAULT_METHOD)
    if ranker is None:
        return [None] * len(movie_ids)
    size = neighbors_used if ranker.model.has_neighborhood else None
    predictions = ranker.model.predict(taste.ratings, movie_ids, neighbors_used=size)
    return [on_scale(score) for score in predictions.tolist()]


def entries(
    snapshot: Snapshot,
    taste: Taste,
    method: str,
    movie_ids: Sequence[int],
    picks: Sequence[recommender.Pick | None],
    neighbors_used: int | None = None,
) -> list[Entry]:
    """Return an entry for each film and its pick, with the stars that the taste predicts."""
    catalogue = snapshot.catalogue
    stars = predicted_stars(snapshot, taste, movie_ids, method, neighbors_used)
    return [
        Entry(film, pick.score if pick else None, predicted, pick, catalogue)
        for film, predicted, pick in zip(catalogue.films(movie_ids), stars, picks, strict=True)
    ]


def page(snapshot: Snapshot, taste: Taste, query: Query, picks: list[recommender.Pick]) -> Listing:
    """Return the query's page of picks that start at the top of the ranking."""
    shown = picks[query.offset : query.end]
    movie_ids = [int(pick.item) for pick in shown]
    on_page = entries(snapshot, taste, query.method, movie_ids, shown, query.neighbors_used)
    return Listing(on_page, len(picks) > query.end, query.method, snapshot.model_version)
