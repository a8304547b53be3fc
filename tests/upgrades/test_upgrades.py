"""Every site that a release stored opens whole. `store_site.py` says how each one was made."""

import json
import lzma
import re
from dataclasses import dataclass
from pathlib import Path

import psycopg
import pytest

from tests.support.hosts import Host, Serve, submit
from tests.upgrades.store_site import PASSWORD, SECRET_KEY

pytestmark = pytest.mark.slow

RELEASES = sorted((Path(__file__).parent / "releases").iterdir())
MAKE_OPERATOR_SUPERUSER = """
from django.contrib.auth.models import User
User.objects.filter(username="operator").update(is_superuser=True)
"""


@dataclass
class Upgraded:
    release: Path
    facts: dict
    host: Host
    serve: Serve

    def call(self, name, path, method="GET", **arguments):
        with self.serve.client(self.facts["keys"][name]) as client:
            response = client.request(method, f"/api/v1/{path}", **arguments)
        assert response.is_success, response.text
        return response

    def read(self, name, path):
        return json.loads(self.call(name, path).text.replace(self.serve.url, ""))

    def stars(self, name):
        return {
            row["movie"]["id"]: row["stars"] for row in self.read(name, "me/ratings/")["results"]
        }


@pytest.fixture(
    scope="module",
    params=[(release, database) for release in RELEASES for database in ("sqlite", "postgresql")],
    ids=lambda param: f"{param[0].name}-{param[1]}",
)
def upgraded(request, tmp_path_factory):
    release, database = request.param
    with Host(tmp_path_factory.mktemp("upgraded"), RECSITE_SECRET_KEY=SECRET_KEY) as host:
        if database == "sqlite":
            host.data.mkdir()
            (host.data / "db.sqlite3").write_bytes(unpack(release / "site.sqlite3.xz"))
        else:
            host.env["DATABASE_URL"] = url = request.getfixturevalue("postgresql").new_database()
            with psycopg.connect(url) as connection:
                connection.execute(unpack(release / "site.sql.xz"))
        # IMAX was a genre in 0.1.0, and is now a tag.
        facts = json.loads(re.sub(r',\s+"IMAX"', "", (release / "facts.json").read_text()))
        yield Upgraded(release, facts, host, host.serve("--no-worker"))


def unpack(path):
    return lzma.decompress(path.read_bytes())


def without_new_fields(now, then):
    """Return today's answer with only the fields that the release's answer has."""
    if isinstance(now, dict) and isinstance(then, dict):
        return {key: without_new_fields(now[key], then[key]) for key in now if key in then}
    if isinstance(now, list) and isinstance(then, list) and len(now) == len(then):
        return list(map(without_new_fields, now, then))
    return now


def test_every_key_reads_back_what_was_stored(upgraded):
    for name, answers in upgraded.facts["answers"].items():
        for path, then in answers.items():
            assert without_new_fields(upgraded.read(name, path), then) == then, (name, path)


def test_a_file_of_top_lists_is_still_there_for_a_superuser(upgraded):
    upgraded.host.python(MAKE_OPERATOR_SUPERUSER)  # the file holds members' lists
    file = upgraded.facts["top_lists"]
    assert upgraded.call("operator", file["path"]).text == file["text"]


def test_log_ins_passwords_invitations_and_feeds_still_work(upgraded):
    logged_in, logged_out = upgraded.serve.client(), upgraded.serve.client()
    logged_in.cookies["sessionid"] = upgraded.facts["session"]
    assert logged_in.get("/accounts/").status_code == 200
    assert logged_out.get(upgraded.facts["invitation"]).status_code == 200
    (feed,) = upgraded.facts["answers"]["first"]["me/feeds/"]["results"]
    assert [film["year"] for film in logged_out.get(feed["url"]).json()] == [1994]
    form = {"username": "first", "password": PASSWORD}
    assert submit(logged_out, "/accounts/login/", form).status_code == 302


def test_members_and_a_service_get_personal_lists(upgraded):
    for method in ("learned", "binary", "centered"):
        listing = upgraded.read("second", f"me/recommendations/?method={method}")
        assert (listing["basis"], len(listing["results"])) == ("personal", 10)
    assert upgraded.read("shop", "service/recommendations/?user=u2")["basis"] == "personal"


def test_neither_the_figures_nor_the_model_keep_members_ratings(upgraded):
    # The data set has 21 ratings of this film, and each of the two members has one.
    assert upgraded.read("second", "movies/260/")["ratings"]["count"] == 21
    status = upgraded.read("operator", "versions/")
    assert [version["ratings"] for version in status["results"]] == [status["ratings"] - 6]


@pytest.mark.parametrize("format", ["csv", "json"])
def test_an_export_imports_whole(upgraded, format):
    name = f"newcomer-{format}"
    upgraded.facts["keys"][name] = upgraded.host.api_key(name)
    file = (f"export.{format}", (upgraded.release / f"export.{format}").read_bytes())
    preview = upgraded.call(name, "me/imports/", "POST", files={"file": file}).json()
    upgraded.call(name, f"me/imports/{preview['id']}/apply/", "POST")

    assert upgraded.stars(name) == {260: 5, 1: 2, 296: 2.5, 356: 4.5}
    for kind, film in {"watchlist": 318, "seen": 593, "hidden": 480}.items():
        assert [row["id"] for row in upgraded.read(name, f"me/marks/{kind}/")["results"]] == [film]
    own = [row for row in upgraded.read(name, "collections/")["results"] if row["can_edit"]]
    assert [(row["name"], row["size"]) for row in own] == [("Ours", 1), ("Shelf", 3)]
    assert upgraded.read(name, "me/")["method"] == "centered"


# This one comes last, since it changes what the first test reads.
def test_an_import_can_still_be_undone(upgraded):
    assert upgraded.stars("first") == {260: 5, 1: 2, 296: 2.5, 356: 4.5}
    upgraded.call("first", "me/imports/1/undo/", "POST")
    assert upgraded.stars("first") == {260: 5, 1: 2, 296: 4}
