"""`serve` with SQLite, under a steady load. Each test damages a site of its own."""

import sqlite3
from contextlib import closing

import pytest

from tests.ops.faults import VARIABLES, Staff, Trap, readiness, wait_for_health, web_process
from tests.ops.load import Load
from tests.support.processes import is_alive, is_listening, wait_until

pytestmark = pytest.mark.slow

SEND_AGAIN = """
from movies.services.builds import rebuilds
from movies.services.jobs import queue
assert queue.wake(rebuilds.latest())
"""
SWEEP = "from movies.services.operations import upkeep; upkeep.run_once(upkeep.SWEEPS)"


@pytest.fixture
def host(make_host, small_site):
    return make_host(**VARIABLES).copy_of(small_site.host)


@pytest.fixture
def serve(host):
    return host.serve()


@pytest.fixture
def operator(small_site, serve):
    wait_for_health(serve)
    return Staff(small_site, serve)


def query(path, statement):
    with closing(sqlite3.connect(path, timeout=60)) as database, database:
        return database.execute(statement).fetchall()


def test_a_worker_killed_at_any_stage_is_replaced_and_finishes(small_site, host, serve, operator):
    with Load(small_site, [serve]) as load:
        # A job is given up at its third loss, so each takes two.
        for stages in (["reading", "training"], ["storing", "activating"], ["pruning"]):
            before = readiness(serve)["model_version"]
            trap = Trap(f"kill {stages[0]}", host)
            url = operator.start_rebuild()
            trap.sprung()
            for stage in stages[1:]:
                Trap(f"kill {stage}", host).sprung()
                assert readiness(serve)["model_version"] == before
            operator.finish(url)
            assert readiness(serve)["model_version"] > before
            load.goes_on()
    assert load.refused == []
    load.assert_nothing_lost(host)
    whole = query(host.data / "db.sqlite3", "SELECT id FROM movies_modelversion WHERE whole")
    assert load.versions <= {version for (version,) in whole}
    assert not list((host.data / "models").glob("*.draft*"))


def test_a_task_delivered_twice_builds_once(small_site, host, serve, operator):
    broker, database = host.data / "broker.sqlite3", host.data / "db.sqlite3"
    with Load(small_site, [serve]) as load:
        trap = Trap("hold training", host)
        url = operator.start_rebuild()
        trap.sprung()
        for step in (trap.release, lambda: None):  # while it runs, and after it has ended
            host.python(SEND_AGAIN)
            wait_until(lambda: not query(broker, "SELECT 1 FROM kombu_message WHERE visible"))
            step()
            operator.finish(url)
    assert load.refused == []
    newest = "(SELECT max(id) FROM movies_job WHERE kind = 'rebuild')"
    assert query(database, f"SELECT attempts FROM movies_job WHERE id = {newest}") == [(1,)]
    assert len(query(database, f"SELECT 1 FROM movies_modelversion WHERE job_id = {newest}")) == 1

    host.python(SWEEP)
    assert query(broker, "SELECT count(*) FROM kombu_message") == [(0,)]


def test_a_full_disk_leaves_the_old_model_in_use(small_site, host, serve, operator):
    before = readiness(serve)["model_version"]
    with Load(small_site, [serve]) as load:
        trap = Trap("fill saving", host)
        url = operator.start_rebuild()
        trap.sprung()
        wait_until(lambda: "File too large" in serve.output, "the rebuild to fail")
        load.goes_on()
        assert load.versions == {before}
        assert not list((host.data / "models").glob("*.draft*"))
        trap.release()
        # It could not even record its failure, so it counts as lost.
        operator.finish(url)
    assert readiness(serve)["model_version"] > before
    assert load.refused == []
    load.assert_nothing_lost(host)


def test_damaged_model_files_and_cache_entries_are_fetched_again(small_site, host, serve, operator):
    def damage(paths, how):
        assert paths
        for path in paths:
            path.write_bytes(how(path.read_bytes()))

    def listing():
        return operator.client.get("/api/v1/similar/?like=260").raise_for_status().json()

    right = listing()
    with Load(small_site, [serve]) as load:
        for how in (lambda data: data[:100], lambda data: data[:200] + data[:199:-1]):
            damage(list((host.data / "cache").glob("*.djcache")), how)
            damage(list((host.data / "models").glob("*.model")), how)
            load.goes_on()
            assert listing()["results"][0] == right["results"][0]
    assert load.versions == {right["model_version"]}
    load.assert_nothing_lost(host)


def test_a_model_damaged_everywhere_is_rebuilt(small_site, host, serve, operator):
    before = readiness(serve)["model_version"]
    with Load(small_site, [serve]) as load:
        query(host.data / "db.sqlite3", "UPDATE movies_chunk SET data = zeroblob(length(data))")
        for path in [*(host.data / "cache").glob("*.djcache"), *host.data.glob("models/*.model")]:
            path.unlink()
        wait_until(lambda: readiness(serve)["model_version"] > before, "a new model")
        wait_for_health(serve)
    assert load.refused == []


def test_32_members_rate_during_a_rebuild_and_an_import(small_site, host, serve, operator):
    with Load(small_site, [serve], members=32, pause=0.5) as load:
        url = operator.start_rebuild()
        host.run("import_dataset", small_site.folder, "--name", "second")
        operator.finish(url)
        load.goes_on(1)
    assert load.refused == []
    assert "locked" not in serve.output
    load.assert_nothing_lost(host)


def test_a_killed_web_process_is_replaced(small_site, host, serve, operator):
    with Load(small_site, [serve]) as load:
        victim = web_process(serve)
        victim.kill()
        wait_until(lambda: not is_alive(victim))
        load.goes_on()
    load.assert_nothing_lost(host)


def test_killing_serve_leaves_no_orphans_and_it_starts_again(small_site, host, serve, operator):
    port = int(serve.url.rpartition(":")[2])
    with Load(small_site, [serve]) as load:
        trap = Trap("hold training", host)
        url = operator.start_rebuild()
        trap.sprung()
        family = serve.family()
        serve.popen.kill()
        wait_until(lambda: not any(map(is_alive, family)), "its children to end", 30)
        assert not is_listening(port)
        host.serve(port=port)
        operator.finish(url)
        load.goes_on()
    load.assert_nothing_lost(host)
