"""Events a second on PostgreSQL, in batches and singly, from generated users and items.

    python -m benchmarks.events [--quick]

The site, its worker, the database and the senders share the machine, and commits wait for the disk.
"""

import json
import sys
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from tempfile import TemporaryDirectory

import numpy as np
import psutil

from benchmarks.client import Client
from benchmarks.report import Row, table
from benchmarks.sites import STEADY
from tests.support.hosts import Host, Serve
from tests.support.servers import PostgreSQL

ITEMS, USERS = 10_000, 50_000
BATCH = 5000
PROCESSES, SENDERS = 2, 4
# The rate limit stays at its default, since a real sender has to fit within it too.
NO_REBUILDS = {name: value for name, value in STEADY.items() if "REBUILD" in name}


def run(quick: bool) -> Iterator[Row]:
    batches, singles = (8, 500) if quick else (80, 6000)
    draw = np.random.default_rng(0)
    with (
        TemporaryDirectory() as folder,
        PostgreSQL(fsync="on") as database,
        Host(folder, DATABASE_URL=database.new_database(), **NO_REBUILDS) as host,
    ):
        serve = host.serve("--no-demo", "--web-processes", PROCESSES)
        key = host.api_key("shop", "--service")
        items = [{"id": f"item-{number}"} for number in range(ITEMS)]
        Client(serve, key).api("POST", "service/items/", {"items": items})
        host.run("rebuild")  # or the first one would start by itself while events are timed
        for what, calls, size in (
            (f"Events in batches of {BATCH:,}", batches, BATCH),
            ("Events one at a time", singles, 1),
        ):
            bodies = [_body(draw, size) for _ in range(calls)]
            cpu_before, started = _cpu_seconds(), time.perf_counter()
            _send(serve, key, bodies)
            rate = calls * size / (time.perf_counter() - started)
            cost = 1e6 * (_cpu_seconds() - cpu_before) / (calls * size)
            yield Row(what, f"{rate:,.0f} a second, {cost:,.0f} µs of CPU each")


def _body(draw: np.random.Generator, size: int) -> bytes:
    """Return a call's events. Half are views, and a fifth name a list."""
    users, items = draw.integers(USERS, size=size), (ITEMS * draw.random(size) ** 3).astype(int)
    events = []
    for user, item, (kind, progress, listed) in zip(
        users.tolist(), items.tolist(), draw.random((size, 3)).tolist(), strict=True
    ):
        event: dict[str, object] = {"user": f"user-{user}", "item": f"item-{item}"}
        event |= {"type": "view"} if kind < 0.5 else {"type": "play", "progress": progress}
        event |= {"list_id": draw.bytes(16).hex()} if listed < 0.2 else {}
        events.append(event | {"at": time.time()})
    return json.dumps({"events": events}).encode()


def _send(serve: Serve, key: str, bodies: Sequence[bytes]) -> None:
    def send_share(sender: int) -> None:
        client, as_json = Client(serve, key), {"Content-Type": "application/json"}
        for body in bodies[sender::SENDERS]:
            outcome = json.loads(client.send("POST", "/api/v1/service/events/", body, **as_json))
            assert not outcome["errors"], outcome["errors"][:3]

    with ThreadPoolExecutor(SENDERS) as pool:
        list(pool.map(send_share, range(SENDERS)))


def _cpu_seconds() -> float:
    """Return the CPU time so far of the senders, the site and the database."""
    own = psutil.Process()
    return sum(sum(each.cpu_times()[:4]) for each in (own, *own.children(recursive=True)))


if __name__ == "__main__":
    print(table(list(run(quick="--quick" in sys.argv))))
