from datetime import timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse
from django.utils import timezone

from movies.formats.datasets import limits
from movies.models import Dataset, Job, Movie, UploadPiece
from movies.services.catalogue import recent
from movies.services.datasets import tasks, uploads
from movies.services.jobs import queue
from tests.datasets.samples import MOVIELENS, MOVIELENS_RATINGS, stars, zipped

PAGE = "/admin/movies/dataset/"


def send(client, files, **fields):
    files = [SimpleUploadedFile(name, data) for name, data in files.items()]
    return client.post(PAGE, {"chosen": files, **fields}, follow=True)


def work():
    return queue.wait(tasks.live().get())


@pytest.mark.parametrize(
    "files",
    [{"ml.zip": zipped(MOVIELENS)}, {name: text.encode() for name, text in MOVIELENS.items()}],
    ids=["zip", "several files"],
)
def test_an_upload_reaches_the_worker_through_the_database(admin_client, monkeypatch, files):
    monkeypatch.setattr(uploads, "PIECE_BYTES", 100)
    assert "no worker is running" in send(admin_client, files).text
    work()
    assert stars() == MOVIELENS_RATINGS
    assert "5 ratings by 3 raters" in admin_client.get(PAGE).text
    assert not UploadPiece.objects.exists()
    assert Job.objects.filter(kind="rebuild", state="queued").exists()


def test_a_question_is_answered_without_a_second_upload(admin_client):
    send(admin_client, {"club.csv": b"user,movie,rating\na,<b>,1\nb,<b>,3\n"})
    work()
    page = admin_client.get(PAGE)
    assert "on no plain scale" in page.text and "Your files are still here" in page.text
    assert page.context["to_answer"] == ["scale"] and "--scale" not in page.text
    send(admin_client, {}, upload=page.context["form"]["upload"].value(), scale="3")
    work()
    assert stars("club") == {("a", "<b>"): 1.5, ("b", "<b>"): 5}


@pytest.mark.parametrize(
    ("files", "fields", "cause"),
    [
        ({}, {}, "Choose the files"),
        ({}, {"upload": "gone"}, "Choose the files"),
        ({"a.csv": b""}, {}, "is empty"),
        ({"a.csv": b"x"}, {"name": "My Set"}, "cannot name a data set"),
        ({"a.csv": b"x"}, {"scale": "\0"}, "Null characters"),
        ({"a.csv": b"x" * 101}, {}, "larger than the limit"),
    ],
)
def test_a_bad_upload_is_refused_at_once(admin_client, monkeypatch, files, fields, cause):
    monkeypatch.setattr(limits, "MAX_UPLOAD_BYTES", 100)
    assert cause in send(admin_client, files, **fields).text
    assert not Job.objects.exists() and not UploadPiece.objects.exists()


def test_two_clicks_make_one_job_and_another_request_is_not_swallowed(admin_client):
    for name in ("ml-32m", "ml-32m", "imdb"):
        page = admin_client.post(
            reverse("admin:download_dataset"), {"name": name, "personal": "on"}, follow=True
        )
    assert "waiting for its turn" in page.text
    assert Job.objects.get().params["import"]["source"] == "ml-32m"
    admin_client.post(reverse("admin:cancel_dataset", args=[Job.objects.get().pk]))
    assert Job.objects.get().state == "cancelled"


def test_the_page_cannot_be_made_to_read_a_path(admin_client, tmp_path):
    page = admin_client.post(reverse("admin:download_dataset"), {"name": tmp_path}, follow=True)
    assert "Unknown data set" in page.text and not Job.objects.exists()


def test_removal(admin_client, load):
    load(MOVIELENS)
    admin_client.post(reverse("admin:remove_dataset"), {"name": "club", "with_films": "on"})
    work()
    assert not Dataset.objects.exists() and not Movie.objects.exists()


def test_staff_without_the_permission_can_only_look(client, make_member):
    client.force_login(make_member("helper", is_staff=True).user)
    assert "Upload" not in client.get(PAGE).text
    for url in (PAGE, reverse("admin:download_dataset"), reverse("admin:remove_dataset")):
        assert client.post(url, {"name": "demo"}).status_code == 403


def test_forgotten_uploads_and_half_loaded_sets_are_tidied_away(db):
    tasks.tidy_if_due()
    assert not Job.objects.exists()
    uploads.save([SimpleUploadedFile("a.csv", b"x")])
    UploadPiece.objects.update(created_at=timezone.now() - timedelta(days=2))
    Dataset.objects.create(name="half")
    tasks.tidy_if_due()
    work()
    assert not UploadPiece.objects.exists() and not Dataset.objects.exists()


def test_the_first_page_leads_to_set_up_while_the_catalogue_is_behind(admin_client, load):
    assert "catalogue ends" not in admin_client.get("/admin/").text
    load(MOVIELENS)
    page = admin_client.get("/admin/").text
    assert "ends in 2001" in page and "MovieLens 32M" in page and "recent films in Set-up" in page
    load(MOVIELENS, "--replace", folder="ml-32m")
    assert recent.offer().command == "update_catalogue"
    load({"films.csv": f"id,title\nx,Fresh ({timezone.now().year})\n"}, folder="fresh")
    assert recent.offer() is None


def test_an_own_catalogue_gets_the_offer_only_when_an_import_misses_recent_films(load):
    load({"films.csv": "id,title\nx,Heat (1995)\n"})
    assert recent.offer() is None
    assert recent.offer([1950, 1960, 1970, None, 2020]) is None
    assert "3 unmatched films are more recent" in recent.offer([2019, 2020, 2021, 1950]).text


def test_imdb_is_fetched_only_for_a_site_that_says_it_is_personal(admin_client):
    page = admin_client.post(reverse("admin:download_dataset"), {"name": "imdb"}, follow=True)
    assert "Tick the box" in page.text and not Job.objects.exists()
