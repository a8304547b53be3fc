"""Events fold into one row for each user and item, whatever their order and however often sent."""

import random
import time
from datetime import timedelta

import pytest
from django.core.management import CommandError
from django.db.models import F

from movies.api import throttle
from movies.models import Movie, Rater, Site, Viewing
from tests.api.shop import LOVE, SPACE
from tests.datasets import samples
from tests.events.steps import event, send, stored

A, B, C = SPACE[:3]


def random_events(seed, count=300):
    draw = random.Random(seed)
    events = []
    for _ in range(count):
        kind = draw.choice(["view", "view", "play"])
        row = event(f"u{draw.randrange(8)}", draw.choice(SPACE), kind, at=draw.randrange(1, 10**9))
        if kind == "play" and draw.random() < 0.8:
            row["progress"] = draw.randrange(101) / 100
        events.append(row)
    return events


def plainly_folded(events):
    folded = {}
    for pair in {(row["user"], row["item"]) for row in events}:
        theirs = [row for row in events if (row["user"], row["item"]) == pair]
        plays = [row for row in theirs if row["type"] == "play"]
        furthest = max((round(100 * row.get("progress", 1)) for row in plays), default=None)
        folded[pair] = furthest, max(row["at"] for row in plays or theirs)
    return folded


@pytest.mark.parametrize("seed", range(3))
def test_any_order_of_batches_and_retries_gives_the_same_rows(stocked, seed):
    events = random_events(seed)
    batches = [events[start : start + 50] for start in range(0, len(events), 50)]
    for batch in random.Random(seed).sample(batches * 2, 2 * len(batches)):
        assert send(stocked, *batch)["accepted"] == 50
    assert stored() == plainly_folded(events)
    assert send(stocked, *events) == {"accepted": 300, "changed": 0, "errors": []}


def test_a_log_loads_into_the_same_rows(db, tmp_path):
    events = random_events(0)
    lines = [
        f"{e['user']},{e['item']},{e['type']},{e['at']},{e.get('progress', '')}" for e in events
    ]
    log = samples.write(tmp_path, {"log.csv": "\n".join(["user,item,type,at,progress", *lines])})
    samples.run(log / "log.csv", "--name", "service")
    assert stored() == plainly_folded(events)
    assert samples.stars("service") == {}


def test_an_event_without_a_date_happens_now_unless_it_is_a_retry(stocked):
    events = event("u", A, "view"), event("u", B, progress=0.3), event("u", B, progress=0.6)
    assert send(stocked, *events)["changed"] == 3
    first = stored()
    assert first["u", B] == (60, pytest.approx(time.time(), abs=600))
    assert send(stocked, *events)["changed"] == 0 and stored() == first

    Viewing.objects.update(at=F("at") - timedelta(days=40))
    assert send(stocked, event("u", B, progress=0.6))["changed"] == 1
    assert stored()["u", B][1] >= first["u", B][1]


def test_a_bad_row_is_reported_by_its_place_and_the_others_go_in(stocked):
    bad = [
        (event("x", "nope"), "There is no item 'nope'"),
        (event("x", A, "like"), "type: Must be 'view' or 'play'"),
        (event("x", A, progress=85), "progress: Ensure this value is less than or equal to 1"),
        (event("x", A, progress=True), "progress: Must be a number"),
        (event("x", A, at=time.time() * 1000), "at: It must be a time from 1970 until now"),
        (event("x", A, seconds=5), "seconds: Unknown field"),
        ({"user": "x", "item": A}, "type: This field is required"),
        ("play", "This must be a JSON object"),
    ]
    good = event("u", A, at="2024-05-01T22:00:00+02:00", list_id="from another system")
    outcome = send(stocked, good, *(row for row, _ in bad))
    assert (outcome["accepted"], outcome["changed"]) == (1, 1)
    assert [error["row"] for error in outcome["errors"]] == list(range(1, 9))
    for error, (_, cause) in zip(outcome["errors"], bad, strict=True):
        assert cause in error["detail"]
    assert stored() == {("u", A): (100, 1714593600)}
    assert not Rater.objects.filter(key="x").exists()


def test_each_watch_brings_a_rebuild_nearer_once(stocked):
    before = Site.load().rating_changes
    for progress in (0.1, 0.6, 0.8, 1):
        send(stocked, event("u", A, progress=progress), event("u", B, "view"))
    assert Site.load().rating_changes == before + 1


def test_a_visitor_is_merged_into_a_user(stocked):
    send(stocked, event("v", A, at=5), event("v", B, "view", at=6), event("v", C, "view", at=7))
    send(stocked, event("u", A, progress=0.4, at=9), event("u", B, progress=0.1, at=2))
    rated = [("v", LOVE[0], 1), ("v", LOVE[1], 2), ("u", LOVE[0], 5)]
    rows = [{"user": user, "item": item, "stars": stars} for user, item, stars in rated]
    stocked.post("service/ratings/", {"ratings": rows})
    merges = [{"visitor": "v", "user": "u"}, {"visitor": "u", "user": "u"}]
    for changed in (1, 0):
        outcome = stocked.post("service/users/merge/", {"merges": merges})
        assert (outcome["changed"], outcome["errors"][0]["row"]) == (changed, 1)
    assert stored() == {("u", A): (100, 9), ("u", B): (10, 2), ("u", C): (None, 7)}
    assert samples.stars("service") == {("u", LOVE[0]): 5, ("u", LOVE[1]): 2}
    assert not Rater.objects.filter(key="v").exists() and Site.load().erasures == 0

    stocked.post("service/users/merge/", {"merges": [{"visitor": "u", "user": "new"}]})
    assert {user for user, _ in stored()} == {"new"}


def test_deleting_a_user_or_an_item_deletes_their_events(me, stocked):
    send(stocked, *(event(user, item, at=1) for user in "uv" for item in (A, B, C)))
    me.put(f"me/marks/watchlist/{Movie.objects.get(title=B).pk}/")  # so its film stays
    stocked.post("service/users/delete/", {"users": ["v"]})
    stocked.post("service/items/delete/", {"items": [A, B]})
    assert stored() == {("u", C): (100, 1)}
    assert Viewing.objects.count() == 1 and Movie.objects.filter(title=B).exists()


def test_single_events_use_a_tenth_of_the_rate_limit(stocked, settings, monkeypatch):
    class Frozen(throttle.Allowances):
        def take(self, caller, per_window, now):
            return super().take(caller, per_window, 0)

    monkeypatch.setattr(throttle, "allowances", Frozen())
    settings.API_CALLS_PER_MINUTE = 1
    calls = [stocked.send("POST", "service/events/", {"events": []}) for _ in range(110)]
    assert sum(call.status_code == 200 for call in calls) in (99, 100)


@pytest.mark.parametrize(
    ("text", "options", "expected"),
    [
        ("user;item;Event;Progress\nu;A;Played;0,5\nu;B;View;\nu;C;play;\n", [], [50, None, 100]),
        ("user,item,progress\nu,A,1\nu,B,35\nu,C,100\n", [], [1, 35, 100]),
        ("user,item,progress\nu,A,1%\nu,B,1\nu,C,35 %\n", [], [1, 100, 35]),
        ("user,item,progress\nu,A,1\nu,B,0.5\nu,C,0\nTotal,,1.5\n", [], [100, 50, 0]),
        ("user,item\nu,A\nu,B\nu,C\n", ["--scale", "plays"], [100, 100, 100]),
    ],
)
def test_logs_as_people_write_them(db, tmp_path, text, options, expected):
    samples.run(samples.write(tmp_path, {"log.csv": text}) / "log.csv", *options)
    assert [stored()["u", item][0] for item in "ABC"] == expected


def test_a_log_names_its_rows_with_a_bad_progress(db, tmp_path):
    text = "user,item,type,progress\nu,A,play,90\nu,B,play,5400\nu,C,like,\n"
    said = samples.run(samples.write(tmp_path, {"log.csv": text}) / "log.csv")
    assert "1 rating and 1 play by 1 rater" in said
    assert "Skipped 1 row with a progress outside 0 to 100% (line 3: “5400”)" in said


def test_a_log_that_is_here_under_another_name_is_asked_about(db, tmp_path):
    text = "user,item,type\n" + "".join(f"u{n},film-{n % 4},play\n" for n in range(20))
    log = samples.write(tmp_path, {"log.csv": text}) / "log.csv"
    samples.run(log)
    with pytest.raises(CommandError, match="here already"):
        samples.run(log, "--name", "again")
