"""Double clicks, Copy buttons and movie night, as a person meets them."""

import pytest
from playwright.sync_api import expect

from tests.browser.steps import PASSWORD, sign_up


def double_click(page, name):
    """Click twice on a slow line, so that the site gets both and the first answer is dropped."""
    line = page.context.new_cdp_session(page)
    conditions = {"offline": False, "downloadThroughput": -1, "uploadThroughput": -1}
    line.send("Network.enable")
    line.send("Network.emulateNetworkConditions", conditions | {"latency": 400})
    button = page.get_by_role("button", name=name, exact=True).last
    with page.expect_event("load"):
        # Playwright's own second click would wait for the first one's page.
        button.evaluate("button => [0, 200].forEach(ms => setTimeout(() => button.click(), ms))")
    line.send("Network.emulateNetworkConditions", conditions | {"latency": 0})


def assert_shown_whole_and_copied(page):
    """Check the page's one link or key on plain HTTP, and return it."""
    field = page.locator(".share textarea")
    assert field.evaluate(
        "f => f.scrollWidth <= f.clientWidth && f.scrollHeight <= f.clientHeight"
        " && document.documentElement.scrollWidth <= 360"
    )
    page.evaluate("delete Navigator.prototype.clipboard")
    page.get_by_role("button", name="Copy").click()
    expect(page.get_by_role("button", name="Copied")).to_be_visible()
    page.evaluate(
        "document.body.append(Object.assign(document.createElement('input'), {id: 'to'}))"
    )
    page.locator("#to").press("ControlOrMeta+v")
    expect(page.locator("#to")).to_have_value(field.input_value())
    return field.input_value()


@pytest.fixture
def admin(open_browser, server):
    """A phone whose owner has double-clicked Sign up, and has then been made an admin."""
    page = open_browser(phone=True)
    page.goto("/accounts/signup/")
    page.locator("main [name=username]").fill("impatient")
    page.locator("[name=password1]").fill(PASSWORD)
    page.locator("[name=password2]").fill(PASSWORD)
    double_click(page, "Sign up")
    expect(page.locator("main")).to_contain_text("Welcome, impatient.")
    server.host.python(
        "from django.contrib.auth.models import User;"
        "User.objects.filter(username='impatient').update(is_staff=True, is_superuser=True)"
    )
    return page


def test_an_impatient_admin_gets_one_of_each_and_can_copy_it(admin):
    admin.goto("/feeds/")
    double_click(admin, "Make the feed")
    expect(admin.locator(".share")).to_have_count(1)
    feed = assert_shown_whole_and_copied(admin)
    admin.get_by_text("Revoke", exact=True).dblclick()
    assert admin.request.get(feed).status == 200
    admin.get_by_text("Revoke", exact=True).click()
    double_click(admin, "Yes, revoke")
    expect(admin.locator("main")).to_contain_text("That address no longer works.")
    assert admin.request.get(feed).status == 404

    admin.goto("/keys/")
    admin.get_by_label("What is it for?").fill("My script")
    admin.get_by_role("button", name="Make key").click()
    key = assert_shown_whole_and_copied(admin)
    admin.reload()
    expect(admin.get_by_label("Your new key")).to_have_value(key)
    expect(admin.get_by_label("Revoke My script")).to_have_count(1)

    admin.goto("/admin/movies/invitation/add/")
    double_click(admin, "Save")
    assert "/join/" in assert_shown_whole_and_copied(admin)

    admin.goto("/admin/movies/movie/add/")
    admin.locator("[name=title]").fill("Zzyzx Quokka")
    double_click(admin, "Save")
    expect(admin.locator(".messagelist")).to_contain_text("was added successfully")
    films = admin.request.get("/api/v1/movies/?q=Zzyzx+Quokka").json()["results"]
    (added,) = [film["id"] for film in films if film["title"] == "Zzyzx Quokka"]
    admin.goto(f"/admin/movies/movie/{added}/delete/")
    double_click(admin, "Yes, I’m sure")
    expect(admin.locator(".messagelist")).to_contain_text("was deleted successfully")


def test_every_screen_follows_a_hidden_pick_and_the_end_of_the_night(open_browser):
    host, guest = open_browser(), open_browser(phone=True)
    host.goto("/accounts/signup/?next=/nights/")
    sign_up(host, "hostess")
    host.get_by_role("button", name="Start a movie night").click()
    guest.goto(host.get_by_label("Link for others to join").input_value())
    guest.locator("main").get_by_role("link", name="Sign up").click()
    sign_up(guest, "visitor")
    guest.get_by_role("button", name="Join").click()
    expect(host.get_by_label("People")).to_contain_text("visitor")

    top_pick = guest.locator(".card").first
    on_the_hosts_screen = host.locator(f"#{top_pick.get_attribute('id')}")
    expect(on_the_hosts_screen).to_be_visible()
    top_pick.locator("[value=hidden]").click()
    expect(on_the_hosts_screen).to_have_count(0)

    host.get_by_text("End the night", exact=True).click()
    host.get_by_role("button", name="Yes, end the night").click()
    expect(guest.get_by_role("heading", name="This movie night has ended")).to_be_visible()
    expect(guest.locator("#toast .error")).to_have_count(0)
