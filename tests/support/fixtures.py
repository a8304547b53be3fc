"""Fixtures for tests with real processes, and the options that CI uses."""

import os
from collections import Counter
from contextlib import ExitStack

import pytest
from filelock import FileLock

from tests.support import browsers, servers
from tests.support.hosts import Host

REAL_PROCESSES = {"make_host", "demo_data", "postgresql", "redis_server", "browser"}


def pytest_addoption(parser):
    parser.addoption("--no-skips", action="store_true", help="fail a test that would be skipped")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        fixtures = set(item.fixturenames)
        if fixtures & REAL_PROCESSES:
            item.add_marker("slow")
        marker = item.get_closest_marker("django_db")
        if fixtures & {"db", "transactional_db"} or marker:
            item.add_marker("database")
        # These commit, mostly to run a job, and the database has to be emptied after each.
        if "transactional_db" in fixtures or (marker and marker.kwargs.get("transaction")):
            item.add_marker("commits")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_finish(session):
    # The slow files start first, so that no worker is left alone with one at the end.
    slow_tests = Counter(item.path for item in session.items if item.get_closest_marker("slow"))
    session.items.sort(key=lambda item: (-slow_tests[item.path], item.path))


def _refuse_skip(report, config):
    if report.skipped and not hasattr(report, "wasxfail") and config.getoption("--no-skips"):
        report.outcome, report.longrepr = "failed", f"Left out: {report.longrepr[-1]}"
    return report


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_runtest_makereport(item):
    return _refuse_skip((yield), item.config)


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_make_collect_report(collector):
    return _refuse_skip((yield), collector.config)


@pytest.fixture
def make_host(tmp_path_factory):
    """Make a host with an empty data folder. Keywords become environment variables."""
    hosts = []
    with ExitStack() as stack:

        def make(**variables):
            hosts.append(Host(tmp_path_factory.mktemp("host"), **variables))
            return stack.enter_context(hosts[-1])

        yield make
    for process in (process for host in hosts for process in host.processes):
        print(f"--- {process.log}\n{process.output[-6000:]}")  # shown if the test failed


@pytest.fixture(scope="session")
def prepare_once(tmp_path_factory):
    """Return a named host that `fill` has prepared. All of a run's workers share that work."""
    folder = tmp_path_factory.getbasetemp()
    if "PYTEST_XDIST_WORKER" in os.environ:
        folder = folder.parent

    def prepare(name, fill):
        host, done = Host(folder / name), folder / f"{name}.done"
        with FileLock(folder / f"{name}.lock"):
            if not done.exists():
                fill(host)
                done.touch()
        return host

    return prepare


@pytest.fixture(scope="session")
def demo_data(prepare_once):
    """A host with the demo data and its model. Only for `Host.copy_of`."""
    return prepare_once("demo", lambda host: host.run("import_dataset", "demo"))


@pytest.fixture
def demo_host(make_host, demo_data):
    return make_host().copy_of(demo_data)


@pytest.fixture(scope="session")
def postgresql():
    with servers.PostgreSQL() as server:
        yield server


@pytest.fixture
def redis_server():
    with servers.Redis() as server:
        yield server


@pytest.fixture(scope="module")
def browser():
    # Not for the session: while Playwright's event loop runs, Django refuses to query.
    with browsers.chromium() as browser:
        yield browser
