import pytest

from movies.models import Rating
from tests.api.client import Api, ids
from tests.support.sample import ALIEN, ALIENS, EMPIRE, MATRIX, STAR_WARS, TOY_STORY

LISTS = [
    "movies/?",
    "movies/260/similar/?",
    "similar/?like=260,1214&unlike=1&",
    "me/recommendations/?",
    "me/recommendations/?spread=true&",
    "me/recommendations/?method=binary&",
]


def test_search_forgives_a_typo(visitor):
    first = visitor.get("movies/?q=the matriks")["results"][0]
    assert (first["id"], first["title"], first["year"]) == (MATRIX, "The Matrix", 1999)


def test_browsing_sorts_and_counts(visitor):
    page = visitor.get("movies/?sort=oldest&n=50")
    years = [film["year"] for film in page["results"]]
    assert (page["count"], len(years)) == (300, 50) and years == sorted(years)
    assert "Horror" in visitor.get("genres/")["genres"]


def test_a_film_has_the_crowd_s_figures_and_the_member_s_own(visitor, fan):
    film = visitor.get("movies/movielens:260/")
    assert (film["id"], film["ids"], film["me"]) == (STAR_WARS, {"movielens": "260"}, None)
    count = Rating.objects.filter(movie=STAR_WARS, rater__user=None).count()
    assert film["ratings"]["count"] == sum(film["ratings"]["spread"]) == count
    fan.put("me/marks/seen/260/")
    own = fan.get("movies/260/")["me"]
    assert (own["stars"], own["marks"]) == (5, ["seen"]) and 0.5 <= own["predicted_stars"] <= 5


@pytest.mark.parametrize("start", LISTS)
def test_every_list_pages_on_without_repeats(fan, start):
    page = fan.get(f"{start}n=7")
    assert page["next"].startswith("http://testserver/api/v1/")
    assert ids(page) + ids(fan.get(page["next"])) == ids(fan.get(f"{start}n=14"))
    assert fan.get(f"{start}n=1000")["next"] is None


@pytest.mark.parametrize("start", LISTS)
def test_every_list_filters_before_the_cut(fan, start):
    filters = "genre=comedy,Drama&without_genre=Action&year_from=1990&year_to=1999&n=8"
    page = fan.get(start + filters)
    assert len(page["results"]) == 8
    for film in (each.get("movie", each) for each in page["results"]):
        assert {"Comedy", "Drama"} & set(film["genres"]) and "Action" not in film["genres"]
        assert 1990 <= film["year"] <= 1999
    first, *rest = ids(page)
    assert ids(fan.get(f"{start}{filters}&exclude={first}"))[0] in rest
    shelf = fan.post("collections/", {"name": "Shelf", "movies": rest[-2:]})
    assert set(ids(fan.get(f"{start}collection={shelf['id']}"))) == set(rest[-2:])
    famous, obscure = (ids(fan.get(f"{start}fame={fame}")) for fame in ("famous", "obscure"))
    assert famous and obscure and not set(famous) & set(obscure)


def test_a_basket_says_which_film_each_result_comes_from(visitor):
    answer = visitor.get(f"similar/?like={STAR_WARS}&like={ALIEN}&unlike={TOY_STORY}&parts=true")
    source = {each["movie"]["id"]: each["because"][0]["movie"]["id"] for each in answer["results"]}
    assert (source[EMPIRE], source[ALIENS]) == (STAR_WARS, ALIEN)
    assert not {STAR_WARS, ALIEN, TOY_STORY} & set(source)
    for each in answer["results"]:
        assert sum(part["value"] for part in each["parts"]) == pytest.approx(
            each["score"], abs=1e-5
        )


def test_given_ratings_get_the_list_that_a_member_would_and_are_not_stored(visitor, me):
    given, before = {"260": 5, "movielens:1214": 4.5}, Rating.objects.count()
    answer = visitor.post("recommendations/?n=3&method=binary", {"ratings": given, "n": 5})
    assert (len(answer["results"]), Rating.objects.count()) == (5, before)
    me.post("me/ratings/", {"ratings": given})
    assert answer["results"] == me.get("me/recommendations/?n=5&method=binary")["results"]


def test_starters_follow_the_picks_and_do_not_come_twice(visitor):
    first = ids(visitor.get("starters/?n=6"))
    then = ids(visitor.post("starters/", {"ratings": {ALIEN: 5}, "skip": first}))
    assert (len(first), len(then)) == (6, 18) and not {*first, ALIEN} & set(then)
    assert ALIENS in then


def test_an_empty_site_answers_with_empty_lists(db):
    nothing = {"count": 0, "next": None, "results": [], "note": None, "people": [], "series": []}
    assert Api().get("movies/") == nothing
    answer = Api().post("recommendations/", {"ratings": {}})
    assert (answer["model_version"], answer["results"]) == (None, [])
