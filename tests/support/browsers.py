"""The machine's own Chromium and Firefox, driven by Playwright."""

from contextlib import contextmanager

from playwright.sync_api import sync_playwright

from tests.support.processes import find_program


@contextmanager
def chromium():
    program = find_program("chromium", "chromium-browser", "google-chrome")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program)
        try:
            yield browser
        finally:
            browser.close()


@contextmanager
def firefox():
    """Stock Firefox speaks WebDriver BiDi, which Playwright calls the channel "moz-firefox"."""
    program = find_program("firefox-esr", "firefox")
    with sync_playwright() as playwright:
        browser = playwright.firefox.launch(channel="moz-firefox", executable_path=program)
        try:
            yield browser
        finally:
            browser.close()
