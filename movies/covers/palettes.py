"""Colours: the genre gives a hue, and the era says how it was printed."""

from dataclasses import dataclass
from random import Random


@dataclass(frozen=True)
class Palette:
    sky: str  # the picture's background
    light: str
    mid: str
    dark: str
    ground: str  # behind the title
    ink: str


def _colour(lightness: float, chroma: float, hue: float) -> str:
    return f"oklch({lightness:.2f} {chroma:.2f} {hue % 360:.0f})"


def palette(hue: float, year: int, *, cheerful: bool, chance: Random) -> Palette:
    """Return colours around a hue, in the manner of the posters of that year."""
    hue += chance.uniform(-22, 22)
    second = hue + chance.choice((-55, 45, 70, 170))
    paper, black = _colour(0.93, 0.03, 85), _colour(0.2, 0.03, hue)
    if year < 1940:  # tinted silver
        tint = chance.choice((70, 85, 240))
        sky, mid = _colour(0.42, 0.03, tint), _colour(0.66, 0.04, tint)
        black = _colour(0.18, 0.01, tint)
        return Palette(sky, paper, mid, black, black, paper)
    if year < 1965:  # two inks on cream paper
        sky, mid = _colour(0.58, 0.14, hue), _colour(0.79, 0.13, chance.choice((80, 95, second)))
        return Palette(sky, paper, mid, _colour(0.25, 0.04, hue), paper, black)
    if year < 1980:  # earthy, with mustard and rust
        sky, mid = _colour(0.47, 0.1, hue), _colour(0.66, 0.16, chance.uniform(35, 65))
        gold, brown = _colour(0.87, 0.12, 88), _colour(0.24, 0.04, 50)
        ground, ink = (gold, brown) if cheerful else (brown, gold)
        return Palette(sky, gold, mid, brown, ground, ink)
    if cheerful:
        sky = _colour(chance.uniform(0.68, 0.84), 0.14, hue)
        mid, dark = _colour(0.64, 0.19, second), _colour(0.33, 0.1, hue + 150 * chance.random())
        light = _colour(0.96, 0.05, 95)
        ground, ink = chance.choice(((light, dark), (dark, light)))
        return Palette(sky, light, mid, dark, ground, ink)
    if year < 1992:  # neon
        neon, night = _colour(0.87, 0.14, second), _colour(0.16, 0.04, hue)
        return Palette(_colour(0.3, 0.11, hue), neon, _colour(0.62, 0.21, hue), night, night, neon)
    sky = _colour(chance.uniform(0.36, 0.56), 0.09 if year < 2005 else 0.13, hue)
    # Lighter tones lean towards gold or cyan, whichever is nearer, as lit things do.
    warmer = 22 if hue % 360 < 70 or hue % 360 > 310 else -22
    light, mid = _colour(0.93, 0.06, chance.choice((85, second))), _colour(0.7, 0.14, hue + warmer)
    return Palette(sky, light, mid, black, black, paper)
