import re

from playwright.sync_api import expect

from tests.browser.steps import card, rate, receipt, sign_up, star, titles
from tests.support.sample import ALIEN, ALIENS, AMELIE, HEAT, TOY_STORY


def test_from_sign_up_to_a_rebuild_by_the_worker(open_browser, server):
    page = open_browser()
    page.goto(server.admin_link)
    sign_up(page, "operator")
    page.goto("/")
    well_liked = titles(page)

    search = page.get_by_role("searchbox", name="Find a film")
    search.press_sequentially("alien 1979")
    expect(page.locator("#suggestions")).to_contain_text("All results for “alien 1979”")
    search.press("ArrowDown")
    page.keyboard.press("Enter")
    expect(page.locator("h1")).to_have_text("Alien")
    star(page.locator(".yours"), 5).click()
    receipt(page, "You gave 5 stars to Alien")

    page.get_by_role("navigation", name="Main").get_by_text("For you").click()
    expect(card(page, ALIENS)).to_contain_text("Because you liked Alien")
    assert titles(page)[:12] != well_liked[:12]
    card(page, ALIENS).get_by_text("Because you liked").click()
    expect(page.get_by_role("dialog")).to_contain_text("Why Aliens?")
    expect(page.get_by_role("dialog").get_by_role("rowheader", name="Score")).to_be_visible()
    page.keyboard.press("Escape")

    page.get_by_role("link", name="Similar to these").click()
    page.get_by_role("searchbox", name="Add a film").fill("toy story")
    page.get_by_role("link", name="Like this: Toy Story (1995)", exact=True).click()
    expect(card(page, 3114)).to_contain_text("Like Toy Story")
    page.get_by_role("searchbox", name="Add a film").fill("heat")
    page.get_by_role("link", name="Not like this: Heat (1995)").click()
    expect(page).to_have_url(f"/similar/?like={TOY_STORY}&unlike={HEAT}&method=learned")
    page.get_by_role("group", name="Genres").get_by_label("Musical").check()
    expect(page.get_by_label("Address of this basket")).to_have_value(re.compile("genre=Musical"))
    shared = open_browser()
    shared.goto(page.get_by_label("Address of this basket").input_value())
    assert titles(shared) == titles(page)

    def model_version():
        return page.request.get("/api/v1/me/recommendations/").json()["model_version"]

    before = model_version()
    page.goto("/admin/")
    page.get_by_role("button", name=re.compile("Rebuild")).click()
    expect(page.get_by_label("Rebuild").locator("progress")).to_be_visible()
    assert "succeeded" in page.get_by_text("The last rebuild").inner_text(timeout=600_000)
    assert model_version() > before
    page.goto("/")
    expect(card(page, ALIENS)).to_contain_text("Because you liked Alien")


def test_a_newcomers_first_minute_on_a_phone(open_browser):
    page = open_browser(phone=True)
    page.goto("/")
    page.get_by_role("link", name="Pick your favourites").tap()
    tiles = page.locator(".tile")
    expect(tiles).to_have_count(24)
    tiles.first.tap()
    expect(tiles).to_have_count(26)
    page.get_by_label("Name a favourite").fill("amelie")
    page.locator(f"#pick-{AMELIE}").tap()
    expect(page.locator("#tray")).to_contain_text("2 favourites")
    page.get_by_role("link", name="See my list").tap()
    expect(page.locator("h1")).to_have_text("For you")
    picks = titles(page)
    page.get_by_role("link", name="Sign up to keep your ratings").tap()
    sign_up(page, "newcomer")
    expect(page.locator("main")).to_contain_text("We added your 2 ratings")
    assert titles(page) == picks


def test_the_list_shows_what_a_rating_changed_and_it_can_be_undone(open_browser):
    page = open_browser()
    rate(page, ALIEN, 5)
    page.goto("/")
    before = titles(page)
    star(card(page, ALIENS), 4.5).click()
    receipt(page, "Came in")
    expect(page.locator(".moved", has_text="New").first).to_be_visible()
    expect(page.locator("#heading")).to_contain_text("2 ratings")
    assert titles(page).index("Aliens") == before.index("Aliens") and titles(page) != before
    page.get_by_role("button", name="Undo").click()
    expect(page.locator("#heading")).to_contain_text("1 rating")
    assert titles(page) == before

    card(page, ALIENS).get_by_role("button", name="Not interested").click()
    expect(card(page, ALIENS)).to_have_count(0)
    page.get_by_role("button", name="Undo").click()
    card(page, ALIENS).get_by_role("button", name="Watchlist").click()
    receipt(page, "On your watchlist")
    page.goto("/watchlist/")
    assert titles(page) == ["Aliens"]


def test_filters_and_search_change_the_list_and_its_address(open_browser):
    page = open_browser()
    page.goto("/films/")
    page.get_by_role("group", name="Genres").get_by_label("Western").check()
    page.get_by_label("Decade").select_option("1950")
    page.get_by_text("Filters", exact=True).click()
    page.get_by_label("Leave out Comedy").check()
    expect(page).to_have_url("/films/?decade=1950&genre=Western&without_genre=Comedy")
    facts = page.locator(".card .facts").all_inner_texts()
    assert len(facts) > 10 and all(re.fullmatch("195. · .*Western", each) for each in facts)
    page.get_by_label("Search this list").fill("high noone")
    expect(page.locator(".card h3").first).to_have_text("High Noon")
    expect(page).to_have_url(re.compile("q=high"))
    shown = titles(page)
    page.reload()
    assert titles(page) == shown


def test_two_people_hold_a_movie_night_from_a_collection(open_browser):
    host, guest = open_browser(), open_browser()
    host.goto("/accounts/signup/?next=/collections/")
    sign_up(host, "host")
    host.get_by_label("Name", exact=True).fill("On our shelf")
    host.get_by_label("Who can see it").select_option("All members")
    host.get_by_role("button", name="Create").click()
    host.get_by_text("Add from a file").click()
    listed = {"name": "shelf.txt", "mimeType": "text/plain", "buffer": b"Alien (1979)\nAliens\n"}
    host.get_by_label("File", exact=True).set_input_files(listed)
    host.get_by_role("button", name="Add these films").click()
    host.get_by_role("searchbox", name="Add a film").fill("heat 1995")
    host.get_by_role("button", name="Keep: Heat (1995)").click()
    expect(host.locator(".card")).to_have_count(3)

    host.goto("/nights/")
    host.get_by_role("button", name="Start a movie night").click()
    rate(guest, ALIEN, 1)
    guest.goto(host.get_by_label("Link for others to join").input_value())
    guest.locator("main").get_by_role("link", name="Sign up").click()
    sign_up(guest, "guest")
    guest.get_by_role("button", name="Join").click()
    expect(host.get_by_label("People")).to_contain_text("guest")
    host.get_by_text("Filters", exact=True).click()
    host.get_by_label("Collection", exact=True).select_option("On our shelf")
    expect(host.locator(".card")).to_have_count(2)
    assert sorted(titles(host)) == ["Aliens", "Heat"]
    expect(card(host, HEAT).locator(".fits")).to_contain_text(re.compile(r"host\d+%guest\d+%"))
    host.get_by_text("End the night", exact=True).click()
    host.get_by_role("button", name="Yes, end the night").click()
    expect(guest.locator("main")).to_contain_text("has ended")
