"""What Prometheus reads, and who may read it."""

import psutil
from prometheus_client.parser import text_string_to_metric_families

from movies.services.jobs import queue
from tests.events.steps import event
from tests.support.processes import wait_until


def total(text, name, **labels):
    return sum(
        sample.value
        for family in text_string_to_metric_families(text)
        for sample in family.samples
        if sample.name == f"double_feature_{name}" and labels.items() <= sample.labels.items()
    )


def test_a_service_sees_nothing_of_members_and_nobody_sees_a_token(me, admin, service, client):
    feed = me.post("me/feeds/", {"kind": "top"})["url"]
    client.get(feed)
    client.generic("SECRETVERB", "/no/such/secret/")
    service.get("service/items/")
    queue.enqueue("history", key="a member's import")
    assert (client.get("/metrics").status_code, me.send("GET", "/metrics").status_code) == (
        401,
        403,
    )

    whole, own = (each.send("GET", "/metrics").text for each in (admin, service))
    assert feed.split("/")[-2] not in whole and "secret" not in whole.lower()
    assert total(whole, "request_seconds_count", route="/api/v1/feeds/<slug:token>/") >= 1
    assert total(whole, "jobs", kind="history", state="queued") == 1
    assert total(own, "request_seconds_count", route="/api/v1/service/items/") >= 1
    assert total(own, "model_age_seconds") > 0
    assert "feeds" not in own and "/me/" not in own and "history" not in own


def test_counts_add_up_across_processes_and_outlive_them(make_host):
    host = make_host(RECSITE_API_ONLY="true")
    serve = host.serve("--web-processes", 2, "--no-worker")
    key = host.api_key("shop", "--service")

    def call(method, path, body=None):
        with serve.client(key) as client:  # a new connection may reach another process
            return client.request(method, path, json=body).raise_for_status()

    def counting_processes():
        return {int(file.stem.split("_")[1]) for file in host.data.glob("metrics/counter_*.db")}

    sent = []

    def send_a_play():
        listed = call("GET", "/api/v1/service/recommendations/?user=u").json()
        rows = [event("u", "a", list_id=listed["list_id"]), event("u", "nope")]
        sent.append(call("POST", "/api/v1/service/events/", {"events": rows}))
        return len(counting_processes())

    def usage():
        (row,) = call("GET", "/api/v1/service/usage/").json()["scenarios"]
        return row["lists"], row["plays"]

    call("POST", "/api/v1/service/items/", {"items": [{"id": "a"}]})
    wait_until(lambda: send_a_play() == 2, "both processes had counted")
    wait_until(lambda: usage() == (len(sent), len(sent)), "every list was logged and credited")
    killed = psutil.Process(min(counting_processes()))
    assert killed in psutil.Process(serve.popen.pid).children(recursive=True)
    killed.kill()
    wait_until(lambda: not killed.is_running(), "the process was gone")
    wait_until(lambda: send_a_play() == 3, "its successor had counted")

    text = call("GET", "/metrics").text
    assert total(text, "events_total", type="play") == len(sent)
    assert total(text, "rejected_events_total", code="not_found") == len(sent)
    assert total(text, "request_seconds_count", route="/api/v1/service/events/") == len(sent)
