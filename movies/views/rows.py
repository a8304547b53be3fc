"""The rows of For you. To add one, write a row maker and give it a place in ROW_MAKERS."""

from collections.abc import Iterator
from dataclasses import replace

from django.urls import reverse

from movies.services.lists import (
    because_you_liked,
    by_people,
    new_releases,
    owned,
    recommending,
    trending,
    unrated_films,
)
from movies.services.lists.front_page import Row, RowMaker, RowRequest
from movies.services.ratings.raters import DEFAULT_METHOD


def owned_films(request: RowRequest) -> Iterator[Row]:
    """Make the row that leads the page for a member who has linked a media server."""
    query = request.query_with_saved
    conditions = [*query.filters.conditions, owned.condition(request.rater, True)]
    query = replace(query, filters=replace(query.filters, conditions=conditions))
    entries = recommending.recommend(request.taste, query).entries
    note = "Your best picks among the films that you own."
    yield Row("owned", "Ready to play", entries, note=note, more=f"{reverse('home')}?owned=true")


def _watchlist(request: RowRequest) -> Iterator[Row]:
    taste = request.taste
    if unseen := taste.watchlist - taste.dealt_with:
        saved = recommending.rank(taste, sorted(unseen), request.query_with_saved)
        yield Row("saved", "On your watchlist", saved.entries, more=reverse("watchlist"))


def _trending(request: RowRequest) -> Iterator[Row]:
    taste, query = request.taste, request.query
    # For someone with no taste yet, the top picks are themselves what is current.
    if taste.is_personal and recommending.share_of_current(taste, query):
        note = "What people here have rated and watched most lately."
        yield Row("trending", "Trending now", trending.films(taste, query).entries, note=note)


def _favourites(request: RowRequest) -> Iterator[Row]:
    taste, query = request.taste, request.query
    for row in because_you_liked.because_you_liked(taste, query, first=request.on_screen):
        yield Row(
            f"like-{row.film.id}",
            row.film.title,
            row.entries,
            lead_in=f"Because {request.who} {row.verb}",
            more=f"{reverse('similar')}?like={row.film.id}",
            favourite=row.film,
        )


def _new_releases(request: RowRequest) -> Iterator[Row]:
    first, last = new_releases.years()
    yield Row(
        "new-releases",
        "New releases",
        new_releases.for_you(request.taste, request.query),
        note=f"Films of {first} and {last}.",
        more=f"?year_from={first}",
    )


def _favourite_director(request: RowRequest) -> Iterator[Row]:
    if choice := by_people.favourite_directors_films(request.taste, request.query):
        director, listing = choice
        yield Row(
            "director",
            director.name,
            listing.entries,
            lead_in="More from",
            note=f"A director whose films {request.who} have liked.",
            more=f"{reverse('person', args=[director.pk])}?role=directors",
        )


def _unrated(request: RowRequest) -> Iterator[Row]:
    if request.taste.is_personal:
        entries = unrated_films.for_you(request.taste, request.query).entries
        note = unrated_films.EXPLANATION
        yield Row("unrated", "New for you", entries, note=note, method=DEFAULT_METHOD)


# In the order of the page. No film shows twice, because each maker's query leaves out those above.
ROW_MAKERS: list[RowMaker] = [
    _watchlist,
    _trending,
    _new_releases,
    _favourite_director,
    _favourites,
    _unrated,
]
