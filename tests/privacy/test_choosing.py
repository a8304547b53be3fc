"""The box with which a member lets their ratings count from the first."""

import pytest

from movies.models import Rater
from movies.services.ratings import ratings
from tests.accounts.steps import logged_in
from tests.support.sample import rebuild

BOX = '<input type="checkbox" name="counts_alone" aria-describedby="counts-alone-help"'
SIGN_UP = {"username": "ada", "password1": "correct horse", "password2": "correct horse"}


@pytest.mark.parametrize("ticked", [{}, {"counts_alone": "on"}])
def test_the_box_at_sign_up_starts_unticked_and_survives_a_mistake(db, client, ticked):
    page = client.get("/accounts/signup/").text
    assert f"{BOX}>" in page and "on a small site others could work them out" in page
    page = client.post("/accounts/signup/", SIGN_UP | ticked | {"password2": "typo"}).text
    assert (f"{BOX} checked>" in page) == bool(ticked)
    client.post("/accounts/signup/", SIGN_UP | ticked)
    assert Rater.objects.get().counts_alone == bool(ticked)


def test_a_member_ticks_and_unticks_it_on_the_account_page(club, client):
    browser = logged_in(club[0].user)
    ratings.rate(club[0], 1, 4)
    for form, box, count in [({"counts_alone": "on"}, " checked>", 1), ({}, ">", 0)]:
        assert BOX + box in browser.post("/accounts/counting/", form, follow=True).text
        rebuild()
        assert client.get("/api/v1/movies/1/").json()["ratings"]["count"] == count


def test_a_site_with_no_data_set_says_what_the_box_gains(club):
    browser = logged_in(club[0].user)
    ratings.rate(club[0], 1, 4)
    for path in ("/", "/accounts/"):
        assert "This site has no data set" in browser.get(path).text
    browser.post("/accounts/counting/", {"counts_alone": "on"})
    assert "This site has no data set" not in browser.get("/").text


def test_a_site_with_a_data_set_does_not(member):
    ratings.rate(member, 1, 4)
    for path in ("/", "/accounts/"):
        assert "no data set" not in logged_in(member.user).get(path).text


def test_the_api_reads_and_sets_it(club):
    browser = logged_in(club[0].user)
    assert browser.get("/api/v1/me/").json()["counts_alone"] is False
    for body in ({"counts_alone": True}, {"method": "binary"}):
        assert browser.patch("/api/v1/me/", body, "application/json").json()["counts_alone"] is True
