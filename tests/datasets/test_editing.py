"""Adding and changing films and genres by hand."""

import json
import re

import pytest
from django.utils import timezone

from movies.formats.facts import Facts
from movies.models import Artwork, Genre, Mark, Movie
from movies.services.catalogue import facts
from movies.services.catalogue.facts import Source
from movies.services.curation import adding, editing
from movies.services.sharing import collections
from tests.datasets.samples import MOVIELENS, MOVIES, film, keys

FILMS = "/admin/movies/movie/"


@pytest.fixture(autouse=True)
def catalogue(load):
    load(MOVIELENS)


def form(*ids, **fields):
    fields |= {"external_ids-TOTAL_FORMS": len(ids), "external_ids-INITIAL_FORMS": 0}
    for at, (source, key) in enumerate(ids):
        fields |= {f"external_ids-{at}-source": source, f"external_ids-{at}-key": key}
    return fields


@pytest.mark.parametrize(
    "ids",
    [
        [("imdb", "5052448"), ("tmdb", "419430")],
        [
            ("IMDb", "https://www.imdb.com/title/tt5052448/?ref_=x"),
            ("TMDB", "https://www.themoviedb.org/movie/419430-get-out"),
        ],
    ],
)
def test_the_year_and_ids_are_tidied(admin_client, ids):
    admin_client.post(f"{FILMS}add/", form(*ids, title=" Get  Out (2017)"))
    added = film("imdb:tt5052448")
    assert (added.title, added.year) == ("Get Out", 2017)
    assert keys(added) == {"imdb:tt5052448", "tmdb:419430"}


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        (form(title="Us (2019)", year=2018), "The title says 2019, but the year says 2018"),
        (form(("imdb", "113277"), title="Us"), "imdb:tt0113277 is the id of Heat (1995)"),
        (form(("tmdb", "themoviedb.org/tv/1396"), title="Us"), "is not the tmdb id"),
    ],
)
def test_what_cannot_be_tidied_is_refused(admin_client, fields, cause):
    assert cause in admin_client.post(f"{FILMS}add/", fields).text
    assert Movie.objects.count() == 6


@pytest.mark.parametrize("title", ["Heat (1995)", "heat (1996)", "Heat"])
def test_a_twin_is_added_only_after_a_warning_and_only_once(admin_client, title):
    page = admin_client.post(f"{FILMS}add/", form(title=title)).text
    assert "may have this film already" in page and Movie.objects.count() == 6
    tick = re.search(r'type="checkbox" name="not_twins" value="(.*?)"', page)[1]
    for _ in range(2):
        admin_client.post(f"{FILMS}add/", form(title=title, not_twins=tick))
        assert Movie.objects.count() == 7


def test_the_service_tidies_and_warns_without_a_form():
    with pytest.raises(adding.LikelyTwins, match=r"The Matrix \(1999\)"):
        adding.add(Movie(title="Matrix, The", year=1999))
    added = adding.add(Movie(title="Heat (1986)"), {"imdb": "93164"})
    assert (str(added), keys(added)) == ("Heat (1986)", {"imdb:tt0093164"})


def test_a_corrected_id_drops_the_poster_and_another_edit_does_not(admin_client):
    now = timezone.now()
    Artwork.objects.create(movie_id=10, poster_path="/wrong.jpg", fetched_at=now, due_at=now)
    admin_client.post(f"{FILMS}10/change/", form(title="GoldenEye", year=1995, runtime=130))
    assert Artwork.objects.get().movie.runtime == 130
    admin_client.post(f"{FILMS}10/change/", form(("tmdb", "710"), title="GoldenEye", year=1995))
    assert not Artwork.objects.exists()


def test_the_delete_page_counts_watchlists_and_collections(admin_client, make_member):
    ann = make_member("ann")
    Mark.objects.create(rater=ann, movie_id=6, kind="watchlist")
    for name in ("One", "Two"):
        collections.add_films(collections.create(ann, name), [6])
    page = admin_client.get(f"{FILMS}6/delete/").text
    assert "Places on watchlists: 1" in page and "Places in collections: 2" in page


def test_genres_that_differ_only_in_case_are_one(admin_client):
    page = admin_client.post("/admin/movies/genre/add/", {"name": "comedy"})
    assert "There is a genre “Comedy” already" in page.text
    comedy = Genre.objects.get(name__iexact="comedy")
    admin_client.post(f"/admin/movies/genre/{comedy.pk}/change/", {"name": "COMEDY"})
    assert Genre.objects.get(pk=comedy.pk).name == "COMEDY"


def opened(client, movie_id):
    """The fields of a film's form, as a browser would send them untouched."""
    page = client.get(f"{FILMS}{movie_id}/change/").context["adminform"].form
    fields = {field.name: field.value() for field in page if field.value() is not None}
    return form(**fields)


def values(movie_id):
    return editing.values_of(Movie.objects.get(pk=movie_id))


def test_only_what_staff_change_is_theirs_even_if_a_source_writes_meanwhile(admin_client):
    facts.write({6: Facts(cast=("al pacino",), runtime=99, plot="A heist.")}, Source.WIKIDATA)
    assert "From Wikidata" in admin_client.get(f"{FILMS}6/change/").text
    fields = opened(admin_client, 6)
    assert json.loads(fields["shown"])["cast"] == ["al pacino"]
    facts.write({6: Facts(directors=("Michael Mann",), plot="Two men.")}, Source.WIKIDATA)
    typed = {"cast": "Al Pacino\r\nVal Kilmer", "runtime": "", "language": "English"}
    typed["trailer"] = "https://www.youtube.com/watch?v=0xbBLJ1WGwQ&t=3"
    assert admin_client.post(f"{FILMS}6/change/", fields | typed).status_code == 302

    sources = Movie.objects.get(pk=6).fact_sources
    assert {name for name in sources if sources[name] == "staff"} == typed.keys()
    facts.write({6: Facts(runtime=170, cast=("Nobody",))}, Source.DATASET)
    expected = {"cast": ["Al Pacino", "Val Kilmer"], "directors": ["Michael Mann"], "runtime": None}
    expected |= {"plot": "Two men.", "language": "en", "trailer": "0xbBLJ1WGwQ"}
    assert expected.items() <= values(6).items()

    admin_client.post(f"{FILMS}6/change/", opened(admin_client, 6) | {"release": "runtime"})
    facts.write({6: Facts(runtime=170)}, Source.DATASET)
    assert values(6)["runtime"] == 170


def test_staffs_title_year_and_genres_outlast_a_later_load(admin_client, load):
    typed = {"title": "Fuego contra fuego", "year": "", "genres": []}
    admin_client.post(f"{FILMS}6/change/", opened(admin_client, 6) | typed)
    load({"movies.csv": MOVIES}, folder="later")
    expected = {"title": "Fuego contra fuego", "year": None, "genres": [], "aliases": []}
    assert expected.items() <= values(6).items()
    assert Movie.objects.count() == 6


def test_a_new_film_gets_its_facts_and_a_wrong_one_is_named(admin_client):
    page = admin_client.post(f"{FILMS}add/", form(title="Us", public_score=85, language="Elvish"))
    assert "must be from 0 to 10" in page.text and "is not a language" in page.text
    admin_client.post(
        f"{FILMS}add/", form(title="Us (2019)", directors="Jordan Peele", runtime=116)
    )
    added = Movie.objects.get(title="Us")
    assert values(added.pk)["directors"] == ["Jordan Peele"]
    assert added.fact_sources == {"directors": "staff", "runtime": "staff"}
