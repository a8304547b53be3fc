"""The rule of five: which members' opinions of one film may count in what others see.

Someone who compares a film's figures over time can work out the stars in every group that has ever
counted. So each group holds five opinions that have never counted before, and stops counting only
as a whole. Any difference between groups then mixes the opinions of at least five people.
"""

from collections.abc import Collection, Iterable, Mapping, Sequence
from datetime import datetime
from typing import NamedTuple
from uuid import UUID, uuid4

SIZE = 5


class Opinion(NamedTuple):
    """A member's present rating of the film, or their watch of it, which has no stars."""

    half_stars: int | None
    at: datetime | None


class Place(NamedTuple):
    """An opinion as it was counted. These are the fields of a `Contribution`."""

    rater_id: int | None  # None in a gap, which an opinion leaves when it is taken out of a group
    half_stars: int | None
    at: datetime | None
    group: UUID | None = None  # None for a member who chose to count alone
    erased: bool = False  # a gap that a deleted account left
    id: int | None = None  # None until it is stored


def regroup(
    places: Sequence[Place], opinions: Mapping[int, Opinion], volunteers: Collection[int]
) -> list[Place]:
    """Return a film's places, brought as far up to date as the rule allows.

    `opinions` are by rater id, oldest first. `volunteers` are the raters who chose to count alone.
    """
    grouped = _vacate([place for place in places if place.group], opinions)
    placed = {place.rater_id for place in grouped}
    counted_alone = {
        place.rater_id: place
        for place in places
        if place.group is None and _is_current(place, opinions)
    }
    alone, withdrawn, waiting = [], [], []
    for rater_id, opinion in opinions.items():
        if rater_id in placed:
            continue
        place = counted_alone.get(rater_id) or Place(rater_id, *opinion)
        if rater_id in volunteers:
            alone.append(place)
        elif rater_id in counted_alone:
            withdrawn.append(place)
        else:
            waiting.append(place)

    grouped, new_groups = _form_groups(grouped, waiting)
    if new_groups:
        # Others may know an opinion that once counted alone, so it can never be one of the five.
        new_groups[0] += withdrawn
        withdrawn = []
    for members in new_groups:
        group = uuid4()
        grouped += [place._replace(group=group, id=None) for place in members]
    return grouped + alone + withdrawn


def _vacate(grouped: Sequence[Place], opinions: Mapping[int, Opinion]) -> list[Place]:
    """Return the places, with gaps for the changed and removed opinions that may now go."""
    # A member has two places once two films that they rated have been merged. The first stays.
    first_of = {place.rater_id: place for place in reversed(grouped)}
    places = [place if place is first_of[place.rater_id] else _gap(place) for place in grouped]

    broken = _broken_groups(places)
    outdated = {
        place for place in places if place.rater_id is not None and not _is_current(place, opinions)
    }
    # A broken group counts nowhere, so nobody can see an opinion leave it.
    unseen = {place for place in outdated if place.group in broken}
    leaving = outdated if len(outdated - unseen) >= SIZE else unseen
    return [_gap(place) if place in leaving else place for place in places]


def _form_groups(
    grouped: list[Place], waiting: list[Place]
) -> tuple[list[Place], list[list[Place]]]:
    """Return the places that stay in their groups, and the members of each new group.

    Those who are left in broken groups join a new one only if five opinions have gone from among
    them. With fewer, the stars missing from the new group would point to whoever had changed. A
    group that a deleted account broke never comes back, since everyone knows who left and when.
    """
    open_groups = _broken_groups(grouped) - {place.group for place in grouped if place.erased}
    reusable = [place for place in grouped if place.group in open_groups]
    left_behind = [place for place in reusable if place.rater_id is not None]
    new_groups = []
    if left_behind and len(reusable) - len(left_behind) >= SIZE:
        needed = SIZE + -len(left_behind) % SIZE  # so that the film's count stays a whole five
        if len(waiting) < needed:
            return grouped, []
        new_groups.append(left_behind + waiting[:needed])
        grouped = [place for place in grouped if place.group not in open_groups]
        waiting = waiting[needed:]
    # A group of nothing but gaps can be forgotten.
    occupied = {place.group for place in grouped if place.rater_id is not None}
    grouped = [place for place in grouped if place.group in occupied]
    new_groups += [waiting[end - SIZE : end] for end in range(SIZE, len(waiting) + 1, SIZE)]
    return grouped, new_groups


def _is_current(place: Place, opinions: Mapping[int, Opinion]) -> bool:
    opinion = None if place.rater_id is None else opinions.get(place.rater_id)
    return opinion is not None and opinion.half_stars == place.half_stars


def _gap(place: Place) -> Place:
    return place if place.rater_id is None else Place(None, None, None, place.group)


def _broken_groups(places: Iterable[Place]) -> set[UUID | None]:
    return {place.group for place in places if place.rater_id is None}
