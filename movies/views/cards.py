"""Films as the grid draws them. What repeats from card to card is rendered once and kept."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import lru_cache

from django.template.loader import render_to_string
from django.utils.html import format_html
from django.utils.safestring import SafeString, mark_safe

from movies import covers
from movies.services.catalogue import crowd
from movies.services.catalogue.arrays import Film
from movies.services.catalogue.artwork import showing
from movies.services.lists import listings
from movies.services.lists.listings import Entry
from movies.stars import DISLIKED, HALF_STARS
from movies.views.viewers import Viewer

MARKS = {"watchlist": "Watchlist", "seen": "Seen", "hidden": "Not interested"}
# A second reason is named if it counts for at least this share of the first.
WORTH_NAMING = 0.3
LONGEST_REASON = 48  # letters in its two titles
ENJOYED = 3.5


@dataclass
class Card:
    film: Film
    id: str
    url: str
    picture: SafeString
    facts: str
    stars: float | None = None  # the viewer's own
    star_inputs: str = ""
    mark_buttons: str = ""
    predicted: str = ""
    reason: str = ""
    why: str = ""  # the address of the sum behind it
    rated_at: datetime | None = None
    fits: Sequence[tuple[str, int]] = ()


def plain(films: Sequence[Film]) -> list[Card]:
    """Cards with nothing of the viewer's on them."""
    art = showing.for_films([film.id for film in films])
    return [
        Card(
            film,
            str(film.id),
            f"/films/{film.id}/",
            picture(film, art[film.id].poster if film.id in art else ""),
            " · ".join(filter(None, [str(film.year or ""), ", ".join(film.genres)])),
        )
        for film in films
    ]


def picture(film: Film, poster: str = "") -> SafeString:
    """The generated cover, which stays under a poster in case that does not load."""
    art = mark_safe(covers.cover(film.title, film.year, film.genres))
    return format_html('{}<img src="{}" alt="" loading="lazy">', art, poster) if poster else art


def of_films(
    viewer: Viewer, films: Sequence[Film], predicted: Iterable[float | None] | None = None
) -> list[Card]:
    """Cards with the viewer's rating and marks, and predicted stars or else the crowd's."""
    taste, ids = viewer.taste, [film.id for film in films]
    if predicted is None:
        unrated = [film for film in ids if film not in taste.ratings]
        guesses = listings.predicted_stars(viewer.snapshot, taste, unrated, viewer.method)
        predicted = map(dict(zip(unrated, guesses, strict=True)).get, ids)
    summaries = {} if taste.ratings or viewer.likes_only else crowd.summaries(ids)
    cards = plain(films)
    for card, guess in zip(cards, predicted, strict=True):
        film = card.film.id
        card.stars = taste.ratings.get(film)
        if guess is not None and card.stars is None and not viewer.likes_only:
            card.predicted = f"{guess:.1f} for {'them' if viewer.read_only else 'you'}"
        elif film in summaries and (average := summaries[film].average):
            card.predicted = f"{average:.1f} average"
        if not viewer.read_only:
            card.star_inputs = _star_inputs(card.stars, viewer.likes_only)
            card.mark_buttons = _mark_buttons(*(film in getattr(taste, kind) for kind in MARKS))
    return cards


def of_entries(viewer: Viewer, entries: Sequence[Entry], why: str | None = None) -> list[Card]:
    """With `why`, the query string of the page that explains them, cards give their reasons."""
    cards = of_films(viewer, [entry.film for entry in entries], [entry.stars for entry in entries])
    for card, entry in zip(cards, entries, strict=True):
        if why is not None and entry.pick:
            card.reason = _reason(entry, "they" if viewer.read_only else "you")
            card.why = f"{card.url}why/?{why}"
    return cards


def _reason(entry: Entry, who: str) -> SafeString:
    terms = entry.because[:2]
    terms = [term for term in terms if term.value >= WORTH_NAMING * terms[0].value]
    if not terms:
        return mark_safe("See how it scores")
    titles = [term.film.title for term in terms if term.film]
    if len("".join(titles)) > LONGEST_REASON:
        terms, titles = terms[:1], titles[:1]
    if terms[0].rating is None:
        opening = "Like"
    else:
        enjoyed = all((term.rating or 0) >= ENJOYED for term in terms)
        opening = f"Because {who} {'liked' if enjoyed else 'rated'}"
    return format_html("{} " + " and ".join(["<b>{}</b>"] * len(titles)), opening, *titles)


@lru_cache
def _star_inputs(stars: float | None, likes_only: bool) -> str:
    if likes_only:
        context = {"liked": stars is not None and stars > DISLIKED, "rated": stars is not None}
        return render_to_string("films/_like_inputs.html", context)
    choices = [(f"{value / 2:g}", value / 2 == stars) for value in HALF_STARS]
    return render_to_string("films/_star_inputs.html", {"choices": choices})


@lru_cache
def _mark_buttons(*pressed: bool) -> str:
    marks = zip(MARKS, MARKS.values(), pressed, strict=True)
    return render_to_string("films/_mark_buttons.html", {"marks": list(marks)})
