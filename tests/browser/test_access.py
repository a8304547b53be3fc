"""By touch, without JavaScript, on a bad line, and as axe-core sees it."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.browser.steps import card, rate, receipt, sign_up, star, titles
from tests.support.sample import ALIEN, ALIENS, HEAT


def test_a_finger_gives_whole_stars_and_a_second_tap_a_half(open_browser):
    page = open_browser(phone=True)
    rate(page, ALIEN, 5)
    page.goto("/")
    first = page.locator(".card").first
    title, stars = titles(page)[0], first.locator(".stars")
    box = stars.bounding_box()
    fourth_star = {"x": box["width"] * 0.65, "y": box["height"] / 2}
    for words in ("4 stars", "3.5 stars", "4 stars"):
        stars.tap(position=fourth_star)
        # The list changes under the finger, and each tap must still reach the same film.
        receipt(page, f"You gave {words} to {title}")
        expect(page.locator("#heading")).to_contain_text("2 ratings")
        page.get_by_role("button", name="Dismiss").tap()
    first.get_by_role("button", name="Remove your rating").tap()
    expect(page.locator("#heading")).to_contain_text("1 rating")
    expect(page.locator(".stars :checked")).to_have_count(0)


def test_forms_work_without_javascript(open_browser):
    page = open_browser(java_script_enabled=False)
    page.goto("/")
    page.get_by_role("searchbox", name="Find a film").fill("alien 1979")
    page.keyboard.press("Enter")
    star(card(page, ALIEN), 5).check()
    card(page, ALIEN).get_by_role("button", name="Save").click()
    expect(page.locator(".receipt")).to_contain_text("You gave 5 stars to Alien")
    page.goto("/")
    page.get_by_role("group", name="Genres").get_by_label("Horror").check()
    page.get_by_role("button", name="Apply").click()
    expect(page.locator(".in-force")).to_contain_text("Horror")
    card(page, ALIENS).get_by_role("button", name="Seen").click()
    expect(page.locator(".receipt")).to_contain_text("Marked as seen")
    assert "Aliens" not in titles(page)
    page.get_by_role("button", name="Undo").click()
    card(page, ALIENS).get_by_text("Because you liked").click()
    expect(page.locator("h1")).to_have_text("Why Aliens?")
    page.goto("/similar/")
    page.get_by_role("searchbox", name="Add a film").fill("alien")
    page.keyboard.press("Enter")
    page.get_by_role("link", name="Like this: Alien (1979)", exact=True).click()
    expect(card(page, ALIENS)).to_be_visible()


def test_a_failed_rating_is_taken_back_and_a_bad_filter_is_explained(open_browser):
    page = open_browser()
    rate(page, HEAT, 3)
    page.route("**/rate/", lambda route: route.abort())
    star(page.locator(".yours"), 5).click()
    receipt(page, "The site did not answer")
    expect(star(page.locator(".yours"), 3)).to_be_checked()

    page.get_by_text("Filters", exact=True).click()
    page.get_by_label("From year").fill("2000")
    page.get_by_label("To year").fill("1990")
    receipt(page, "The years run backwards")
    expect(page.locator(".card")).to_have_count(12)


@pytest.mark.parametrize(("theme", "phone"), [("light", False), ("dark", True)])
def test_axe_finds_nothing_and_no_page_scrolls_sideways(open_browser, theme, phone):
    page, axe, faults = open_browser(phone, color_scheme=theme), Axe(), []

    def check(path=None):
        if path:
            page.goto(path)
        if page.evaluate("document.documentElement.scrollWidth") > page.viewport_size["width"]:
            faults.append(f"{page.url} is too wide")
        # Cards are all alike, and checking each would take most of the time.
        page.locator(".cards > li:nth-child(n + 3)").evaluate_all("x => x.forEach(e => e.remove())")
        for found in axe.run(page).response["violations"]:
            faults.append(f"{page.url} {found['id']}: {found['nodes'][0]['html'][:200]}")

    for path in ("/", "/start/", "/nowhere/", "/accounts/login/", "/accounts/signup/"):
        check(path)
    sign_up(page, f"axe-{theme}")
    check("/watchlist/")
    rate(page, ALIEN, 5)
    rate(page, HEAT, 1)
    page.locator(".yours").get_by_role("button", name="Watchlist").click()
    receipt(page, "On your watchlist")
    check()
    page.goto("/?genre=Horror&without_genre=Comedy")
    star(page.locator(".card").first, 4).click()
    expect(page.locator("#heading")).to_contain_text("3 ratings")
    page.get_by_text("Filters", exact=True).click()
    check()
    page.locator(".reason a").first.click()
    page.get_by_text("How the predicted").click()
    check()
    page.goto("/films/")
    page.get_by_role("searchbox", name="Find a film").fill("star")
    expect(page.locator("#suggestions a").first).to_be_visible()
    check()
    for path in ("/similar/?like=1&unlike=6&q=up", "/methods/", "/ratings/", "/taste/"):
        check(path)
    for path, button, then in (
        ("/feeds/", "Make the feed", "Copy"),
        ("/nights/", "Start a movie night", "Leave"),
    ):
        page.goto(path)
        page.get_by_role("button", name=button).click()
        expect(page.get_by_role("button", name=then)).to_be_visible()
        check()
    check("/collections/")
    page.get_by_label("Name", exact=True).fill("Shelf")
    page.get_by_role("button", name="Create").click()
    page.get_by_role("searchbox", name="Add a film").fill("heat 1995")
    page.get_by_role("button", name="Keep: Heat (1995)").click()
    expect(card(page, HEAT)).to_be_visible()
    page.locator(".menu summary").click()
    check()
    assert not faults
