"""Full addresses for people to pass on, to another person or to another program."""

from urllib.parse import urlsplit

from django.conf import settings
from django.http import HttpRequest


def to_pass_on(request: HttpRequest, path: str) -> str:
    """Return the address of `path` that is most likely to work on another machine."""
    if settings.PUBLIC_URL:
        return settings.PUBLIC_URL + path
    address = f"{request.scheme}://{request.get_host()}{path}"
    if is_local(address) and not is_local(settings.SITE_URL):
        return settings.SITE_URL + path
    return address


def is_local(address: str) -> bool:
    """Return whether an address means a different machine to each machine that opens it."""
    return urlsplit(address).hostname in ("localhost", "127.0.0.1", "::1", "0.0.0.0")
