"""Encrypting other services' tokens, so that a copy of the database alone gives none away."""

from base64 import urlsafe_b64encode

from cryptography.fernet import Fernet, InvalidToken
from django.utils.crypto import salted_hmac

from movies.errors import Conflict


class Unsealable(Conflict):
    """The text is too old, or was not sealed with this site's secret key."""


def seal(token: str) -> str:
    """Return a token encrypted with the site's secret key. No token gives an empty text."""
    return _cipher().encrypt(token.encode()).decode() if token else ""


def unseal(sealed: str, max_seconds: int | None = None) -> str:
    """Return the token that `seal` was given, if that was at most `max_seconds` ago."""
    try:
        return _cipher().decrypt(sealed.encode(), max_seconds).decode() if sealed else ""
    except InvalidToken:
        raise Unsealable(
            "The stored token cannot be read, as the site's secret key has changed. Connect again."
        ) from None


def _cipher() -> Fernet:
    return Fernet(urlsafe_b64encode(salted_hmac("tokens", "", algorithm="sha256").digest()))
