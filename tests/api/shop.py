"""A made-up service: two kinds of film, and users who each like one kind."""

import json
import random
import time
from urllib.parse import urlencode

from tests.support import sample

SPACE = [f"space/{number}" for number in range(12)]
LOVE = [f"love, {number}" for number in range(12)]


def stock(service, users=60, **how):
    """Add the items, and six ratings for each user. Users with even numbers like space."""
    rows = [{"id": item, "genres": ["Sci-Fi"], "year": 1980} for item in SPACE]
    rows += [{"id": item, "genres": ["Romance"], "year": 2010} for item in LOVE]
    assert service.post("service/items/", {"items": rows})["errors"] == []
    draw = random.Random(0)
    rows = [
        {"user": f"u{user}", "item": item, **(how or {"stars": draw.choice([4, 4.5, 5])})}
        for user in range(users)
        for item in draw.sample(LOVE if user % 2 else SPACE, 6)
    ]
    assert service.post("service/ratings/", {"ratings": rows})["errors"] == []
    return rows


def open_for_business(service):
    """Stock the shop and build its model. Ratings over this week make every item trend."""
    rows = stock(service)
    service.post("service/users/delete/", {"users": [row["user"] for row in rows]})
    dated = [{**row, "rated_at": time.time() - n % 6 * 90_000} for n, row in enumerate(rows)]
    service.post("service/ratings/", {"ratings": dated})
    sample.rebuild()
    return rows


def when(field, op, value):
    return {"field": field, "op": op, "value": value}


def address(path, **parameters):
    if "conditions" in parameters:
        parameters["conditions"] = json.dumps(parameters["conditions"])
    return f"service/{path}/?{urlencode(parameters, doseq=True)}"


def every_list(service, user, n=100, **options):
    """Return the answer of each kind of list. The similar items are like the last of SPACE."""
    body = {"user": user, "n": n, **options}
    many = {"users": [user], "n": n, **options}
    parts = options.pop("parts", False)
    rows = {"user": user, "parts": parts, "rows": [{"n": n, **options}]}
    return {
        "recommendations": service.get(address("recommendations", **body)),
        "trending": service.get(address("trending", **body)),
        "many": service.post("service/recommendations/", many)["users"][0],
        "rank": service.post("service/rank/", {"candidates": SPACE + LOVE, **body}),
        "similar": service.post("service/similar/", {"like": SPACE[-1:], **body}),
        "rows": service.post("service/rows/", rows)["rows"][0],
    }
