"""A form that is sent twice is acted on once, and both times gets the same answer."""

from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.contrib.auth.models import User
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test import Client
from django.utils import timezone

from movies.models import ApiKey, Collection, Feed, Import, Invitation, MovieNight, SentForm
from movies.services.accounts import invitations, keys, passwords
from movies.services.base import sent_forms
from movies.services.sharing import feeds, nights
from tests.accounts.steps import copy_of, fill_in, logged_in, shown_secrets

PASSWORD, NEW = "correct horse", "battery staple"
NEWCOMER = {"username": "ada", "password1": NEW, "password2": NEW}


def unread_then_read(client, action, form):
    """A double click, on which the browser drops the first answer."""
    return copy_of(client).post(action, form), client.post(action, form)


def both_read(client, action, form):
    """A reload, or a double click on a fast line, with the cookies of the first answer."""
    return client.post(action, form), client.post(action, form)


def at_once(client, action, form):
    def send(browser):
        try:
            return browser.post(action, form)
        finally:
            connection.close()

    with ThreadPoolExecutor(4) as threads:
        answers = list(threads.map(send, [*(copy_of(client) for _ in range(3)), client]))
    return answers[0], answers[-1]


@pytest.fixture(params=[unread_then_read, both_read, pytest.param(at_once, marks=pytest.mark.slow)])
def send_twice(request):
    def send(client, action, form):
        first, second = request.param(client, action, form)
        assert first.status_code < 400
        assert (second.status_code, second.get("Location"), second.text) == (
            first.status_code,
            first.get("Location"),
            first.text,
        )
        return second

    return send


@pytest.fixture
def visitor():
    return Client(enforce_csrf_checks=True)


@pytest.fixture
def browser_of_boss(boss):
    return logged_in(boss, enforce_csrf_checks=True)


def is_logged_in(client):
    return client.get("/accounts/").status_code == 200


def test_each_way_in_ends_logged_in(transactional_db, send_twice, visitor):
    def send(page, action=None, **fields):
        send_twice(visitor, action or page, fill_in(visitor, page, **fields))
        return is_logged_in(visitor)

    assert send(invitations.issue(Invitation()), **NEWCOMER)
    assert not send("/accounts/", "/accounts/logout/")
    assert send("/accounts/login/", username="ada", password=NEW)
    twice = {"new_password1": PASSWORD, "new_password2": PASSWORD}
    assert send("/accounts/password/", old_password=NEW, **twice)
    assert not send("/accounts/", "/accounts/logout/")
    assert send(visitor.get(passwords.reset_path(User.objects.get())).url, **twice)
    assert not send("/accounts/delete/", password=PASSWORD)
    assert not User.objects.exists()
    assert send("/accounts/signup/", **NEWCOMER)


def test_each_form_makes_or_deletes_one_thing(transactional_db, send_twice, browser_of_boss):
    def send(action, /, **fields):
        send_twice(browser_of_boss, action, fill_in(browser_of_boss, "/accounts/", **fields))

    send("/feeds/", kind="top")
    send("/keys/", name="Script")
    send("/collections/new/", name="Shelf")
    send("/nights/new/")
    send("/admin/movies/invitation/add/", places=1)
    made = [Feed, ApiKey, Collection, MovieNight, Invitation]
    feed, key, shelf, night, invitation = (model.objects.get() for model in made)
    send(f"/feeds/{feed.pk}/revoke/")
    send(f"/keys/{key.pk}/revoke/")
    send(f"/collections/{shelf.pk}/edit/", delete=1)
    send(f"/nights/{night.token}/attendance/", action="end")
    send(f"/admin/movies/invitation/{invitation.pk}/delete/", post="yes")
    assert not any(model.objects.exists() for model in made)


def test_a_file_sent_twice_is_one_import_and_another_file_is_another(member):
    client = logged_in(member.user)
    form = fill_in(client, "/imports/")
    for stars, imports in [(4, 1), (4, 1), (5, 2)]:
        file = SimpleUploadedFile("mine.csv", b"Title,Year,Stars\nHeat,1995,%d\n" % stars)
        assert client.post("/imports/", form | {"file": file}).status_code == 302
        assert Import.objects.count() == imports


def test_the_same_entries_on_a_fresh_page_are_a_new_form(browser_of_boss):
    for _ in range(2):
        browser_of_boss.post("/feeds/", fill_in(browser_of_boss, "/feeds/", kind="top"))
    assert Feed.objects.count() == 2


def test_one_page_can_do_undo_and_do_again(boss, browser_of_boss):
    night, form = nights.start(boss.rater), fill_in(browser_of_boss, "/nights/")
    for action in ("leave", "join", "leave"):
        browser_of_boss.post(f"/nights/{night.token}/attendance/", form | {"action": action})
    assert nights.people(night) == []


def test_a_refused_form_can_be_sent_again(boss, browser_of_boss, monkeypatch):
    form = fill_in(browser_of_boss, "/feeds/", kind="top")
    with monkeypatch.context() as patch:
        patch.setattr(feeds, "MAX_PER_MEMBER", 0)
        assert browser_of_boss.post("/feeds/", form).status_code == 400
    browser_of_boss.post("/feeds/", form)
    assert Feed.objects.count() == 1


def test_a_new_key_is_not_stored_and_is_repeated_only_to_its_browser(browser_of_boss, visitor):
    form = fill_in(browser_of_boss, "/keys/", name="Script")
    (key,) = shown_secrets(browser_of_boss.post("/keys/", form))
    assert keys.check(key)
    stored = SentForm.objects.get()
    assert key.encode() not in bytes(stored.answer)
    assert key not in visitor.post("/keys/", form, follow=True).text


def test_a_late_repeat_makes_nothing_and_says_so(browser_of_boss):
    form = fill_in(browser_of_boss, "/keys/", name="Script")
    browser_of_boss.post("/keys/", form)
    SentForm.objects.update(answered_at=timezone.now() - timedelta(minutes=6))
    sent_forms.forget_old()
    page = browser_of_boss.post("/keys/", form, follow=True, HTTP_REFERER="http://testserver/keys/")
    assert "had already been sent" in page.text
    assert (shown_secrets(page), ApiKey.objects.count()) == ([], 1)
    SentForm.objects.update(sent_at=timezone.now() - timedelta(days=31))
    sent_forms.forget_old()
    assert not SentForm.objects.exists()


def test_a_form_whose_process_was_killed_is_not_run_again(browser_of_boss):
    form = fill_in(browser_of_boss, "/feeds/", kind="top")
    browser_of_boss.post("/feeds/", form)
    SentForm.objects.update(answered_at=None, sent_at=timezone.now() - timedelta(minutes=2))
    page = browser_of_boss.post(
        "/feeds/", form, follow=True, HTTP_REFERER="http://testserver/feeds/"
    )
    assert "has had no answer yet" in page.text
    assert Feed.objects.count() == 1
