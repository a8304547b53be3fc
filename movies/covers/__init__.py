"""Generated cover art: a picture from a film's genres, in the colours and type of its era.

Start at `drawing`, which chooses one of the `motifs`, one of the `palettes` and the `lettering`.
`shapes` writes their SVG.
"""

from movies.covers.drawing import cover

__all__ = ["cover"]
