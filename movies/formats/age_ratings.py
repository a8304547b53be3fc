"""The youngest age that an age rating is meant for."""

import re

# The US ratings for cinema and television, the UK's, and other countries' words for "everyone".
# No board gives PG an age. The UK's says that it should not unsettle a child of about eight.
_AGE_OF_NAME = {
    **dict.fromkeys(["G", "U", "UC", "AL", "ALL", "TV-G", "TV-Y"], 0),
    **dict.fromkeys(["PG", "GP", "M/PG"], 8),
    **dict.fromkeys(["NC-17", "NC17", "NC 17", "X"], 18),
    **{"TV-PG": 10, "M": 15, "R": 17, "TV-MA": 17},
}
# Only these letters are known to stand beside an age. Elsewhere a number may be a category.
_WITH_AGE = re.compile(r"(?:FSK|AB|PG|R|MA?|K|VM|NC|TV|TV-Y|X)?[-/ ]?([0-9]{1,2}) ?(?:A|\+|-FV)?")
_PREFIX = re.compile(r"RATED |[A-Z]{2,3}: ?|(?:US|GB|UK|IE|CA|AU|NZ|DE|AT|FR|ES|IT|NL|SE|BR)-")
_OLDEST = 21


def youngest_age(rating: str) -> int | None:
    """Return 13 for "PG-13" and 12 for "12A" or "FSK 12", or None if the rating tells no age."""
    text = rating.strip().upper()
    if prefix := _PREFIX.match(text):
        text = text[prefix.end() :]
    if text in _AGE_OF_NAME:
        return _AGE_OF_NAME[text]
    match = _WITH_AGE.fullmatch(text)
    return int(match[1]) if match and int(match[1]) <= _OLDEST else None
