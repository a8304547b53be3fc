"""What a film's title shares with its sequels', as far as titles tell."""

import re

from anyascii import anyascii

_BRACKETS = re.compile(r"\([^()]*\)")
_SUBTITLE = re.compile(r":| - |, part ")
_HERO = re.compile(r"^(\S+ \S+) and the .*")
_ARTICLE = re.compile(r"^(the|an?) |, (the|an?)$")
_SEQUEL = re.compile(
    r"( (part|vol|volume|chapter|episode))? (\d|10|[ivx]{1,4}|two|three|returns|forever|begins"
    r"|rises|reloaded|revolutions|resurrections?)( 1 [23])?$"
)
_WORD = re.compile(r"[a-z0-9]+")


def series(title: str) -> str:
    """Return "alien" for "Aliens", "Alien³ (1992)" and "Alien: Resurrection"; "" for no title."""
    return title_and_series(title)[1]


def title_and_series(title: str) -> tuple[str, str]:
    """Return the whole title in a form that namesakes share, and its `series`."""
    plain = anyascii(_BRACKETS.sub("", title[:200]).replace("³", " 3").replace("²", " 2")).lower()
    main_title, *subtitles = _SUBTITLE.split(plain)
    stem = _ARTICLE.sub("", main_title.strip())
    whole = _words(" ".join([stem, *subtitles]))
    guess = _SEQUEL.sub("", _words(_HERO.sub(r"\1", stem)))
    return whole, guess.removesuffix("s")


def known_series(name: str) -> str:
    """Return a catalogue's name of a series in the form that `series` guesses from its titles."""
    whole, _ = title_and_series(re.sub(r"(?i) collection$", "", name.strip()))
    return whole.removesuffix("s") or name


def _words(text: str) -> str:
    return " ".join(_WORD.findall(text.replace("'", "")))
