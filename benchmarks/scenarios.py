"""A service's list under a scenario beside a plain one, over HTTP, on generated items.

python -m benchmarks.scenarios [--quick]
"""

import json
import random
import sys
import time
from collections.abc import Iterator
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks.client import Client
from benchmarks.generate import GENRES, generate
from benchmarks.report import Row, duration, line
from benchmarks.sites import STEADY
from tests.support.hosts import Host

USERS, ROWS_A_CALL = 200, 10_000
REGIONS = ["de", "dk", "fi", "fr", "no", "se"]
FIVE = [
    {"field": "minimum_age", "op": "lte", "value": 12},
    {"field": "regions", "op": "is", "value": "no"},
    {"field": "premium", "op": "is_not", "value": True},
    {"field": "studio", "op": "not_in", "value": ["Studio 1", "Studio 2"]},
    {"field": "year", "op": "gte", "value": 1960},
]
SCENARIOS = {
    "five-conditions": {"conditions": FIVE},
    "every-kind-of-rule": {
        "conditions": FIVE,
        "boosts": [{"conditions": [{"field": "year", "op": "gte", "value": 2010}], "factor": 1.5}],
        "pins": [{"item": "0", "place": 2}],
        "promotions": [{"items": [str(item) for item in range(50)], "share": 0.2}],
        "variety": [{"field": "studio", "most": 2}],
        "rotation": {},
    },
}


def run(quick: bool) -> Iterator[Row]:
    size = 5000 if quick else 100_000
    with TemporaryDirectory() as folder, Host(folder, **STEADY) as host:
        client = Client(host.serve("--no-demo"), host.api_key("shop", "--service"))
        _stock(client, size)
        host.run("rebuild")
        for name, rules in SCENARIOS.items():
            client.api("PUT", f"service/scenarios/{name}/", rules)
        times = _median_times(client)
    for name in SCENARIOS:
        yield Row(
            f"A list of 10 from {size:,} items, {name.replace('-', ' ')}",
            duration(times[name]),
            f"No scenario {duration(times[''])}",
            f"{times[name] / times['']:.2f}x",
        )


def _stock(client: Client, size: int) -> None:
    """Send the items, each with a window and four attributes, and ratings of some of them."""
    draw = random.Random(0)
    items = [
        {
            "id": str(item),
            "year": draw.randint(1940, 2025),
            "genres": draw.sample(GENRES, 2),
            "available_until": time.time() + draw.randint(-30, 700) * 86_400,
            "attributes": {
                "minimum_age": draw.choice([0, 7, 12, 16]),
                "regions": draw.sample(REGIONS, 4),
                "premium": draw.random() < 0.2,
                "studio": f"Studio {draw.randrange(50)}",
            },
        }
        for item in range(size)
    ]
    frame, _ = generate(max(size // 2, 10_000), users=max(USERS, size // 100), films=size // 50)
    ratings = [
        {"user": str(user), "item": str(item), "stars": stars, "rated_at": at}
        for user, item, stars, at in frame.itertuples(index=False)
    ]
    for what, rows in {"items": items, "ratings": ratings}.items():
        for start in range(0, len(rows), ROWS_A_CALL):
            body = {what: rows[start : start + ROWS_A_CALL]}
            if errors := client.api("POST", f"service/{what}/", body)["errors"]:
                raise AssertionError(errors[0])


def _median_times(client: Client) -> dict[str, float]:
    """Time each scenario, and none, in turns. No two calls in a row are for the same user."""
    names = ["", *SCENARIOS]
    times: dict[str, list[float]] = {name: [] for name in names}
    for call in range(USERS * len(names)):
        name = names[call % len(names)]
        address = f"/api/v1/service/recommendations/?user={call % USERS + 1}"
        started = time.perf_counter()
        answer = client.get(f"{address}&scenario={name}" if name else address)
        times[name].append(time.perf_counter() - started)
        if len(json.loads(answer)["results"]) != 10:
            raise AssertionError(f"A list is short: {answer!r}")
    return {name: median(each) for name, each in times.items()}


if __name__ == "__main__":
    for row in run("--quick" in sys.argv):
        print(line(row), flush=True)
