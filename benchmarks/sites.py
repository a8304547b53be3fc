"""Whole sites, driven from outside as their operators and members drive them."""

import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from tempfile import TemporaryDirectory

import psutil

from benchmarks import folders
from benchmarks.client import median_time
from benchmarks.report import Row, duration, size
from benchmarks.serving import Visit
from tests.support.hosts import Host
from tests.support.servers import PostgreSQL, Redis

# Nothing may start by itself, or be refused, while something is timed.
STEADY = {
    "RECSITE_API_CALLS_PER_MINUTE": "0",
    "RECSITE_REBUILD_AFTER_HOURS": "0",
    "RECSITE_REBUILD_AFTER_RATINGS": "0",
}


def demo(quick: bool) -> Iterator[Row]:
    with _host() as host:
        for start in ("First", "Second"):
            started = time.perf_counter()
            with host.serve():
                yield Row(f"{start} start of `serve`", duration(time.perf_counter() - started))
        yield _job(host, "Whole rebuild", "rebuild")
        yield from _queries(host)
        yield _job(host, "`evaluate`", "evaluate")
        with host.serve() as serve:
            yield from Visit(host, serve).fresh_lists()


def sqlite(quick: bool) -> Iterator[Row]:
    with _host() as host:
        yield from _load(host, 1_000_000 if quick else 20_000_000)
        yield from _queries(host)
        yield _job(host, "`backup`", "backup", host.folder)
        yield from _served(host)


def postgresql(quick: bool) -> Iterator[Row]:
    with (
        PostgreSQL(fsync="on") as database,
        Redis() as redis,
        _host(DATABASE_URL=database.new_database(), REDIS_URL=redis.url) as host,
    ):
        yield from _load(host, 1_000_000 if quick else 20_000_000)
        yield from _queries(host)
        yield from _served(host)


def huge(quick: bool) -> Iterator[Row]:
    with _host() as host:
        yield from _load(host, 5_000_000 if quick else 100_000_000)


@contextmanager
def _host(**variables: str) -> Iterator[Host]:
    with TemporaryDirectory() as folder, Host(folder, **STEADY, **variables) as host:
        yield host


def _load(host: Host, ratings: int) -> Iterator[Row]:
    command = ("import_dataset", folders.generated(ratings), "--no-rebuild")
    yield _job(host, "`import_dataset`", *command)
    yield _job(host, "Whole rebuild: database to active model", "rebuild")


def _job(host: Host, what: str, *arguments: object) -> Row:
    """Return a command's time from start to finish, and its peak memory."""
    started, peak = time.perf_counter(), 0
    command = host.start(*arguments)
    process = psutil.Process(command.popen.pid)
    while command.popen.poll() is None:
        with suppress(psutil.NoSuchProcess):
            peak = max(peak, process.memory_info().rss)
        time.sleep(0.02)
    if command.popen.returncode:
        raise AssertionError(command.output)
    return Row(what, f"{duration(time.perf_counter() - started)}, {size(peak)}")


def _queries(host: Host) -> Iterator[Row]:
    first = host.run("recommend", "--user", 320).stdout.split()[0]
    commands = [
        ("recommend", "--user", 320, "--explain"),
        ("predict", "--user", 320, "--items", first, "--method", "centered"),
        ("similar", "--items", first, "--method", "binary"),
    ]
    slowest = max(median_time(host.run, *command, runs=3) for command in commands)
    yield Row("A query command, slowest of 3", duration(slowest))


def _served(host: Host) -> Iterator[Row]:
    with host.serve("--web-processes", psutil.cpu_count()) as serve:
        visit = Visit(host, serve)
        yield from visit.fresh_lists()
        yield from visit.reads()
        yield from visit.load()
        yield from visit.writes()
