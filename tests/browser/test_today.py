from playwright.sync_api import expect

from tests.browser.steps import card, receipt, redrawn
from tests.support.sample import ALIEN, ALIENS


def test_a_visitor_who_only_watches_gets_a_list_and_turns_the_trend_off(open_browser):
    page = open_browser(phone=True)
    page.goto(f"/films/{ALIEN}/")
    page.locator(".yours").get_by_role("button", name="Seen").click()
    receipt(page, "is now your own")

    page.goto("/")
    expect(page.locator("#heading")).to_contain_text("From the 1 film that you have seen")
    expect(card(page, ALIENS)).to_contain_text("Because you watched Alien")
    with redrawn(page):
        card(page, ALIENS).get_by_role("button", name="Seen").click()
        receipt(page, "Came in")
    expect(page.locator("#heading")).to_contain_text("From the 2 films that you have seen")

    page.goto("/methods/")
    dial = page.get_by_role("group", name="Favour what is current")
    dial.get_by_role("button", name="Off").click()
    expect(page.locator("body")).to_contain_text("Your lists now ignore what is current.")
    expect(dial.get_by_role("button", pressed=True)).to_have_text("Off")
    assert page.evaluate("document.documentElement.scrollWidth") == 360
