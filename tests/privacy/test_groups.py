"""The rule of five for one film, without a database."""

import random
from collections import defaultdict
from itertools import pairwise

import pytest

from movies.services.ratings.groups import Opinion, Place, regroup


class Film:
    """Plays the site: it keeps members' stars, and tells which of them count after a rebuild."""

    def __init__(self):
        self.stars, self.places, self.volunteers = {}, [], set()

    def rate(self, raters, half_stars):
        self.stars |= dict.fromkeys(raters, half_stars)

    def delete_account(self, rater):
        self.stars.pop(rater, None)
        self.places = [
            Place(None, None, None, place.group, erased=True) if place.rater_id == rater else place
            for place in self.places
        ]

    def rebuild(self):
        opinions = {rater: Opinion(value, None) for rater, value in self.stars.items()}
        self.places = regroup(self.places, opinions, self.volunteers)
        return {rater: value for group in self.whole_groups() for rater, value in group} | {
            place.rater_id: place.half_stars
            for place in self.places
            if place.group is None and place.rater_id in self.volunteers
        }

    def whole_groups(self):
        groups = defaultdict(set)
        for place in self.places:
            if place.group:
                groups[place.group].add((place.rater_id, place.half_stars))
        return [frozenset(group) for group in groups.values() if (None, None) not in group]


def stars(raters, half_stars):
    return dict.fromkeys(raters, half_stars)


@pytest.fixture
def film():
    """Members 1 to 10 gave it 4, and count."""
    film = Film()
    film.rate(range(1, 11), 4)
    assert film.rebuild() == stars(range(1, 11), 4)
    return film


@pytest.mark.parametrize(("raters", "counted"), [(1, 0), (4, 0), (5, 5), (9, 5), (10, 10)])
def test_the_oldest_ratings_count_in_whole_fives(raters, counted):
    film = Film()
    film.rate(range(1, raters + 1), 7)
    assert film.rebuild() == stars(range(1, counted + 1), 7)


def test_changes_wait_for_five_changes_however_many_newcomers_there_are(film):
    film.rate([1, 2, 3, 6], 9)
    film.rate(range(11, 17), 2)
    assert film.rebuild() == stars(range(1, 11), 4) | stars(range(11, 16), 2)
    film.rate([7], 9)
    assert film.rebuild() == (
        stars([1, 2, 3, 6, 7], 9) | stars([4, 5, 8, 9, 10], 4) | stars(range(11, 16), 2)
    )


def test_a_removed_rating_counts_until_five_are_out_of_date(film):
    for rater in range(1, 5):
        del film.stars[rater]
        assert film.rebuild() == stars(range(1, 11), 4)
    del film.stars[5]
    assert film.rebuild() == stars(range(6, 11), 4)
    assert len(film.places) == 5


def test_a_deleted_account_takes_its_group_out_and_no_newcomer_fills_the_gap(film):
    film.delete_account(3)
    film.rate([11], 9)
    assert film.rebuild() == stars(range(6, 11), 4)
    film.rate(range(12, 16), 9)
    assert film.rebuild() == stars(range(6, 11), 4) | stars(range(11, 16), 9)


def test_those_left_behind_by_five_changes_return_with_five_new_values(film):
    film.rate([1, 2, 6], 9)
    del film.stars[3], film.stars[7]
    film.rate([11], 9)
    assert film.rebuild() == {}
    film.rate([12], 9)
    assert film.rebuild() == stars([4, 5, 8, 9, 10], 4) | stars([1, 2, 6, 11, 12], 9)


def test_those_left_behind_by_deletions_return_only_with_other_stars(film):
    for rater in (1, 2, 3, 6, 7):
        film.delete_account(rater)
    film.rate([4, 11, 12, 13, 14], 9)
    assert film.rebuild() == stars([4, 11, 12, 13, 14], 9)


def test_a_volunteer_counts_at_once_and_is_never_one_of_the_five():
    film = Film()
    film.volunteers.add(1)
    film.rate(range(1, 6), 8)
    assert film.rebuild() == {1: 8}
    film.rate([1], 2)
    assert film.rebuild() == {1: 2}
    film.volunteers.clear()
    assert film.rebuild() == {}
    film.rate([6], 8)
    assert film.rebuild() == {1: 2} | stars(range(2, 7), 8)


def test_after_a_merge_nobody_counts_twice(film):
    twin = Film()
    twin.rate([1, 11, 12, 13, 14], 9)
    twin.rebuild()
    film.places += twin.places
    film.stars = twin.stars | film.stars
    assert film.rebuild() == stars(range(1, 11), 4)


@pytest.mark.parametrize("seed", range(20))
def test_every_step_mixes_five_members_whatever_they_do(seed):
    rng, film, history, ever_counted = random.Random(seed), Film(), [], set()
    members, groups_seen, closed = list(range(1, 21)), set(), set()
    # Each rating gets a value of its own, so that it can be told from every other.
    for step in range(100, 300):
        place = rng.randrange(len(members))
        action = rng.choices(["rate", "remove", "leave"], [12, 2, 1])[0]
        if action == "rate":
            film.rate([members[place]], step)
        elif action == "remove":
            film.stars.pop(members[place], None)
        else:
            for group in film.whole_groups():
                if members[place] in dict(group):
                    closed |= group
            film.delete_account(members[place])
            members[place] = step
        counted = film.rebuild()
        assert film.rebuild() == counted
        assert counted.keys() <= set(members) and len(counted) % 5 == 0
        assert closed.isdisjoint(counted.items())
        for group in set(film.whole_groups()) - groups_seen:
            assert len(group - ever_counted) >= 5
            groups_seen.add(group)
        ever_counted |= counted.items()
        history.append(frozenset(counted.items()))
    assert len(groups_seen) >= 5
    for earlier, later in pairwise(history):
        for difference in (earlier - later, later - earlier):
            assert not 0 < len(difference) < 5
