"""Movie night: one list for several people, which shows none of their ratings."""

from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple, Self

import numpy as np
from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils.crypto import salted_hmac

from movies.errors import Conflict, InvalidInput, NotFound
from movies.models import MovieNight, Rater
from movies.services.base.inputs import clean_name
from movies.services.builds.rankers import Ranker
from movies.services.catalogue import franchises, snapshots
from movies.services.catalogue.arrays import CatalogueFilm
from movies.services.catalogue.snapshots import Snapshot
from movies.services.lists import recommending
from movies.services.lists.queries import Query
from movies.services.ratings import tastes
from movies.services.ratings.tastes import Taste
from movies.stars import DISLIKED
from recommender.ranking import best_first

MAX_PEOPLE = 50
MAX_HOSTED = 100
# A film at this place in someone's own ranking suits them by half.
HALF_FIT_PLACE = 300


@dataclass(frozen=True)
class Fit:
    name: str
    fit: float  # 0 to 1


@dataclass(frozen=True)
class GroupPick:
    film: CatalogueFilm
    score: float
    fits: list[Fit]


@dataclass(frozen=True)
class GroupListing:
    picks: list[GroupPick]
    has_more: bool
    model_version: int | None


class _Opinions(NamedTuple):
    """All of a taste that moves its scores, in a form that can be a cache's key."""

    ratings: tuple[tuple[int, float], ...]
    watched: tuple[tuple[int, float], ...]
    hidden: tuple[int, ...]
    current: float

    @classmethod
    def of(cls, taste: Taste) -> Self:
        ratings, watched = tuple(taste.ratings.items()), tuple(taste.watched.items())
        return cls(ratings, watched, tuple(sorted(taste.hidden)), taste.current)

    def as_taste(self) -> Taste:
        ratings, watched = dict(self.ratings), dict(self.watched)
        return Taste(ratings, watched, frozenset(self.hidden), current=self.current)


def start(host: Rater, name: str = "Movie night") -> MovieNight:
    if host.hosted_nights.count() >= MAX_HOSTED:
        raise InvalidInput(f"You can host {MAX_HOSTED} movie nights at a time. End one first.")
    with transaction.atomic():
        night = MovieNight.objects.create(host=host, name=clean_name(name))
        night.people.add(host)
    return night


def get(token: str) -> MovieNight:
    night = MovieNight.objects.select_related("host__user").filter(token=token).first()
    if night is None:
        raise NotFound("This movie night does not exist or has ended.")
    return night


def of(rater: Rater) -> QuerySet[MovieNight]:
    """Return the nights that someone hosts or has joined, newest first."""
    theirs = MovieNight.objects.filter(Q(host=rater) | Q(people=rater))
    return theirs.distinct().select_related("host__user")


def people(night: MovieNight) -> list[Rater]:
    return list(night.people.select_related("user").order_by("pk"))


def join(night: MovieNight, rater: Rater) -> None:
    if night.people.exclude(pk=rater.pk).count() >= MAX_PEOPLE:
        raise Conflict(f"A movie night holds at most {MAX_PEOPLE} people.")
    night.people.add(rater)


def leave(night: MovieNight, rater: Rater) -> None:
    night.people.remove(rater)


def end(night: MovieNight, rater: Rater) -> None:
    if night.host_id != rater.pk:
        raise Conflict("Only the host can end a movie night.")
    night.delete()


def revision(group: list[Rater]) -> str:
    """Return a text that changes whenever the group's list may have, and reveals nothing else."""
    rater_ids = [person.pk for person in group]
    inputs = [_Opinions.of(taste) for taste in tastes.of_each(rater_ids)]
    state = repr((rater_ids, inputs, snapshots.current().model_version))
    return salted_hmac("movie night", state, algorithm="sha256").hexdigest()[:16]


def listing(night: MovieNight, viewer: Rater, query: Query, *, unseen: bool = True) -> GroupListing:
    """Return films by the harmonic mean of everyone's fit, which one poor fit pulls down.

    What anyone disliked or hid is left out; with `unseen`, so is all that anyone has seen.
    """
    group = people(night)
    if viewer not in group:
        raise Conflict("Join this movie night to see its list.")
    snapshot = snapshots.current()
    allowed = query.filters.allowed(snapshot)
    scoring = Query(method=query.method, current=query.current)
    fits_by_person = []
    for taste in tastes.of_each([person.pk for person in group]):
        allowed &= ~snapshot.catalogue.mask(taste.dealt_with if unseen else _unwanted(taste))
        ranker = recommending.ranker_for(snapshot, taste, query)
        fits_by_person.append(_fits(snapshot, ranker, scoring, _Opinions.of(taste)))
    positions = np.flatnonzero(allowed)
    fits = np.array(fits_by_person)[:, positions]
    scores = 1 / (1 / fits).mean(axis=0)
    best = best_first(scores, max(query.end, franchises.WINDOW))
    if query.spread:
        top = best[: franchises.WINDOW]
        movie_ids = snapshot.catalogue.ids[positions[top]].tolist()
        top[:] = top[franchises.spread_order(franchises.of(snapshot, movie_ids))]
    picks = [
        GroupPick(
            snapshot.catalogue.at(positions[index]),
            scores.item(index),
            [
                Fit(str(person), fit)
                for person, fit in zip(group, fits[:, index].tolist(), strict=True)
            ],
        )
        for index in best[query.offset : query.end]
    ]
    return GroupListing(picks, len(positions) > query.end, snapshot.model_version)


def _unwanted(taste: Taste) -> frozenset[int]:
    return taste.hidden.union(film for film, stars in taste.ratings.items() if stars <= DISLIKED)


# Cached, because a group tries filter after filter while few of its ratings change.
@lru_cache(maxsize=16)
def _fits(
    snapshot: Snapshot, ranker: Ranker | None, query: Query, opinions: _Opinions
) -> np.ndarray:
    """Return how well each film suits one person, from its place in their ranking of all films.

    Places can be compared between people, which scores cannot. The person's rating of a film plays
    no part in that film's fit.
    """
    order = snapshot.crowd.by_liking
    if ranker:
        scores = recommending.scores_by_position(snapshot, ranker, opinions.as_taste(), query)[
            order
        ]
        scored = ~np.isnan(scores)
        order = np.concatenate([order[scored][np.argsort(-scores[scored])], order[~scored]])
    places = np.empty(len(order))
    places[order] = np.arange(len(order))
    return 1 / (1 + places / min(HALF_FIT_PLACE, max(1, len(order) / 4)))
