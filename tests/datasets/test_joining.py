import pytest
from django.core.management import CommandError

from movies.models import Dataset, ExternalId, Mark, Movie, Rater, Rating
from movies.services.datasets import storing
from movies.services.ratings import ratings
from tests.datasets.samples import (
    MOVIELENS,
    MOVIELENS_RATINGS,
    MOVIES,
    RATINGS,
    film,
    keys,
    run,
    stars,
    u_item,
)

HEADER = "userId,movieId,rating,timestamp\n"


@pytest.fixture
def demo(load):
    """Like the demo data: MovieLens ids and no others."""
    load({"movies.csv": MOVIES, "ratings.csv": RATINGS}, "--name", "demo", folder="first")


def names():
    return set(Dataset.objects.values_list("name", flat=True))


@pytest.mark.parametrize("layout", ["as published", "converted to CSV"])
def test_the_100k_ids_are_its_own(demo, load, layout):
    listed = [
        (1, "Toy Story (1995)", []),
        (2, "GoldenEye (1995)", []),
        (6, "Shanghai Triad (1995)", []),
    ]
    files = {"u.item": u_item(*listed), "u.data": "9\t2\t3\t881250949\n9\t6\t4\t881250949\n"}
    if layout != "as published":
        movies = "movieId,title\n" + "".join(f"{id},{title}\n" for id, title, _ in listed)
        files = {"movies.csv": movies, "ratings.csv": HEADER + "9,2,3,0\n9,6,4,0\n"}
    load(files)
    assert stars("club") == {("9", "GoldenEye"): 3, ("9", "Shanghai Triad"): 4}
    assert [film(f"club:{key}").pk for key in (1, 2, 6)] == [1, 10, 10**9]
    assert stars("demo") == MOVIELENS_RATINGS


def test_movielens_after_the_100k_set_does_not_trust_the_film_ids(load):
    load(
        {"u.item": u_item((2, "GoldenEye (1995)", [])), "u.data": "9\t2\t3\t0\n"}, folder="ml-100k"
    )
    load(MOVIELENS)
    assert stars("club") == MOVIELENS_RATINGS
    assert film("movielens:10").pk == 2


@pytest.mark.parametrize("name", ["ml-latest-small", "ml-20m", "ml-25m", "ml-32m", "renamed"])
def test_a_later_release_replaces_the_demos_raters_and_no_member(demo, load, make_member, name):
    member = make_member("ann")
    ratings.rate(member, 6, 3)
    said = load(MOVIELENS | {"ratings.csv": HEADER + "1,10,2.0,0\n"}, folder=name)
    assert "Replaced the demo's 3 raters" in said
    assert stars() == {(member.key, "Heat"): 3, ("1", "GoldenEye"): 2}
    assert (names(), Rating.objects.count(), Rater.objects.count()) == ({name, "members"}, 2, 2)
    assert Movie.objects.count() == 6 and film("imdb:tt0133093").pk == 2571


@pytest.mark.parametrize(
    ("folder", "files"),
    [
        ("ml-1m", {"movies.dat": "1::Toy Story (1995)::\n", "ratings.dat": "1::1::5::978300760\n"}),
        ("ml-32m", {"movies.csv": MOVIES}),
        ("club", {"movies.csv": MOVIES, "ratings.csv": RATINGS}),
    ],
)
def test_other_sets_leave_the_demo(demo, load, folder, files):
    load(files, folder=folder)
    assert stars("demo") == MOVIELENS_RATINGS
    assert Movie.objects.count() == 6


def test_ids_come_before_titles(load):
    load(MOVIELENS, folder="first")
    others = (
        "id,title,year,imdb,tmdb\n"
        "a,Spielzeuggeschichte,1995,tt0114709,\n"
        "b,Matrix,1999,,603\n"
        "c,Heat,1995,tt0000077,\n"
        "d,Jumanji 2,1995,tt0000078,8844\n"
        "e,GOLDENEYE,1995,,\n"
        "f,Le Fabuleux Destin d'Amelie Poulain,2001,,\n"
        "g,Heat,1986,,\n"
        "h,Heat,,,\n"
    )
    load({"films.csv": others})
    found = {key: film(f"club:{key}").pk for key in "abcdefgh"}
    assert {key: id for key, id in found.items() if id < 10**9} == {
        "a": 1,
        "b": 2571,
        "e": 10,
        "f": 4973,
    }
    assert len(set(found.values())) == 8
    assert Movie.objects.get(pk=1).title == "Toy Story"
    assert keys(found["d"]) == {"club:d", "imdb:tt0000078"}


def test_one_title_and_year_twice_joins_nothing(demo, load):
    said = load({"films.csv": "id,title\na,Heat (1995)\nb,Heat (1995)\n"})
    assert 6 not in (film("club:a").pk, film("club:b").pk)
    assert "Added 2 films as new" in said
    load({"films.csv": "id,title\nz,Heat (1995)\n"}, folder="third")
    assert Movie.objects.filter(title="Heat").count() == 4


@pytest.mark.parametrize(
    ("listed", "rated"),
    [
        ("Solaris (1972)", "Solaris"),
        ("GoldenEye (1995)", "GoldenEye"),
        ("Il Gioco (1996)", "Jumanji"),
    ],
)
def test_a_shared_id_is_followed_through_a_new_title_but_not_to_another_film(
    demo, load, listed, rated
):
    movies = MOVIES.replace("Jumanji (1995)", listed)
    load({"movies.csv": movies, "ratings.csv": HEADER + "1,2,5.0,0\n"})
    assert stars("club") == {("1", rated): 5}


def test_two_ids_of_one_film_give_one_rating(load):
    films = "id,title,imdb\na,Heat (1995),tt0113277\nb,Heat (1995),tt0113277\n"
    load({"films.csv": films, "ratings.csv": "user,item,rating\nu,a,2\nu,b,4.5\n"})
    assert stars() == {("u", "Heat"): 4.5}
    assert Movie.objects.count() == 1


@pytest.mark.parametrize(
    ("ids", "title"), [("site", "Jumanji"), ("movielens", "Jumanji"), ("own", "Film 2")]
)
def test_bare_numbers_that_this_site_uses_too_need_an_answer(demo, load, ids, title):
    with pytest.raises(CommandError, match=r"here 2 is “Jumanji”.*--ids"):
        load(HEADER + "1,2,5.0,0\n")
    load(HEADER + "1,2,5.0,0\n", "--ids", ids)
    assert stars("club") == {("1", title): 5}


def test_numbers_that_run_through_this_sites_gaps_are_the_data_sets_own(demo, load):
    known = Movie.objects.count()
    Movie.objects.bulk_create(Movie(id=id, title="Old") for id in (901, 902, 904))
    load("user,item,rating\n" + "".join(f"1,{id},4.5\n" for id in range(901, 905)))
    assert stars("club") == {("1", f"Film {id}"): 4.5 for id in range(901, 905)}
    assert Movie.objects.count() == known + 7


def test_importing_again_changes_nothing(load):
    load(MOVIELENS)
    films = list(Movie.objects.order_by("pk").values()), ExternalId.objects.count()
    assert "(0 new to the catalogue)" in load(MOVIELENS)
    assert (list(Movie.objects.order_by("pk").values()), ExternalId.objects.count()) == films
    assert stars() == MOVIELENS_RATINGS and Rating.objects.count() == 5


def test_another_set_of_the_same_name_replaces_it_only_on_request(load):
    load("user,movie,rating\na,A,4.5\n", folder="2023/club")
    with pytest.raises(CommandError, match="--replace"):
        load("user,movie,rating\nb,A,2.5\na,A,5\n", folder="2024/club")
    assert stars() == {("a", "A"): 4.5}
    load("user,movie,rating\nb,A,2.5\na,A,5\n", "--replace", folder="2024/club")
    assert stars() == {("b", "A"): 2.5, ("a", "A"): 5}


def test_a_services_ids_are_its_own_even_where_they_are_movielens_ids_too(demo, load):
    load(MOVIELENS, "--name", "service")
    assert film("service:2571").pk == 2571
    assert stars("service") == stars("demo") == MOVIELENS_RATINGS


def test_a_services_ratings_are_never_replaced_unasked(load):
    load("user,movie,rating\na,A,4.5\n", "--name", "service")
    with pytest.raises(CommandError, match="--replace"):
        load("user,movie,rating\na,A,4.5\n", "--name", "service")


def test_the_same_ids_for_other_films_need_another_name(load):
    load({"films.csv": "id,title\nx,Heat (1995)\n"})
    with pytest.raises(CommandError, match="as other films"):
        load({"films.csv": "id,title\nx,Casino (1995)\n"})


def test_a_film_deleted_meanwhile_stops_the_import(demo, load, monkeypatch):
    def store(*arguments, store=storing.store):
        Movie.objects.filter(pk=6).delete()
        return store(*arguments)

    monkeypatch.setattr(storing, "store", store)
    with pytest.raises(CommandError, match="changed during the import"):
        load(MOVIELENS | {"ratings.csv": HEADER + "1,6,2.0,0\n"})
    assert stars() == MOVIELENS_RATINGS


def test_list_and_remove(demo, load, make_member):
    member = make_member("ann")
    ratings.rate(member, 1, 3)
    load("user,movie,rating\na,A,4.5\n")
    listed = [line.split()[:3] for line in run("--list").splitlines()[1:]]
    assert listed == [["club", "1", "1"], ["demo", "3", "5"]]
    assert "Removed demo and its 5 ratings" in run("--remove", "demo")
    assert stars() == {(member.key, "Toy Story"): 3, ("a", "A"): 4.5}
    assert (Rating.objects.count(), Movie.objects.count()) == (2, 7)
    for name, cause in (("demo", "There are: club"), ("members", "with their accounts")):
        with pytest.raises(CommandError, match=cause):
            run("--remove", name)


def test_removing_with_films_keeps_those_that_anything_uses(demo, load, make_member):
    member = make_member("ann")
    ratings.rate(member, 1, 3)
    Mark.objects.create(rater=member, movie_id=2, kind="watchlist")
    load({"films.csv": "id,title\nx,Heat (1995)\n"})
    assert "Deleted 3 films" in run("--remove", "demo", "--with-films")
    assert sorted(Movie.objects.values_list("pk", flat=True)) == [1, 2, 6]


SPELLINGS = """user,title,year,rating
a,The Matrix,1999,4.5
b,"MATRIX, THE",1999,4
c,Amélie,2001,3
d,amelie,2001,2
e,Paprika,2006,5
f,paprika,2006,1
"""


def test_spellings_of_one_title_are_one_film(demo, load):
    assert "3 films (1 new to the catalogue)" in load(SPELLINGS)
    assert {title for _, title in stars("club")} == {"The Matrix", "Amelie", "Paprika"}
    assert "(0 new to the catalogue)" in load(SPELLINGS + "g,Matrix,1999,3\nh,PAPRIKA,2006,3\n")


def test_a_renumbered_movielens_film_joins_by_a_long_title_but_not_a_short_one(load):
    load({"movies.csv": MOVIES + "7502,Band of Brothers (2001),War\n838,Emma (1996),Drama\n"})
    later = MOVIES + "170705,Band of Brothers (2001),War\n26958,Emma (1996),Drama\n"
    load({"movies.csv": later}, folder="later")
    assert (film("movielens:170705").pk, film("movielens:26958").pk) == (7502, 10**9)


@pytest.mark.parametrize("files", [MOVIELENS, {"ratings.csv": "user,item,rating\na,A,4.5\n"}])
def test_the_same_ratings_under_another_name_replace_the_first_only_on_request(load, files):
    load(files, folder="zipped")
    before = stars()
    with pytest.raises(CommandError, match=r"here already, as “zipped”.*--replace"):
        load(files, folder="loose")
    load(files, "--replace", folder="loose")
    assert stars() == before and names() == {"loose"}


def test_the_same_user_ids_with_other_ratings_are_other_people(load):
    load(MOVIELENS, folder="one")
    load(MOVIELENS | {"ratings.csv": HEADER + "1,1,4.0,0\n1,6,3.5,0\n2,2,1.0,0\n"}, folder="two")
    assert names() == {"one", "two"}


def test_imax_is_a_tag_and_not_a_genre(load):
    load(MOVIELENS | {"movies.csv": MOVIES.replace("Adventure|Animation", "IMAX|Animation")})
    toy_story = film("movielens:1")
    assert [genre.name for genre in toy_story.genres.all()] == ["Animation", "Children"]
    assert toy_story.tags == ["pixar", "fun", "imax"]
