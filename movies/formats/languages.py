"""Languages' English names and their two-letter ISO 639-1 codes."""

from functools import cache

from babel import Locale

# TMDB, and so most film tables, use these two codes, which the standard lacks.
_UNOFFICIAL = {"cn": "Cantonese", "xx": "No language"}


def name_of(code: str) -> str:
    """Return "Japanese" for "ja". An unknown code is returned in capitals."""
    return _names().get(code, code.upper())


def code_of(text: str) -> str | None:
    """Return "ja" for "ja", "JA" or "japanese", or None if the text is no known language."""
    typed = text.strip().casefold()
    if typed in _names():
        return typed
    return next((code for code, name in _names().items() if name.casefold() == typed), None)


@cache
def _names() -> dict[str, str]:
    languages = Locale("en").languages
    return {code: name for code, name in languages.items() if len(code) == 2} | _UNOFFICIAL
