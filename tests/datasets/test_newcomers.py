import pytest

from movies.models import Movie
from movies.services.catalogue import films
from movies.services.lists import unrated_films
from movies.services.lists.queries import Query
from movies.services.ratings.tastes import Taste
from tests.support.filters import filters_of
from tests.support.sample import ALIEN, ALIENS, TOY_STORY, add_films

SPACE, CARTOON, POOR_SPACE, OLD_SPACE = range(10**9, 10**9 + 4)
HORROR_FAN, PARENT = Taste({ALIEN: 5, ALIENS: 5}), Taste({TOY_STORY: 5})


@pytest.fixture(autouse=True)
def unrated(site):
    space, cartoon = ["Horror", "Sci-Fi"], ["Adventure", "Animation", "Children", "Comedy"]
    add_films(
        {
            SPACE: "Void (2024)",
            CARTOON: "Bun (2024)",
            POOR_SPACE: "Goo (2024)",
            OLD_SPACE: "It (2019)",
        },
        {SPACE: space, CARTOON: cartoon, POOR_SPACE: space, OLD_SPACE: space},
    )
    Movie.objects.filter(pk__gte=SPACE).update(public_votes=100_000, public_score=7.5)
    Movie.objects.filter(pk=POOR_SPACE).update(public_score=3.5)
    films.changed()


def listed(taste, **query):
    return [entry.film.id for entry in unrated_films.for_you(taste, Query(**query)).entries]


def test_taste_and_public_votes_both_count():
    order = listed(HORROR_FAN)
    assert set(order[:2]) == {SPACE, OLD_SPACE} and order[2:] == [POOR_SPACE, CARTOON]
    assert listed(PARENT)[0] == CARTOON


def test_a_pick_has_its_reasons():
    entry = unrated_films.for_you(HORROR_FAN, Query()).entries[0]
    assert sum(part.value for part in entry.parts) == pytest.approx(entry.score, abs=1e-4)
    assert entry.because[0].film.id in (ALIEN, ALIENS)


def test_without_ratings_the_votes_decide():
    assert listed(Taste())[3:] == [POOR_SPACE]
    assert unrated_films.for_you(Taste(), Query()).basis == "popular"


def test_filters_marks_and_pages():
    taste = Taste({ALIEN: 5, OLD_SPACE: 4}, hidden=frozenset([SPACE]))
    assert listed(taste, filters=filters_of(genre=["Horror"])) == [POOR_SPACE]
    assert listed(PARENT, n=2) + listed(PARENT, n=2, offset=2) == listed(PARENT)
    assert unrated_films.for_you(PARENT, Query(n=3)).has_more
    assert listed(PARENT, filters=filters_of(genre=["Western"])) == []
