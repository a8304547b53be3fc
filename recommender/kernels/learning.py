"""Kernels for `learned`. Ratings come in compressed rows: user u has starts[u]:starts[u + 1]."""

import numpy as np

from recommender.kernels import kernel
from recommender.kernels.vectors import LANES, add_rows


@kernel
def gram_tile(
    starts: np.ndarray,
    users: np.ndarray,
    values: np.ndarray,
    first: int,
    panel: np.ndarray,
    out: np.ndarray,
) -> None:
    """Add to out[i, lane] the product of the columns of films first + i and first + lane.

    Here the ratings are by film within groups of users: starts[group, film]. `panel`, group size
    x LANES, is working space, zero before and after.
    """
    for group in range(len(starts)):
        at = starts[group, first:]
        lanes = min(LANES, len(out))
        for lane in range(lanes):
            for entry in range(at[lane], at[lane + 1]):
                panel[users[entry], lane] = values[entry]
        for film in range(len(out)):
            if at[film] < at[film + 1]:
                add_rows(out, film, panel, users, values, at[film], at[film + 1])
        for lane in range(lanes):
            for entry in range(at[lane], at[lane + 1]):
                panel[users[entry], lane] = 0


@kernel
def count_followers(
    starts: np.ndarray, films: np.ndarray, values: np.ndarray, fade: np.ndarray, out: np.ndarray
) -> None:
    """Add to out[j, i] the product of the values x fade[gap], for each i rated soon after a j."""
    for user in range(len(starts) - 1):
        end = starts[user + 1]
        for entry in range(starts[user], end):
            row, value = out[films[entry]], values[entry]
            later_films, later_values = films[entry + 1 : end], values[entry + 1 : end]
            for gap in range(min(len(fade), len(later_films))):
                row[later_films[gap]] += value * later_values[gap] * fade[gap]


@kernel
def multiply_twice(
    starts: np.ndarray,
    films: np.ndarray,
    values: np.ndarray,
    basis: np.ndarray,
    spare: np.ndarray,
    only: np.ndarray,
    out: np.ndarray,
) -> None:
    """Add X'X @ basis to out; both are films x LANES.

    `spare`, 1 x LANES, is working space, and `only` holds the number of its row, 0.
    """
    for user in range(len(starts) - 1):
        for lane in range(LANES):
            spare[0, lane] = 0
        add_rows(spare, 0, basis, films, values, starts[user], starts[user + 1])
        for entry in range(starts[user], starts[user + 1]):
            add_rows(out, films[entry], spare, only, values[entry:], 0, 1)


@kernel
def weigh_raters(
    starts: np.ndarray,
    films: np.ndarray,
    stars: np.ndarray,
    means: np.ndarray,
    damping: float,
    noise: float,
    surprises: np.ndarray,
    totals: np.ndarray,
) -> None:
    """Take out each user's generosity, and trust those most who stray least from `means`.

    Adds (trust, trust x rating less generosity) to each film's `totals`, and sets `surprises` to
    each rating less mean and generosity, in units of its user's usual surprise. A watch, whose
    stars are NaN, adds nothing.
    """
    for user in range(len(starts) - 1):
        first, end = starts[user], starts[user + 1]
        total = squares = count = 0.0
        for entry in range(first, end):
            if not np.isnan(stars[entry]):
                offset = stars[entry] - means[films[entry]]
                total += offset
                squares += offset * offset
                count += 1
        generosity = total / (count + damping)
        squares += generosity * (count * generosity - 2 * total)
        variance = (squares + 3 * damping * noise) / (count + 3 * damping)
        trust, unit = noise / variance, variance**-0.5
        for entry in range(first, end):
            film, rating = films[entry], stars[entry] - generosity
            if np.isnan(rating):
                surprises[entry] = 0
            else:
                totals[film, 0] += trust
                totals[film, 1] += trust * rating
                surprises[entry] = (rating - means[film]) * unit
