"""The views and plays in a log of events, and how far each play got."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from movies.formats.values import parse_number
from movies.titles.spelling import fold

# What a row says besides any rating. A view sorts before a play.
NEITHER, VIEW, PLAY = 0, 1, 2
VIEW_WORDS = {"view", "viewed", "click", "clicked"}
PLAY_WORDS = {"play", "played", "watch", "watched", "seen", "stream", "streamed"}
UNREADABLE = -1
# A column is of percentages if more than this share of its cells could be nothing else.
SHARE_OF_PERCENTAGES = 0.1


def kinds(events: Sequence[str]) -> np.ndarray:
    """Return VIEW, PLAY or NEITHER for each name of an event."""
    kind_of = dict.fromkeys(VIEW_WORDS, VIEW) | dict.fromkeys(PLAY_WORDS, PLAY)
    return np.array([kind_of.get(fold(event[:40]), NEITHER) for event in events], np.int8)


class ProgressColumn:
    """Reads a column that runs from 0 to 1, or to 100. Its first filled cells settle which."""

    def __init__(self) -> None:
        self._top: int | None = None

    def percents(self, column: pd.Series) -> np.ndarray:
        """Return each row's whole percent, or UNREADABLE. An empty cell means watched through."""
        texts = [text.strip() for text in column.cat.categories.tolist()]
        codes = column.cat.codes.to_numpy()
        numbers = np.array([parse_number(text.removesuffix("%")) for text in texts], float)
        has_sign = np.array([text.endswith("%") for text in texts], bool)
        is_bare = ~np.isnan(numbers) & ~has_sign
        if self._top is None and len(bare := numbers[codes][is_bare[codes]]):
            self._top = 100 if (bare > 1).mean() > SHARE_OF_PERCENTAGES else 1
        percents = np.round(numbers * np.where(has_sign, 1, 100 / (self._top or 1)))
        percents[[not text for text in texts]] = 100
        is_sound = (percents >= 0) & (percents <= 100)
        return np.where(is_sound, percents, UNREADABLE).astype(np.int8)[codes]
