"""Adding servers, linking by a code, logging in, and lists of what is owned."""

import json
import re

import pytest
from django.contrib.auth import get_user
from django.contrib.auth.models import User
from django.test import Client

from movies.models import Link, Server
from movies.services.ratings import ratings
from movies.services.sharing import nights
from tests.api.client import ids
from tests.connections.steps import TITLES, api_of, on, only_jellyfin, run
from tests.support.sample import ALIEN, HEAT, SEVEN, STAR_WARS

SERVERS_PAGE = "/admin/movies/server/"


def shown(response):
    return [int(id) for id in re.findall(r'class="card" id="film-(\d+)"', response.text)]


def test_staff_add_a_server_and_a_member_links_by_a_code_through_the_api(home, staff, make_member):
    admin, me = api_of(staff, "staff"), api_of(home.member)
    other = api_of(make_member("other"))
    new = {"kind": home.server.kind, "url": home.server.url}
    server = admin.post("servers/", new)
    admin.post("servers/", new, status=409)
    admin.patch(f"servers/{server['id']}/", {"browser_url": "https://tv.example.org/"})
    assert [each["id"] for each in me.get("me/servers/")["results"]] == [server["id"]]

    code = me.post(f"me/servers/{server['id']}/code/")
    ticket = {"ticket": code["ticket"]}
    assert me.post("me/links/", ticket) == {"link": None}
    home.server.enter_code(code["code"], home.account)
    other.post("me/links/", ticket, status=400)
    link = me.post("me/links/", ticket)["link"]
    assert (link["account"], link["syncing"]) == ("Member", True)

    home.play(HEAT, on(1))
    home.sync()
    path = f"me/links/{link['id']}/"
    link = me.get(path)
    assert (link["playable"], link["plays"], link["problem"]) == (8, 1, None)
    [play] = me.get(f"{path}history/")["results"]
    assert (play["movie"]["id"], play["kind"], play["at"]) == (HEAT, "play", "2024-03-01T21:30:00Z")
    assert me.get(f"me/play/{ALIEN}/")["url"].startswith("https://tv.example.org/web/")
    me.get(f"me/play/{SEVEN}/", status=404)
    for address in (path, f"{path}history/", f"me/play/{ALIEN}/"):
        other.get(address, status=404)
    assert home.account.token not in json.dumps([admin.get("servers/"), link, code])

    me.delete(f"{path}?take_back=true")
    assert home.marked() == {}


@pytest.mark.slow
@only_jellyfin
def test_every_list_filters_by_what_its_reader_can_play(home, client, make_member):
    ratings.rate(home.member, STAR_WARS, 5)
    home.sync()
    me, guest = api_of(home.member), make_member("guest")
    night = nights.start(home.member)
    nights.join(night, guest)
    group_list = f"nights/{night.token}/recommendations/"
    for path in ("me/recommendations/", f"movies/{SEVEN}/similar/", group_list):
        assert set(ids(me.get(f"{path}?owned=true&n=300"))) == set(TITLES), path
        lacking = set(ids(me.get(f"{path}?owned=false&n=300")))
        assert lacking and lacking.isdisjoint(TITLES), path
    assert ids(api_of(guest).get(f"{group_list}?owned=true")) == []
    picks = json.loads(run("recommend", "--user=member", "--owned=true", "--json"))
    assert set(ids(picks)) == set(TITLES)

    client.force_login(home.member.user)
    assert set(shown(client.get("/films/?owned=true"))) == set(TITLES)
    page = client.get("/")
    films = shown(page)
    assert set(films[:6]) <= set(TITLES) and len(films) == len(set(films))
    assert page.text.count(">Play</a>") == len(set(films) & set(TITLES))
    assert "/posters/" in client.get(f"/films/{HEAT}/").text
    client.force_login(guest.user)
    assert not re.search(">Play</a>|/posters/|Ready to play", client.get("/").text)


@only_jellyfin
def test_only_an_admin_moves_a_server_and_only_to_itself(home, staff, make_member, client):
    home.play(HEAT, on(1))
    home.sync()
    server = Server.objects.get()
    form = {"action": "save", "server": server.pk, "name": "Den", "url": server.url}
    client.force_login(make_member("helper", is_staff=True).user)
    assert client.post(SERVERS_PAGE, form).status_code == 302
    with type(home.server).running() as moved:
        form["url"] = moved.url
        assert client.post(SERVERS_PAGE, form).status_code == 403
        client.force_login(staff.user)
        assert "Another server answers" in client.post(SERVERS_PAGE, form).text
        moved.id = home.server.id
        client.post(SERVERS_PAGE, form)
    assert list(Server.objects.values_list("name", "url")) == [("Den", moved.url)]

    client.post(SERVERS_PAGE, {"action": "remove", "server": server.pk})
    assert (Link.objects.count(), home.marked()) == (0, {HEAT: on(1)})


def log_in_as(home, account):
    """Return a new browser that has tried to log in with this account, and its last page."""
    browser = Client()
    page = browser.post(f"/accounts/login/servers/{Server.objects.get().pk}/", follow=True)
    home.server.enter_code(page.context["pending"].code, account)
    return browser, browser.post("/accounts/login/code/", follow=True).text


@only_jellyfin
def test_a_jellyfin_account_logs_in_as_a_new_member_whatever_its_name(home, client):
    server = home.add_server()
    assert client.post(f"/accounts/login/servers/{server.pk}/").status_code == 403
    Server.objects.update(allows_log_in=True)
    browser, _ = log_in_as(home, home.account)
    assert get_user(browser).username == "Member2"
    browser, _ = log_in_as(home, home.account)
    assert (get_user(browser).username, User.objects.count()) == ("Member2", 2)

    unlink = (f"/connections/links/{Link.objects.get().pk}/change/", {"action": "keep"})
    assert "Set a password" in browser.post(*unlink).text
    password = dict.fromkeys(["new_password1", "new_password2"], "a long enough phrase")
    browser.post("/accounts/password/", password)
    browser.post(*unlink)
    assert not Link.objects.exists()


@only_jellyfin
@pytest.mark.parametrize(
    ("by_api_key", "change", "words"),
    [
        (True, {}, "link it yourself"),
        (False, {"is_staff": True}, "Staff log in with their password"),
        (False, {"is_active": False}, "switched off"),
    ],
)
def test_some_links_do_not_log_in(home, by_api_key, change, words):
    home.connect(token=home.server.API_KEY if by_api_key else None)
    Server.objects.update(allows_log_in=True)
    User.objects.update(**change)
    browser, page = log_in_as(home, home.account)
    assert words in page and not get_user(browser).is_authenticated


def test_an_expired_code_says_so(home, client):
    server = home.add_server()
    client.force_login(home.member.user)
    client.post(f"/connections/servers/{server.pk}/link/")
    assert "not been entered" in client.post("/connections/code/").text
    home.server.codes.clear()
    assert "code has expired" in client.post("/connections/code/", follow=True).text


@only_jellyfin
def test_a_member_without_a_password_can_delete_their_account(home):
    home.add_server()
    Server.objects.update(allows_log_in=True)
    home.play(HEAT, on(1))
    browser, _ = log_in_as(home, home.account)
    run("sync")
    browser.post("/accounts/delete/")
    assert (User.objects.get(), Link.objects.count()) == (home.member.user, 0)
