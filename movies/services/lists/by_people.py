"""A person's films, ranked for someone, and the people whose films someone likes."""

from dataclasses import dataclass, replace

import numpy as np

from movies.formats.facts import ROLES
from movies.models import Person
from movies.services.base.inputs import check_choice
from movies.services.catalogue import credit_columns, people, snapshots
from movies.services.catalogue.snapshots import Snapshot
from movies.services.lists import recommending
from movies.services.lists.listings import Entry, Listing
from movies.services.lists.queries import Query
from movies.services.ratings.tastes import Taste
from movies.stars import LIKED

# A favourite has made this many films that were liked, and averages at least these stars.
LEAST_LIKED, LEAST_AVERAGE = 2, 3.5
# Favourites are ordered by their average, drawn towards middling stars by a few imaginary ratings.
MIDDLING, DAMPING = 3, 3
# A row is made for one of the first few favourite directors, if enough of their films are left.
DIRECTORS_TRIED, LEAST_IN_ROW = 10, 2


@dataclass(frozen=True)
class Filmography:
    person: Person
    films_by_role: dict[str, int]  # how many there are, whatever the filters
    listing: Listing
    count: int  # of the films that pass the filters


def filmography(taste: Taste, person_id: int, query: Query, role: str = "") -> Filmography:
    """Return a person's films in one role or in all, with the best for this taste first.

    Films that are rated, seen or hidden come last, in order of their stars and with no score.
    """
    snapshot, person = snapshots.current(), people.get(person_id)
    catalogue, by_role = snapshot.catalogue, people.films_by_role(person)
    roles = [check_choice("role", role, ROLES)] if role else ROLES
    own = {movie_id for each in roles for movie_id in by_role.get(each, ())}
    passing = catalogue.ids[query.filters.within(own).allowed(snapshot)].tolist()
    unseen = [movie_id for movie_id in passing if movie_id not in taste.dealt_with]
    seen = [movie_id for movie_id in passing if movie_id in taste.dealt_with]
    seen.sort(key=lambda movie_id: -taste.ratings.get(movie_id, 0))
    ranked = recommending.rank(taste, unseen, query, snapshot)
    seen_on_page = [*unseen, *seen][max(query.offset, len(unseen)) : query.end]
    unscored = [Entry(film, None, None, None, catalogue) for film in catalogue.films(seen_on_page)]
    listing = replace(ranked, entries=ranked.entries + unscored, has_more=len(passing) > query.end)
    counts = {each: len(movie_ids) for each, movie_ids in by_role.items()}
    return Filmography(person, counts, listing, len(passing))


def favourites(snapshot: Snapshot, taste: Taste, role: str) -> list[int]:
    """Return the ids of the people whose films in this role the taste likes, the best first."""
    credits = credit_columns.of(snapshot)[role]
    given = taste.ratings
    stars_at = snapshot.catalogue.by_position(given, list(given.values()), np.float32(0))
    stars = stars_at[credits.positions]
    is_rated = stars > 0
    person_ids, person = np.unique(credits.person_ids[is_rated], return_inverse=True)
    rated, total = np.bincount(person), np.bincount(person, stars[is_rated])
    liked = np.bincount(person, stars[is_rated] >= LIKED)
    qualifies = (liked >= LEAST_LIKED) & (total >= LEAST_AVERAGE * rated)
    damped = (total + DAMPING * MIDDLING) / (rated + DAMPING)
    return person_ids[qualifies][np.argsort(-damped[qualifies], kind="stable")].tolist()


def favourite_directors_films(taste: Taste, query: Query) -> tuple[Person, Listing] | None:
    """Return a favourite director and those of their films that are still to be seen."""
    snapshot = snapshots.current()
    directors = favourites(snapshot, taste, "directors")[:DIRECTORS_TRIED]
    if not directors:
        return None
    allowed = query.filters.without(taste.dealt_with).allowed(snapshot)
    for person_id in directors:
        positions = credit_columns.of(snapshot)["directors"].films_of(person_id)
        unseen = snapshot.catalogue.ids[positions[allowed[positions]]].tolist()
        if len(unseen) >= LEAST_IN_ROW:
            return people.get(person_id), recommending.rank(taste, unseen, query, snapshot)
    return None
