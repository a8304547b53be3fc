"""One line of the benchmark's table, and the table as Markdown."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple


class Row(NamedTuple):
    what: str
    ours: str
    peer: str = ""
    ratio: str = ""


def duration(seconds: float) -> str:
    if seconds >= 1:
        return f"{seconds:.1f} s"
    return f"{seconds * 1000:.{0 if seconds >= 0.02 else 1 if seconds >= 0.001 else 2}f} ms"


def size(bytes: int) -> str:
    return f"{bytes / 1e6:,.0f} MB"


def line(cells: Iterable[str]) -> str:
    return f"| {' | '.join(cells)} |"


def table(rows: Sequence[Row]) -> str:
    """Return the rows as a Markdown table, without any column that they leave empty."""
    header = Row("What", "Double Feature", "Compared with", "Ratio")
    columns = [
        (name, "---", *cells) for name, *cells in zip(header, *rows, strict=True) if any(cells)
    ]
    return "\n".join(map(line, zip(*columns, strict=True)))
