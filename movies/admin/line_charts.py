"""Daily figures as the coordinates from which a template draws an SVG line chart."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from itertools import groupby
from typing import NamedTuple

# The plot's edges, within the template's viewBox.
LEFT, RIGHT, TOP, BOTTOM = 48, 392, 8, 148


class Point(NamedTuple):
    x: str
    y: str
    day: date
    value: str


class Line(NamedTuple):
    name: str
    points: list[Point]
    strokes: list[str]  # one for each run of days without a gap


class Tick(NamedTuple):
    y: str
    label: str


@dataclass(frozen=True)
class Chart:
    title: str
    lines: list[Line]
    ticks: list[Tick]


def draw(
    title: str,
    values_of: Mapping[str, Mapping[date, float]],
    days: Sequence[date],
    *,
    as_percent: bool = False,
) -> Chart:
    """Return a chart with a line for each name, on an axis from 0 to a round number."""
    top = _round_up(max((max(values.values()) for values in values_of.values()), default=0))

    def y_of(value: float) -> str:
        return f"{BOTTOM - (BOTTOM - TOP) * value / top:.1f}"

    def in_words(value: float) -> str:
        if as_percent:
            return f"{100 * value:.3g}%"
        return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"

    step = (RIGHT - LEFT) / max(len(days) - 1, 1)
    lines = []
    for name, values in values_of.items():
        point_of = {
            day: Point(f"{LEFT + step * place:.1f}", y_of(values[day]), day, in_words(values[day]))
            for place, day in enumerate(days)
            if day in values
        }
        strokes = [
            " ".join(f"{point_of[day].x},{point_of[day].y}" for day in run)
            for has_values, run in groupby(days, point_of.__contains__)
            if has_values
        ]
        lines.append(Line(name, list(point_of.values()), strokes))
    return Chart(title, lines, [Tick(y_of(value), in_words(value)) for value in (0, top / 2, top)])


def _round_up(value: float) -> float:
    if value <= 0:
        return 1
    unit = 10 ** math.floor(math.log10(value))
    return next(size * unit for size in (1, 2, 4, 6, 8, 10) if size * unit >= value)
