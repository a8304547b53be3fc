"""Someone's taste in figures, beside the crowd's."""

from dataclasses import asdict, dataclass

import numpy as np

from movies.services.catalogue import credit_columns, people, snapshots
from movies.services.catalogue.arrays import CatalogueFilm
from movies.services.catalogue.crowd import DAMPING, PUBLIC_FROM
from movies.services.lists import by_people
from movies.services.ratings.tastes import Taste
from movies.stars import HALF_STARS

DIFFERENCES = 6
FAVOURITE_PEOPLE = 8
# Less than this from the crowd's average is agreement.
MIN_DIFFERENCE = 0.5


@dataclass(frozen=True)
class Group:
    """Someone's ratings of one genre or decade, or of all films."""

    label: str
    count: int
    average: float
    above_crowd: float | None  # mean difference, over the films with a public average


@dataclass(frozen=True)
class FavouritePerson(Group):
    """Someone's ratings of one director's or actor's films. The label is the person's name."""

    person: int  # their id


@dataclass(frozen=True)
class CrowdDifference:
    """A film on which someone disagrees with the crowd."""

    film: CatalogueFilm
    stars: float
    crowd_average: float


@dataclass(frozen=True)
class Profile:
    overall: Group | None
    by_stars: dict[float, int]
    by_genre: list[Group]
    by_decade: list[Group]
    directors: list[FavouritePerson]
    actors: list[FavouritePerson]
    liked_more: list[CrowdDifference]
    liked_less: list[CrowdDifference]


def profile(taste: Taste) -> Profile:
    """Sum up someone's ratings, and compare them with the averages that anyone may see."""
    snapshot = snapshots.current()
    catalogue, crowd = snapshot.catalogue, snapshot.crowd
    positions = catalogue.positions(taste.ratings)
    stars = np.fromiter(taste.ratings.values(), float)[positions >= 0]
    positions = positions[positions >= 0]
    counts = crowd.counts[positions]
    public = counts >= PUBLIC_FROM
    averages = crowd.star_sums[positions] / np.maximum(1, counts)
    gaps = np.where(public, stars - averages, 0)

    def group(label: str, among: np.ndarray) -> Group:
        compared = gaps[among & public]
        above = compared.mean().item() if len(compared) else None
        return Group(label, int(among.sum()), stars[among].mean().item(), above)

    def differences(sign: int) -> list[CrowdDifference]:
        # To differ from a handful of people says less than to differ from hundreds.
        weights = sign * gaps * counts / (counts + DAMPING)
        far = np.flatnonzero(sign * gaps >= MIN_DIFFERENCE)
        return [
            CrowdDifference(catalogue.at(positions[index]), stars.item(index), averages.item(index))
            for index in far[np.argsort(-weights[far], kind="stable")[:DIFFERENCES]]
        ]

    def favourites(role: str) -> list[FavouritePerson]:
        person_ids = by_people.favourites(snapshot, taste, role)[:FAVOURITE_PEOPLE]
        name_of, credits = people.names(person_ids), credit_columns.of(snapshot)[role]
        groups = {
            id: group(name_of[id], np.isin(positions, credits.films_of(id)))
            for id in person_ids
            if id in name_of
        }
        return [FavouritePerson(**asdict(each), person=id) for id, each in groups.items()]

    sets, set_of = np.unique(catalogue.genre_set_of[positions], return_inverse=True)
    genre_sets = [catalogue.genre_sets[index] for index in sets.tolist()]
    by_genre = [
        group(name, np.array([name in genres for genres in genre_sets])[set_of])
        for name in sorted({name for genres in genre_sets for name in genres})
    ]
    decades = catalogue.years[positions] // 10 * 10
    return Profile(
        overall=group("All films", np.ones(len(stars), bool)) if len(stars) else None,
        by_stars={value / 2: int((stars == value / 2).sum()) for value in HALF_STARS},
        by_genre=sorted(by_genre, key=lambda each: -each.count),
        by_decade=[group(f"{each}s", decades == each) for each in np.unique(decades) if each],
        directors=favourites("directors"),
        actors=favourites("cast"),
        liked_more=differences(1),
        liked_less=differences(-1),
    )
