"""A title, broken into lines and sized to fill the foot of a cover."""

import textwrap
from dataclasses import dataclass
from html import escape
from unicodedata import east_asian_width

WIDTH, HEIGHT, MIDDLE = 172, 64, 245
LEADING = 1.04
SUBTITLE_SIZE = 8.5


@dataclass(frozen=True)
class Face:
    name: str  # a class in covers.css
    width: float  # of an average letter, in ems
    largest: int
    capitals: bool = True

    def measure(self, line: str) -> float:
        """Return an estimate of a line's width, in ems."""
        return sum(map(self._letter, line))

    def _letter(self, letter: str) -> float:
        if not letter.isascii():
            return 1 if east_asian_width(letter) == "W" else max(self.width, 0.62)
        if letter in " ijlIt1.,:'!-":
            return self.width * 0.52
        if letter in "mwMW":
            return self.width * 1.45
        return self.width * (1.2 if letter.isupper() and not self.capitals else 1)


CLASSIC = Face("classic", 0.74, 28)
BOOK = Face("book", 0.56, 32, capitals=False)
BILLBOARD = Face("billboard", 0.41, 46)
FUTURE = Face("future", 0.98, 22)
ROUND = Face("round", 0.54, 34, capitals=False)
SMALL = Face("fine", 0.74, 9)


def lettering(title: str, year: int | None, face: Face) -> str:
    """Return a title as SVG text. What follows a colon is set small, in the place of the year."""
    name, _, subtitle = title.partition(": ")
    name = name.removesuffix(" or")
    name = name.upper() if face.capitals else name
    size, lines = max((_fit(name, face, count) for count in (1, 2, 3)), key=lambda fit: fit[0])
    top = MIDDLE - size * (LEADING * (len(lines) - 1) - 0.7) / 2
    texts = [_text(line, face, size, top + row * size * LEADING) for row, line in enumerate(lines)]
    small = textwrap.shorten(subtitle.upper(), 36, placeholder="…") or str(year or "")
    return "".join([*texts, _text(small, SMALL, SUBTITLE_SIZE, 289)])


def _fit(name: str, face: Face, count: int) -> tuple[float, list[str]]:
    """Return the largest type size that fits, and the title broken into at most `count` lines."""
    name = textwrap.shorten(name, 66, placeholder="…") if " " in name[:66] else name[:30]
    for width in range(max(1, len(name) // count), len(name) + 2):
        lines = textwrap.wrap(name, width, break_long_words=False) or [" "]
        if len(lines) <= count:
            break
    widest = max(map(face.measure, lines))
    return min(face.largest, WIDTH / widest, HEIGHT / (len(lines) * LEADING)), lines


def _text(line: str, face: Face, size: float, y: float) -> str:
    # Widths are estimates, so a line that comes near the edges is held to its own.
    width = face.measure(line) * size
    held = f' textLength="{min(width, WIDTH):.0f}" lengthAdjust="spacingAndGlyphs"'
    return (
        f'<text class="{face.name}" x="100" y="{y:.0f}" font-size="{size:.1f}"'
        f"{held if width > 0.85 * WIDTH else ''}>{escape(line)}</text>"
    )
