"""Keeps one franchise from filling the top of a list. Only the order changes."""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

import recommender
from movies.services.catalogue.arrays import Catalogue
from recommender.learned.series import series

# Reordering stays inside a fixed window, so that every page is a slice of one list.
WINDOW = 60
SCREEN = 12
PER_SCREEN = 2

franchise = lru_cache(maxsize=20_000)(series)


def spread(picks: list[recommender.Pick], catalogue: Catalogue) -> list[recommender.Pick]:
    titles = [film.title for film in catalogue.films(int(pick.item) for pick in picks[:WINDOW])]
    return [picks[index] for index in spread_order(titles)] + picks[WINDOW:]


def spread_order(titles: Sequence[str]) -> list[int]:
    """Indexes into `titles`, with a franchise's third film put off to the next screen."""
    waiting = list(enumerate(map(franchise, titles)))
    ordered = []
    while waiting:
        on_screen: Counter[str] = Counter()
        later = []
        for index, name in waiting:
            if on_screen.total() < SCREEN and on_screen[name] < PER_SCREEN:
                on_screen[name] += 1
                ordered.append(index)
            else:
                later.append((index, name))
        waiting = later
    return ordered
