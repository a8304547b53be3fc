"""The page tells the truth and stays still, however impatiently it is used."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.steps import (
    card,
    is_at,
    log_in,
    place,
    rate,
    receipt,
    redrawn,
    scroll_to,
    sign_up,
    slow_line,
    star,
    stored_stars,
    titles,
)
from tests.support.sample import ALIEN, ALIENS, AMELIE, HEAT, TOY_STORY


@pytest.fixture
def for_you(open_browser):
    """Open For you as a visitor who loves Alien."""

    def open_page(phone=False):
        page = open_browser(phone)
        rate(page, ALIEN, 5)
        page.goto("/")
        return page

    return open_page


def film_of(element):
    return int(element.get_attribute("data-film"))


def undo(page):
    return page.get_by_role("button", name="Undo")


@pytest.mark.parametrize("phone", [False, True])
def test_a_rated_card_stays_where_it_is_on_the_screen(open_browser, phone):
    page = open_browser(phone)
    page.goto("/")
    # The first rating replaces the list, and each later one adds a row above the card.
    for selector in ("#top-picks > :nth-child(2)", "#more-picks > :nth-child(8)", ".shelf > *"):
        stars = card(page, film_of(page.locator(selector).first)).locator(".stars")
        scroll_to(stars, 420)
        before = place(stars)
        with redrawn(page):
            star(stars, 5).click()
        assert is_at(stars, before)


def test_a_sideways_row_keeps_its_place_and_the_receipt_keeps_clear(for_you):
    page = for_you(phone=True)
    row = page.locator(f"#like-{ALIEN}")
    stars = card(page, film_of(row.locator(".card").nth(4))).locator(".stars")
    stars.scroll_into_view_if_needed()
    scroll_to(stars, 600)
    before = place(stars)
    with redrawn(page):
        star(stars, 5).tap()
    assert is_at(stars, before) and row.evaluate("row => row.scrollLeft") > 300
    toast = page.locator("#toast").bounding_box()
    assert toast["y"] + toast["height"] < before[1]


def test_the_card_that_the_mouse_has_reached_stays_too(for_you):
    page = for_you()
    first, next_one = (card(page, film_of(page.locator(".card").nth(n))) for n in (0, 3))
    with redrawn(page), slow_line(page):
        star(first, 1).click()
        next_one.hover()
        before = place(next_one)
    assert is_at(next_one, before)


def test_the_watchlist_stays_still_and_loses_a_rated_film_until_undo(for_you):
    page = for_you(phone=True)
    saved = [film_of(each) for each in page.locator("#top-picks .card").all()[:6]]
    for film in saved:
        card(page, film).get_by_role("button", name="Watchlist").click()
        expect(page.locator(f"#saved #film-{film}")).to_have_count(1)
    page.goto("/watchlist/")
    last = card(page, film_of(page.locator(".card").last))
    scroll_to(last, 100)
    before = place(last)
    with redrawn(page):
        star(last, 4).tap()
    receipt(page, "It has left your watchlist")
    assert is_at(last, before)
    expect(last.get_by_role("button", name="Watchlist")).to_have_attribute("aria-pressed", "false")
    with redrawn(page):
        undo(page).tap()
    page.reload()
    assert len(titles(page)) == 6


def test_every_tab_is_on_a_phones_screen(open_browser):
    page = open_browser(phone=True)
    page.goto("/not-interested/")
    for tab in page.get_by_role("navigation", name="My films").get_by_role("link").all():
        expect(tab).to_be_in_viewport(ratio=1)


def test_back_shows_the_stored_stars(open_browser):
    page = open_browser()
    page.goto("/films/?q=heat+1995")
    with redrawn(page):
        star(card(page, HEAT), 2).click()
    card(page, HEAT).get_by_role("link", name="Heat").click()
    star(page.locator(".yours"), 4.5).click()
    receipt(page, "You gave 4.5 stars")
    page.go_back()
    expect(star(card(page, HEAT), 4.5)).to_be_checked()


def test_a_double_click_marks_one_film_once(for_you):
    page = for_you()
    first, second = titles(page)[:2]
    button = page.locator(".card").first.get_by_role("button", name="Not interested")
    button.hover()
    with redrawn(page):
        page.mouse.down(), page.mouse.up()
    page.mouse.down(click_count=2), page.mouse.up(click_count=2)
    page.get_by_role("link", name="Watchlist").first.click()
    page.get_by_role("link", name="Not interested").click()
    assert titles(page) == [first] != [second]


def test_a_second_tab_follows_and_its_old_undo_takes_nothing_back(open_browser):
    page = open_browser()
    rate(page, HEAT, 3)
    other = page.context.new_page()
    rate(other, HEAT, 5)
    expect(star(page.locator(".yours"), 5)).to_be_checked()
    undo(page).click()
    receipt(page, "nothing was undone")
    assert stored_stars(page) == {HEAT: 5}


def test_arrow_keys_make_one_rating_with_undo_in_reach(for_you):
    page, posts = for_you(), []
    page.on("request", lambda request: request.method == "POST" and posts.append(request))
    before = titles(page)
    card(page, ALIENS).get_by_text("Because you liked").focus()
    page.keyboard.press("Tab")
    page.clock.install()
    page.clock.pause_at(page.evaluate("Date.now() / 1000 + 5"))
    for _ in range(6):
        page.keyboard.press("ArrowRight")
    page.clock.resume()
    receipt(page, "You gave 3.5 stars to Aliens")
    expect(page.locator("#heading")).to_contain_text("2 ratings")
    assert len(posts) == 1
    # After a pause, one more step still belongs to the same rating.
    with redrawn(page):
        page.keyboard.press("ArrowRight")
    receipt(page, "You gave 4 stars to Aliens")
    expect(page.locator("#toast")).not_to_contain_text("3.5")
    page.keyboard.press("Tab")
    expect(card(page, ALIENS).get_by_role("button", name="Remove your rating")).to_be_focused()
    page.keyboard.press("Tab")
    expect(undo(page)).to_be_focused()
    with redrawn(page):
        page.keyboard.press("Enter")
    assert stored_stars(page) == {ALIEN: 5} and titles(page) == before
    expect(card(page, ALIENS).locator(":focus")).to_have_count(1)

    card(page, ALIENS).get_by_role("button", name="Seen").press("Enter")
    expect(card(page, ALIENS)).to_have_count(0)
    expect(page.locator(".card h3 a:focus")).to_have_count(1)
    page.keyboard.press("Control+z")
    expect(card(page, ALIENS)).to_have_count(1)


def test_a_tile_shows_its_rating_and_a_pick_has_undo(open_browser):
    page = open_browser(phone=True)
    for stars, words in ((4.5, "Removed your rating"), (1, "You gave 5 stars")):
        page.goto(f"/films/{AMELIE}/")
        star(page.locator(".yours"), stars).dispatch_event("click")
        receipt(page, "You gave")
        page.goto("/start/?q=amelie")
        tile = page.locator(f"#pick-{AMELIE}")
        expect(tile).to_contain_text(f"{stars} star")
        tile.tap()
        receipt(page, words)
        expect(tile).not_to_contain_text(f"{stars} star")
        undo(page).tap()
        expect(tile).to_contain_text(f"{stars} star")
        assert stored_stars(page) == {AMELIE: stars}


def test_quick_picks_on_a_slow_line_are_all_in_the_list(open_browser):
    page = open_browser(phone=True)
    page.goto("/start/")
    with slow_line(page):
        for number in range(5):
            page.locator(".tile").nth(number).tap()
        page.get_by_role("link", name="See my list").tap()
    expect(page.locator("#heading")).to_contain_text("5 ratings")


def test_changes_that_a_reload_overtakes_are_still_made(for_you):
    page = for_you()
    page.on("dialog", lambda dialog: dialog.accept())
    page.route("**/rate/", lambda route: None, times=1)  # the first is never answered
    for number in range(3):
        star(page.locator(".card").nth(number), 4).click()
    page.reload()
    expect(page.locator("#heading")).to_contain_text("4 ratings")


def test_stars_that_are_clicked_before_the_script_arrives_are_saved(open_browser):
    page, held = open_browser(), []
    page.route("**/js/site.js", lambda route: held.append(route))
    page.goto(f"/films/{HEAT}/", wait_until="commit")
    star(page.locator(".yours"), 3).click()
    held[0].continue_()
    receipt(page, "You gave 3 stars to Heat")


def test_the_receipt_stays_when_the_list_cannot_be_drawn_again(for_you):
    page = for_you()
    page.route(page.url, lambda route: route.abort())
    star(card(page, ALIENS), 4).click()
    receipt(page, "the list could not be drawn again")
    receipt(page, "You gave 4 stars to Aliens")
    undo(page).click()
    receipt(page, "Removed your rating")


def test_my_ratings_shows_the_current_count_and_date(open_browser):
    page = open_browser()
    page.goto("/accounts/signup/")
    sign_up(page, "diarist")
    page.goto("/imports/")
    diary = b"Title,Year,Stars,Date\nHeat,1995,3,2020-05-17\nAlien,1979,5,2021-05-17\n"
    page.locator("[type=file]").set_input_files(
        {"name": "a.csv", "mimeType": "text/csv", "buffer": diary}
    )
    page.locator("main form:has([type=file]) .primary").click()
    page.locator("main").get_by_role("button", name=re.compile("^Import")).click()
    page.goto("/ratings/")
    expect(card(page, HEAT)).to_contain_text("Rated 17 May 2020")
    with redrawn(page):
        star(card(page, HEAT), 4).click()
    expect(card(page, HEAT).locator(".when")).to_have_text(re.compile(r"Rated \d+ \w+ (?!2020)"))
    assert titles(page) == ["Alien", "Heat"]
    card(page, ALIEN).get_by_role("button", name="Remove your rating").click()
    expect(page.locator(".count")).to_have_text("1 film")


def test_after_a_log_in_has_ended_the_change_is_made_once_the_member_is_back(open_browser):
    page = open_browser()
    page.goto("/accounts/signup/")
    sign_up(page, "wanderer")
    rate(page, HEAT, 5)
    film_tab, form_tab = page.context.new_page(), page.context.new_page()
    film_tab.goto(f"/films/{TOY_STORY}/")
    form_tab.goto("/collections/")
    page.context.clear_cookies(name="sessionid")

    star(page.locator(".yours"), 2).click()
    expect(page.locator("main")).to_contain_text("Your log-in has ended")
    assert stored_stars(page) == {}
    log_in(page, "wanderer")
    expect(page.locator(".receipt")).to_contain_text("You gave 2 stars to Heat")
    expect(star(page.locator(".yours"), 2)).to_be_checked()

    # The tabs that were opened before the log-in ended work again as they are.
    star(film_tab.locator(".yours"), 4).click()
    receipt(film_tab, "You gave 4 stars")
    assert stored_stars(page) == {HEAT: 2, TOY_STORY: 4}
    form_tab.get_by_label("Name", exact=True).fill("Later")
    form_tab.get_by_role("button", name="Create").click()
    expect(form_tab.locator("h1")).to_have_text("Later")


def test_the_address_of_a_basket_names_a_chosen_method(for_you):
    page = for_you()
    page.goto("/methods/")
    page.get_by_role("button", name="Use centered").click()
    expect(page.locator("main")).to_contain_text("now use the centered method")
    page.goto(f"/similar/?like={HEAT}")
    expect(page).to_have_url(f"/similar/?like={HEAT}&method=centered")
    badge = page.locator("a.predicted").first
    stars = badge.inner_text().split()[0]
    badge.click()
    expect(page.get_by_role("dialog")).to_contain_text(f"How the predicted {stars} stars add up")
    expect(page.get_by_role("rowheader", name="Stars", exact=True)).to_be_visible()
