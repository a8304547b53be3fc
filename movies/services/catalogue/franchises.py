"""Which films are of one franchise, and keeping one from filling the top of a list."""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

import recommender
from movies.services.catalogue import fact_columns
from movies.services.catalogue.snapshots import Snapshot
from movies.titles.spelling import bare_series_name
from recommender.learned import series

# Reordering stays inside a fixed window, so that every page is a slice of one list.
WINDOW = 60
SCREEN = 12
PER_SCREEN = 2


def of(snapshot: Snapshot, movie_ids: Sequence[int]) -> list[str]:
    """Return for each film a text that is the same throughout its franchise.

    That is its series where the catalogue has one, and otherwise a guess from its title.
    """
    titles, known = snapshot.catalogue.titles, fact_columns.of(snapshot).series
    positions = snapshot.catalogue.positions(movie_ids).tolist()
    return [_franchise(known.at(position), titles[position]) for position in positions]


@lru_cache(maxsize=20_000)
def _franchise(series_name: str, title: str) -> str:
    # Both give one form, so that a sequel without facts still joins its series.
    if series_name:
        return series.known_series(bare_series_name(series_name))
    return series.series(title)


def spread(picks: list[recommender.Pick], snapshot: Snapshot) -> list[recommender.Pick]:
    """Return the picks with the first of them in `spread_order`. No score changes."""
    order = spread_order(of(snapshot, [int(pick.item) for pick in picks[:WINDOW]]))
    return [picks[index] for index in order] + picks[WINDOW:]


def spread_order(franchises: Sequence[str]) -> list[int]:
    """Return indexes into a list, with each franchise's third film put off to the next screen."""
    waiting = list(enumerate(franchises))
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
