"""Two web hosts and two workers, each with its own data folder, on PostgreSQL and Redis.

The site comes from SQLite by `backup` and `restore`. It is slow to start, so a test that
passes, and thereby shows that the site has recovered, hands it on to the next.
"""

from contextlib import ExitStack
from dataclasses import dataclass
from types import SimpleNamespace

import psycopg
import pytest

from tests.ops.faults import VARIABLES, Staff, Trap, readiness, wait_for_health
from tests.ops.load import Load
from tests.support import servers
from tests.support.hosts import Host, Serve, submit
from tests.support.processes import wait_until

pytestmark = pytest.mark.slow
PASSWORDS = {"password1": "correct horse", "password2": "correct horse"}


@dataclass
class Cluster:
    postgresql: servers.PostgreSQL
    redis: servers.Redis
    serves: list[Serve]
    workers: list[Host]
    staff: Staff

    def query(self, statement):
        with psycopg.connect(self.workers[0].env["DATABASE_URL"]) as connection:
            return connection.execute(statement).fetchall()

    def rebuild_reaches_every_host(self, url):
        self.staff.finish(url)
        ((version,),) = self.query("SELECT max(id) FROM movies_modelversion")
        assert [readiness(serve)["model_version"] for serve in self.serves] == [version] * 2
        wait_for_health(*self.serves)


def start_cluster(stack, small_site, tmp_path_factory):
    postgresql = stack.enter_context(servers.PostgreSQL())
    redis = stack.enter_context(servers.Redis())
    variables = VARIABLES | {
        "DATABASE_URL": postgresql.new_database(),
        "REDIS_URL": redis.url,
        "RECSITE_SECRET_KEY": "one key for every host " * 3,
    }
    hosts = [
        stack.enter_context(Host(tmp_path_factory.mktemp(name), **variables))
        for name in ("web", "web", "worker", "worker")
    ]
    hosts[0].run("restore", small_site.host.run("backup", hosts[0].folder).stdout.strip())
    serves = [host.serve("--no-worker") for host in hosts[:2]]
    for host in hosts[2:]:
        host.worker()
    return Cluster(postgresql, redis, serves, hosts[2:], Staff(small_site, serves[0]))


@pytest.fixture(scope="module")
def shared():
    with ExitStack() as stack:
        yield SimpleNamespace(stack=stack, cluster=None)


@pytest.fixture
def cluster(shared, small_site, tmp_path_factory, request):
    running = shared.cluster or start_cluster(shared.stack, small_site, tmp_path_factory)
    shared.cluster, failures = None, request.session.testsfailed
    for host in running.workers:
        if host.processes[-1].popen.poll() is not None:  # the last test stopped it on purpose
            host.worker()
    wait_until(lambda: not running.query("SELECT 1 FROM movies_job WHERE finished_at IS NULL"))
    wait_for_health(*running.serves)
    yield running
    for process in [*running.serves, *(host.processes[-1] for host in running.workers)]:
        print(f"--- {process.log}\n{process.output[-3000:]}")
    if request.session.testsfailed == failures:
        shared.cluster = running
    else:
        shared.stack.close()


def test_a_log_in_on_one_host_holds_on_the_other(cluster):
    first, second = (serve.client() for serve in cluster.serves)
    form = {"username": "traveller", **PASSWORDS}
    assert submit(first, "/accounts/signup/", form).status_code == 302
    second.cookies = first.cookies
    assert "traveller" in second.get("/accounts/").text


def test_a_long_rebuild_does_not_hold_up_an_import(small_site, cluster):
    admin = cluster.serves[1].client()
    submit(admin, cluster.serves[1].admin_link, {"username": "admin", **PASSWORDS})
    with Load(small_site, cluster.serves) as load:
        trap = Trap("hold training", *cluster.workers)
        url = cluster.staff.start_rebuild()
        busy = trap.sprung()
        # With the other worker away, the import has to run beside the rebuild.
        (other,) = [host for host in cluster.workers if host is not busy]
        other.processes[-1].stop()
        wait_for_health(*cluster.serves)
        files = [("chosen", (path.name, path.read_bytes())) for path in small_site.folder.iterdir()]
        upload = submit(admin, "/admin/movies/dataset/", {"name": "more"}, files=files)
        assert upload.status_code == 302
        wait_until(
            lambda: cluster.query(
                "SELECT 1 FROM movies_dataset WHERE name = 'more' AND state = 'active'"
            ),
            "the import",
        )
        assert cluster.staff.job(url)["state"] == "running"
        trap.release()
        wait_until(lambda: not cluster.query("SELECT 1 FROM movies_job WHERE finished_at IS NULL"))
        cluster.rebuild_reaches_every_host(url)
    assert load.refused == []
    load.assert_nothing_lost(busy)


@pytest.mark.parametrize("how", ["kill", "stop"])
def test_another_worker_finishes_what_one_leaves(small_site, cluster, how):
    with Load(small_site, cluster.serves) as load:
        trap = Trap("hold storing", *cluster.workers)
        url = cluster.staff.start_rebuild()
        caught = trap.sprung()
        getattr(caught.processes[-1], how)()
        trap.release()
        cluster.rebuild_reaches_every_host(url)
    assert load.refused == []
    # A worker that is stopped in good order hands its job back, which is not held against the job.
    newest = "SELECT attempts, losses FROM movies_job ORDER BY id DESC LIMIT 1"
    assert cluster.query(newest) == [(2, 1 if how == "kill" else 0)]


def fill(redis):
    redis.client.config_set("maxmemory", 1)


def make_room(redis):
    redis.client.config_set("maxmemory", 0)


@pytest.mark.parametrize(
    ("fault", "cure"),
    [
        (servers.Redis.stop, servers.Redis.start),
        (servers.Redis.freeze, servers.Redis.thaw),
        (fill, make_room),
    ],
)
def test_members_carry_on_without_redis(small_site, cluster, fault, cure):
    def outages():
        return [serve.output.count("Going on without the cache") for serve in cluster.serves]

    before = outages()
    with Load(small_site, cluster.serves) as load:
        fault(cluster.redis)
        try:
            url = cluster.staff.start_rebuild()
            for _ in range(3):
                answers = [readiness(serve) for serve in cluster.serves]
                assert [(each["code"], each["status"]) for each in answers] == [
                    (200, "degraded")
                ] * 2
                load.goes_on()
            # Each host met the fault once, and has left Redis alone since.
            assert outages() == [count + 1 for count in before]
        finally:
            cure(cluster.redis)
        cluster.rebuild_reaches_every_host(url)
    assert load.refused == []
    assert None not in load.versions
    load.assert_nothing_lost(cluster.workers[0])


def test_flushing_redis_loses_neither_a_model_nor_a_job(small_site, cluster):
    workers = [process for host in cluster.workers for process in host.processes[-1].family()]
    with Load(small_site, cluster.serves) as load:
        for process in workers:
            process.suspend()
        try:
            url = cluster.staff.start_rebuild()
            cluster.redis.client.client_kill_filter(_type="normal")  # with any message on its way
            cluster.redis.client.flushall()
        finally:
            for process in workers:
                process.resume()
        trap = Trap("hold activating", *cluster.workers)
        trap.sprung()
        cluster.redis.client.flushall()  # so the hosts find the new model only in the database
        trap.release()
        cluster.rebuild_reaches_every_host(url)
    assert load.refused == []
    assert None not in load.versions


def test_clearing_the_cache_spares_the_broker(cluster):
    redis = cluster.redis.client
    redis.rpush("a queue", "message")
    redis.set("cache:1:entry", "value")
    cluster.workers[0].python("from django.core.cache import cache; cache.clear()")
    assert not redis.exists("cache:1:entry")
    assert redis.lpop("a queue") == b"message"


def test_postgresql_restarts_during_a_rebuild(small_site, cluster):
    with Load(small_site, cluster.serves) as load:
        trap = Trap("hold activating", *cluster.workers)
        url = cluster.staff.start_rebuild()
        trap.sprung()
        cluster.postgresql.stop()
        try:
            assert readiness(cluster.serves[0])["code"] == 503
            page = cluster.serves[0].client().get("/films/260/")
            assert (page.status_code, page.headers["Retry-After"]) == (503, "5")
            wait_until(lambda: load.refused)
        finally:
            cluster.postgresql.start()
        trap.release()
        cluster.rebuild_reaches_every_host(url)
        load.goes_on()
    assert None not in load.versions
    load.assert_nothing_lost(cluster.workers[0])
