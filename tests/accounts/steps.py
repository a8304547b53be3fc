"""What a browser does, for Django's test client."""

import re
from copy import deepcopy

from django.test import Client


def logged_in(user, **options):
    client = Client(**options)
    client.force_login(user)
    return client


def shown_secrets(response):
    """Return the links and keys that stand beside a Copy button."""
    return re.findall(r"<textarea readonly[^>]*>([^<]+)</textarea>", response.text)


def shown_link(response):
    (link,) = shown_secrets(response)
    return link.removeprefix("http://testserver")


def fill_in(client, page, **fields):
    """Open a page, and return a form's fields with that page's CSRF token."""
    token = re.search(r'name="csrfmiddlewaretoken" value="(\w+)"', client.get(page).text)[1]
    return {"csrfmiddlewaretoken": token, **fields}


def copy_of(client):
    """Return the same browser as it is now, for a request whose answer it will never read."""
    copy = Client(enforce_csrf_checks=True)
    copy.cookies = deepcopy(client.cookies)
    return copy
