"""A service's lists over HTTP, against the last week's most played, judged by the next week.

    python -m benchmarks.plays FOLDER      # MovieTweetings: ratings.dat and movies.dat

Every rating is sent as a play, up to a week before the data ends. That is done once with the data's
own dates, and once with dates that end now.
"""

import argparse
import time
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

from benchmarks.client import Client
from benchmarks.report import Row, line
from benchmarks.sites import STEADY
from movies.titles.spelling import parse_title
from tests.support.hosts import Host

WEEK = 7 * 24 * 3600
TOP = 10
GAINS = 1 / np.log2(np.arange(2, TOP + 2))


def run(folder: Path) -> Iterator[Row]:
    plays = _read(folder / "ratings.dat", ["user", "item", "rating", "at"]).astype({"at": int})
    films = _read(folder / "movies.dat", ["id", "title", "genres"])
    cut = int(plays["at"].max()) - WEEK
    past, future = plays[plays["at"] <= cut], plays[plays["at"] > cut]
    seen, wanted = (part.groupby("user")["item"].agg(set).to_dict() for part in (past, future))
    lately = [item for item, _ in Counter(past["item"][past["at"] > cut - WEEK]).most_common()]
    counted = {user: [i for i in lately if i not in seen.get(user, ())][:TOP] for user in wanted}
    groups = {"everyone": wanted, "known users": {u: w for u, w in wanted.items() if u in seen}}
    for dates, shift in (("own dates", 0), ("dates that end now", int(time.time()) - cut)):
        served = _lists(films, past.assign(at=past["at"] + shift), list(wanted))
        for who, played in groups.items():
            ours, theirs = _ndcg(served, played), _ndcg(counted, played)
            yield Row(
                f"nDCG@10, {dates}, {who} ({len(played):,})",
                f"{ours:.4f}",
                f"last week's count: {theirs:.4f}",
                f"{ours / theirs:.2f}",
            )


def _read(path: Path, columns: list[str]) -> pd.DataFrame:
    return pd.read_csv(path, sep="::", names=columns, dtype=str, na_filter=False, engine="python")


def _lists(films: pd.DataFrame, plays: pd.DataFrame, users: Sequence[str]) -> dict[str, list[str]]:
    """Send the items and plays to a new site, rebuild, and return each user's list."""
    items = []
    for film in films.drop_duplicates("id").to_dict("records"):
        title, genres = parse_title(film["title"]), list(filter(None, film["genres"].split("|")))
        items.append({"id": film["id"], "title": title.name, "year": title.year, "genres": genres})
    events = plays[["user", "item", "at"]].assign(type="play").to_dict("records")
    with TemporaryDirectory() as folder, Host(folder, RECSITE_API_ONLY="true", **STEADY) as host:
        client = Client(host.serve("--no-worker"), host.api_key("shop", "--service"))
        for name, rows in (("items", items), ("events", events)):
            for start in range(0, len(rows), 10_000):
                outcome = client.api("POST", f"service/{name}/", {name: rows[start:][:10_000]})
                assert not outcome["errors"], outcome["errors"][:3]
        host.run("rebuild")
        lists = {}
        for start in range(0, len(users), 1000):
            body = {"users": users[start:][:1000], "n": TOP, "reasons": False}
            for each in client.api("POST", "service/recommendations/", body)["users"]:
                lists[each["user"]] = [result["item"] for result in each["results"]]
    return lists


def _ndcg(lists: Mapping[str, list[str]], played: Mapping[str, set[str]]) -> float:
    return float(
        np.mean(
            [
                GAINS[[place for place, item in enumerate(lists[user]) if item in items]].sum()
                / GAINS[: len(items)].sum()
                for user, items in played.items()
            ]
        )
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m benchmarks.plays", description=__doc__)
    parser.add_argument("folder", type=Path)
    for row in run(parser.parse_args().folder):
        print(line(row), flush=True)
