import pytest
from django.urls import reverse

from movies.admin.base import CappedPaginator
from movies.models import Genre, Job, Movie, Rater, Rating
from movies.services.builds import versions
from movies.services.catalogue import crowd, snapshots
from movies.services.ratings import ratings
from tests.support.sample import ALIEN, MATRIX, rebuild

MODEL_PAGE = "/admin/movies/modelversion/"
NO_IDS = {"external_ids-TOTAL_FORMS": 0, "external_ids-INITIAL_FORMS": 0}


@pytest.fixture
def admin(client, staff):
    client.force_login(staff.user)
    return client


def test_an_added_film_is_in_the_catalogue_at_once(admin):
    horror = Genre.objects.get(name="Horror").pk
    form = {"title": "Nope", "year": 2022, "genres": horror, "tags": "ufo\n\n horses ", **NO_IDS}
    assert admin.post("/admin/movies/movie/add/", form).status_code == 302
    film = Movie.objects.get(title="Nope")
    assert (film.pk, film.tags, film.aliases) == (10**9, ["ufo", "horses"], [])
    assert snapshots.current().catalogue.film(film.pk).genres == ("Horror",)


def test_an_edited_film_and_genre_show_at_once(admin):
    horror = Genre.objects.get(name="Horror").pk
    snapshots.current().catalogue.film(ALIEN)
    admin.post(f"/admin/movies/movie/{ALIEN}/change/", {"title": "A", "genres": horror, **NO_IDS})
    assert str(snapshots.current().catalogue.film(ALIEN)) == "A"
    admin.post(f"/admin/movies/genre/{horror}/change/", {"name": "Scary"})
    assert snapshots.current().catalogue.film(ALIEN).genres == ("Scary",)
    admin.post(f"/admin/movies/genre/{horror}/delete/", {"post": "yes"})
    assert snapshots.current().catalogue.film(ALIEN).genres == ()


def test_deleting_a_film_says_how_many_ratings_go_with_it(admin):
    url, count = f"/admin/movies/movie/{ALIEN}/delete/", Rating.objects.filter(movie=ALIEN).count()
    assert f"Ratings: {count}" in admin.get(url).text
    admin.post(url, {"post": "yes"})
    assert ALIEN not in snapshots.current().catalogue
    assert not Rating.objects.filter(movie=ALIEN).exists()
    assert crowd.total_ratings() == Rating.objects.count()


@pytest.mark.parametrize("text", ["matrx", "the matrix 1999", str(MATRIX)])
def test_films_are_found_as_on_the_site_or_by_id(admin, text):
    found = admin.get("/admin/movies/movie/", {"q": text}).context["cl"].result_list
    assert found[0].pk == MATRIX


def test_staff_reach_a_data_set_rater_s_recommendations(admin):
    url = reverse("rater", args=[Rater.objects.get(key="320").pk])
    assert f'href="{url}"' in admin.get("/admin/movies/rater/", {"q": "320"}).text
    assert admin.get(url).status_code == 200


def test_members_ratings_are_not_listed(admin, member):
    ratings.rate(member, ALIEN, 1)
    listed = admin.get("/admin/movies/rating/", {"rater": member.pk}).context["cl"]
    assert listed.result_count == 0
    rating = member.ratings.get()
    assert admin.get(f"/admin/movies/rating/{rating.pk}/change/").status_code == 302


def test_a_long_list_stops_counting_and_says_so(admin, monkeypatch, django_assert_max_num_queries):
    monkeypatch.setattr(CappedPaginator, "cap", 200)
    with django_assert_max_num_queries(10):
        page = admin.get("/admin/movies/rating/")
    assert "A list stops at 200 rows" in page.text


def test_two_clicks_start_one_rebuild_which_can_be_cancelled(admin):
    for _ in range(2):
        page = admin.post(reverse("admin:rebuild"), follow=True)
    job = Job.objects.get(state="queued")
    assert "no worker is running" in page.text
    page = admin.post(reverse("admin:cancel_rebuild", args=[job.pk]), follow=True)
    assert "The last rebuild was cancelled" in " ".join(page.text.split())


def test_the_model_page_counts_ratings_since_the_build(admin, member):
    ratings.rate(member, ALIEN, 4)
    status = admin.get(MODEL_PAGE).context["status"]
    assert (status.ratings, status.films, status.changes) == (Rating.objects.count(), 300, 1)


@pytest.mark.django_db(transaction=True)
def test_one_click_rolls_back(admin):
    first = versions.active()
    rebuild()
    assert "Roll back to this" in admin.get(MODEL_PAGE).text
    admin.post(reverse("admin:activate_version", args=[first.pk]))
    assert snapshots.current().model_version == first.pk


def test_a_member_cannot_press_the_buttons(client, member):
    client.force_login(member.user)
    assert "login" in client.post(reverse("admin:rebuild")).url
    assert not Job.objects.filter(state="queued").exists()


def test_a_date_without_a_time_is_that_day_in_every_zone(admin, settings):
    settings.TIME_ZONE = "America/New_York"
    Rating.objects.update(rated_at="2024-03-01T00:00Z")
    assert ">1 Mar 2024<" in admin.get("/admin/movies/rating/").text
