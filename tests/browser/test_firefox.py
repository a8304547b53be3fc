"""The main journey in Firefox. All other browser tests use Chromium.

Playwright needs a Firefox that it has patched itself, so this uses Firefox's own Marionette.
"""

import pytest

from tests.browser.conftest import PATIENCE_MS
from tests.browser.steps import PASSWORD
from tests.support.processes import find_program, free_port
from tests.support.sample import ALIEN, ALIENS

marionette = pytest.importorskip("marionette_driver")
Keys = marionette.keys.Keys


class Page:
    """The few steps that the journey needs. Each waits for its element."""

    def __init__(self, driver):
        self.driver = driver
        not_yet = (
            marionette.errors.NoSuchElementException,
            marionette.errors.StaleElementException,
        )
        self.wait = marionette.Wait(driver, timeout=PATIENCE_MS / 1000, ignored_exceptions=not_yet)

    def find(self, selector):
        return self.wait.until(lambda _: self.driver.find_element("css selector", selector))

    def click(self, selector):
        element = self.find(selector)
        self.wait.until(lambda _: self.run("return document.readyState") == "complete")
        element.click()

    def says(self, selector, words):
        message = f"{selector} lacks {words!r}"
        self.wait.until(lambda _: words in self.find(selector).text, message=message)

    def run(self, script, *arguments):
        return self.driver.execute_script(script, arguments)

    def top_of(self, selector):
        return self.run("return arguments[0].getBoundingClientRect().top", self.find(selector))

    def films(self):
        return self.run("return [...document.querySelectorAll('.card')].map((card) => card.id)")


@pytest.fixture
def page(server, tmp_path):
    driver = marionette.marionette.Marionette(
        bin=find_program("firefox-esr", "firefox"),
        port=free_port(),
        headless=True,
        workspace=str(tmp_path),
        gecko_log=str(tmp_path / "firefox.log"),
    )
    try:
        driver.start_session()
        driver.set_window_rect(width=1280, height=900)
        driver.navigate(server.url)
        yield Page(driver)
    finally:
        driver.cleanup()


def test_from_favourites_to_an_account(page):
    page.click(".welcome .primary")
    page.click('[aria-label="Name a favourite"]')
    page.find('[aria-label="Name a favourite"]').send_keys("alien 1979")
    page.click(f".tiles > :first-child #pick-{ALIEN}")
    page.click("#tray .primary")
    page.click(f"#film-{ALIENS} .reason a")
    page.says("dialog", "Why Aliens?")
    page.find("dialog button").send_keys(Keys.ESCAPE)

    # A film that is rated far down the page stays where it is, and Undo brings the old list back.
    before = page.films()
    card = f"#{before[-5]}"
    page.run("arguments[0].scrollIntoView({block: 'center'})", page.find(card))
    top = page.top_of(card)
    page.click(f'{card} [name=stars][value="5"]')
    page.says("#heading", "2 ratings")
    assert page.top_of(card) == pytest.approx(top, abs=1)
    page.click("#toast .undo button")
    page.says("#heading", "1 rating.")
    assert page.films() == before

    # Back shows the stored stars, and not those that were last clicked on that page.
    page.find(".masthead [name=q]").send_keys("aliens" + Keys.ENTER)
    page.says("h1", "Browse")
    page.click(f'#film-{ALIENS} [name=stars][value="2"]')
    page.find(f"#film-{ALIENS}:not(:has(.predicted))")
    page.click(f"#film-{ALIENS} h3 a")
    page.click('.yours [name=stars][value="4"]')
    page.says("#toast", "You gave 4 stars to Aliens")
    page.driver.go_back()
    page.find(f'#film-{ALIENS} [name=stars][value="4"]:checked')

    page.click('.masthead [href="/accounts/signup/"]')
    page.find("main [name=username]").send_keys("fox")
    page.find("[name=password1]").send_keys(PASSWORD)
    page.find("[name=password2]").send_keys(PASSWORD + Keys.ENTER)
    page.says("main", "We added your 2 ratings")
