"""Stores a small site with a released version, for `test_upgrades.py` to open ever after.

    python -m tests.upgrades.store_site CHECKOUT_OF_THE_RELEASE tests/upgrades/releases/VERSION

It drives the release from outside, as its users would, and records what the release answers.
"""

import json
import lzma
import subprocess
import sys
import tempfile
from pathlib import Path

import pandas as pd

from tests.support import servers
from tests.support.hosts import Host, submit
from tests.support.processes import PROJECT, wait_until

SECRET_KEY = "this key signs nothing but the stored test sites " * 2
PASSWORD = "correct horse"
HISTORY = """Title,Year,Rating,Date
Pulp Fiction,1994,2.5,2024-03-01
Forrest Gump,1994,4.5,2024-03-02
A Film That Is Not Here,2023,4,2024-03-03
"""
NEVER_EXPIRE = """
from django.contrib.sessions.models import Session
from movies.models import Invitation
Session.objects.update(expire_date="2200-01-01T00:00Z")
Invitation.objects.update(expires_at="2200-01-01T00:00Z")
"""
# What each key's owner reads back. A later version must give at least the same answers.
READS = {
    "first": [
        "me/",
        "me/ratings/",
        "me/marks/watchlist/",
        "me/marks/seen/",
        "me/marks/hidden/",
        "me/feeds/",
        "me/imports/",
        "me/imports/1/rows/",
        "collections/",
        "movies/?collection=1&sort=title",
        "nights/",
    ],
    "second": ["me/ratings/", "collections/", "nights/"],
    "shop": ["service/items/", "service/ratings/?user=u1", "service/collections/north/"],
    "operator": ["movies/?sort=title"],
}


def load_demo_slice(host):
    demo = PROJECT / "movies" / "demo"
    ratings, films = (pd.read_csv(demo / f"{name}.csv.xz") for name in ("ratings", "movies"))
    top = ratings.movieId.value_counts().index[:40]
    folder = host.folder / "slice"
    folder.mkdir()
    ratings = ratings[ratings.movieId.isin(top) & (ratings.userId <= 50)]
    ratings.to_csv(folder / "ratings.csv", index=False)
    films[films.movieId.isin(top)].to_csv(folder / "movies.csv", index=False)
    host.run("import_dataset", folder, "--name", "slice")


def fill(call):
    """Store one of everything that members and a service can."""
    call("first", "POST", "me/ratings/", json={"ratings": {"260": 5, "1": 2, "296": 4}})
    for kind, film in {"watchlist": 318, "seen": 593, "hidden": 480}.items():
        call("first", "PUT", f"me/marks/{kind}/{film}/")
    call("first", "PATCH", "me/", json={"method": "centered"})
    call("first", "POST", "collections/", json={"name": "Shelf", "movies": [47, 50, 260]})
    call("first", "POST", "collections/", json={"name": "Ours", "movies": [1], "shared": True})
    call("first", "POST", "me/feeds/", json={"kind": "watchlist"})
    night = call("first", "POST", "nights/", json={"name": "Friday"}).json()
    call("second", "PUT", f"nights/{night['token']}/me/")
    call("second", "POST", "me/ratings/", json={"ratings": {"260": 1.5, "2571": 5}})
    call("first", "POST", "me/imports/", files={"file": ("history.csv", HISTORY)})
    call("first", "POST", "me/imports/1/apply/?overwrite=true")

    items = [{"id": f"i{n}", "title": f"Item {n}", "genres": ["Drama"]} for n in range(4)]
    call("shop", "POST", "service/items/", json={"items": items})
    rows = [{"user": f"u{n % 3}", "item": f"i{n % 4}", "stars": 1 + n % 5} for n in range(8)]
    call("shop", "POST", "service/ratings/", json={"ratings": rows})
    call("shop", "PUT", "service/collections/north/", json={"items": ["i0", "i3"]})


def record(host, target):
    """Fill a running site, and return what is needed to check it later."""
    serve = host.serve()
    browser = serve.client()
    form = {"username": "first", "password1": PASSWORD, "password2": PASSWORD}
    assert submit(browser, "/accounts/signup/", form).status_code == 302
    options = {"shop": ["--service"], "operator": ["--staff"]}
    keys = {name: host.api_key(name, *options.get(name, [])) for name in READS}

    def call(name, method, path, **arguments):
        with serve.client(keys[name]) as client:
            response = client.request(method, f"/api/v1/{path}", **arguments)
        assert response.is_success, response.text
        return response

    def finish(path):
        url = call("operator", "POST", path, json={}).json()["url"].partition("/v1/")[2]
        wait_until(lambda: call("operator", "GET", url).json()["state"] == "succeeded")
        return url

    fill(call)
    finish("rebuilds/")
    top_lists = finish("top-lists/") + "file/"
    for format in ("csv", "json"):
        export = call("first", "GET", f"me/export/?format={format}")
        (target / f"export.{format}").write_bytes(export.content)
    facts = {
        "keys": keys,
        "session": browser.cookies["sessionid"],
        "invitation": "/join/" + host.run("invite").stdout.strip().partition("/join/")[2],
        "top_lists": {"path": top_lists, "text": call("operator", "GET", top_lists).text},
        "answers": {
            name: {path: call(name, "GET", path).json() for path in paths}
            for name, paths in READS.items()
        },
    }
    serve.stop()
    host.python(NEVER_EXPIRE)
    return json.dumps(facts, indent=1).replace(serve.url, "")


def dump_from_postgresql(host, backup):
    with servers.PostgreSQL() as server:
        host.env["DATABASE_URL"] = url = server.new_database()
        host.run("restore", backup)
        command = [server.programs / "pg_dump", "--no-owner", "--rows-per-insert=500", url]
        lines = subprocess.check_output(command).splitlines(keepends=True)
    # Only psql understands the lines that start with a backslash.
    return b"".join(line for line in lines if not line.startswith(b"\\"))


def main(checkout, target):
    target.mkdir(parents=True)
    with tempfile.TemporaryDirectory() as folder:
        with Host(folder, RECSITE_SECRET_KEY=SECRET_KEY) as host:
            host.command = [sys.executable, checkout.resolve() / "manage.py"]
            load_demo_slice(host)
            (target / "facts.json").write_text(record(host, target) + "\n")
        backup = Path(host.run("backup", folder).stdout.strip())
        (target / "site.sqlite3.xz").write_bytes(lzma.compress(backup.read_bytes()))
        (target / "site.sql.xz").write_bytes(lzma.compress(dump_from_postgresql(host, backup)))


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
