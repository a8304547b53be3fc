import pytest

import recommender
from movies.errors import InvalidInput, NotFound
from movies.models import ExternalId, Rater
from movies.services.catalogue import films, snapshots
from movies.services.lists import recommending
from movies.services.lists.queries import Query
from movies.services.ratings import marks, raters, ratings, tastes
from movies.services.ratings.tastes import Taste
from tests.support.filters import filters_of
from tests.support.sample import ALIEN, ALIENS, EMPIRE, HEAT, STAR_WARS, TOY_STORY, add_films

TASTE = Taste({STAR_WARS: 5, ALIEN: 4.5, HEAT: 4, TOY_STORY: 1.5})
every_method = pytest.mark.parametrize("method", recommender.METHODS)


def ids(listing):
    return [entry.film.id for entry in listing.entries]


def test_a_rating_counts_in_the_very_next_list(member):
    assert recommending.recommend(tastes.of(member), Query()).basis == "popular"
    ratings.rate(member, STAR_WARS, 5)
    listing = recommending.recommend(tastes.of(member), Query())
    assert listing.basis == "personal"
    assert EMPIRE in ids(listing) and STAR_WARS not in ids(listing)
    assert listing.entries[0].because[0].film.id == STAR_WARS


@every_method
def test_parts_add_up_to_the_score(site, method):
    query = Query(method=method)
    for listing in (
        recommending.recommend(TASTE, query),
        recommending.similar([ALIEN, HEAT], query, unlike=[TOY_STORY]),
        recommending.predict(TASTE, [EMPIRE, ALIENS], method),
        recommending.rank(TASTE, [EMPIRE, ALIENS], query),
    ):
        assert listing.entries
        for entry in listing.entries:
            assert sum(term.value for term in entry.parts) == pytest.approx(entry.score, abs=1e-4)


@every_method
def test_pages_are_slices_of_one_list(site, method):
    whole = ids(recommending.recommend(TASTE, Query(90, method=method, spread=True)))
    pages = [Query(18, offset, method, spread=True) for offset in range(0, 90, 18)]
    assert [id for page in pages for id in ids(recommending.recommend(TASTE, page))] == whole
    assert len(set(whole)) == 90


@every_method
def test_filters_apply_before_the_cut(site, method):
    filters = filters_of(genre=["horror"], without_genre=["Comedy"], year_from=1970, year_to=1999)
    everything = recommending.recommend(TASTE, Query(300, method=method)).entries
    wanted = [
        entry.film.id
        for entry in everything
        if "Horror" in entry.film.genres
        and "Comedy" not in entry.film.genres
        and 1970 <= entry.film.year <= 1999
    ]
    found = ids(recommending.recommend(TASTE, Query(5, method=method, filters=filters)))
    assert found == wanted[:5] and len(found) == 5


@pytest.mark.parametrize("kind", ["seen", "hidden"])
def test_seen_and_hidden_films_stay_out_until_undone(member, kind):
    ratings.rate(member, STAR_WARS, 5)
    marks.add(member, EMPIRE, kind)
    assert EMPIRE not in ids(recommending.recommend(tastes.of(member), Query(300)))
    marks.remove(member, EMPIRE, kind)
    assert EMPIRE in ids(recommending.recommend(tastes.of(member), Query()))


def test_a_film_added_since_the_build_has_neighbours_and_can_be_reached(site):
    add_films({9001: "Alien: Covenant (2017)"}, {9001: ["Horror", "Sci-Fi"]})
    assert ALIEN in ids(recommending.similar([9001], Query()))
    recent = Query(filters=filters_of(year_from=2017))
    assert ids(recommending.recommend(TASTE, recent)) == [9001]
    assert 0.5 <= recommending.predict(TASTE, [9001]).entries[0].stars <= 5


@every_method
def test_a_deleted_film_leaves_every_list_at_once(site, method):
    films.delete([EMPIRE])
    assert EMPIRE not in ids(recommending.recommend(TASTE, Query(300, method=method)))
    assert len(recommending.similar([STAR_WARS], Query(method=method)).entries) == 10


def test_an_empty_site_answers_with_empty_lists(db):
    assert recommending.recommend(Taste(), Query()).entries == []
    assert recommending.similar([], Query()).entries == []


def test_films_are_named_by_id_or_by_key(site):
    ExternalId.objects.create(movie_id=ALIEN, source="shop", key="M1")
    catalogue = snapshots.current().catalogue
    assert films.resolve([260, "M1", "shop:M1", "movielens:6"], catalogue) == [260, ALIEN, ALIEN, 6]
    ExternalId.objects.create(movie_id=HEAT, source="club", key="M1")
    with pytest.raises(InvalidInput, match="club:M1 or shop:M1"):
        films.resolve(["M1"], catalogue)
    with pytest.raises(NotFound, match="M2"):
        films.resolve(["M2"], catalogue)


def test_a_member_named_like_a_data_set_user_is_told_apart(site, make_member):
    theirs = Rater.objects.get(key="320", user=None)
    assert raters.find("320") == theirs
    member = make_member("320")
    with pytest.raises(InvalidInput, match="sample:320 or member:320"):
        raters.find("320")
    assert (raters.find("dataset:320"), raters.find("member:320")) == (theirs, member)
