"""Films as the grid draws them. Markup that repeats from card to card is rendered only once."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import lru_cache
from urllib.parse import urlencode

from django.template.loader import render_to_string
from django.utils.html import format_html
from django.utils.safestring import SafeString, mark_safe

from movies import covers
from movies.services.catalogue import crowd
from movies.services.catalogue.arrays import CatalogueFilm
from movies.services.catalogue.artwork import showing
from movies.services.connections import requesting
from movies.services.lists import listings
from movies.services.lists import reasons as list_reasons
from movies.services.lists.listings import Entry
from movies.stars import DISLIKED, HALF_STARS
from movies.views.viewers import Viewer

MARKS = {"watchlist": "Watchlist", "seen": "Seen", "hidden": "Not interested"}


@dataclass(frozen=True)
class CardAction:
    """A further control under a film, such as Play. Its template sees `action` and `card`."""

    template: str
    values: Mapping[str, object]


# Each maker is given a whole list's film ids, and returns an action for those that get one.
ActionMaker = Callable[[Viewer, Sequence[int]], Mapping[int, CardAction]]


def _play(viewer: Viewer, movie_ids: Sequence[int]) -> dict[int, CardAction]:
    return {
        movie_id: CardAction("connections/_play.html", {"url": copy.url, "server": copy.server})
        for movie_id, copy in viewer.showings(movie_ids).items()
    }


def request_actions(viewer: Viewer, movie_ids: Sequence[int]) -> dict[int, CardAction]:
    """Return Request, or the state of a request, for each film that the viewer cannot play."""
    if not viewer.may_request:
        return {}
    lacking = list(requesting.with_ids(movie_ids) - viewer.showings(movie_ids).keys())
    made = requesting.of_films(lacking)
    return {
        id: CardAction("connections/_request.html", {"request": made.get(id)}) for id in lacking
    }


ACTION_MAKERS: list[ActionMaker] = [_play, request_actions]


@dataclass
class Card:
    film: CatalogueFilm
    id: str
    url: str
    picture: SafeString
    facts: str
    stars: float | None = None  # the viewer's own
    star_inputs: str = ""
    mark_buttons: str = ""
    actions: Sequence[CardAction] = ()
    predicted: str = ""
    why_stars: str = ""  # the address of the sum behind the predicted stars
    reason: str = ""
    why: str = ""  # the address of the sum behind the reason
    rated_at: datetime | None = None
    fits: Sequence[tuple[str, int]] = ()  # on a movie night: each person's name and percentage


def plain(films: Sequence[CatalogueFilm], own_posters: Mapping[int, str] = {}) -> list[Card]:
    """Return cards with no rating or control. A media server's posters come before TMDB's."""
    art = showing.for_films([film.id for film in films])
    posters = {movie_id: each.poster for movie_id, each in art.items()} | dict(own_posters)
    return [
        Card(
            film,
            str(film.id),
            f"/films/{film.id}/",
            picture(film, posters.get(film.id, "")),
            " · ".join(filter(None, [str(film.year or ""), ", ".join(film.genres)])),
        )
        for film in films
    ]


def picture(film: CatalogueFilm, poster: str = "") -> SafeString:
    """Return the generated cover. It stays under a poster, in case that does not load."""
    art = mark_safe(covers.cover(film.title, film.year, film.genres))
    return format_html('{}<img src="{}" alt="" loading="lazy">', art, poster) if poster else art


def of_films(viewer: Viewer, films: Sequence[CatalogueFilm]) -> list[Card]:
    """Return cards with the viewer's rating and marks, and predicted stars or else the crowd's."""
    unrated = [film.id for film in films if film.id not in viewer.taste.ratings]
    stars = listings.predicted_stars(viewer.snapshot, viewer.taste, unrated, viewer.method)
    predicted = dict(zip(unrated, stars, strict=True))
    return _personal(viewer, films, predicted, _why_query(viewer, viewer.method, {}))


def of_entries(
    viewer: Viewer,
    entries: Sequence[Entry],
    method: str = "",
    *,
    reasons: bool = False,
    basket: Mapping[str, str] | None = None,
) -> list[Card]:
    """Return the cards of a list that `method` ranked, by default the viewer's own method.

    `basket` holds the `like` and `unlike` parameters, if the films are similar to others.
    """
    why_query = _why_query(viewer, method or viewer.method, basket or {})
    predicted = {entry.film.id: entry.stars for entry in entries}
    cards = _personal(viewer, [entry.film for entry in entries], predicted, why_query)
    for card, entry in zip(cards, entries, strict=True):
        if reasons and entry.pick:
            card.reason = _reason(entry, viewer.who)
            card.why = f"{card.url}why/?{why_query}"
    return cards


def _why_query(viewer: Viewer, method: str, basket: Mapping[str, str]) -> str:
    whose = {"rater": viewer.rater.pk} if viewer.rater and viewer.read_only else {}
    current = {"current": viewer.current_param} if viewer.current_param else {}
    return urlencode({"method": method, **basket, **whose, **current}, safe=",")


def _personal(
    viewer: Viewer,
    films: Sequence[CatalogueFilm],
    predicted: Mapping[int, float | None],
    why_query: str,
) -> list[Card]:
    taste, movie_ids = viewer.taste, [film.id for film in films]
    showings = viewer.showings(movie_ids).items()
    cards = plain(films, {movie_id: each.poster for movie_id, each in showings if each.poster})
    shows_averages = not taste.ratings and not viewer.likes_only
    summaries = crowd.summaries(movie_ids) if shows_averages else {}
    actions = [] if viewer.read_only else [make(viewer, movie_ids) for make in ACTION_MAKERS]
    for card in cards:
        film = card.film.id
        card.stars, stars = taste.ratings.get(film), predicted.get(film)
        if stars is not None and card.stars is None and not viewer.likes_only:
            card.predicted = f"{stars:.1f} for {'them' if viewer.read_only else 'you'}"
            card.why_stars = f"{card.url}why/?{why_query}&stars=1"
        elif film in summaries and (average := summaries[film].average):
            card.predicted = f"{average:.1f} average"
        if not viewer.read_only:
            card.actions = [by_film[film] for by_film in actions if film in by_film]
            card.star_inputs = _star_inputs(card.stars, viewer.likes_only)
            card.mark_buttons = _mark_buttons(*(film in getattr(taste, kind) for kind in MARKS))
    return cards


def _reason(entry: Entry, who: str) -> SafeString:
    """Return a pick's reason with its titles in bold, such as "Because you liked Alien"."""
    words, titles = list_reasons.of(entry, who) or ("See how it scores", ())
    return format_html("{} " + " and ".join(["<b>{}</b>"] * len(titles)), words, *titles)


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
