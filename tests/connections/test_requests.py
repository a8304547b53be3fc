"""Requests for films, at Radarr and at Seerr."""

import re
from datetime import timedelta

import pytest
from django.core.management import CommandError
from django.utils import timezone

from movies.errors import Conflict, TooMany
from movies.models import ExternalId, FilmRequest, Job, Server
from movies.services.connections import kinds, requesting
from tests.connections.steps import api_of, only_jellyfin, run
from tests.support.media_servers import Refusal
from tests.support.other_services import Radarr, Seerr
from tests.support.sample import ALIEN, AMELIE, HEAT, SEVEN

only_radarr = pytest.mark.parametrize("service", [Radarr], indirect=True)
IDS = {HEAT: ("imdb", "tt0113277"), ALIEN: ("tmdb", "348"), AMELIE: ("imdb", "tt0211915")}


@pytest.fixture(params=[Radarr, Seerr])
def service(request, member):
    """A connected service at which `member` may request. It does not know Amelie's id."""
    for movie_id, (source, key) in IDS.items():
        ExternalId.objects.create(movie_id=movie_id, source=source, key=key)
    with request.param.running() as service:
        service.add("Heat", 1995, "tt0113277", "949")
        service.add("Alien", 1979, "tt0078748", "348")
        run("connect", service.kind, service.url, "--token", service.API_KEY, "--user=member")
        yield service


def state(movie_id):
    return FilmRequest.objects.get(movie=movie_id).state


def test_a_film_goes_by_id_and_once_whoever_asks(service, member, make_member):
    me, other = api_of(member), api_of(make_member("other"))
    other.put(f"me/requests/{HEAT}/", status=403)
    Server.objects.update(everyone_may_request=True)
    answers = [who.put(f"me/requests/{HEAT}/") for who in (me, me, other)]
    assert answers[0]["state"] == "waiting" and answers.count(answers[0]) == 3
    me.put(f"me/requests/{ALIEN}/")
    assert "no IMDb or TMDB id" in me.put(f"me/requests/{SEVEN}/", status=409)["detail"]
    run("sync")
    me.put(f"me/requests/{HEAT}/")
    run("sync")
    assert [body.get("tmdbId") or body["mediaId"] for body in service.taken] == [949, 348]
    assert other.get(f"me/requests/{HEAT}/")["state"] == "requested"

    service.progress |= {"949": "arrived", "348": "declined"}
    run("sync")
    assert (state(HEAT), state(ALIEN)) == ("arrived", "declined")


def test_a_film_that_the_service_has_already_is_not_sent(service, member):
    service.progress["949"] = "requested"
    requesting.make(member, HEAT)
    run("sync")
    assert (state(HEAT), service.taken) == ("requested", [])


@pytest.mark.slow
def test_a_request_whose_answer_is_lost_is_not_sent_again(service, member, monkeypatch):
    requesting.make(member, HEAT)
    service.after_taking = service.hang
    with monkeypatch.context() as patch, pytest.raises(CommandError, match="did not answer"):
        patch.setattr(kinds, "SYNC_SECONDS", 1)
        run("sync")
    taken, service.progress = service.progress, {}  # as if it were still at work on it
    run("sync")
    assert state(HEAT) == "waiting"
    service.progress = taken
    FilmRequest.objects.update(sent_at=timezone.now() - timedelta(hours=1))
    run("sync")
    assert (state(HEAT), len(service.taken)) == ("requested", 1)


def test_a_request_that_fails_says_why_and_can_be_made_again(service, member, client):
    def refuse(request):
        service.progress.clear()
        raise Refusal(400)

    service.after_taking = refuse
    for movie_id in (HEAT, AMELIE):
        requesting.make(member, movie_id)
    with pytest.raises(CommandError, match="status 400"):
        run("sync")
    client.force_login(member.user)
    assert "refused it, with status 400" in client.get(f"/films/{HEAT}/").text
    assert "knows no film" in client.get(f"/films/{AMELIE}/").text

    service.after_taking = lambda request: None
    client.post(f"/films/{HEAT}/request/")
    run("sync")
    assert state(HEAT) == "requested"
    service.progress.clear()
    run("sync")
    assert (state(HEAT), len(service.taken)) == ("failed", 2)


def test_a_changed_key_keeps_the_request_and_is_never_shown(service, member, staff, client):
    old_key, service.API_KEY = service.API_KEY, "a-new-key"
    requesting.make(member, HEAT)
    with pytest.raises(CommandError, match="does not accept that token"):
        run("sync")
    admin, path = api_of(staff, "staff"), f"servers/{Server.objects.get().pk}/"
    admin.patch(path, {"token": "a-wrong-key"}, status=409)
    shown = str(admin.patch(path, {"token": "a-new-key"}))
    run("sync")
    assert state(HEAT) == "requested"
    client.force_login(staff.user)
    shown += client.get("/admin/movies/server/").text + str(Job.objects.values())
    assert not re.search(f"{old_key}|a-new-key", shown + str(Server.objects.values()))


@only_radarr
def test_staff_choose_the_profile_and_who_may_request(service, member, staff, client):
    client.force_login(staff.user)
    form = {"action": "save", "server": Server.objects.get().pk, "name": "Radarr"}
    refused = client.post("/admin/movies/server/", form | {"quality_profile": "9"})
    assert "Unknown quality profile" in refused.text
    client.post("/admin/movies/server/", form | {"quality_profile": "4", "requesters": "staff"})
    client.post(f"/films/{HEAT}/request/")
    run("sync")
    assert (service.taken[0]["qualityProfileId"], service.taken[0]["rootFolderPath"]) == (
        4,
        "/films",
    )

    client.force_login(member.user)
    assert "/request/" not in client.get(f"/films/{ALIEN}/").text
    assert client.post(f"/films/{ALIEN}/request/").status_code == 403


@only_radarr
@only_jellyfin
def test_request_gives_way_to_play_when_the_film_arrives(service, home, client):
    heat = home.films[HEAT]
    home.server.films.remove(heat)
    home.sync()
    with pytest.raises(Conflict, match="can play this film already"):
        requesting.make(home.member, ALIEN)
    client.force_login(home.member.user)

    def controls():
        page = client.get(f"/films/{HEAT}/").text
        return re.search(r'class="film-actions">(.*?)</div>', page, re.DOTALL)[1]

    assert ">Request</button>" in controls()
    client.post(f"/films/{HEAT}/request/")
    assert "Request queued" in controls()
    run("sync")
    assert ">Requested<" in controls()
    home.server.films.append(heat)
    run("sync")
    assert ">Play<" in controls() and "Request" not in controls()


@only_radarr
def test_a_member_has_a_limit_for_each_day(service, member, monkeypatch):
    monkeypatch.setattr(requesting, "REQUESTS_A_DAY", 1)
    requesting.make(member, HEAT)
    with pytest.raises(TooMany):
        requesting.make(member, ALIEN)
    assert FilmRequest.objects.get().movie_id == HEAT
