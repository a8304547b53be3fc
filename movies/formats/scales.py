"""A rating as it is written, and the scale that a column of them is on."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from movies.formats.entries import Question, clean_title
from movies.formats.values import parse_number
from movies.stars import THUMB_DOWN, THUMB_UP, from_scale
from movies.titles.spelling import fold

USUAL_SCALES = (4, 5, 10, 20, 100)
ENOUGH_TO_JUDGE = 10
# The heading of a column of ratings. As a key, "My rating (1-10)" is "myrating110".
RATING_KEY = re.compile(
    r"(?P<own>my|your?|our|personal|user|meine|ma|mi|moya|vasha)?"
    r"(?P<word>(?:star)?ratings?|stars?|sterne|score|grade|marks?|rated?|points|bewertung|note|nota"
    r"|voto|puntuacion|cijfer|ocena|otsenka|betyg|overall)(?:value)?"
    r"(?:(?:outof|of|max|(?:0|1|05)(?:to)?)?(?P<top>4|5|10|20|100)(?:stars)?)?"
)

_OUT_OF = re.compile(r"(.+?) ?(?:/|out of|of) ?(4|5|10|20|100)(?: ?stars?)?")
_SYMBOLS = re.compile(r"([★⭐*]*) ?(½|1/2)?([☆]*)")
_AND_A_HALF = re.compile(r"(\d) ?(?:½| 1/2)")
THUMBS_UP = frozenset(["up", "thumbs up", "thumb up", "thumbsup", "two thumbs up", "like", "liked"])
THUMBS_DOWN = frozenset(["down", "thumbs down", "thumb down", "thumbsdown", "dislike", "disliked"])


class Written(NamedTuple):
    value: float
    out_of: float | None = None  # where the cell says so itself, as "8/10" and "80%" do


def parse_rating(text: str) -> Written | None:
    """Return the rating that a cell spells, as "4,5", "8/10", "80%" and "★★★½" do."""
    return _parse_rating(text[:40])


@lru_cache(maxsize=1024)  # a column has few distinct ratings
def _parse_rating(text: str) -> Written | None:
    text = text.lower().replace("\ufe0f", "").strip()
    if (value := parse_number(text)) is not None:
        return Written(value)
    if text and (symbols := _SYMBOLS.fullmatch(text)):
        value = len(symbols[1]) + 0.5 * bool(symbols[2])
        shown = len(symbols[1]) + bool(symbols[2]) + len(symbols[3])
        return Written(value, shown if symbols[3] and shown in USUAL_SCALES else None)
    out_of = None
    if fraction := _OUT_OF.fullmatch(text):
        text, out_of = fraction[1], int(fraction[2])
    elif text.endswith("%"):
        text, out_of = text[:-1], 100
    text = re.sub(r" ?(?:stars?|[★⭐*])$", "", text)
    value = int(half[1]) + 0.5 if (half := _AND_A_HALF.fullmatch(text)) else parse_number(text)
    return None if value is None else Written(value, out_of)


def read_stars(text: str, scale: float, lowest: float = 0) -> tuple[float | None, str]:
    """Return a cell as stars out of five, or else the reason why it is not a rating."""
    if (written := parse_rating(text)) is None:
        return None, f"“{clean_title(text)[:40]}” is not a rating." if text else "No rating."
    maximum = written.out_of or scale
    if not lowest <= written.value <= maximum:
        return None, f"The rating {written.value:g} is not between {lowest:g} and {maximum:g}."
    return from_scale(written.value, maximum) / 2, ""


def read_thumb(text: str, counted: bool = False) -> float | None:
    """Return the stars that a thumb stands for, or None if the cell is no thumb.

    As numbers, thumbs are 1 and -1, or if `counted`, 1 for down, 2 for up and 3 for two up.
    """
    number, word = parse_number(text), fold(text[:40])
    if word in THUMBS_UP or text.startswith("👍") or number in (2, 3, 2 if counted else 1):
        return THUMB_UP / 2
    if word in THUMBS_DOWN or text.startswith("👎") or number in (1, -1):
        return THUMB_DOWN / 2
    return None


def find_scale(cells: Sequence[str], in_stars: bool = False) -> float:
    """Return the top of a column's scale, or ask for it. A few slips, such as 45, do not count."""
    written = [(cell, rating) for cell in cells if (rating := parse_rating(cell))]
    bare = [(cell, rating.value) for cell, rating in written if rating.out_of is None]
    values = [value for _, value in bare if value >= 0]
    if not values:
        return 5
    in_stars = in_stars or all(parse_number(cell) is None for cell, _ in bare)

    def share(above: float, up_to: float = float("inf")) -> float:
        return sum(above < value <= up_to for value in values) / len(values)

    many = len(values) >= ENOUGH_TO_JUDGE
    if share(5, 10) <= 0.02 and share(5) <= 0.25:
        halves = any(value % 1 == 0.5 for value in values)
        # Ratings of all sorts that stop at 4 may well be out of four.
        stops_at_four = not share(4) and many and len(set(values)) >= 4
        if (in_stars or ((halves or many) and share(3))) and not stops_at_four:
            return 5
    elif share(5, 10) >= 0.3 and share(10, 20) <= 0.2 and share(10) <= 0.25:
        return 10
    elif share(20, 100) >= 0.6:
        return 100
    tops = (1, *USUAL_SCALES)
    raise Question(
        "scale",
        f"The ratings run from {min(values):g} to {max(values):g}. What scale are they on?",
        [(str(top), f"Out of {top}") for top in tops if share(top) <= 0.5]
        or [("100", "Out of 100")],
    )
