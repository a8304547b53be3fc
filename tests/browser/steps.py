"""What a person does on the site."""

import re
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

PASSWORD = "a long enough phrase"


def sign_up(page, name):
    """Fill in the sign-up form that is on the screen."""
    page.locator("main [name=username]").fill(name)
    page.locator("[name=password1]").fill(PASSWORD)
    page.locator("[name=password2]").fill(PASSWORD)
    page.locator("main").get_by_role("button", name="Sign up").click()
    expect(page.locator(f'[aria-label="Menu for {name}"]')).to_be_visible()


def card(page, film):
    return page.locator(f"#film-{film}")


def star(where, stars):
    return where.locator(f'[name=stars][value="{stars}"]')


def titles(page):
    return page.locator(".card h3").all_inner_texts()


def receipt(page, words):
    expect(page.locator("#toast")).to_contain_text(words)


def rate(page, film, stars):
    page.goto(f"/films/{film}/")
    star(page.locator(".yours"), stars).click()
    receipt(page, f"You gave {stars} star")


def log_in(page, name):
    """Fill in the log-in form that is on the screen."""
    page.locator("main [name=username]").fill(name)
    page.locator("main [name=password]").fill(PASSWORD)
    page.locator("main").get_by_role("button", name="Log in").click()


def stored_stars(page):
    """Film id -> stars, as the server has them for this browser."""
    cards = page.request.get("/ratings/").text().split('class="card" id="film-')[1:]
    return {
        int(card.partition('"')[0]): float(re.search(r'value="([\d.]+)"[^>]* checked', card)[1])
        for card in cards
    }


def scroll_to(element, y):
    """Scroll until the element's top is `y` pixels below the top of the screen."""
    element.evaluate("(element, y) => scrollBy(0, element.getBoundingClientRect().top - y)", y)


def place(element):
    box = element.bounding_box()
    return box["x"], box["y"]


def is_at(element, where):
    """Whether an element is at this place on the screen, give or take a pixel."""
    return place(element) == pytest.approx(where, abs=1)


@contextmanager
def redrawn(page):
    """Wait afterwards until the page's list has been drawn again."""
    page.evaluate("document.querySelector('#results').append(document.createElement('ins'))")
    yield
    expect(page.locator("#results > ins")).to_have_count(0)


@contextmanager
def slow_line(page):
    """Hold back every POST, and let them through afterwards."""
    held = []

    def hold(route):
        if held is not None and route.request.method == "POST":
            held.append(route)
        else:
            route.continue_()

    page.route(re.compile(r"/\d+/(\w+/)?$"), hold)
    yield held
    waiting, held = held, None
    for route in waiting:
        route.continue_()
