"""SVG shapes. Colours are attributes, which a strict content security policy allows."""

import math
from collections.abc import Iterable

Point = tuple[float, float]


def disc(x: float, y: float, radius: float, fill: str) -> str:
    return f'<circle cx="{x:.0f}" cy="{y:.0f}" r="{radius:.0f}" fill="{fill}"/>'


def path(outline: str, fill: str) -> str:
    return f'<path d="{outline}" fill="{fill}"/>'


def stroke(outline: str, colour: str, width: float) -> str:
    return (
        f'<path d="{outline}" fill="none" stroke="{colour}" stroke-width="{width:.1f}"'
        ' stroke-linecap="round"/>'
    )


def turned(shapes: str, degrees: float) -> str:
    return f'<g transform="rotate({degrees:.0f} 100 100)">{shapes}</g>'


def box(x: float, y: float, width: float, height: float) -> str:
    return f"M{x:.0f} {y:.0f}h{width:.0f}v{height:.0f}h{-width:.0f}z"


def polygon(points: Iterable[Point]) -> str:
    return "M" + " ".join(f"{x:.0f} {y:.0f}" for x, y in points) + "z"


def dots(points: Iterable[Point], colour: str, size: float) -> str:
    return stroke("".join(f"M{x:.0f} {y:.0f}h0" for x, y in points), colour, size)


def polar(x: float, y: float, radius: float, turns: float) -> Point:
    """Return the point that lies `radius` from (x, y), at an angle given in whole turns."""
    return x + radius * math.cos(turns * math.tau), y + radius * math.sin(turns * math.tau)


def star(x: float, y: float, outer: float, inner: float, points: int) -> str:
    corners = range(2 * points)
    return polygon(polar(x, y, inner if i % 2 else outer, i / len(corners) - 0.25) for i in corners)


def figure(x: float, feet: float, height: float, fill: str) -> str:
    """Draw someone who stands in a long coat."""
    return (
        f'<path transform="translate({x:.0f} {feet:.0f}) scale({height / 40:.2f})" fill="{fill}"'
        ' d="M-4 0v-11h-3l1-17q0-4 6-4t6 4l1 17h-3v11h-3v-11h-2v11zM0-33a3.5 3.5 0 1 1 .1 0z"/>'
    )
