import json
from dataclasses import dataclass
from pathlib import Path

import pandas as pd
import pytest

from tests.support.hosts import Host
from tests.support.processes import PROJECT

KEYS = """
import json
from django.contrib.auth.models import User
from movies.services.accounts import keys

made = {f"m{n}": keys.create(User.objects.create_user(f"m{n}"), "test") for n in range(32)}
made["staff"] = keys.create(User.objects.create_user("staff", is_staff=True), "test", "staff")
print(json.dumps(made))
"""


@dataclass
class SmallSite:
    host: Host
    folder: Path  # a second data set, of other users, that it has not loaded
    films: list[int]
    keys: dict[str, str]


@pytest.fixture(scope="session")
def small_site(prepare_once):
    """A slice of the demo data that builds in a moment, with 32 members and one of staff."""
    demo = PROJECT / "movies" / "demo"
    ratings, films = (pd.read_csv(demo / f"{name}.csv.xz") for name in ("ratings", "movies"))
    top = ratings.movieId.value_counts().index[:300]
    ratings = ratings[ratings.movieId.isin(top)]

    def fill(host):
        folder = host.folder / "films"
        folder.mkdir(exist_ok=True)
        films[films.movieId.isin(top)].to_csv(folder / "movies.csv", index=False)
        ratings[ratings.userId <= 150].to_csv(folder / "ratings.csv", index=False)
        host.run("import_dataset", folder, "--name", "small")
        ratings[ratings.userId.between(151, 300)].to_csv(folder / "ratings.csv", index=False)
        (host.folder / "keys.json").write_text(host.python(KEYS))

    host = prepare_once("small", fill)
    keys = json.loads((host.folder / "keys.json").read_text())
    return SmallSite(host, host.folder / "films", top.tolist(), keys)
