"""A data set's ratings as half stars, from stars of any scale, thumbs, likes or events."""

from collections.abc import Mapping, Sequence

from movies.formats.datasets.options import LIKES, PLAYS, SCALE_NAMES, THUMBS, NeedsAnswer
from movies.formats.datasets.plays import PLAY_WORDS, VIEW_WORDS
from movies.formats.entries import Question
from movies.formats.scales import THUMBS_DOWN, THUMBS_UP, find_scale, parse_rating, read_stars
from movies.formats.values import mostly, parse_number
from movies.stars import THUMB_DOWN, THUMB_UP
from movies.titles.spelling import fold

UP = THUMBS_UP | {"love", "loved", "star", "starred", "favorite", "favourite"}
YES, NO = {"yes", "y", "true", "t"}, {"no", "n", "false", "f"}
# Things that people do with a film which say nothing of whether they liked it.
NEUTRAL = VIEW_WORDS | PLAY_WORDS
NEUTRAL |= {"read", "impression", "skip", "skipped", "watchlist", "purchase", "share"}
# A scale is judged from this many cells.
SAMPLE = 2000


def thumb(text: str) -> int:
    """Return the half stars for a thumb, or 0 if this is not one."""
    if written := parse_rating(text):
        return {1.0: THUMB_UP, 0.0: THUMB_DOWN, -1.0: THUMB_DOWN}.get(written.value, 0)
    word = fold(text[:40])
    if word in UP | YES or text.startswith("👍"):
        return THUMB_UP
    return THUMB_DOWN if word in THUMBS_DOWN | NO or text.startswith("👎") else 0


def is_verdict(text: str) -> bool:
    """Say whether a cell is a thumb under any heading. "Yes" and 1 may answer another question."""
    return fold(text[:40]) in UP | THUMBS_DOWN or text.startswith(("👍", "👎"))


def are_events(cells: Sequence[str]) -> bool:
    """Say whether most of these cells name something that a user did, such as "like" or "view"."""
    return mostly(lambda cell: is_verdict(cell) or fold(cell[:40]) in NEUTRAL, cells)


def is_rating(text: str) -> bool:
    return bool(parse_rating(text) or thumb(text))


def recognise(counts: Mapping[str, int]) -> str:
    """Return the scale of a column from how often each cell occurs, or ask if it is not plain."""
    counts = {text: count for text, count in counts.items() if is_rating(text)}
    values = {written.value for text in counts if (written := parse_rating(text))}
    thumbs = sum(count for text, count in counts.items() if thumb(text))
    if thumbs >= 0.98 * sum(counts.values()) and not values >= {-1, 0, 1}:
        return THUMBS
    sample = _in_proportion(counts)
    below_zero = sum(text.startswith(("-", "−")) for text in sample)
    if below_zero <= 0.1 * len(sample):
        try:
            return f"{find_scale(sample, in_stars=4 < max(values) <= 5):g}"
        except Question:
            pass
    raise NeedsAnswer(
        f"The ratings run from {min(values):g} to {max(values):g}, on no plain scale."
        f" Give the scale: the highest rating there is, “{THUMBS}” or “{LIKES}”.",
        "scale",
    )


def _in_proportion(counts: Mapping[str, int]) -> list[str]:
    """Return up to `SAMPLE` cells. The rounding carries over, so that many rare values count."""
    total, seen = sum(counts.values()), 0
    sample: list[str] = []
    for text, count in counts.items():
        seen += count
        sample += [text] * (seen * min(total, SAMPLE) // total - len(sample))
    return sample


def half_stars(text: str, scale: str) -> int:
    """Return a cell's half stars, or 0 if it is no rating on this scale."""
    if (top := parse_number(scale)) is None:
        return {LIKES: THUMB_UP, PLAYS: 0}.get(scale, thumb(text))
    return int(2 * (read_stars(text, top)[0] or 0))


def in_words(scale: str) -> str:
    return scale if scale in SCALE_NAMES else f"out of {scale}"
