import gzip
import io
from datetime import UTC, datetime

import openpyxl
import pytest
from django.core.management import CommandError

from movies.formats.datasets import limits
from movies.models import Dataset, Movie, Rating
from movies.services.catalogue import films, snapshots
from movies.services.ratings import raters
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
    write,
    zipped,
)

pytestmark = pytest.mark.django_db


def genres(movie):
    return [genre.name for genre in movie.genres.all()]


def test_the_demo_keeps_its_film_and_user_ids():
    assert "100,004 ratings by 671 raters, 9,066 films" in run("demo")
    assert str(Movie.objects.get(pk=260)) == "Star Wars: Episode IV - A New Hope (1977)"
    assert film("movielens:260").pk == 260
    assert raters.find("320").dataset.name == "demo"
    assert Rating.objects.count() == 100_004


def test_a_movielens_folder_brings_films_links_tags_and_dates(load):
    load(MOVIELENS)
    assert stars() == MOVIELENS_RATINGS
    toy_story, matrix = Movie.objects.get(pk=1), Movie.objects.get(pk=2571)
    assert keys(toy_story) == {"movielens:1", "imdb:tt0114709", "tmdb:862"}
    assert keys(6) == {"movielens:6", "imdb:tt0113277"}
    assert (toy_story.tags, matrix.tags) == (["pixar", "fun"], ['what is "real", anyway'])
    assert (genres(toy_story), genres(matrix)) == (["Adventure", "Animation", "Children"], [])
    assert Movie.objects.get(pk=4973).aliases == ["Le Fabuleux destin d'Amélie Poulain"]
    assert Rating.objects.get(movie=2571).rated_at == datetime.fromtimestamp(1200000000, UTC)


@pytest.mark.parametrize(
    ("files", "path"),
    [
        ({"a (1).zip": zipped(MOVIELENS | {"._ratings.csv": "\0"}, "ml-25m/")}, "ml-25m/a (1).zip"),
        ({"ml-25m.zip": zipped(MOVIELENS)}, "ml-25m/ml-25m.zip"),
        ({f"{n}.gz": gzip.compress(text.encode()) for n, text in MOVIELENS.items()}, "ml-25m"),
        (MOVIELENS | {"README.txt": "Hello", "genome-tags.csv": "tagId,tag\n1,007\n"}, "ml-25m"),
        (MOVIELENS, "ml-25m/ratings.csv"),
        ({"b.csv": MOVIES, "a.csv": RATINGS}, "ml-25m"),
    ],
    ids=["zip with folder", "flat zip", "gzip", "other files", "one of its files", "other names"],
)
def test_however_it_is_packed(tmp_path, files, path):
    write(tmp_path / "ml-25m", files)
    run(tmp_path / path)
    assert stars("ml-25m") == MOVIELENS_RATINGS


def test_a_course_copy_with_quoted_headers_latin_1_and_other_column_order(load):
    movies = '"title","genres","movieId"\r\n"Misérables, Les (1995)","Drama",73\r\n'
    ratings = '"","rating","movieId","userId"\r\n"1",4.5,73,9\r\n'
    load({"movies.csv": movies.encode("latin-1"), "ratings.csv": ratings})
    assert stars() == {("9", "Les Misérables"): 4.5}


@pytest.mark.parametrize("encoding", ["latin-1", "utf-8"])
def test_movielens_1m_and_10m(load, encoding):
    movies = (
        "1::Toy Story (1995)::Animation|Children's\n73::Misérables, Les (1995)::Drama\n"
        '51372::"Great Performances" Cats (1998)::Musical\n'
    )
    files = {
        "movies.dat": movies.encode(encoding),
        "ratings.dat": "1::1::5::978300760\n1::73::3.5::978300761\n2::51372::1::978300762\n",
        "tags.dat": '1::1::"a toy, a story::978300760\n',
        "users.dat": "1::F::1::10::48067\n",
    }
    load(files, folder="ml-10M100K")
    assert stars("ml-10m") == {
        ("1", "Toy Story"): 5,
        ("1", "Les Misérables"): 3.5,
        ("2", '"Great Performances" Cats'): 1,
    }
    assert genres(film("movielens:1")) == ["Animation", "Children"]
    assert film("movielens:1").tags == ['"a toy, a story']


def test_movielens_100k(load):
    films = u_item(
        (1, "Toy Story (1995)", [3, 4]), (2, "GoldenEye (1995)", [1]), (3, "Cérémonie", [0])
    )
    load({"u.item": films, "u.data": "196\t2\t3\t881250949\n", "u1.base": "x"}, folder="ml-100k")
    assert stars() == {("196", "GoldenEye"): 3}
    assert keys(2) == {"ml-100k:2"}
    assert (genres(film("ml-100k:1")), genres(film("ml-100k:3"))) == (["Animation", "Children"], [])


def test_movietweetings_has_imdb_ids_and_a_scale_of_ten(load):
    movies = "0002844::Fantômas (1913)::Crime\n10872600::No Way Home (2021)::\n"
    load(
        {
            "movies.dat": movies,
            "ratings.dat": "1::0002844::5::1365029107\n1::10872600::0::1665029107",
        }
    )
    assert stars() == {("1", "Fantômas"): 2.5, ("1", "No Way Home"): 0.5}
    assert keys(2844) == {"imdb:tt0002844"}


def test_a_bare_table_makes_films_that_go_by_their_keys(load):
    load("user,movie,rating\nU1,M1,1\nU2,M1,5\nU2,M2,3\n")
    assert stars() == {("U1", "M1"): 1, ("U2", "M1"): 5, ("U2", "M2"): 3}
    assert films.resolve(["M1", "club:M2"], snapshots.current().catalogue) == [10**9, 10**9 + 1]


def test_an_operators_own_catalogue(load):
    items = "sku;Name;Year;Genre;IMDb ID;Runtime\nA-1;Heat;1995;Crime, Action;tt0113277;170\n"
    load({"catalogue.csv": items, "likes.csv": "customer_id;sku\nann;A-1\n"})
    heat = film("club:A-1")
    assert (str(heat), heat.runtime, genres(heat)) == ("Heat (1995)", 170, ["Action", "Crime"])
    assert film("imdb:tt0113277") == heat
    assert stars() == {("ann", "Heat"): 5}


@pytest.mark.parametrize("header", ["id,name,rating", "id,film,rating", "movie_id,movie,rating"])
def test_a_list_of_films_with_other_headings_and_a_total(load, header):
    said = load({"films.csv": f"{header}\n7,Heat (1995),R\nTotal,,\n"})
    assert str(Movie.objects.get()) == "Heat (1995)"
    assert "1 row with no title (line 3" in said and "Only films were read" in said


def test_films_named_in_the_ratings_differ_by_year(load):
    load("user,title,year,rating\na,Heat,1995,5\na,Heat,1986,2\nb,Heat,1995,4\n")
    assert sorted(Rating.objects.values_list("movie__year", "half_stars")) == [
        (1986, 4),
        (1995, 8),
        (1995, 10),
    ]


def test_a_workbook(load):
    book, data = openpyxl.Workbook(), io.BytesIO()
    for row in (["Club"], ["User", "Film", "Stars", "Date"], [7, "M1", 4.5, datetime(2020, 2, 1)]):
        book.active.append(row)
    book.save(data)
    load({"scores.xlsx": data.getvalue()})
    assert stars() == {("7", "M1"): 4.5}
    assert Rating.objects.get().rated_at == datetime(2020, 2, 1, tzinfo=UTC)


def test_titles_can_follow_later_and_the_ratings_stay(load, tmp_path):
    load("user,movie,rating\nU1,7,4.5\n")
    write(tmp_path, {"films.csv": "id,title\n7,Heat (1995)\n8,Alien (1979)\n"})
    run(tmp_path / "films.csv", "--name", "club")
    assert stars() == {("U1", "Heat"): 4.5}
    assert Movie.objects.count() == 2


def test_later_films_get_ids_above_any_that_a_catalogue_brought(load):
    load("user,movie,rating\na,1000000005,4.5\na,99999999999999999999,2\n")
    assert sorted(Movie.objects.values_list("pk", flat=True)) == [10**9 + 5, 10**9 + 6]


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({}, "no files"),
        ({"ratings.csv": ""}, "empty"),
        ({"ratings.csv": "userId,movieId,rating\n"}, "no ratings"),
        ({"notes.txt": "Dear all,\nno film on Friday.\n"}, "no user column"),
        ({"a.pdf": b"%PDF\0\1\2", "b.png": b"\x89PNG\0"}, "Found no ratings or films"),
        ({"ratings.csv": bytes(range(256)) * 9}, "not a text file"),
        ({"a.zip": zipped(MOVIELENS)[:-30]}, "a.zip is damaged"),
        ({"ratings.csv.gz": gzip.compress(RATINGS.encode())[:-9]}, "damaged"),
        ({"a.csv": RATINGS, "b.csv": RATINGS}, "each hold ratings"),
        (MOVIELENS | {"movies.csv": MOVIES + "1,Heat (1995),Crime\n"}, "Line 8 gives the id 1"),
        (MOVIELENS | {"movies.csv": "movieId,title\n77,Heat\n"}, "belong together"),
        ({"u.item": "1|Toy Story\n", "u.data": "1\t1\t5\t0\n"}, "24 cells"),
    ],
)
def test_what_is_no_data_set_is_refused_with_the_cause(load, files, cause):
    with pytest.raises(CommandError, match=cause):
        load(files)
    assert not Movie.objects.exists() and not Dataset.objects.exists()


@pytest.mark.parametrize(
    ("limit", "value"),
    [("MAX_UNPACKED_BYTES", 50), ("MAX_TABLE_BYTES", 50), ("MAX_FILES", 2), ("MAX_RATERS", 2)],
)
def test_limits(load, monkeypatch, limit, value):
    monkeypatch.setattr(limits, limit, value)
    with pytest.raises(CommandError, match="more than the limit"):
        load({"a.zip": zipped(MOVIELENS)})


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([], "Give a path"),
        (["ml-99m"], "no file or folder 'ml-99m'. Names: demo"),
        (["x" * 5000], "name too long"),
        (["demo", "--name", "members"], "cannot name a data set"),
        (["demo", "--name", "a:b"], "cannot name a data set"),
        (["demo", "--scale", "nan"], "The scale is"),
        (["imdb", "--min-votes", "0"], "threshold"),
    ],
)
def test_bad_arguments(arguments, cause):
    with pytest.raises(CommandError, match=cause):
        run(*arguments)
