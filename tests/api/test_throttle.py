import pytest

from movies.api import throttle
from movies.services.accounts import keys
from recsite.settings import API_CALLS_PER_MINUTE
from tests.api.client import Api


@pytest.fixture(autouse=True)
def frozen_allowances(monkeypatch):
    class Frozen(throttle.Allowances):
        def take(self, caller, per_window, now):
            return super().take(caller, per_window, 0)

    monkeypatch.setattr(throttle, "allowances", Frozen())


def statuses(api, count, **options):
    return [api.send("GET", "genres/", **options).status_code for _ in range(count)]


def test_the_default_leaves_room_for_a_thousand_calls_at_once_and_refills_steadily():
    allowances = throttle.Allowances()
    waits = [allowances.take("me", API_CALLS_PER_MINUTE, 1e6) for _ in range(1300)]
    assert not any(waits[:1000])
    assert waits[-1] == pytest.approx(0.05, abs=0.05) and waits[-1] > 0
    assert allowances.take("me", API_CALLS_PER_MINUTE, 1e6 + waits[-1] + 0.001) == 0


def test_past_the_limit_the_answer_is_429_with_the_time_to_wait(me, member, other, settings):
    settings.API_CALLS_PER_MINUTE = 3
    assert statuses(me, 4) == [200, 200, 200, 429]
    response = me.send("GET", "genres/")
    assert (response["Retry-After"], response.json()["code"]) == ("20", "throttled")
    assert statuses(Api(keys.create(member.user, "another")), 1) == [429]
    assert statuses(other, 1) == [200]


def test_visitors_are_counted_by_address_not_by_what_they_claim(visitor, settings):
    settings.API_CALLS_PER_MINUTE = 2
    assert statuses(visitor, 2) == [200, 200]
    assert statuses(visitor, 1, headers={"X-Forwarded-For": "192.0.2.1"}) == [429]
    assert statuses(visitor, 1, REMOTE_ADDR="192.0.2.1") == [200]
    assert statuses(visitor, 2, REMOTE_ADDR="2001:db8::1") == [200, 200]
    assert statuses(visitor, 1, REMOTE_ADDR="2001:db8::2") == [429]


def test_a_service_has_ten_times_the_room(service, settings):
    settings.API_CALLS_PER_MINUTE = 3
    assert statuses(service, 31) == [200] * 30 + [429]
