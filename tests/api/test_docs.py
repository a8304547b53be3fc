"""The docs' examples and the reference page, on a real site."""

import json

from playwright.sync_api import expect

from tests.api import examples
from tests.api.client import ids, items
from tests.support.processes import wait_until
from tests.support.sample import ALIENS


def test_the_api_page(demo_host):
    answers = examples.run(examples.blocks("api.md"), demo_host, demo_host.serve())
    assert ids(answers[1]) == [ALIENS]


def test_the_service_page_from_a_log_to_an_experiment(make_host):
    (_, start), (_, log), *rest = examples.blocks("service.md")
    assert start == "RECSITE_API_ONLY=true double-feature serve\n"
    host = make_host(RECSITE_API_ONLY="true")
    (host.folder / "plays.csv").write_text(log)
    serve = host.serve()
    assert items(examples.run(rest, host, serve)[0]) == ["aliens"]
    assert (host.folder / "top.csv").read_text().startswith("user,rank,item,score,stars\nann,1,")

    # The one worker, on the SQLite broker, makes a file of several parts.
    with serve.client(host.api_key("shop", "--service")) as client:
        rows = [{"user": f"u{n}", "item": "alien", "stars": 5} for n in range(100)]
        client.post("/api/v1/service/ratings/", json={"ratings": rows}).raise_for_status()
        job = client.post("/api/v1/top-lists/", json={"n": 1}).json()["url"]
        file = wait_until(lambda: client.get(job).json()["file"], "the file")
        users = [json.loads(line)["user"] for line in client.get(file).text.splitlines()]
    assert len(set(users)) == len(users) == 105
    assert "Could not share" not in serve.output and "Traceback" not in serve.output


def test_the_reference_page_works_offline_under_the_content_policy(make_host, browser):
    serve = make_host().serve("--no-demo")
    page, trouble = browser.new_page(), []
    page.set_default_timeout(120_000)
    page.on("console", lambda note: note.type == "error" and trouble.append(note.text))
    page.on(
        "request",
        lambda sent: sent.url.startswith((serve.url, "data:")) or trouble.append(sent.url),
    )
    policy = page.goto(f"{serve.url}/api/docs/").headers["content-security-policy"]
    page.get_by_text("The catalogue's genres").click()
    page.get_by_role("button", name="Try it out").click()
    page.get_by_role("button", name="Execute").click()
    expect(page.locator(".live-responses-table")).to_contain_text('"decades"', timeout=120_000)
    assert "unsafe" not in policy and not trouble
