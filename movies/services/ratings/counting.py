"""Keeps the copies of members' ratings and watches from which figures and models are made.

Nothing that others can see reads a member's own ratings or marks. It reads their `Contribution`s,
which each rebuild first brings up to date by the rule in `groups`.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from django.db import transaction
from django.db.models import Count, Exists, F, OuterRef, QuerySet
from django.utils import timezone

from movies.models import Contribution, Dataset, Mark, Rater, Rating, Site, Tally
from movies.services.base import sql
from movies.services.base.bulk_writer import AdaptiveBatches
from movies.services.ratings import groups, ratings
from movies.services.ratings.groups import Opinion, Place

RATING, WATCH = Contribution.Kind.RATING.value, Contribution.Kind.WATCH.value
# A film's id and a kind of contribution. Ratings and watches make up their fives separately.
Subject = tuple[int, str]


@dataclass(frozen=True)
class Waiting:
    """How many of the members' ratings do not count as they now stand, by reason."""

    for_rebuild: int  # nothing else holds them back
    for_others: int  # too few members have rated the film
    left_behind: int  # someone has left their group
    outdated: int  # changed or removed, and still counted as they were

    @property
    def total(self) -> int:
        return self.for_rebuild + self.for_others + self.left_behind + self.outdated


def choose(rater: Rater, *, counts_alone: bool) -> None:
    """Record whether a member lets their ratings and watches count without waiting for others."""
    with transaction.atomic():
        had_chosen_otherwise = Rater.objects.filter(pk=rater.pk, counts_alone=not counts_alone)
        if had_chosen_otherwise.update(counts_alone=counts_alone):
            if counts_alone:
                released = rater.ratings.count() + _watches().filter(rater=rater).count()
                Site.change(rating_changes=F("rating_changes") + released)
            else:
                Site.note_erasure(by_member=True)
    rater.counts_alone = counts_alone


def settle(progress: Callable[[float], None] = lambda done: None) -> None:
    """Decide what counts from now on. Only a rebuild may call this.

    Each film is settled whole or not at all, and settling it again changes nothing.
    """
    movie_ids = sorted(
        Tally.objects.filter(dataset__name=Dataset.MEMBERS, count__gt=0)
        .values_list("movie", flat=True)
        .union(_watches().values_list("movie"), Contribution.objects.values_list("movie"))
    )
    batches = AdaptiveBatches(100)
    for part in batches.slices(len(movie_ids)):
        with batches.take():
            _settle_films(movie_ids[part])
        progress(part.stop / len(movie_ids))


def waiting() -> Waiting:
    """Count the ratings that are waiting. Only totals leave here, never a film or a member."""
    copies = Contribution.objects.filter(kind=RATING, rater__isnull=False)
    same_rating = {"rater": OuterRef("rater"), "movie": OuterRef("movie")}
    is_current = Exists(Rating.objects.filter(**same_rating, half_stars=OuterRef("half_stars")))
    uncopied = _ratings().exclude(Exists(copies.filter(**same_rating)))
    private = uncopied.filter(rater__counts_alone=False)
    per_film = list(private.values("movie").annotate(n=Count("*")).values_list("n", flat=True))
    too_few = sum(count % groups.SIZE for count in per_film)
    outdated = copies.counting().exclude(is_current)
    idle = copies.exclude(pk__in=copies.counting())
    return Waiting(
        for_rebuild=uncopied.count() - too_few + outdated.filter(group=None).count(),
        for_others=too_few + idle.filter(group=None).count(),
        left_behind=idle.exclude(group=None).count(),
        outdated=outdated.exclude(group=None).count(),
    )


def _settle_films(movie_ids: Sequence[int]) -> None:
    """Regroup these films, whose ids are in order, while no member can rate them or leave."""
    members = dict(Rater.objects.members().values_list("pk", "counts_alone"))
    locked = ratings.lock(members, movie_ids)
    volunteers = {rater_id for rater_id, counts_alone in members.items() if counts_alone}
    # A range, since ratings have an index by rater and film but none by film alone.
    in_range = {"movie__gte": movie_ids[0], "movie__lte": movie_ids[-1]}

    opinions: dict[Subject, dict[int, Opinion]] = defaultdict(dict)
    rated = _ratings().filter(**in_range).order_by("pk")
    for film, rater, stars, at in rated.values_list("movie", "rater", "half_stars", "rated_at"):
        opinions[film, RATING][rater] = Opinion(stars, at)
    watched = _watches().filter(**in_range).order_by("pk")
    for film, rater, at, is_dated in watched.values_list("movie", "rater", "marked_at", "is_dated"):
        opinions[film, WATCH][rater] = Opinion(None, at if is_dated else None)
    places: dict[Subject, list[Place]] = defaultdict(list)
    stored = Contribution.objects.filter(**in_range).order_by("pk")
    for film, kind, *fields in stored.values_list("movie", "kind", *Place._fields):
        places[film, kind].append(Place._make(fields))

    now = timezone.now()
    added: list[Contribution] = []
    dropped: list[int | None] = []
    for film, kind in sorted(opinions.keys() | places.keys()):
        if film in locked.movie_ids:
            held = {r: each for r, each in opinions[film, kind].items() if r in locked.dataset_of}
            after = groups.regroup(places[film, kind], held, volunteers)
            dropped += {place.id for place in places[film, kind]} - {place.id for place in after}
            added += [
                Contribution(movie_id=film, kind=kind, counted_at=now, **place._asdict())
                for place in after
                if place.id is None
            ]
    for batch in sql.batches(dropped):
        Contribution.objects.filter(pk__in=batch).delete()
    Contribution.objects.bulk_create(added, batch_size=5000)


def _ratings() -> QuerySet[Rating]:
    return Rating.objects.filter(rater__in=Rater.objects.members())


def _watches() -> QuerySet[Mark]:
    return Mark.objects.filter(rater__in=Rater.objects.members(), kind=Mark.Kind.SEEN)
