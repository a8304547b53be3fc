"""The manual's examples run on a real site, and staff then edit and preview their scenario."""

from playwright.sync_api import expect

from tests.api import examples
from tests.api.client import items

MAKE_EDITOR = """
from django.contrib.auth.models import User
User.objects.create_user("ann", password="correct horse", is_staff=True)
"""


def test_from_the_manual_to_a_preview(make_host, browser):
    host = make_host(RECSITE_API_ONLY="true")
    site = host.serve("--no-worker")  # The manual shows the answers of a site with no model yet.
    _, for_children, home = examples.run(examples.blocks("scenarios.md"), host, site)
    assert (items(for_children), items(home)) == (["up"], ["alien", "prometheus"])

    host.python(MAKE_EDITOR)
    page = browser.new_page(base_url=site.url)
    page.set_default_timeout(60_000)
    expect.set_options(timeout=60_000)
    page.goto("/admin/movies/scenario/")
    page.fill("[name=username]", "ann")
    page.fill("[name=password]", "correct horse")
    page.press("[name=password]", "Enter")
    page.get_by_role("link", name="home", exact=True).click()

    page.get_by_label("Pins").fill('[{"item": "carz", "place": 1}]')
    page.get_by_role("button", name="Save and preview").click()
    expect(page.locator(".field-pins .errorlist")).to_contain_text("There is no item 'carz'")
    page.get_by_label("Pins").fill('[{"item": "cars", "place": 1}]')
    page.get_by_role("button", name="Save and preview").click()
    page.get_by_label("The service's user").fill("nobody")
    page.keyboard.press("Enter")
    expect(page.locator("#content")).to_contain_text("The service has no user “nobody”")
    expect(page.locator("#content tbody tr").first).to_contain_text("cars (2006)")
    expect(page.locator("#content tbody tr").first).to_contain_text("Pinned")
    page.set_viewport_size({"width": 360, "height": 740})
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
