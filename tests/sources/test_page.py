"""The set-up page. Its whole journey is in tests/browser/test_setup.py."""

from types import SimpleNamespace

import psutil

from movies.models import Job, UpdateState


def test_looking_at_the_page_asks_for_nothing(wikimedia, admin_client):
    page = admin_client.get("/setup/").text
    assert "239 MB from GroupLens" in page and "estimate" in page and "CC0" in page
    assert not wikimedia.server.requests and not Job.objects.exists()
    assert UpdateState.load().is_weekly is None


def test_a_small_machine_is_told_so(db, admin_client, monkeypatch):
    monkeypatch.setattr(psutil, "virtual_memory", lambda: SimpleNamespace(total=3 * 2**30))
    assert admin_client.get("/setup/").text.count("has only 3.0 GB of memory") == 1


def test_what_cannot_be_done_is_said_on_the_page(wikimedia, admin_client):
    def press(**fields):
        return admin_client.post("/setup/", fields, follow=True).text

    assert "No update is under way" in press(action="stop")
    assert "huge" in press(action="start", choice="huge") and not Job.objects.exists()
    assert "no worker is running" in press(action="start", choice="small")
    assert "Another update is under way" in press(action="start", choice="full")
    assert "Carry on" in press(action="stop")


def test_staff_need_the_right_to_import_data_sets(wikimedia, client, make_member):
    client.force_login(make_member("helper", is_staff=True).user)
    assert client.post("/setup/", {"action": "start"}).status_code == 403
    assert not Job.objects.exists()
