"""Figures as the percentages that the templates' SVG bars are drawn from."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class ChartColumn:
    label: str
    count: int
    height: str


@dataclass(frozen=True)
class Bar:
    """A bar that leaves an axis to the left or the right."""

    x: str
    width: str
    tone: str


def columns(counts: Iterable[tuple[str, int]]) -> list[ChartColumn]:
    pairs = list(counts)
    most = max((count for _, count in pairs), default=0) or 1
    return [ChartColumn(label, count, f"{count / most:.1%}") for label, count in pairs]


def by_stars(counts: Iterable[int]) -> list[ChartColumn]:
    """Return columns for counts from half a star to five."""
    return columns((f"{value / 2:g}", count) for value, count in enumerate(counts, start=1))


def bars(values: Sequence[float]) -> list[Bar]:
    """Return bars on one scale, with the axis where the lowest and highest values put it."""
    low, high = min([0, *values]), max([0, *values])
    span = high - low or 1
    return [
        Bar(
            f"{(min(value, 0) - low) / span:.1%}",
            f"{abs(value) / span:.1%}",
            "down" if value < 0 else "up",
        )
        for value in values
    ]
