"""Staff read the charts, and run an experiment from start to end."""

import random
from datetime import timedelta

import pytest
from django.db.models import F
from playwright.sync_api import expect

from movies.models import ExternalId, ShownList
from movies.services.usage import arms, shown, tallies
from tests.support import browsers


@pytest.fixture
def browser_of_this_test(monkeypatch, transactional_db):
    # Django takes Playwright's event loop for async code, and would refuse the test's queries.
    monkeypatch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "true")
    with browsers.chromium() as browser:
        yield browser


def show_lists(users, days):
    """Show each user a list on each day. Those in arm B play from it three times as often."""
    draw, split = random.Random(0), arms.split("home")
    films = list(ExternalId.objects.values_list("movie", flat=True))
    for day in range(days):
        for user in map(str, range(users)):
            arm, listed = split.arm_of(user), draw.sample(films[: 12 + day], 3)
            list_id = shown.record(user, listed, arm)
            chances = {"view": 0.6, "play": 0.45 if arm.name == arms.B else 0.15}
            tallies.credit(
                (list_id, listed[0], kind) for kind in chances if draw.random() < chances[kind]
            )
        shown.write_waiting()
        ShownList.objects.update(shown_at=F("shown_at") - timedelta(days=1))


@pytest.mark.slow
def test_from_starting_an_experiment_to_deleting_it(
    live_server, stocked, make_member, browser_of_this_test
):
    for name in ("home", "rotating"):
        stocked.put(f"service/scenarios/{name}/", {})
    make_member("ann", is_staff=True)
    page = browser_of_this_test.new_page(base_url=live_server.url)
    page.set_default_timeout(60_000)
    expect.set_options(timeout=60_000)
    page.goto("/accounts/login/?next=/admin/movies/listday/")
    page.fill("[name=username]", "ann")
    page.fill("[name=password]", "correct horse")
    page.press("[name=password]", "Enter")
    expect(page.locator("#content")).to_contain_text("No list was shown")

    page.goto("/admin/movies/experiment/add/")
    page.get_by_label("Name").fill("my trial")
    page.get_by_label("Arm A’s scenario").select_option("home")
    page.get_by_label("Arm B’s scenario").select_option("rotating")
    page.get_by_role("button", name="Start the experiment").click()
    expect(page.locator(".errorlist")).to_contain_text("letters, digits")
    page.get_by_label("Name").fill("trial")
    page.get_by_role("button", name="Start the experiment").dblclick()
    expect(page.locator(".verdict")).to_contain_text("too early")

    show_lists(users=100, days=5)
    page.reload()
    expect(page.locator(".verdict")).to_have_text("Arm B gets more plays per list.")
    page.get_by_role("button", name="Stop the experiment").click()
    expect(page.locator("#content")).to_contain_text("was stopped on")
    page.get_by_role("link", name="Delete it with its results").click()
    page.get_by_role("button", name="Yes, I’m sure").click()
    expect(page.locator(".messagelist")).to_contain_text("was deleted")

    page.goto("/admin/movies/listday/?days=7")
    expect(page.locator("figure circle")).to_have_count(4 * 2 * 5)
    page.set_viewport_size({"width": 360, "height": 740})
    page.get_by_role("link", name="rotating").click()
    expect(page.locator("figure circle")).to_have_count(4 * 5)
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
