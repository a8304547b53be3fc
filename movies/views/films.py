"""Browsing, searching, and each film's own page."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from movies.services.accounts import permissions
from movies.services.accounts.permissions import Action
from movies.services.catalogue import crowd, film_details
from movies.services.catalogue.artwork import showing
from movies.services.list_parameters.reading import FILM_SORT
from movies.services.lists import browsing, recommending
from movies.services.lists.queries import Query
from movies.services.sharing import collections
from movies.stars import DISLIKED
from movies.views import cards, charts
from movies.views.lists import ListRequest, search_text
from movies.views.viewers import viewer_of

SUGGESTIONS = 6
SUGGESTED_PEOPLE = 3
SUGGESTED_SERIES = 1
SIMILAR = 12
SERIES_SHOWN = 12


@require_safe
def browse(request: HttpRequest) -> HttpResponse:
    viewer = viewer_of(request)
    list_request = ListRequest(request.GET, viewer, also_takes=[FILM_SORT])
    page = browsing.browse(list_request.query)
    sorts = {
        key: label
        for key, label in {"": "Most relevant", **browsing.SORTS}.items()
        if not (viewer.likes_only and key == "rating")
    }
    context = {
        "viewer": viewer,
        "list": list_request,
        "cards": cards.of_films(viewer, page.films),
        "count": page.count,
        "search_note": page.note,
        # With filters, the film may well be in the catalogue and only filtered out.
        "may_be_missing": bool(list_request.text and not list_request.summary),
        "matched_people": page.people,
        "matched_series": page.series,
        "has_more": page.has_more,
        "sorts": sorts,
    }
    return render(request, "films/browse.html", context)


def type_ahead(request: HttpRequest) -> tuple[str, list[cards.Card]]:
    """Return the text in a type-ahead, and the films to offer for it."""
    text = search_text(request.GET)
    return text, cards.plain(browsing.best_matches(text, SUGGESTIONS))


@require_safe
def suggest(request: HttpRequest) -> HttpResponse:
    text = search_text(request.GET)
    query = Query(SUGGESTIONS, text=text)
    page = browsing.browse(query) if text else browsing.FilmPage([], 0, False)
    context = {
        "q": text,
        "matches": cards.plain(page.films),
        "search_note": page.note,
        "matched_people": page.people[:SUGGESTED_PEOPLE],
        "matched_series": page.series[:SUGGESTED_SERIES],
        "names_first": page.name_leads,
    }
    return render(request, "films/_suggestions.html", context)


@require_safe
def film(request: HttpRequest, movie_id: int) -> HttpResponse:
    viewer = viewer_of(request)
    list_request = ListRequest(request.GET, viewer, SIMILAR)
    [card] = cards.of_films(viewer, [viewer.snapshot.catalogue.film(movie_id)])
    similar = recommending.similar(
        [movie_id], list_request.query, taste=viewer.taste, snapshot=viewer.snapshot
    )
    summary = crowd.summaries([movie_id])[movie_id]
    details = film_details.of(viewer.snapshot, card.film, SERIES_SHOWN)
    art = showing.for_films([movie_id]).get(movie_id)
    context = {
        "viewer": viewer,
        "list": list_request,
        "card": card,
        "movie": details.movie,
        "details": details,
        "series_cards": cards.plain(details.series_films),
        "picture": cards.picture(card.film, art.large_poster)
        if art and art.large_poster
        else card.picture,
        "tmdb_plot": art.plot if art else "",
        "summary": summary,
        "likes": sum(summary.spread[int(2 * DISLIKED) :]) if summary.spread else None,
        "spread": charts.by_stars(summary.spread or ()),
        "shelves": collections.editable_by(
            viewer.rater,
            movie_id,
            manages_site=permissions.allows(request.user, Action.KEEP_SITE_COLLECTIONS),
        ),
        "cards": cards.of_entries(viewer, similar.entries, similar.method),
        "has_more": similar.has_more,
    }
    return render(request, "films/film.html", context)
