"""A service's calls while another client changes its items and users."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from movies.services.catalogue import snapshots
from movies.services.lists import recommending
from movies.services.service_api import ids, items, users
from tests.api import shop
from tests.api.client import items as listed
from tests.api.shop import LOVE
from tests.support import sample


def test_many_users_lists_come_from_one_state(transactional_db, service, monkeypatch):
    shop.stock(service)
    sample.rebuild()
    service.put("service/collections/region/", {"items": LOVE[6:]})
    recommend, doomed = recommending.recommend, list(shop.SPACE)

    def while_items_change(*arguments):
        if doomed:
            with snapshots.pinned():  # as another request would
                items.upsert([{"id": f"new {len(doomed)}"}])
                items.delete([doomed.pop()])
                assert len(snapshots.current().crowd.counts) == 24
        return recommend(*arguments)

    monkeypatch.setattr(recommending, "recommend", while_items_change)
    body = {"users": [f"u{n}" for n in range(200)], "collection": "region"}
    lists = service.post("service/recommendations/", body)["users"]
    assert len(lists) == 200 and not doomed
    assert {item for each in lists for item in listed(each)} == set(LOVE[6:])


def test_a_row_whose_user_or_item_is_deleted_meanwhile_is_reported(service, monkeypatch):
    service.post("service/items/", {"items": [{"id": "a"}, {"id": "b"}]})
    hold = ids.hold

    def after_a_delete(*arguments):
        items.delete(["b"])
        users.delete(["gone"])
        return hold(*arguments)

    monkeypatch.setattr(ids, "hold", after_a_delete)
    pairs = [("gone", "a"), ("u", "a"), ("u", "b")]
    rows = [{"user": user, "item": item, "stars": 4} for user, item in pairs]
    outcome = service.post("service/ratings/", {"ratings": rows})
    assert (outcome["accepted"], [error["row"] for error in outcome["errors"]]) == (1, [0, 2])
    assert listed(service.get("service/ratings/?user=u")) == ["a"]


@pytest.mark.slow
def test_rating_and_deleting_at_once_on_postgresql_with_chunked_bodies(make_host, postgresql):
    host = make_host(DATABASE_URL=postgresql.new_database())
    serve, key = host.serve("--no-demo"), host.api_key("shop", "--service")
    names = [f"i{n}" for n in range(20)]
    ratings = [{"user": f"u{n}", "item": item, "like": True} for n in range(5) for item in names]
    calls = [
        ("items/", {"items": [{"id": name} for name in names]}),
        ("ratings/", {"ratings": ratings}),
        ("items/delete/", {"items": names[::2]}),
        ("users/delete/", {"users": ["u1", "u3"]}),
    ]

    def repeat(path, body):
        with serve.client(key) as client:
            return {
                client.post(f"/api/v1/service/{path}", json=body).status_code for _ in range(20)
            }

    with ThreadPoolExecutor(len(calls)) as pool:
        assert list(pool.map(lambda call: repeat(*call), calls)) == [{200}] * len(calls)
    with serve.client(key) as client:
        chunks, headers = (
            iter([b'{"items": [{"id"', b': "z"}]}']),
            {"Content-Type": "application/json"},
        )
        answer = client.post("/api/v1/service/items/", content=chunks, headers=headers)
    assert answer.request.headers["Transfer-Encoding"] == "chunked"
    assert answer.json()["changed"] == 1
