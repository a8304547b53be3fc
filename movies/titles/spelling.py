"""Titles as catalogues write them, as people say them, and as they are compared."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from anyascii import anyascii

_ARTICLES = "The|A|An|La|Le|Les|L['’]|Il|Lo|Gli|El|Los|Las|Un|Una|Une|Der|Das|Ein|Eine|Det|Het|Os"
# Also plain words, as in "Die, Mommie, Die" and "Me, Myself, I".
_DOUBTFUL_ARTICLES = "Die|I|O|De|Den|En|As"
_TRAILING_ARTICLE = re.compile(
    rf"(?:(?P<body>.+?), (?P<article>{_ARTICLES}|the|THE)"
    rf"|(?P<plain_body>[^,]+), (?P<doubtful>{_DOUBTFUL_ARTICLES}))(?P<subtitle>: .+)?"
)
_YEAR = re.compile(r"(?<=.) ?\((18[7-9]\d|19\d\d|20\d\d) ?(?:[-–—] ?(?:\d{4})?)?\)+$")
_LAST_BRACKET = re.compile(r"(?<=\S) \(((?:[^()]|\([^()]*\))+)\)$")
_ALSO_KNOWN_AS = re.compile(r"^(?:a\.?k\.?a\b\.?:?|original title:) ?", re.IGNORECASE)
# A bracket that goes on with the sentence: "Birds (Or How to Be One)".
_CONTINUATION = re.compile(r"[.…]*(?:(?i:or|and|but|part|vol|volume|of)|in|for|with)[ ,.]|.$")
_SERIES_WORD = re.compile(
    r" \(?(?:collection|(?:film )?(?:series|franchise|trilogy)|saga|films|in film)\)?$",
    re.IGNORECASE,
)
_RAISED_DIGITS = re.compile("([¼-¾⅐-⅞²³¹⁴-⁹])")
_INITIALS = re.compile(r"(?<![a-z0-9'])(?:[a-z]\.){2,}(?:[a-z]\b)?")
_FIRST_ARTICLES = frozenset(["the", "a", "an", "la", "le", "les", "il", "el", "der", "das"])
_ROMAN_ONE = re.compile(r"\b(part|chapter|episode|vol|volume) i\b")
_COUNTING = (
    "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen "
    "sixteen seventeen eighteen nineteen twenty",
    "1 ii iii iv v vi vii viii ix x xi xii xiii",
)
_SAME_WORD = {
    **{word: str(n) for words in _COUNTING for n, word in enumerate(words.split(), start=1)},
    **{"thirty": "30", "forty": "40", "fifty": "50", "sixty": "60", "seventy": "70"},
    **{"eighty": "80", "ninety": "90", "first": "1st", "second": "2nd"},
    **{"third": "3rd", "volume": "vol", "pt": "part", "versus": "vs", "doctor": "dr"},
    **{"mister": "mr", "saint": "st", "brothers": "bros", "drive": "dr", "and": ""},
}
_SEPARATORS = bytes(code if chr(code).isalnum() else 32 for code in range(256))


@dataclass(frozen=True)
class Title:
    name: str
    year: int | None
    aliases: tuple[str, ...] = ()


class FilmTitles(NamedTuple):
    """What the matcher and the search index need to know about a film."""

    id: int
    title: str
    year: int | None
    aliases: Sequence[str] = ()

    def __str__(self) -> str:
        return with_year(self.title, self.year)


def parse_title(raw: str) -> Title:
    """Read a catalogue's "Postman, The (Postino, Il) (1994)" as The Postman, 1994, Il Postino."""
    name, year = split_year(raw)
    aliases: list[str] = []
    while name.endswith(")") and (bracket := _LAST_BRACKET.search(name)):
        before, alias = name[: bracket.start()], bracket[1].strip()
        if not alias or _belongs_to_name(before, alias):
            break
        aliases.insert(0, move_article(_ALSO_KNOWN_AS.sub("", alias)))
        name = before.removesuffix(",")
    name = move_article(name)
    return Title(name, year, tuple(alias for alias in dict.fromkeys(aliases) if alias))


def with_year(title: str, year: int | None) -> str:
    return f"{title} ({year})" if year else title


def split_year(raw: str) -> tuple[str, int | None]:
    """Tidy the spaces and take a final "(1999)" or "(2006-2007)" off a title."""
    text = " ".join(raw.split())
    if text.endswith(")") and (match := _YEAR.search(text)):
        return text[: match.start()], int(match[1])
    return text, None


def move_article(name: str) -> str:
    """Turn "Matrix, The" into "The Matrix"."""
    if ", " not in name or not (match := _TRAILING_ARTICLE.fullmatch(name)):
        return name
    article = (match["article"] or match["doubtful"]).capitalize()
    gap = "" if article[-1] in "'’" else " "
    return f"{article}{gap}{match['body'] or match['plain_body']}{match['subtitle'] or ''}"


def bare_series_name(name: str) -> str:
    """Turn "Alien Collection" and "Alien (film series)" into "Alien"."""
    return _SERIES_WORD.sub("", name.strip())


def fold(text: str) -> str:
    """Return lower-case ASCII words with single spaces: "amelie and et" for "Amélie & E.T.!"."""
    plain = text if text.isascii() else anyascii(_RAISED_DIGITS.sub(r" \1 ", text))
    plain = plain.lower().replace("&", " and ")
    if "." in plain:
        plain = _INITIALS.sub(lambda initials: initials[0].replace(".", "") + " ", plain)
    words = plain.encode().translate(_SEPARATORS, b"'`").decode().split()
    # A title of nothing but signs, such as "$", is compared as it stands.
    return " ".join(words or text.split())


def essential_words(folded: str) -> list[str]:
    """Return what spellings of a title share: no first article, no "and", and numbers as digits."""
    words = folded.split()
    if len(words) < 2:  # "Nine" is not "9"
        return words
    if "i" in words:
        words = _ROMAN_ONE.sub(r"\1 1", folded).split()
    if words[0] in _FIRST_ARTICLES:
        del words[0]
    return [same for word in words if (same := _SAME_WORD.get(word, word))] or words


def is_distinctive(folded: str) -> bool:
    """Say whether a title is so long that two films of about the same year hardly share it."""
    return len(folded.split()) >= 3 and len(folded) >= 14


def without_article(folded: str) -> str:
    first, _, rest = folded.partition(" ")
    return rest if rest and first in _FIRST_ARTICLES else folded


def same_word(word: str) -> str:
    """Return the usual form of a folded word, such as "2" for "two" and "ii"."""
    return _SAME_WORD.get(word) or word


def title_key(name: str) -> str:
    """Return a key that is equal for "The Fantastic Four" and "Fantastic 4".

    It is also equal for "Spider-Man" and "Spiderman".
    """
    return "".join(essential_words(fold(name)))


def _belongs_to_name(before: str, bracket: str) -> bool:
    if _TRAILING_ARTICLE.fullmatch(before):
        return False
    return bool(_CONTINUATION.match(bracket)) or before.lower().endswith((":", " or"))
