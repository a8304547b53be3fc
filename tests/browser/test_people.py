"""From a misspelt name to a person's films, and filtering by facts."""

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.browser.steps import card, receipt, star
from tests.support.sample import ALIEN
from tests.support.sample_facts import ODYSSEY, STRANGELOVE


def test_finding_a_person_and_filtering_by_facts(server, open_browser):
    server.host.python("from tests.support import sample_facts; sample_facts.write()")
    page = open_browser(phone=True, color_scheme="dark")
    cards = page.locator(".card")

    def check_access():
        assert page.evaluate("document.documentElement.scrollWidth") == page.viewport_size["width"]
        assert [each["id"] for each in Axe().run(page).response["violations"]] == []

    page.goto(f"/films/{ALIEN}/?runtime_to=100")
    page.get_by_role("searchbox", name="Find a film").fill("kubrik")
    expect(page.locator("#suggestions a").first).to_contain_text("Stanley Kubrick")
    check_access()
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    expect(page.locator("h1")).to_have_text("Stanley Kubrick")
    star(card(page, ODYSSEY), 5).tap()
    receipt(page, "You gave 5 stars")
    page.get_by_label("Writer", exact=True).check()
    expect(cards).to_have_count(1)
    page.get_by_text("Filters", exact=True).click()
    check_access()

    page.goto("/films/?sort=oldest")
    page.get_by_text("Filters", exact=True).click()
    person = page.get_by_label("Director, writer or actor")
    person.fill("kubr")
    # Half a name only fetches suggestions. It is no error, and the list stays as it is.
    expect(page.locator("#people option")).to_have_attribute("value", "Stanley Kubrick")
    expect(page.locator("#toast")).to_be_empty()
    person.press("Enter")
    receipt(page, "Did you mean Stanley Kubrick?")
    person.fill("kubrick")
    person.press("Tab")
    expect(cards).to_have_count(4)
    page.get_by_label("Suitable for").select_option("Age 8")
    page.get_by_label("Length up to").select_option("100 minutes")
    expect(cards).to_have_count(1)
    page.reload()
    expect(card(page, STRANGELOVE)).to_be_visible()
    expect(person).to_have_value("Stanley Kubrick")
