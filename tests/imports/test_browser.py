"""A member's first import and first collection, in Chromium, against a real server and worker."""

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.imports.files import FILMS, text

FILE = text(
    "Title,Year,Rating",
    "The Matrix,1999,4",
    "Emma,1996,3",
    "Krieg der Sterne,1977,4",
    *(f"Film {n},2021,2" for n in range(5)),
    "\n" * 400_000,  # too many lines for a request, so that a job has to read it
)
SET_UP = f"""
from django.contrib.auth.models import User
from tests.support import sample
User.objects.create_superuser("ann", password="correct horse")
sample.add_films({FILMS})
"""


def test_from_a_spreadsheet_to_ratings_and_back(make_host, browser):
    host = make_host()
    host.python(SET_UP)
    site = host.serve("--no-demo", "--no-worker")
    page = browser.new_page(viewport={"width": 360, "height": 800}, bypass_csp=True)
    page.set_default_timeout(60_000)

    def press(name, then):
        page.get_by_role("button", name=name).first.click()
        shows(then)

    def shows(words):
        expect(page.get_by_text(words).first).to_be_visible(timeout=60_000)
        page.wait_for_load_state()
        found = Axe().run(page)
        assert not found.violations_count, found.generate_report()
        assert page.evaluate("document.documentElement.scrollWidth") <= 360

    page.goto(f"{site.url}/imports/")
    page.fill("[name=username]", "ann")
    page.fill("[name=password]", "correct horse")
    page.press("[name=password]", "Enter")
    shows("Bring your films in")
    page.set_input_files("#file", {"name": "mine.csv", "mimeType": "text/csv", "buffer": FILE})
    press("Preview", then="Working on mine.csv")
    host.worker()
    shows("What scale")
    page.get_by_label("Out of 5").check()
    press("Continue", then="Get the recent films")
    press("This one", then="It will bring 2 new ratings")
    page.get_by_role("link", name="Search for Krieg").click()
    shows("Which film is")
    page.fill("#title", "star wars new hope")
    press("This one : Star Wars: Episode IV", then="It will bring 3 new ratings")
    page.get_by_role("button", name="Import", exact=True).click()
    shows("It brought 3 new ratings")
    press("Undo this import", then="Undone: 3")

    page.goto(f"{site.url}/collections/")
    page.fill("main [name=name]", "Shelf")
    page.press("main [name=name]", "Enter")
    page.get_by_text("Add from a file or a pasted list").click()
    page.get_by_label("Or paste titles").fill("1. Alien\n2. Star Wars\n3. Emma\n4. Nope")
    press("Add these films", then="Found 1 film. 3 rows were left out.")
    offer = page.locator('[data-film="260"] button')
    offer.click()
    expect(offer).to_have_attribute("aria-pressed", "true")
    page.get_by_role("link", name="Open the collection").click()
    expect(page.locator(".card")).to_have_count(2)
    page.go_back()
    shows("3 rows were left out.")
    expect(offer).to_have_attribute("aria-pressed", "true")
