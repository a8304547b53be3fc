"""From the first admin's link to this year's films, with a real worker and a source that fails."""

import hashlib
import re
import threading
from datetime import date

from playwright.sync_api import expect

from tests.browser.conftest import PATIENCE_MS, PHONE
from tests.browser.steps import sign_up
from tests.datasets import samples
from tests.support.wikimedia import Wikimedia


def test_one_press_brings_this_years_films(make_host, browser, outside):
    wikimedia, may_answer = Wikimedia(outside), threading.Event()
    archive = samples.zipped(samples.MOVIELENS, "ml-32m/")
    outside.answers["/ml-32m.zip"] = archive
    outside.answers["/ml-32m.zip.md5"] = hashlib.md5(archive).hexdigest().encode()
    director = wikimedia.item("Ann Lee")
    wikimedia.film("Fresh Paint", f"{date.today()}", plot="A wall dries.", P57=director)
    wikimedia.trouble = lambda request, query: may_answer.wait(60) and not request.reply(b"", 403)
    host = make_host(**{f"RECSITE_{name}": url for name, url in wikimedia.addresses.items()})
    site = host.serve("--no-demo")
    assert f"{site.url}/setup/" in site.output

    page = browser.new_page(base_url=site.url, **PHONE)
    page.set_default_timeout(PATIENCE_MS)
    expect.set_options(timeout=PATIENCE_MS)
    page.goto(site.admin_link)
    sign_up(page, "operator")
    expect(page).to_have_url(f"{site.url}/setup/")
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    assert not outside.requests

    page.get_by_role("button", name="Get the full catalogue").dblclick()
    steps = page.locator(".update-steps")
    expect(steps).to_contain_text(re.compile(r"MovieLens done\s+Recent films now"))
    may_answer.set()
    expect(page.get_by_role("alert")).to_contain_text("Wikidata is not available")
    wikimedia.trouble = None
    page.get_by_role("button", name="Try again").click()
    expect(page.locator("main")).to_contain_text("Added 1 recent film. The catalogue has 7 films")
    page.get_by_role("button", name="Turn them off").click()
    expect(page.locator("main")).to_contain_text("Weekly updates are off")
    assert [each.route for each in outside.requests].count("/ml-32m.zip") == 1

    page.goto("/films/?q=fresh paint")
    page.locator("#results").get_by_role("link", name="Fresh Paint").first.click()
    expect(page.locator("main")).to_contain_text("A wall dries.")
    expect(page.locator("main")).to_contain_text("Ann Lee")
    page.close()
