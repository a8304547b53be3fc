"""Members adding the films that the catalogue lacks."""

from dataclasses import replace

import pytest
from django.test import Client

from movies.models import MemberFilm, Movie
from movies.services.catalogue import crowd
from movies.services.curation import member_films, merging
from movies.services.imports import applying, uploads
from movies.services.ratings import tastes
from tests.datasets.samples import MOVIELENS, keys

ADD, ADMIN = "/films/add/", "/admin/movies/memberfilm/"
HISTORY = b"""Title,Year,Stars,imdb_id
Anora,2024,4.5,tt28607951
Flow,2024,4,
Heat: The Cobol Job,1995,1,
Jumanji,1995,3,
"""


@pytest.fixture
def ann(load, make_member, client):
    load(MOVIELENS)
    rater = make_member("ann")
    client.force_login(rater.user)
    return rater


def post_json(client, path, **body):
    return client.post(f"/api/v1/me/{path}", body, "application/json")


def test_a_search_leads_to_adding_and_the_rating_stays_private(ann, client, admin_client):
    assert f"{ADD}?title=Anora" in client.get("/films/?q=Anora").text
    assert "visible to everyone" in client.get(f"{ADD}?title=Anora").text
    fields = {"title": "Anora (2024)", "stars": "4.5", "genres": "Comedy", "imdb": "28607951"}
    page = client.post(ADD, fields, follow=True).text
    anora = Movie.objects.get(title="Anora", year=2024, genres__name="Comedy")
    assert "Added Anora (2024). Your rating: 4.5 stars." in page
    assert (tastes.of(ann).ratings, keys(anora)) == ({anora.pk: 4.5}, {"imdb:tt28607951"})
    assert crowd.summaries([anora.pk])[anora.pk].count == 0
    assert "Anora" in Client().get("/films/?q=Anora").text
    listing = admin_client.get(ADMIN).text
    assert "Anora (2024)" in listing and ">ann<" not in listing
    assert admin_client.get(f"{ADMIN}?rater__id__exact={ann.pk}").status_code == 400


@pytest.mark.parametrize(
    ("title", "year"), [("heat", 1997), ("Golden Eye", 1995), ("Jumanjii", 1995)]
)
def test_a_likely_twin_is_added_only_once_the_member_has_seen_it(ann, client, title, year):
    refusal = post_json(client, "films/", title=title, year=year, stars=3)
    assert (refusal.status_code, refusal.json()["code"]) == (409, "likely_twins")
    assert Movie.objects.count() == 6 and not tastes.of(ann).ratings
    twins = client.get("/api/v1/me/films/twins/", {"title": title, "year": year}).json()["results"]
    body = {"title": title, "year": year, "not_twins": [twin["id"] for twin in twins]}
    assert [post_json(client, "films/", **body).status_code for _ in range(2)] == [201, 409]


def test_the_year_in_a_search_fills_in_the_year(ann, client):
    for search, title, year in (
        ("Anora 2024", "Anora", 2024),
        ("Anora (2024)", "Anora", 2024),
        ("Blade Runner 2049", "Blade Runner 2049", None),
        ("1917", "1917", None),
    ):
        form = client.get(ADD, {"title": search}).context["form"]
        assert form.initial == {"title": title, "year": year}


def test_the_member_can_rate_the_twin_instead(ann, client):
    fields = {"title": "Heat", "year": 1996, "stars": "4"}
    assert 'name="existing" value="6"' in client.post(ADD, fields).text
    assert client.post(ADD, fields | {"existing": 6}).url == "/films/6/"
    assert tastes.of(ann).ratings == {6: 4} and Movie.objects.count() == 6


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ({}, "Give the film's year"),
        ({"year": 2199}, "The year must be from 1870"),
        ({"year": 2024, "genres": ["Spam"]}, "Unknown genre"),
        ({"year": 2024, "imdb": "tt0113277"}, "is the id of Heat"),
    ],
)
def test_what_cannot_be_added_leaves_nothing(ann, client, body, cause):
    assert cause in post_json(client, "films/", title="Anora", **body).json()["detail"]
    assert Movie.objects.count() == 6 and not MemberFilm.objects.exists()


def test_staff_turn_it_off_and_on(ann, client, admin_client):
    batch = uploads.start(ann, HISTORY, "mine.csv")
    admin_client.post(ADMIN, {"forbid": "1"})
    assert ADD not in client.get("/films/?q=Anora").text
    assert client.get(ADD).status_code == 403
    assert post_json(client, "films/", title="Anora", year=2024).status_code == 403
    assert post_json(client, f"imports/{batch.pk}/add-films/").status_code == 403
    admin_client.post(ADMIN, {"allow": "1"})
    assert post_json(client, "films/", title="Anora", year=2024).status_code == 201


def test_a_film_counts_towards_the_limit_even_after_a_merge(ann, client, monkeypatch):
    monkeypatch.setattr(member_films, "BY_HAND", replace(member_films.BY_HAND, films=1))
    merging.merge(member_films.add(ann, "Fuego", 1995).pk, 6)
    refusal = post_json(client, "films/", title="Anora", year=2024)
    assert refusal.status_code == 429 and int(refusal["Retry-After"]) > 86_000
    assert not member_films.listed()


def test_an_imports_films_are_added_in_one_step_within_the_limit(ann, client, monkeypatch):
    batch = uploads.start(ann, HISTORY, "mine.csv")
    applying.apply(batch)
    assert "Add 3 films to the catalogue" in client.get(f"/imports/{batch.pk}/").text
    with monkeypatch.context() as patch:
        patch.setattr(member_films, "IN_ALL", replace(member_films.IN_ALL, films=1))
        answer = post_json(client, f"imports/{batch.pk}/add-films/").json()
    assert answer == {"films": 1, "likely_twins": 1, "over_limit": 1}
    assert "Added 1 film" in client.post(f"/imports/{batch.pk}/add-films/", follow=True).text
    stars = {str(Movie.objects.get(pk=id)): n for id, n in tastes.of(ann).ratings.items()}
    assert stars == {"Anora (2024)": 4.5, "Flow (2024)": 4, "Jumanji (1995)": 3}
    assert keys(Movie.objects.get(title="Anora")) == {"imdb:tt28607951"}
