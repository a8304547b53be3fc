"""Languages' English names and their two-letter ISO 639-1 codes."""

import re
from functools import cache, lru_cache

from babel import Locale
from babel.core import get_global

# TMDB, and so most film tables, use these two codes, which the standard lacks.
_UNOFFICIAL = {"cn": "Cantonese", "xx": "No language"}
# Chinese and Filipino have two-letter codes only under other names, and "jp" is a country.
_OTHER_NAMES = {"mandarin": "zh", "cmn": "zh", "yue": "cn", "farsi": "fa", "jp": "ja"}
_OTHER_NAMES |= {"fil": "tl", "filipino": "tl", "tgl": "tl", "silent": "xx", "zxx": "xx"}
# A table may name its languages in any of these.
_WRITTEN_IN = "en de fr es it pt nl sv da pl ru ja ko zh"


def name_of(code: str) -> str:
    """Return "Japanese" for "ja". An unknown code is returned in capitals."""
    return _names().get(code, code.upper())


def code_of(text: str) -> str | None:
    """Return "ja" for "ja", "JA" or "japanese", or None if the text is no known language."""
    typed = text.strip().casefold()
    if typed in _names():
        return typed
    return next((code for code, name in _names().items() if name.casefold() == typed), None)


@lru_cache(maxsize=1000)
def recognise(text: str) -> str | None:
    """Return "ja" also for "jpn", "ja-JP", "Japanisch" or "日本語", as film tables write it."""
    typed = text.strip().casefold()
    first_word = re.split("[-_ ]", typed)[0]
    if code := code_of(typed) or _OTHER_NAMES.get(first_word):
        return code
    if re.fullmatch("[a-z]{2,3}(?:[-_][a-z0-9]{2,4})*", typed):
        alias = str(get_global("language_aliases").get(first_word, first_word))
        if code := code_of(first_word) or code_of(alias.partition("_")[0]):
            return code
    return _codes_by_foreign_name().get(typed)


@cache
def _codes_by_foreign_name() -> dict[str, str]:
    return {
        name.casefold(): code[:2]
        for locale in reversed(_WRITTEN_IN.split())
        for code, name in Locale(locale).languages.items()
        if len(code.partition("_")[0]) == 2
    }


@cache
def _names() -> dict[str, str]:
    languages = Locale("en").languages
    return {code: name for code, name in languages.items() if len(code) == 2} | _UNOFFICIAL
