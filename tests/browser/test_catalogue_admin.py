"""Staff add a film with a new genre, are warned of its twin, and merge the two."""

from playwright.sync_api import expect

SET_UP = """
from django.contrib.auth.models import User
from tests.support import sample
User.objects.create_superuser("ann", password="correct horse")
sample.add_films({6: "Heat (1995)"}, {6: ["Crime"]})
"""


def test_from_adding_a_twin_to_merging_it(make_host, browser):
    host = make_host()
    host.python(SET_UP)
    site = host.serve("--no-demo")
    page = browser.new_page(base_url=site.url)
    page.set_default_timeout(60_000)
    expect.set_options(timeout=60_000)
    page.goto("/accounts/login/?next=/admin/movies/movie/add/")
    page.fill("[name=username]", "ann")
    page.fill("[name=password]", "correct horse")
    page.press("[name=password]", "Enter")

    page.fill("[name=title]", "Heat (1996)")
    with page.expect_popup() as opened:
        page.click("#add_id_genres")
    opened.value.fill("[name=name]", "Heist")
    opened.value.click("[name=_save]")
    expect(page.locator("#id_genres_to")).to_contain_text("Heist")
    page.click("[name=_save]")
    expect(page.locator(".errorlist")).to_contain_text("already: Heat (1995)")
    page.get_by_label("It is a different film").check()
    page.click("[name=_save]")

    page.get_by_role("link", name="Likely twins").click()
    page.get_by_label("Same title, a year apart").check()
    page.get_by_role("button", name="Merge the ticked pairs").click()
    page.set_viewport_size({"width": 360, "height": 740})
    expect(page.get_by_label("Heat (1995)")).to_be_checked()
    page.get_by_role("button", name="Merge 1 pair").dblclick()
    expect(page.locator("#content")).to_contain_text("No two films look like twins")

    page.goto(f"/films/{10**9}/")
    expect(page).to_have_url(f"{site.url}/films/6/")
    expect(page.locator("main")).to_contain_text("Heist")
    page.goto("/films/?q=hest")
    expect(page.locator("#results")).to_contain_text("The catalogue ends in 1995")
