from datetime import UTC, datetime

import pytest
from django.utils import timezone

from movies.services.base import bulk_writer
from movies.services.jobs import leases
from movies.services.updates import pacing
from tests.support.wikimedia import Wikimedia


@pytest.fixture
def wikimedia(outside, settings, monkeypatch, db):
    """The stand-ins, for jobs that run inside the test's transaction and need not rest."""
    stand_in = Wikimedia(outside)
    for name, address in stand_in.addresses.items():
        setattr(settings, name, address)
    monkeypatch.setattr(leases, "RENEW_EVERY_SECONDS", 3600)
    monkeypatch.setattr(bulk_writer, "GAP_SECONDS", 0)
    monkeypatch.setattr(pacing, "OUTAGE_WAITS", (0, 0))
    monkeypatch.setattr(pacing, "REST_FACTOR", 0)
    return stand_in


@pytest.fixture
def clock(monkeypatch):
    """A clock that stands at 4 January 2027, until the test moves its `now`."""

    class Clock:
        now = datetime(2027, 1, 4, 12, tzinfo=UTC)

    monkeypatch.setattr(timezone, "now", lambda: Clock.now)
    return Clock
