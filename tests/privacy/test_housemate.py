"""A curious housemate compares every answer that they can get, before and after Ann's ratings."""

import re

import pytest
from django.contrib.admindocs.views import extract_views_from_urlpatterns, simplify_regex
from django.test import Client
from django.urls import get_resolver

from movies.models import Rater
from movies.services.builds import live_trend
from movies.services.catalogue import snapshots
from movies.services.ratings import counting, marks, raters, ratings
from movies.services.sharing import collections, feeds, nights
from tests.support.sample import rebuild

pytestmark = pytest.mark.slow

# The films that Ann touches, named for what she does to them.
CHANGED, REMOVED, SIXTH, SECOND, FIRST, WATCHED = TOUCHED = range(1, 7)
ALL_TOUCHED = ",".join(map(str, TOUCHED))
METHODS = [f"method={method}" for method in ("learned", "binary", "centered")]
QUERIES = [
    *METHODS,
    *(f"{method}&parts=true&movies={ALL_TOUCHED}" for method in METHODS),
    *(f"{method}&like={CHANGED}&like={SECOND}" for method in METHODS),
    *("sort=popular", "sort=rating", "fame=famous", "fame=obscure", "q=film"),
]
ARGUMENT = re.compile(r"<(?:\w+:)?(\w+)>")
# What differs between any two answers, or any two rebuilds. A movie night's revision hashes the
# model's version.
NOISE = re.compile(
    r'\b[A-Za-z0-9]{64}\b|"model_version": ?\d+|"exported_at": ?"[^"]*"|\?revision=\w+'
)


class Housemate:
    """A browser that opens every address of the site, with all that it may put in each."""

    def __init__(self, client, values):
        self.client, self.addresses = client, []
        for _, pattern, *_ in extract_views_from_urlpatterns(get_resolver().url_patterns):
            route = simplify_regex(pattern)
            if not route.startswith(("/admin/", "/api/schema/")):
                self._explore(route, values)

    def _explore(self, route, values):
        names_a_film = "<" in route and re.search(r"<(\w+:)?movie", route)
        choices = TOUCHED if names_a_film else values
        for path in dict.fromkeys(self._fill(route, value) for value in choices):
            plain = self._get(path)
            if plain[0] in {200, 400}:
                queries = METHODS[1:] if names_a_film else QUERIES
                asked = {self._get(f"{path}?{query}"): f"{path}?{query}" for query in queries}
                self.addresses += [
                    address
                    for (status, _), address in (asked | {plain: path}).items()
                    if status == 200
                ]

    def _fill(self, route, value):
        fixed = {"kind": "seen", "format": "csv"}
        return ARGUMENT.sub(lambda argument: str(fixed.get(argument[1], value)), route)

    def _get(self, address):
        response = self.client.get(address)
        assert response.status_code < 500, address
        return response.status_code, NOISE.sub("", response.getvalue().decode())

    def answers(self):
        answers = {address: self._get(address) for address in self.addresses}
        for method in ("learned", "binary", "centered"):
            for film in TOUCHED:
                body = {"ratings": {film: 5, 12: 2}, "method": method, "parts": True}
                response = self.client.post("/api/v1/recommendations/", body, "application/json")
                assert response.status_code == 200, response.text
                answers[f"POST {method} {film}"] = NOISE.sub("", response.text)
        return answers


def add_a_data_set():
    dataset = raters.active_dataset("sample")
    for user in range(8):
        stars = {film: 1 + (user * film) % 9 / 2 for film in range(1, 13) if film != FIRST}
        ratings.rate_many(Rater.objects.create(dataset=dataset, key=user), stars)


def visitor_and_member(bob):
    shelf = collections.create(bob, "Shelf")
    collections.add_films(shelf, TOUCHED)
    values = [shelf.pk, feeds.create(bob, "top").token, nights.start(bob).token]
    visitor, member = Client(), Client()
    for film, stars in {CHANGED: 5, 11: 4, 12: 1}.items():
        visitor.post(f"/films/{film}/rate/", {"stars": stars}, follow=True)
    member.force_login(bob.user)
    return [Housemate(client, values) for client in (visitor, member)]


@pytest.mark.parametrize("has_data_set", [False, True])
def test_no_answer_moves_with_one_member(club, settings, monkeypatch, has_data_set):
    # Scores also move with the hour, which must not turn between two answers.
    now = snapshots.present()
    monkeypatch.setattr(snapshots, "present", lambda: now)
    settings.API_CALLS_PER_MINUTE = 0
    ann, bob = club[:2]
    if has_data_set:
        add_a_data_set()
    for place, member in enumerate(club[:5]):
        ratings.rate_many(member, {CHANGED: 1 + place, REMOVED: 5 - place, 11: 2 + place / 2})
    for place, member in enumerate(club[1:6]):
        ratings.rate_many(member, {SIXTH: 1 + place, 12: 3})
    ratings.rate(bob, SECOND, 4)
    marks.add(bob, FIRST, "watchlist")
    rebuild()
    housemates = visitor_and_member(bob)
    before = [housemate.answers() for housemate in housemates]

    def moved():
        return {
            address
            for housemate, earlier in zip(housemates, before, strict=True)
            for address, answer in housemate.answers().items()
            if answer != earlier[address]
        }

    ratings.rate_many(ann, {CHANGED: 5, SIXTH: 0.5, SECOND: 1, FIRST: 4.5})
    ratings.unrate(ann, REMOVED)
    marks.add(ann, WATCHED, "seen")
    live_trend.refresh_if_due()
    assert moved() == set()
    rebuild()
    assert moved() == set()

    # The same housemates do notice when Ann chooses to count alone.
    counting.choose(ann, counts_alone=True)
    rebuild()
    noticed = {address.partition("?")[0] for address in moved()}
    assert {f"/films/{FIRST}/", f"/films/{FIRST}/why/", f"/api/v1/movies/{SIXTH}/"} <= noticed
    assert {"/api/v1/me/predictions/", "/api/v1/me/new/", f"POST centered {SIXTH}"} <= noticed
