"""Likely twins, and making one film of two."""

import io
from datetime import UTC, datetime

import pytest
from django.core.management import CommandError, call_command
from django.utils import timezone

from movies.errors import Conflict
from movies.formats.facts import Facts
from movies.models import (
    Artwork,
    Contribution,
    DistinctPair,
    Job,
    Lookup,
    Mark,
    MemberFilm,
    MemberTally,
    MergedFilm,
    ModelVersion,
    Movie,
    Offer,
    PendingFacts,
    Person,
    Server,
)
from movies.services.catalogue import facts, films, snapshots
from movies.services.curation import merging, twins
from movies.services.datasets import fact_writes
from movies.services.imports import applying, exports, uploads
from movies.services.lists import recommending
from movies.services.lists.queries import Query
from movies.services.ratings import ratings, tastes
from movies.services.ratings.tastes import Taste
from movies.services.sharing import collections
from tests.datasets.samples import MOVIELENS, film, keys, stars
from tests.support.sample import ALIEN, ALIENS, EMPIRE, HEAT, JEDI, STAR_WARS, add_films

TWIN = 10**9
LATER_HEAT = {
    "films.csv": "id,title,year,genres,runtime,tags\nh,Heat,1996,Comedy|Romance,170,heist\n",
    "ratings.csv": "user,item,rating\nzed,h,3.5\n",
}


def on(day):
    return datetime(2020, 1, day, tzinfo=UTC)


def rate(rater, movie_id, half_stars, day):
    ratings.apply([ratings.Change(rater.pk, movie_id, half_stars, on(day))])


def pairs():
    return [(p.film.id, p.twin.id, p.reason) for p in twins.likely(snapshots.current())]


@pytest.fixture
def two_heats(load):
    """Heat of 1995 from MovieLens, and its twin from a club that has another year and genres."""
    load(MOVIELENS, folder="first")
    return load(LATER_HEAT)


def test_every_table_that_points_to_a_film_follows_it(two_heats, make_member):
    """When this fails for a new table, give the twin a row of it here."""
    ann = make_member("ann")
    applying.apply(uploads.start(ann, b"Title,Year,Stars\nHeat,1996,4.5\n", "mine.csv"))
    Mark.objects.create(rater=ann, movie_id=TWIN, kind="seen")
    ann.import_choices.create(title="Hot", movie_id=TWIN, is_the_film=True)
    collections.add_films(collections.create(ann, "Shelf"), [TWIN])
    Artwork.objects.create(movie_id=TWIN, fetched_at=timezone.now(), due_at=timezone.now())
    Server.objects.create(kind="radarr").requests.create(movie_id=TWIN)
    Server.objects.create(kind="jellyfin").items.create(key="a", movie_id=TWIN)
    Lookup.objects.create(movie_id=TWIN, due_at=on(1))
    MergedFilm.objects.create(id=77, movie_id=TWIN, title="Hot")
    Offer.objects.create(movie_id=TWIN, attributes={"kids": False})
    DistinctPair.objects.create(first_id=1, second_id=TWIN)
    DistinctPair.objects.create(first_id=TWIN, second_id=2)
    Contribution.objects.create(movie_id=TWIN, kind="watch", rater=ann, counted_at=on(1))
    facts.write({TWIN: Facts(directors=("A Director",))}, facts.Source.DATASET)
    ann.viewings.create(movie_id=TWIN, percent=100)
    films.set_genres({TWIN: ["Crime", "Drama"]})
    MemberFilm.objects.create(movie_id=TWIN, rater=ann)
    sizes = dict.fromkeys(["format", "ratings", "raters", "films", "rating_changes"], 1)
    version = ModelVersion.objects.create(**sizes)
    MemberTally.objects.create(version=version, movie_id=TWIN, half_stars=9, count=5)

    def rows(movie_id):
        return {
            str(relation): relation.model.objects.filter(**{relation.name: movie_id}).count()
            for relation in merging.relations()
        }

    of_twin, of_film = rows(TWIN), rows(HEAT)
    assert [name for name, count in of_twin.items() if not count] == []
    merging.merge(TWIN, HEAT)
    expected = {name: of_twin[name] + of_film[name] for name in of_twin}
    expected["movies.Movie_genres.movie"] -= 1  # both are Crime
    expected["movies.MergedFilm.movie"] += 1
    expected["movies.MemberFilm.movie"] -= 1  # no member added the film that stays
    assert rows(HEAT) == expected
    assert not any(rows(TWIN).values())


def test_facts_that_were_waiting_for_the_twin_reach_the_film(two_heats):
    PendingFacts.objects.create(origin="club", values={TWIN: {"language": "es"}})
    merging.merge(TWIN, HEAT)
    fact_writes.write_due(lambda done: None)
    assert Movie.objects.get(pk=HEAT).language == "es"


def test_the_film_keeps_its_facts_and_gains_the_twins(two_heats):
    Movie.objects.filter(pk=TWIN).update(title="Fuego", aliases=["HEAT", "Calor"])
    heat = merging.merge(TWIN, HEAT)
    assert (str(heat), heat.runtime, heat.tags) == ("Heat (1995)", 170, ["heist"])
    assert heat.aliases == ["Calor", "Fuego"]
    assert snapshots.current().catalogue.film(HEAT).genres == (
        "Action",
        "Comedy",
        "Crime",
        "Romance",
    )
    assert keys(heat) == {"movielens:6", "imdb:tt0113277", "club:h"}
    assert stars("club") == {("zed", "Heat"): 3.5}
    assert Job.objects.filter(kind="rebuild", state="queued").exists()


def test_each_fact_is_the_better_sources_and_casts_are_not_mixed(two_heats):
    Source = facts.Source
    quoted = Facts(cast=("A", "B"), plot="Quoted.", plot_url="https://example.org", language="en")
    facts.write({HEAT: quoted}, Source.WIKIDATA)
    facts.write({HEAT: Facts(directors=("Michael Mann",), series="")}, Source.STAFF)
    facts.write({TWIN: Facts(cast=("C", "A"), directors=("X",), series="Heat")}, Source.DATASET)
    facts.write({TWIN: Facts(plot="Our own.")}, Source.STAFF)
    facts.write({TWIN: Facts(language="fr", writers=("W",))}, Source.WIKIDATA)
    heat = merging.merge(TWIN, HEAT)
    people = {role: [p.name for p in listed] for role, listed in facts.people([HEAT])[HEAT].items()}
    assert people == {"cast": ["C", "A"], "directors": ["Michael Mann"], "writers": ["W"]}
    assert (heat.plot, heat.plot_url, heat.language, heat.series) == ("Our own.", "", "en", "")
    assert (heat.fact_sources["plot"], heat.fact_sources["runtime"]) == ("staff", "dataset:club")
    assert not Person.objects.filter(name__in=["B", "X"]).exists()


def test_of_two_ratings_the_later_stays_and_nothing_is_doubled(two_heats, make_member):
    ann, bob = make_member("ann"), make_member("bob")
    for rater, film_day, twin_day in ((ann, 1, 2), (bob, 2, 1)):
        rate(rater, HEAT, 4, film_day)
        rate(rater, TWIN, 9, twin_day)
    shelf = collections.create(ann, "Shelf")
    collections.add_films(shelf, [HEAT, TWIN])
    for movie_id, poster in ((HEAT, ""), (TWIN, "/heat.jpg")):
        Mark.objects.create(rater=ann, movie_id=movie_id, kind="seen")
        Artwork.objects.create(
            movie_id=movie_id, poster_path=poster, fetched_at=on(1), due_at=on(1)
        )
    merging.merge(TWIN, HEAT)
    assert (tastes.of(ann).ratings, tastes.of(bob).ratings) == ({HEAT: 4.5}, {HEAT: 2})
    assert stars("club") == {("zed", "Heat"): 3.5}
    assert (ann.marks.get().movie_id, shelf.movies.get().pk) == (HEAT, HEAT)
    assert Artwork.objects.get(pk=HEAT).poster_path == "/heat.jpg"


def test_undoing_an_import_brings_back_the_rating_that_gave_way(two_heats, make_member):
    ann = make_member("ann")
    rate(ann, HEAT, 4, day=1)
    batch = uploads.start(ann, b"Title,Year,Stars,Date\nHeat,1996,4.5,2021-05-05\n", "mine.csv")
    applying.apply(batch)
    merging.merge(TWIN, HEAT)
    assert tastes.of(ann).ratings == {HEAT: 4.5}
    applying.undo(batch)
    assert tastes.of(ann).ratings == {HEAT: 2}


def test_old_ids_resolve_through_a_chain_of_merges(two_heats):
    merging.merge(TWIN, HEAT)
    merging.merge(HEAT, 10)
    names = [TWIN, HEAT, "club:h", "movielens:6"]
    assert films.resolve(names, snapshots.current().catalogue) == [10] * 4
    assert films.outside_ids([10])[10]["movielens"] == "10"
    with pytest.raises(Conflict, match="nothing to merge"):
        merging.merge(10, 10)


@pytest.mark.parametrize("year", [1996, 2005])
def test_a_data_set_loaded_again_makes_no_new_twin(load, year):
    load(MOVIELENS, folder="first")
    files = {name: text.replace("1996", str(year)) for name, text in LATER_HEAT.items()}
    load(files)
    merging.merge(TWIN, HEAT)
    assert "(0 new to the catalogue)" in load(files)
    assert "(0 new" in load(f"user,title,year,rating\nyan,Heat,{year},4.5\n", folder="titles")
    assert "(0 new" in load(f"user,item,rating\nxi,{TWIN},4.5\n", "--ids", "site", folder="ours")
    assert film("club:h").pk == HEAT


@pytest.mark.parametrize("method", ["learned", "centered", "binary"])
def test_the_active_model_answers_until_the_rebuild_and_never_offers_the_twin(site, method):
    def picks():
        listing = recommending.recommend(Taste({EMPIRE: 5, ALIEN: 1}), Query(300, method=method))
        return [entry.film.id for entry in listing.entries]

    before = picks()
    merging.merge(JEDI, STAR_WARS)
    assert JEDI in before and set(picks()) == set(before) - {JEDI}


def test_which_films_are_likely_twins(load):
    listed = """id,title,imdb
a,Heat (1995),tt01
b,Solaris (1972),tt02
c,"Postman, The (Postino, Il) (1994)",
d,Zathura: A Space Adventure (2005),
e,Crash (2004),
f,Crash (2005),
g,Emma (1996),tt03
h,Emma (1996),tt04
"""
    load({"films.csv": listed})
    add_films({1: "Heat (1995)", 2: "Solaris (2002)", 3: "Il Postino (1995)", 4: "Zathura (2005)"})
    assert pairs() == [
        (1, film("club:a").pk, "Same title and year"),
        (3, film("club:c").pk, "Same title, a year apart"),
        (4, film("club:d").pk, "Same year and title, but for a subtitle"),
    ]


def test_looser_likenesses_are_not_joined_but_listed_after_the_sure_ones(load):
    first = """id,title,year,genres
a,Workers Crossing the Old Bridge,1931,Documentary
b,Melancolia,1983,Drama
c,A Week by the River,1936,Drama
d,Kestrel,2017,Comedy
e,Night Patrol 2,1990,Action
f,Silver Lake,2001,Horror
g,Echo,2005,Drama
h,Echo,2005,Comedy
i,Red Harbour,2010,Crime
j,Red Harbour Nights,2010,Crime
"""
    second = """id,title,year,genres
a,Employees Crossing the Old Bridge,1931,Documentary
b,Melancholia,1983,Drama
c,A Week by the River,1946,Drama
d,The Brothers Kestrel,2017,Comedy
e,Night Patrol 3,1990,Action
f,Silver Lake Stories,2001,Romance
"""
    load({"films.csv": first}, folder="first")
    assert "listed twice" not in load({"films.csv": second})
    listed = [(p.film.title, p.twin.title, p.reason) for p in twins.likely(snapshots.current())]
    similar = "Similar titles, at most a year apart"
    assert listed == [
        ("A Week by the River", "A Week by the River", "Same title, some years apart"),
        ("Workers Crossing the Old Bridge", "Employees Crossing the Old Bridge", similar),
        ("Melancolia", "Melancholia", similar),
        ("Kestrel", "The Brothers Kestrel", similar),
        ("Echo", "Echo", "Same title and year, but one source lists both"),
    ]


def test_an_import_says_that_there_are_twins(two_heats):
    assert "1 film listed twice, such as" in two_heats


def test_the_command_lists_and_merges(two_heats):
    def run(*arguments):
        call_command("merge_films", *arguments, stdout=(out := io.StringIO()))
        return out.getvalue()

    assert "Same title, a year apart" in run("--list")
    assert "into Heat (1995)" in run("club:h", "--into", "imdb:tt0113277")
    assert "No two films" in run("--list")
    with pytest.raises(CommandError, match="nothing to merge"):
        run(str(TWIN), "--into", str(HEAT))


def test_staff_merge_in_the_admin_and_a_second_press_does_no_harm(two_heats, admin_client):
    pair = f"{HEAT},{TWIN}"
    assert "Heat (1996)" in admin_client.get("/admin/movies/movie/twins/").text
    asking = admin_client.post(
        "/admin/movies/movie/twins/", {"merge": 1, "pair": pair}, follow=True
    )
    assert "cannot be undone" in asking.text and Movie.objects.filter(pk=TWIN).exists()
    for _ in range(2):
        done = admin_client.post("/admin/movies/movie/merge/", {"keep-1": pair}, follow=True)
        assert "No two films look like twins" in done.text and 'class="error"' not in done.text
    moved = admin_client.get(f"/admin/movies/movie/{TWIN}/change/")
    assert moved.url == f"/admin/movies/movie/{HEAT}/change/"


def test_a_pair_that_is_ruled_out_leaves_the_list(two_heats, admin_client):
    admin_client.post("/admin/movies/movie/twins/", {"pair": f"{TWIN},{HEAT}"})
    assert pairs() == [] and Movie.objects.filter(title="Heat").count() == 2


def test_any_two_films_can_be_selected_for_merging(site, admin_client):
    chosen = {"action": "merge", "_selected_action": [ALIEN, ALIENS]}
    page = admin_client.post("/admin/movies/movie/", chosen, follow=True).text
    assert "Alien (1979)" in page and "Aliens (1986)" in page and "Merge 1 pair" in page


def test_staff_without_the_permissions_can_only_look(two_heats, client, make_member):
    client.force_login(make_member("helper", is_staff=True).user)
    assert "Heat (1996)" in client.get("/admin/movies/movie/twins/").text
    pair = f"{HEAT},{TWIN}"
    assert client.post("/admin/movies/movie/merge/", {"keep-1": pair}).status_code == 403
    assert client.post("/admin/movies/movie/twins/", {"pair": pair}).status_code == 403
    body = {"twin": TWIN, "into": HEAT}
    assert client.post("/api/v1/twins/merge/", body, "application/json").status_code == 403


def test_the_twins_addresses_go_on_working(two_heats, client, make_member):
    ann = make_member("ann")
    client.force_login(ann.user)
    merging.merge(TWIN, HEAT)
    assert client.get(f"/films/{TWIN}/?method=binary").url == f"/films/{HEAT}/?method=binary"
    client.post(f"/films/{TWIN}/rate/", {"stars": 4})
    assert tastes.of(ann).ratings == {HEAT: 4}
    assert client.get(f"/api/v1/movies/{TWIN}/").json()["id"] == HEAT


def test_a_visitors_rating_follows_the_merge(two_heats, client):
    client.post(f"/films/{TWIN}/rate/", {"stars": 4})
    merging.merge(TWIN, HEAT)
    assert "Heat" in client.get("/ratings/").text


def test_the_staff_api_lists_merges_and_rules_out(two_heats, admin_client):
    def post(path, **body):
        return admin_client.post(f"/api/v1/twins/{path}/", body, "application/json")

    (pair,) = admin_client.get("/api/v1/twins/").json()["results"]
    assert {pair["film"]["id"], pair["twin"]["id"]} == {HEAT, TWIN}
    assert post("rule-out", film=HEAT, twin=TWIN).status_code == 204
    assert admin_client.get("/api/v1/twins/").json()["count"] == 0
    assert post("merge", twin="club:h", into=HEAT).json()["genres"] == [
        "Action",
        "Comedy",
        "Crime",
        "Romance",
    ]
    assert post("merge", twin=TWIN, into=HEAT).status_code == 409
    assert not DistinctPair.objects.exists()


def test_an_export_from_before_the_merge_rates_the_film(load, make_member):
    load(MOVIELENS, folder="first")
    add_films({TWIN: "Fuego (2005)"})
    ann, bob = make_member("ann"), make_member("bob")
    rate(ann, TWIN, 9, day=1)
    exported = exports.export(ann, "json")
    merging.merge(TWIN, HEAT)
    applying.apply(uploads.start(bob, exported.data, exported.filename))
    assert tastes.of(bob).ratings == {HEAT: 4.5}
