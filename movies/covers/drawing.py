"""Choosing a film's picture, colours and type. The same film always gets the same cover."""

import re
from collections.abc import Callable
from functools import lru_cache
from random import Random

from movies.covers import lettering
from movies.covers import motifs as m
from movies.covers.palettes import Palette, palette
from movies.covers.shapes import box, path

Motif = Callable[[Random, Palette], str]

# Hues and pictures by genre. The first here that a film has says the most about it.
GENRES: dict[str, tuple[tuple[int, ...], tuple[Motif, ...]]] = {
    "documentary": ((200, 90, 150), (m.lens,)),
    "horror": ((25, 25, 150, 310), (m.drips, m.house, m.forest, m.eye)),
    "film-noir": ((250, 30), (m.blinds, m.skyline, m.doorway)),
    "western": ((55, 35), (m.mesa,)),
    "children": ((230, 150, 90, 340), (m.balloons, m.rainbow, m.castle, m.tiles)),
    "family": ((230, 150, 90, 340), (m.balloons, m.rainbow, m.castle, m.tiles)),
    "sci-fi": ((270, 230, 300, 190), (m.planet, m.horizon, m.saucer, m.circuit, m.rocket)),
    "musical": ((330, 20, 280), (m.chords, m.burst)),
    "music": ((330, 20, 280), (m.chords,)),
    "fantasy": ((300, 170, 260), (m.castle, m.forest, m.peaks)),
    "animation": ((200, 330, 130), (m.tiles, m.rainbow, m.tree)),
    "war": ((150, 50, 230), (m.searchlights, m.column)),
    "mystery": ((210, 290, 165), (m.keyhole, m.vortex, m.eye, m.stairs)),
    "crime": ((30, 245, 70), (m.skyline, m.blinds, m.window, m.road)),
    "romance": ((5, 345, 35, 220), (m.couple, m.heart, m.sea)),
    "adventure": ((60, 180, 235), (m.peaks, m.sea, m.forest)),
    "action": ((35, 245, 55), (m.burst, m.target, m.road, m.skyline)),
    "thriller": ((195, 25, 260), (m.vortex, m.blinds, m.stairs, m.target)),
    "comedy": ((90, 190, 50, 350), (m.grin, m.tiles, m.balloons, m.burst)),
    "drama": ((240, 40, 170, 320), (m.doorway, m.stairs, m.tree, m.sea, m.window)),
}
# A word in the title outranks the genre.
WORDS: dict[str, Motif] = {
    word: motif
    for words, motif in {
        "planet space galaxy trek wars mars": m.planet,
        "alien aliens invasion invaders": m.saucer,
        "rocket apollo": m.rocket,
        "robot robots matrix machine cyborg network": m.circuit,
        "sea ocean island beach river boat ship jaws shark pirates fish whale lake": m.sea,
        "love heart kiss valentine": m.heart,
        "wedding bride": m.couple,
        "haunted haunting ghost manor": m.house,
        "blood vampire vampires dracula": m.drips,
        "forest woods wolf wolves jungle": m.forest,
        "mountain mountains everest": m.peaks,
        "castle kingdom princess knight dragon": m.castle,
        "city york manhattan chicago tokyo": m.skyline,
        "road drive driver highway speed cars taxi": m.road,
        "eye eyes": m.eye,
        "window prison": m.window,
        "door room": m.doorway,
        "secret secrets key": m.keyhole,
        "vertigo dream dreams": m.vortex,
        "music song piano pianist jazz": m.chords,
        "tree garden": m.tree,
        "spy assassin sniper": m.target,
    }.items()
    for word in words.split()
}
BROAD = {"mystery", "crime", "romance", "adventure", "action", "thriller", "comedy", "drama"}
CHEERFUL = {"children", "family", "comedy", "animation", "musical"}
GRIM = {"horror", "crime", "thriller", "war", "film-noir"}


@lru_cache(maxsize=4096)
def cover(title: str, year: int | None, genres: tuple[str, ...]) -> str:
    """Return a film's cover as an SVG element, two units wide for three high.

    The title is escaped, so the result is safe to put into a page.
    """
    chance = Random(f"{title} {year}")
    names = {name.casefold() for name in genres}
    genre = next((name for name in GENRES if name in names), "drama")
    hues, motifs = GENRES[genre][0], _motifs(title, genre, names)
    era = year or 2000
    cheerful = bool(names & CHEERFUL) and not names & GRIM
    colours = palette(chance.choice(hues), era, cheerful=cheerful, chance=chance)
    picture = path(box(0, 0, 200, 200), colours.sky) + chance.choice(motifs)(chance, colours)
    if chance.random() < 0.5:
        picture = f'<g transform="matrix(-1 0 0 1 200 0)">{picture}</g>'
    margin = 11 if era < 1980 else 0
    side = 200 - 2 * margin
    words = lettering.lettering(title, year, _face(genre, era, cheerful))
    return (
        '<svg class="art" viewBox="0 0 200 300" aria-hidden="true">'
        f"{path(box(0, 0, 200, 300), colours.ground)}"
        f'<svg x="{margin}" y="{margin}" width="{side}" height="{204 - margin}"'
        f' viewBox="0 0 200 200" preserveAspectRatio="xMidYMid slice">{picture}</svg>'
        f'<g fill="{colours.ink}" text-anchor="middle">{words}</g></svg>'
    )


def _motifs(title: str, genre: str, names: set[str]) -> list[Motif]:
    """Return the pictures that suit a film: those that its title names, or else its genres'."""
    if named := [WORDS[word] for word in re.findall(r"\w+", title.lower()) if word in WORDS]:
        return named
    # The broad genres share their films, so that a shelf of thrillers is not all one picture.
    sources = sorted(names & BROAD) if genre in names & BROAD else [genre]
    if "comedy" in sources and names & GRIM:
        sources.remove("comedy")
    return list(dict.fromkeys(motif for name in sources for motif in GENRES[name][1]))


def _face(genre: str, era: int, cheerful: bool) -> lettering.Face:
    """Return the typeface for a film of this genre and year."""
    if era < 1950 or genre in ("western", "fantasy"):
        return lettering.CLASSIC
    if genre == "sci-fi" and era >= 1965:
        return lettering.FUTURE
    if cheerful and genre != "romance" and era >= 1965:
        return lettering.ROUND
    if genre in ("drama", "romance", "documentary", "children", "family", "musical", "mystery"):
        return lettering.BOOK
    return lettering.BILLBOARD
