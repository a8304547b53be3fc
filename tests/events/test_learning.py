"""Events count in the user's next list, in builds and in the trend."""

import random
import time
from datetime import timedelta

import pytest
from django.db.models import F

from movies.models import Job
from movies.services.builds import live_trend, rebuilds, versions
from movies.services.jobs import queue
from movies.services.ratings import counting
from tests.api.client import items
from tests.api.shop import LOVE, SPACE
from tests.events.steps import event, send
from tests.support import sample

DAY = 24 * 3600


def play_a_season(service, end):
    """Sixty users each play six films of one kind, over the 100 days up to `end`."""
    draw = random.Random(0)
    plays = [
        event(f"u{user}", item, at=end - draw.randrange(100 * DAY))
        for user in range(60)
        for item in draw.sample(LOVE[:10] if user % 2 else SPACE[:10], 6)
    ]
    send(service, *plays)


def scores(service, user):
    results = service.get(f"service/recommendations/?user={user}&n=24&current=0")["results"]
    return {each["item"]: each["score"] for each in results}


def test_a_finished_play_counts_more_than_a_glance_and_an_abandoned_one_not_at_all(
    transactional_db, stocked
):
    play_a_season(stocked, time.time())
    send(stocked, event("u0", LOVE[10], "view"), event("u0", LOVE[11], progress=0.3))
    sample.rebuild()
    assert (versions.active().watches, versions.active().ratings) == (360, 0)

    film = SPACE[0]
    ways = {"finished": {}, "half": {"progress": 0.6}, "glance": {"type": "view"}}
    ways["abandoned"] = {"progress": 0.05}
    send(stocked, *(event(user, LOVE[0], at=1e9) for user in [*ways, "neither"]))
    send(stocked, *(event(user, film, **how) for user, how in ways.items()))
    lists = {user: scores(stocked, user) for user in [*ways, "neither"]}
    pull = {user: sum(each[item] for item in SPACE[1:10]) for user, each in lists.items()}
    assert pull["finished"] > pull["half"] > pull["glance"] > pull["abandoned"] == pull["neither"]
    assert [user for user, each in lists.items() if film in each] == ["glance", "neither"]

    send(stocked, event("browser", film, "view"))
    answer = stocked.get("service/recommendations/?user=browser&n=5&current=0")
    assert answer["basis"] == "personal" and set(items(answer)) <= set(SPACE)


def test_without_dates_a_stranger_gets_what_most_people_played(transactional_db, stocked):
    play_a_season(stocked, time.time())
    send(stocked, *(event(f"u{user}", LOVE[11]) for user in range(60)))
    sample.rebuild()
    answer = stocked.get("service/recommendations/?user=stranger&n=1&current=0")
    assert (answer["basis"], items(answer)) == ("popular", [LOVE[11]])


@pytest.mark.parametrize("years_ago", [0, 10])
def test_plays_make_a_trend_without_a_rebuild(transactional_db, stocked, years_ago):
    end = time.time() - years_ago * 365 * DAY - 60
    play_a_season(stocked, end)
    sample.rebuild()
    hit, looked_at, given_up, replayed = *SPACE[10:], *LOVE[10:]
    for user in range(30):
        send(
            stocked,
            event(f"fan{user}", hit, at=end),
            event(f"fan{user}", looked_at, "view", at=end),
            event(f"fan{user}", given_up, progress=0.1, at=end),
            event("obsessed", replayed, at=end + user),
        )
    live_trend.refresh(versions.active())
    trending = stocked.get("service/trending/?n=24")["results"]
    assert (trending[0]["item"], trending[0]["score"]) == (hit, pytest.approx(30, abs=1))
    assert not {each["item"] for each in trending} & {looked_at, given_up, replayed}
    assert items(stocked.get("service/recommendations/?user=stranger&n=1")) == [hit]


def test_deleting_users_all_day_shares_rebuilds_but_a_member_never_waits(
    transactional_db, stocked, make_member, monkeypatch
):
    monkeypatch.setattr(rebuilds, "REST_FACTOR", 0)
    send(stocked, *(event(f"u{user}", SPACE[0]) for user in range(9)))
    sample.rebuild()
    users = iter(range(9))

    def rebuilds_after(minutes):
        stocked.post("service/users/delete/", {"users": [f"u{next(users)}"]})
        Job.objects.update(created_at=F("created_at") - timedelta(minutes=minutes))
        job = rebuilds.start_if_due()
        return bool(job and queue.wait(job))

    waits = [0, 0, 1, 1, 1, 3]
    assert [rebuilds_after(each) for each in waits] == [True, False, True, False, True, False]
    assert versions.active().watches == 4

    ann = make_member("ann")
    for choice in (True, False):
        counting.choose(ann, counts_alone=choice)
    assert rebuilds.start_if_due()
