"""Sessions stay small, and a page is acted on only for the member that it was drawn for."""

import html
import re
from datetime import timedelta

import pytest
from django.contrib.sessions.models import Session
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from django.utils import timezone

from movies.models import Collection
from movies.services.accounts import attempts
from movies.services.ratings import tastes
from tests.pages.reading import HTMX, mark, my_stars, post, rate, text
from tests.support.sample import ALIEN, HEAT


def test_a_change_of_nothing_starts_no_session(visitor):
    post(visitor, f"/films/{HEAT}/mark/", remove="seen")
    post(visitor, f"/films/{HEAT}/rate/", remove=1)
    assert not Session.objects.exists()


def test_a_session_is_kept_for_months_only_once_its_cookie_comes_back(visitor):
    mark(visitor, HEAT, "seen")
    assert Session.objects.get().expire_date <= timezone.now() + timedelta(hours=1)
    visitor.get("/seen/")
    assert Session.objects.get().expire_date > timezone.now() + timedelta(days=89)


def test_unread_receipts_do_not_pile_up(anyone):
    for value in range(30):
        anyone.post(f"/films/{HEAT}/rate/", {"stars": value % 5 + 1})
        anyone.post("/methods/", {"method": "learned"})
    assert len(Session.objects.get().session_data) < 500
    page = text(anyone.get("/ratings/"))
    assert page.count("You gave") == 1 and "You gave 5 stars" in page
    assert page.count("Your lists now use") == 10


def hidden_fields(page, action):
    """The hidden fields of the page's first form with this action."""
    form = re.search(rf'<form[^>]* action="{action}".*?</form>', page.text, re.S)[0]
    fields = re.findall(r'type="hidden" name="(\w+)" value="(.*?)"', form)
    return {name: html.unescape(value) for name, value in fields}


def log_in(client, address, name):
    return client.post(address, {"username": name, "password": "correct horse"}, follow=True)


@pytest.fixture(params=["logged out", "password changed", "another member"])
def end_log_in(request, me, member, make_member):
    def end():
        if request.param == "logged out":
            me.post("/accounts/logout/")
        elif request.param == "password changed":
            member.user.set_password("correct horse")
            member.user.save()
        else:
            me.force_login(make_member("housemate").user)

    return end


def test_a_rating_waits_for_its_member_to_log_in_again(me, member, end_log_in):
    action, here = f"/films/{HEAT}/rate/", {"Referer": "http://testserver/films/?q=heat"}
    fields = hidden_fields(me.get("/films/?q=heat"), action)
    end_log_in()
    answer = me.post(action, {**fields, "stars": 2}, headers=here)
    assert "Log in again, and your change will be made" in text(me.get(answer.url))
    assert my_stars(me) == {} == tastes.of(member).ratings

    waiting = log_in(me, answer.url, "member")
    resumed_at = {"Referer": f"http://testserver{waiting.redirect_chain[-1][0]}"}
    page = me.post(action, hidden_fields(waiting, action), headers=resumed_at, follow=True)
    assert tastes.of(member).ratings == {HEAT: 2}
    assert page.redirect_chain[-1][0] == here["Referer"] and "You gave 2 stars" in text(page)


def test_any_form_waits_but_is_not_made_for_whoever_else_logs_in(me, make_member):
    fields = hidden_fields(me.get("/collections/"), "/collections/new/")
    me.post("/accounts/logout/")
    answer = me.post("/collections/new/", {**fields, "name": "Mine"})
    make_member("housemate")
    assert "is not yours, so it was not made" in text(log_in(me, answer.url, "housemate"))
    assert not Collection.objects.exists()


@pytest.mark.parametrize("kind", ["password", "file", "long text"])
def test_passwords_files_and_long_forms_are_not_kept(visitor, member, kind):
    fields = {
        "password": {"old_password": "correct horse"},
        "file": {"file": SimpleUploadedFile("films.csv", b"Heat")},
        "long text": {"name": " ".join(str(n**5) for n in range(2000))},
    }[kind]
    answer = visitor.post("/collections/new/", {"drawn_for": member.user_id, **fields})
    assert not answer.cookies["waiting_form"].value
    assert "nothing was changed. Log in and send it again" in text(visitor.get(answer.url))


def test_another_site_cannot_leave_a_form_waiting(member):
    fields = {"drawn_for": member.user_id, "stars": 1}
    answer = Client(enforce_csrf_checks=True).post(f"/films/{HEAT}/rate/", fields)
    assert answer.status_code == 403 and "waiting_form" not in answer.cookies


def test_a_members_page_is_not_redrawn_with_a_visitors_list(visitor, member):
    rate(visitor, ALIEN, 5)
    answer = visitor.get("/", headers={**HTMX, "Drawn-For": str(member.user_id)})
    assert answer.status_code == 403 and "Your log-in has ended. Log in to go on" in text(answer)


def test_one_address_can_start_only_so_many_sessions(visitor, monkeypatch):
    monkeypatch.setattr(attempts, "VISITORS_BY_ADDRESS", attempts.Limit("new visitors", 2, 60))

    def status(client, **extra):
        return client.post(f"/films/{ALIEN}/mark/", {"add": "seen"}, **extra).status_code

    mark(visitor, HEAT, "seen")
    assert [status(Client()), status(Client()), status(visitor)] == [302, 429, 302]
    assert Session.objects.count() == 2
    assert status(Client(), REMOTE_ADDR="192.0.2.7") == 302
