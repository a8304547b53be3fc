"""Lists are logged, events are credited to them, and the report adds both up."""

from datetime import timedelta

import pytest
from django.db import OperationalError, connection
from django.db.models import F
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from movies.models import ListDay, ListEvent, ShownList
from movies.services.usage import shown, tallies
from tests.api.client import items
from tests.api.shop import LOVE, SPACE
from tests.events.steps import event, send


def ask(service, user, more=""):
    return service.get(f"service/recommendations/?user={user}&n=3{more}")


def totals(service, more=""):
    report = service.get(f"service/usage/{more}")
    return {
        row["scenario"]: (row["lists"], row["views"], row["plays"]) for row in report["scenarios"]
    }


def test_events_are_credited_once_to_their_list_s_scenario_and_day(stocked):
    romance = {"field": "genres", "op": "is", "value": "Romance"}
    stocked.put("service/scenarios/love/", {"conditions": [romance]})
    old = ask(stocked, "ann", "&scenario=love")
    shown.write_waiting()
    ShownList.objects.update(shown_at=F("shown_at") - timedelta(days=2))
    new, plain = ask(stocked, "bob", "&scenario=love&offset=3"), ask(stocked, "ann")
    ask(stocked, "cy", "&scenario=love&offset=3")
    events = [
        event("ann", items(old)[0], "view", list_id=old["list_id"]),
        event("ann", items(old)[0], progress=0.2, list_id=old["list_id"]),
        event("ann", items(old)[0], progress=0.9, list_id=old["list_id"]),
        *(event("bob", item, "view", list_id=new["list_id"]) for item in items(new)),
        event("ann", items(plain)[0]),
        event("ann", items(plain)[1], list_id="0" * 32),
    ]
    for _ in range(2):
        assert send(stocked, *events)["errors"] == []
        assert totals(stocked) == {None: (1, 0, 0), "love": (3, 4, 1)}

    report, today = stocked.get("service/usage/?scenario=love"), timezone.localdate()
    figures = ("day", "views_per_list", "plays_per_list", "coverage")
    assert [tuple(row[name] for name in figures) for row in report["days"]] == [
        (str(today - timedelta(2)), 1, 1, 3 / 24),
        (str(today), 1.5, 0, 3 / 24),
    ]
    assert report["scenarios"][0]["coverage"] == 6 / 24
    assert totals(stocked, "?days=2")["love"] == (2, 3, 0)


def test_an_event_may_arrive_before_another_process_has_written_its_list(stocked):
    list_id = ask(stocked, "ann")["list_id"]
    (elsewhere,) = shown.buffer.take_all()
    send(stocked, event("ann", SPACE[0], list_id=list_id))
    assert totals(stocked) == {}
    shown.buffer.add(elsewhere)
    assert totals(stocked) == {None: (1, 0, 1)}


def test_a_list_writes_nothing_and_its_log_outlives_an_outage(stocked, monkeypatch):
    monkeypatch.setattr(shown, "MAX_WAITING", 3)
    with CaptureQueriesContext(connection) as queries:
        assert len({ask(stocked, "ann")["list_id"] for _ in range(5)}) == 5
    assert queries and all(query["sql"].startswith("SELECT") for query in queries)

    def refuse(*_):
        raise OperationalError("the database is away")

    with connection.execute_wrapper(refuse), pytest.raises(OperationalError):
        shown.write_waiting()
    connection.needs_rollback = False  # only the test's own transaction took offence
    assert totals(stocked) == {None: (3, 0, 0)}


def test_old_lists_leave_only_their_totals_and_a_late_retry_adds_nothing(stocked, monkeypatch):
    plays = [event("ann", item, list_id=ask(stocked, "ann")["list_id"]) for item in LOVE[:4]]
    send(stocked, *plays)
    tallies.update()
    ShownList.objects.filter(list_id=plays[0]["list_id"]).update(
        shown_at=timezone.now() - timedelta(days=31)
    )
    tallies.forget_old()
    assert (ShownList.objects.count(), ListEvent.objects.count()) == (3, 3)

    monkeypatch.setattr(tallies, "MAX_LISTS", 1)
    tallies.forget_old()
    send(stocked, *plays)
    ListEvent.objects.update(received_at=timezone.now() - timedelta(hours=1))
    tallies.forget_old()
    assert (ShownList.objects.count(), ListEvent.objects.count()) == (1, 1)
    assert totals(stocked) == {None: (4, 0, 4)}

    ListDay.objects.update(day=timezone.localdate() - timedelta(days=401))
    tallies.forget_old()
    assert not ListDay.objects.exists()


def test_a_deleted_user_leaves_the_log_and_experiments_but_not_the_totals(stocked):
    stocked.post("service/experiments/", {"name": "same", "b": {}})
    for user in ("ann", "bob"):
        send(stocked, event(user, LOVE[0], list_id=ask(stocked, user)["list_id"]))
    ask(stocked, "only looked")
    stocked.post("service/users/delete/", {"users": ["ann", "only looked"]})
    assert (ShownList.objects.count(), ListEvent.objects.count()) == (1, 1)
    report = stocked.get("service/experiments/same/")
    assert report["a"]["users"] + report["b"]["users"] == 1
    assert totals(stocked) == {None: (3, 0, 2)}
