import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from rest_framework.test import APIClient

from movies.services.accounts import keys
from tests.api.client import conforms
from tests.imports.files import letterboxd, text
from tests.imports.steps import bring, stars

IMPORTS = "/api/v1/me/imports/"
RATINGS = letterboxd(
    ("2024-01-01", "Heat", 1995, 4),
    ("2024-01-01", "Emma", 1996, 3),
    *(("2024-01-01", f"Film {n}", 2021, 3) for n in range(40)),
)


def calling_as(rater, scope="member"):
    client = APIClient()
    client.credentials(HTTP_AUTHORIZATION=f"Bearer {keys.create(rater.user, 'test', scope)}")
    return client


@pytest.fixture
def api(ann):
    return calling_as(ann)


def upload(api, data, **answers):
    return api.post(IMPORTS, {"file": SimpleUploadedFile("mine.csv", data), **answers})


def shaped(response):
    """Return the body, which has to be as the schema describes it."""
    conforms(response)
    return response.json()


@pytest.fixture(autouse=True)
def _address_with_a_domain(api):
    api.defaults["HTTP_HOST"] = "localhost"


def test_preview_choose_apply_and_undo(api, ann):
    created = upload(api, RATINGS)
    assert created.status_code == 201
    report = shaped(created)
    assert (report["state"], report["counts"]["unmatched"]) == ("preview", 40)
    assert report["offer"]["name"] == "ml-32m"
    page = shaped(api.get(report["rows_url"], {"only": "ambiguous"}))
    (row,) = page["results"]
    assert [film["id"] for film in row["candidates"]] == [838, 26958]
    chosen = api.put(f"{report['rows_url']}{row['number']}/", {"movie": 838}, format="json")
    assert shaped(chosen)["effect"] == "new"
    assert stars(ann) == {}
    assert shaped(api.post(f"{report['url']}apply/"))["state"] == "applied"
    assert stars(ann) == {6: 4, 838: 3}
    assert shaped(api.post(f"{report['url']}undo/"))["reverted"] == 2
    assert api.post(f"{report['url']}undo/").status_code == 409
    assert shaped(api.get(IMPORTS))["results"][0]["state"] == "undone"
    assert api.delete(report["url"]).status_code == 204
    assert api.get(report["url"]).status_code == 404


def test_a_question_is_answered_afterwards_or_with_the_upload(api):
    data = text("Title,Rating", "Heat,4")
    report = shaped(upload(api, data))
    assert report["question"]["name"] == "scale"
    assert api.patch(report["url"], {"scale": 10}, format="json").json()["state"] == "preview"
    assert upload(api, data, scale=10).json()["state"] == "preview"


def test_overwriting_has_to_be_asked_for(api, ann):
    bring(ann, letterboxd(("2025-01-01", "Heat", 1995, 1)))
    for query, result in [("", 1), ("?overwrite=true", 4)]:
        api.post(f"{upload(api, RATINGS).json()['url']}apply/{query}")
        assert stars(ann) == {6: result}


def test_a_bad_file_gets_its_cause(api):
    answer = upload(api, b"%PDF-1.7")
    assert answer.status_code == 400
    assert "PDF" in answer.json()["detail"]


def test_export_and_imports_are_the_callers_own(api, ann, make_member):
    batch = bring(ann, RATINGS)
    assert api.get("/api/v1/me/export/").json()["ratings"][0]["title"] == "Heat"
    assert b"rating,Heat" in api.get("/api/v1/me/export/", {"format": "csv"}).content
    bob = calling_as(make_member("bob"))
    assert bob.get("/api/v1/me/export/").json()["ratings"] == []
    assert bob.post(f"{IMPORTS}{batch.pk}/undo/").status_code == 404


def test_staff_add_missing_films(api, ann, make_member):
    bring(ann, RATINGS)
    url = "/api/v1/missing-films/"
    assert api.get(url).status_code == 403
    staff = calling_as(make_member("boss", is_staff=True, is_superuser=True), "staff")
    first = shaped(staff.get(url))["results"][0]
    assert staff.post(url, {"keys": [first["key"]]}, format="json").json() == {
        "films": 1,
        "rows": 1,
    }
    assert shaped(staff.post(url, {}, format="json"))["films"] == 39


def test_an_undo_that_is_left_to_a_job_claims_no_counts(api, ann, monkeypatch):
    batch = bring(ann, RATINGS)
    monkeypatch.setattr("movies.formats.limits.REQUEST_ROWS", 1)
    answer = shaped(api.post(f"{IMPORTS}{batch.pk}/undo/"))
    assert answer == {"busy": True, "reverted": None, "left": None}


def test_an_upload_that_is_too_large_to_keep_in_memory_is_read(api, settings):
    settings.FILE_UPLOAD_MAX_MEMORY_SIZE = 100
    response = upload(api, RATINGS)
    assert (response.status_code, response.json()["state"]) == (201, "preview")
