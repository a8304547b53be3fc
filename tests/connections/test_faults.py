"""Servers that are down, slow, half scanned or not what they seem."""

import logging
from datetime import timedelta

import pytest
from django.core.management import CommandError
from django.utils import timezone

from movies.models import Job, Link, Server
from movies.services.connections import kinds, posters
from tests.connections.steps import TITLES, on, only_jellyfin, only_plex, run
from tests.support.media_servers import PNG
from tests.support.outside import local_server
from tests.support.sample import ALIEN, HEAT


def fails(home, words):
    with pytest.raises(CommandError, match=words):
        home.sync()


@pytest.mark.slow
def test_a_server_in_trouble_removes_nothing_and_says_why(home, client, monkeypatch, caplog):
    caplog.set_level(logging.DEBUG)
    server, token = home.server, home.account.token
    home.play(HEAT, on(1))
    home.sync()
    worked_at = Server.objects.get().worked_at
    client.force_login(home.member.user)
    troubles = {
        "status 503": lambda request: request.reply(token.encode(), 503),
        "did not answer (in the expected form|as a Plex)": lambda r: r.reply(b"<p>Hello"),
        "expected form|not whole XML": lambda r: r.reply(b"<MediaContainer><Vi"),
        "no longer accepts": lambda request: request.reply(token.encode(), 401),
        "did not answer within": server.hang,
    }
    for words, server.interfere in troubles.items():
        if server.interfere == server.hang:
            monkeypatch.setattr(kinds, "SYNC_SECONDS", 0.1)
        fails(home, words)
        server.requests.clear()
        page = client.get("/connections/").text + client.get("/").text
        assert "notice error" in page and not server.requests
        assert token not in page + str(Job.objects.values()) + str(Link.objects.values())
    server.http.stop()
    fails(home, "Cannot reach")
    assert (home.owned, home.marked()) == (set(TITLES), {HEAT: on(1)})
    assert Server.objects.get().worked_at == worked_at
    assert token not in caplog.text + client.get("/export/json/").text


def test_a_half_or_empty_library_removes_nothing_but_a_deleted_film_goes(home):
    server = home.server
    home.sync()
    everything = server.films
    server.films = []
    fails(home, "lists no films, where it had 8")
    server.films = everything[:4]
    fails(home, "lost 4 of 8 films")
    assert home.owned == set(TITLES)

    everything[0].title, everything[0].year = "heat.1080p", None
    server.films = [film for film in everything if film is not home.films[ALIEN]]
    home.sync()
    assert home.owned == set(TITLES) - {ALIEN}
    assert not home.link.trouble


def test_a_loss_that_lasts_a_day_is_believed_but_an_empty_list_never(home):
    home.sync()
    yesterday = timezone.now() - timedelta(hours=25)
    home.server.films = []
    Link.objects.update(short_since=yesterday)
    fails(home, "lists no films")
    home.server.films = [home.films[HEAT]]
    fails(home, "lost 7")
    Link.objects.update(short_since=yesterday)
    home.sync()
    assert home.owned == {HEAT}


@only_plex
def test_nothing_goes_while_plex_is_scanning(home):
    home.sync()
    home.server.films.pop()
    home.server.is_scanning = True
    fails(home, "being scanned")
    assert home.owned == set(TITLES)


@only_jellyfin
def test_films_that_an_account_may_no_longer_see_go_at_once(home):
    home.sync()
    home.account.barred = set(home.server.films) - {home.films[HEAT]}
    home.sync()
    assert home.owned == {HEAT}


def test_a_revoked_token_stops_only_its_own_link_until_it_is_renewed(home, make_member):
    other, account = make_member("other"), home.server.account("Other")
    home.connect()
    home.connect(token=account.token, user="other")
    home.account.token = "renewed"
    home.play(HEAT, on(1))
    account.play(home.films[ALIEN], on(2))
    fails(home, "no longer accepts")
    assert (home.marked(), other.marks.get().movie_id) == ({}, ALIEN)
    assert not Server.objects.get().problem
    home.connect()
    home.sync()
    assert home.marked() == {HEAT: on(1)}


@only_jellyfin
def test_a_new_secret_key_asks_for_a_new_link(home, settings):
    home.sync()
    settings.SECRET_KEY = "another key"
    fails(home, "secret key has changed")


def test_no_token_follows_a_redirect_to_another_host(home):
    home.sync()
    with local_server() as elsewhere:
        home.server.interfere = lambda request: request.reply(
            b"", 302, {"Location": elsewhere.url + request.path}
        )
        fails(home, "status 404")
        sent = "".join(f"{request.path} {request.headers}" for request in elsewhere.requests)
    assert sent and home.account.token not in sent


def test_connect_names_what_is_wrong_and_saves_nothing(home):
    server = home.server
    other_kind = "plex" if server.kind == "jellyfin" else "jellyfin"
    mistakes = {
        "does not accept that token": [server.kind, server.url, "--token=no", "--user=member"],
        "no member 'nobody'": [server.kind, server.url, "--token=no", "--user=nobody"],
        "both --token and --user": [server.kind, server.url, "--user=member"],
        r"Is that a \w+ server": [other_kind, server.url],
        "no password, token or query": [server.kind, f"{server.url}/?X-Plex-Token=abc"],
        "not a web address": [server.kind, "ftp://"],
    }
    for words, arguments in mistakes.items():
        with pytest.raises(CommandError, match=words):
            run("connect", *arguments)
    assert not Server.objects.exists()

    run("connect", server.kind, f"{server.url.removeprefix('http://')}/web/index.html#!/home")
    home.connect()
    home.connect()
    assert (Server.objects.get().url, Link.objects.count()) == (server.url, 1)


@only_jellyfin
def test_an_api_key_links_the_account_that_is_named(home, make_member):
    key, other = home.server.API_KEY, make_member("other")
    home.server.account("Dad").play(home.films[HEAT], on(1))
    with pytest.raises(CommandError, match="Choose from Member, Dad with --account"):
        home.connect(token=key, user="other")
    home.connect(token=key)
    with pytest.raises(CommandError, match="Another member has linked"):
        home.connect("--account=member", token=key, user="other")
    home.connect("--account=dad", token=key, user="other")
    home.sync()
    assert (home.marked(), other.marks.get().movie_id) == ({}, HEAT)


def test_posters_are_kept_and_a_hanging_server_is_asked_only_once(
    home, client, make_member, monkeypatch, settings, tmp_path
):
    settings.DATA_DIR, server = tmp_path, home.server
    home.sync()
    first, second, third = (f"/posters/{item.pk}/" for item in home.link.playable.all()[:3])
    client.force_login(make_member("other").user)
    assert client.get(first).status_code == 404
    client.force_login(home.member.user)
    assert client.get(first).getvalue() == PNG

    server.interfere = lambda request: request.reply(
        b"<svg/>", 200, {"Content-Type": "image/svg+xml"}
    )
    assert client.get(second).status_code == 404
    monkeypatch.setattr(posters, "FETCH_SECONDS", 0.1)
    server.interfere = server.hang
    server.requests.clear()
    assert [client.get(path).status_code for path in (second, third, first)] == [404, 404, 200]
    assert len(server.requests) == 1
