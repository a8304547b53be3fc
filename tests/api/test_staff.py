import pytest

from movies.services.jobs import runner
from tests.api.client import ids


def test_two_requests_make_one_rebuild_which_can_be_cancelled(admin):
    job = admin.post("rebuilds/", status=202)
    assert job["url"].startswith("http://testserver/") and admin.post("rebuilds/") == job
    assert admin.get(job["url"])["state"] == "queued"
    assert admin.post(f"{job['url']}cancel/")["state"] == "cancelled"
    assert not runner.run(job["id"])
    built = admin.get("rebuilds/")["results"][-1]
    assert "already succeeded" in admin.post(f"{built['url']}cancel/", status=409)["detail"]


@pytest.mark.slow
def test_a_rebuild_activates_its_version_and_staff_can_roll_back(transactional_db, admin, fan):
    old = admin.get("versions/")
    assert old["changes_since_build"] == 4
    job = admin.post("rebuilds/")
    runner.run(job["id"])
    done = admin.get(job["url"])
    assert (done["state"], done["progress"]) == ("succeeded", 1)
    assert fan.get("me/recommendations/")["model_version"] == done["version"] > old["model_version"]
    versions = admin.post(f"versions/{old['model_version']}/activate/")["results"]
    assert [version["active"] for version in versions] == [False, True]
    assert fan.get("me/recommendations/")["model_version"] == old["model_version"]
    admin.post("versions/999/activate/", status=404)


def test_staff_see_a_data_set_user_s_list(admin):
    answer = admin.get("raters/320/recommendations/?n=5")
    assert answer["basis"] == "personal"
    assert ids(answer) == ids(admin.get("raters/sample:320/recommendations/?n=5"))
