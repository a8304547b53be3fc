import os
import re
import signal
import socket

import pytest

from tests.ops.faults import Staff, readiness, wait_for_health
from tests.support.hosts import submit
from tests.support.processes import free_port, is_alive, wait_until

ACCOUNT = {"username": "ada", "password1": "correct horse", "password2": "correct horse"}


def test_a_home_network_gets_an_admin_by_link_and_members_by_invitation(make_host):
    host = make_host()
    serve = host.serve("--no-demo", "--host", "0.0.0.0", start_new_session=True)
    assert "plain HTTP" in serve.output
    assert readiness(serve)["code"] == 200
    link = re.sub(r"http://[^/]+", "", serve.admin_link)

    admin, stranger = serve.client(), serve.client()
    for client in (admin, stranger):
        client.headers["Host"] = "films.local"
    assert "By invitation" in stranger.get("/accounts/signup/").text
    assert submit(admin, link, ACCOUNT).status_code == 302
    assert admin.get("/admin/").status_code == 200
    assert stranger.get(link).status_code == 404
    assert stranger.get("/static/movies/base.css").status_code == 200
    assert stranger.get("/healthz", headers={"Host": "example.org"}).status_code == 400
    assert "RECSITE_ALLOWED_HOSTS" in serve.output
    for name in ("secret_key", "db.sqlite3", "db.sqlite3-wal"):
        assert (host.data / name).stat().st_mode & 0o077 == 0

    second = host.run("serve", "--port", free_port(), check=False)
    assert (second.returncode, second.stderr.count("\n")) == (1, 1)
    assert "already running" in second.stderr

    wait_until(lambda: readiness(serve)["status"] == "ok", "the worker")
    family = serve.family()
    os.killpg(serve.popen.pid, signal.SIGINT)  # as Ctrl-C does
    assert serve.popen.wait(10) == 0
    wait_until(lambda: not any(map(is_alive, family)), "its children to end", 10)
    assert "Traceback" not in serve.output


def test_an_api_only_site_has_no_pages_and_no_demo(make_host):
    host = make_host(RECSITE_API_ONLY="true")
    serve = host.serve("--no-worker")
    client = serve.client()
    assert client.get("/").status_code == 404
    assert readiness(serve) == {
        "code": 200,
        "status": "degraded",
        "model_version": None,
        "problems": ["No worker is taking jobs."],
    }
    assert submit(client, serve.admin_link, ACCOUNT).headers["Location"] == "/admin/"
    assert client.get("/api/v1/movies/").json()["results"] == []
    serve.popen.terminate()
    assert serve.popen.wait(10) == 0


def test_a_data_folder_may_have_any_name_and_links_follow_the_port(make_host, small_site):
    host = make_host()
    host.data = host.folder / "my%20films? a;b #1"
    host.env["RECSITE_DATA_DIR"] = str(host.data)
    serve = host.copy_of(small_site.host).serve()
    wait_for_health(serve)
    staff = Staff(small_site, serve)
    staff.finish(staff.start_rebuild())
    assert (host.data / "broker.sqlite3").exists()
    assert [path for path in host.folder.iterdir() if path.suffix != ".log"] == [host.data]
    assert host.run("invite").stdout.startswith(f"{serve.url}/join/")


@pytest.mark.parametrize("command", [["backup", "."], ["recommend", "--user", "1"]])
def test_a_command_that_needs_a_site_makes_none(make_host, command):
    host = make_host()
    done = host.run(*command, check=False)
    assert done.returncode == 1
    assert done.stderr.startswith(f"There is no site in {host.data}.")
    assert not list(host.folder.iterdir())


def test_an_empty_postgresql_database_is_no_site(make_host, postgresql):
    host = make_host(DATABASE_URL=postgresql.new_database())
    assert "no site in the database" in host.run("top_lists", "top.csv", check=False).stderr


def test_a_model_in_an_older_format_is_rebuilt_at_the_start(make_host, small_site):
    host = make_host().copy_of(small_site.host)
    host.python("from movies.models import ModelVersion; ModelVersion.objects.update(format=0)")
    serve = host.serve("--no-worker")
    assert readiness(serve)["model_version"] == 2


def test_a_used_port_is_refused(make_host, small_site):
    with socket.create_server(("127.0.0.1", 0), reuse_port=True) as taken:
        port = taken.getsockname()[1]
        done = make_host().copy_of(small_site.host).run("serve", "--port", port, check=False)
    assert (done.returncode, done.stderr.count("\n")) == (1, 1)
    assert f"port {port}" in done.stderr


@pytest.mark.slow
def test_hosts_that_start_together_migrate_once(make_host, postgresql):
    url = postgresql.new_database()
    commands = [make_host(DATABASE_URL=url).start("invite") for _ in range(2)]
    assert [command.popen.wait(240) for command in commands] == [0, 0]


def test_a_query_loads_no_heavy_library(make_host, small_site):
    host = make_host(PYTHONPROFILEIMPORTTIME="1").copy_of(small_site.host)
    done = host.run("recommend", "--user", 15)
    loaded = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "numpy" in loaded
    assert not loaded & {
        "celery",
        "numba",
        "pandas",
        "scipy",
        "rest_framework.views",
        "movies.migrations",
    }


def test_serve_ends_if_the_site_cannot_load(make_host, small_site):
    host = make_host(DJANGO_SETTINGS_MODULE="broken").copy_of(small_site.host)
    host.env["PYTHONPATH"] = str(host.folder)
    (host.folder / "broken.py").write_text("from recsite.settings import *; ROOT_URLCONF = 'gone'")
    done = host.run(
        "serve", "--no-worker", "--web-processes", 1, "--port", free_port(), check=False
    )
    assert done.returncode == 1
    assert "No module named 'gone'" in done.stderr
