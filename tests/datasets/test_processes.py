"""Imports with real processes: killed, beside other writers, and from a browser to a worker."""

import json
import signal

import pytest
from playwright.sync_api import expect

from tests.datasets.samples import MOVIELENS, write, zipped

USERS, FILMS = 600, 100
SITE = """
import json
from movies.models import Dataset, Movie, Rating
from movies.services.catalogue import crowd
names = sorted(Dataset.objects.values_list("name", "state"))
print(json.dumps([crowd.total_ratings(), Movie.objects.count(), Rating.objects.count(), names]))
"""
KILLED_IMPORT = """
import os, signal, threading
from movies.models import Rater, Rating
from movies.services.catalogue import films
from movies.services.ratings import ratings
from movies.services.datasets import tasks
from movies.services.datasets.requests import ImportRequest

def die():
    os.kill(os.getpid(), signal.SIGKILL)

def show(job):
    if job.stage == "Storing ratings" and not Rating.objects.filter(movie=6).exists():
        # Someone else can write in the middle of the import.
        rater = Rater.objects.get(key="320", dataset__name="first")
        other = threading.Thread(target=ratings.rate, args=[rater, 6, 4])
        other.start()
        other.join()
        die()

films.changed = die  # the last step of the switch, with every film written
tasks.run_here(ImportRequest(paths=[{path!r}]), show)
"""


@pytest.mark.parametrize("database", ["sqlite", "postgresql"])
def test_a_killed_import_leaves_nothing_in_use_and_a_second_run_finishes(
    make_host, request, tmp_path, database
):
    variables = {"RECSITE_JOB_LEASE_SECONDS": "3600"}
    if database == "postgresql":
        variables["DATABASE_URL"] = request.getfixturevalue("postgresql").new_database()
    host = make_host(**variables)
    rows = (f"u{user},f{film},4.5\n" for user in range(USERS) for film in range(FILMS))
    big = write(tmp_path / "big", {"ratings.csv": "user,item,rating\n" + "".join(rows)})
    host.run("import_dataset", write(tmp_path / "first", MOVIELENS), "--no-rebuild")

    stored = []
    for _ in ("while storing", "while switching over"):
        killed = host.run("shell", "-c", KILLED_IMPORT.format(path=str(big)), check=False)
        assert killed.returncode == -signal.SIGKILL, killed.stderr
        in_use, films, rows, datasets = json.loads(host.python(SITE))
        assert (in_use, films, datasets) == (6, 6, [["big", "loading"], ["first", "active"]])
        stored.append(rows - in_use)
    assert 0 < stored[0] < stored[1] == USERS * FILMS

    host.run("import_dataset", big, "--no-rebuild")
    total, datasets = USERS * FILMS + 6, [["big", "active"], ["first", "active"]]
    assert json.loads(host.python(SITE)) == [total, FILMS + 6, total, datasets]


def test_an_upload_in_the_browser_is_imported_and_built_by_the_worker(make_host, browser, tmp_path):
    host = make_host()
    host.python(
        "from django.contrib.auth.models import User;"
        "User.objects.create_superuser('admin', password='correct horse')"
    )
    serve = host.serve("--no-demo")
    page = browser.new_page()
    page.set_default_timeout(120_000)
    page.goto(f"{serve.url}/accounts/login/?next=/admin/movies/dataset/")
    page.fill("[name=username]", "admin")
    page.fill("[name=password]", "correct horse")
    page.press("[name=password]", "Enter")

    unclear = MOVIELENS | {"ratings.csv": "user,movieId,rating\n7,1,3\n7,2,1\n8,1,2\n8,6,3\n"}
    page.set_input_files("[name=chosen]", write(tmp_path, {"a.zip": zipped(unclear)}) / "a.zip")
    page.get_by_role("button", name="Import", exact=True).click()
    expect(page.locator(".errornote")).to_contain_text("on no plain scale", timeout=120_000)
    page.get_by_label("Scale").fill("3")
    page.get_by_role("button", name="Import", exact=True).click()
    expect(page.locator(".outcome")).to_contain_text("4 ratings by 2 raters", timeout=120_000)

    with serve.client() as client:
        serve.wait_for(lambda: client.get("/readyz").status_code == 200, "a model was built")
    assert "Heat (1995)" in host.run("recommend", "--user", 7).stdout
