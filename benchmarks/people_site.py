"""The steps of `benchmarks.people` that run inside the site, each in a new process."""

import json
import random
import time
from collections.abc import Callable
from functools import partial

import numpy as np
from django.contrib.auth.models import User
from django.core.cache import cache
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext

from benchmarks.measure import resident, with_peak
from movies.formats.facts import Facts
from movies.models import Credit, Movie, Person
from movies.services.catalogue import facts, films, snapshots
from movies.services.lists import browsing
from movies.services.lists.queries import Query
from movies.services.ratings import raters, ratings

PEOPLE_A_FILM = 3  # the pool that credits are drawn from, of which about two thirds get one
SYLLABLES = [
    start + vowel + end
    for start in "bcdfghklmnprstvwz"
    for vowel in "aeiou"
    for end in ("", *"lnrs")
]


def add_films(total: int) -> None:
    """Fill the catalogue with films whose titles are made of the words of real ones."""
    rng = random.Random(0)
    titles = list(Movie.objects.values_list("title", flat=True))
    words = [word for title in titles for word in title.split() if word.isalpha()]
    this_year = time.gmtime().tm_year
    Movie.objects.bulk_create(
        Movie(
            id=movie_id,
            title=" ".join(rng.choices(words, k=rng.randint(2, 4))),
            year=rng.randint(this_year - 80, this_year),
        )
        for movie_id in films.new_ids(total - len(titles))
    )
    films.changed()


def add_facts() -> None:
    """Give every film five credits and its other facts, and print how many there are."""
    rng, movie_ids = random.Random(0), list(Movie.objects.values_list("pk", flat=True))
    first_names = [_word(rng, 2) for _ in range(5000)]
    names = [
        f"{rng.choice(first_names)} {_word(rng, 3)}" for _ in range(PEOPLE_A_FILM * len(movie_ids))
    ]
    series = [f"{_word(rng, 3)} Collection" for _ in range(len(movie_ids) // 20)]

    def people(count: int) -> tuple[str, ...]:
        # A few people have very many films, and most have one.
        return tuple(names[int(len(names) * rng.random() ** 2)] for _ in range(count))

    facts_of = {
        movie_id: Facts(
            people(1),
            people(1),
            people(3),
            series=rng.choice(series) if rng.random() < 0.15 else None,
            language=rng.choice(["en", "fr", "ja", "es", "ko"]),
            runtime=rng.randint(60, 200),
            age_rating=rng.choice(["G", "PG", "PG-13", "R"]),
            plot="Things happen. " * 20,
        )
        for movie_id in movie_ids
    }
    facts.write(facts_of, facts.Source.DATASET)
    films.changed()
    print(f"{Credit.objects.count():,} credits, {Person.objects.count():,} people")


def measure() -> None:
    """Print the process's memory, and the cost of searches and pages, as JSON."""
    cache.clear()  # so that this process has to build every index itself
    client, pages = _member(), _pages()
    peak, _ = with_peak(lambda: [_open(client, address) for address in pages.values()])
    searches = [_cpu_time(partial(browsing.browse, Query(24, text=text))) for text in _searches()]
    figures = {
        "memory": {"peak": peak, "settled": resident()},
        "search": {"median": np.median(searches), "p95": np.percentile(searches, 95)},
        "pages": {name: _page_cost(client, address) for name, address in pages.items()},
    }
    print(json.dumps(figures))


def _word(rng: random.Random, syllables: int) -> str:
    return "".join(rng.choices(SYLLABLES, k=syllables)).title()


def _member() -> Client:
    """Return the browser of a member who has rated 300 films."""
    user, is_new = User.objects.get_or_create(username="member")
    if is_new:
        rated = Movie.objects.order_by("pk").values_list("pk", flat=True)[:300]
        ratings.rate_many(raters.of_member(user), {film: 3 + film % 5 / 2 for film in rated})
    client = Client(headers={"Host": "localhost"})
    client.force_login(user)
    return client


def _pages() -> dict[str, str]:
    pages = {"For you": "/", "A film": "/films/1/", "Browse": "/films/", "My taste": "/taste/"}
    pages["Type-ahead"] = "/search/?q=star+wa"
    if credit := Credit.objects.filter(movie=1).first():
        pages["A person"] = f"/people/{credit.person_id}/"
    return pages


def _searches() -> list[str]:
    """Return titles and names: whole, half typed, by their last word, and with a letter missing."""
    titles = snapshots.current().catalogue.titles[:2000:100]
    names = Person.objects.order_by("pk").values_list("name", flat=True)[:2000:100]
    return [
        typed
        for text in [*titles, *names]
        for typed in (text, text[:3], text[:-2], text.split()[-1], text[:-3] + text[-2:])
    ]


def _open(client: Client, address: str) -> None:
    if (status := client.get(address).status_code) != 200:
        raise AssertionError(f"{address} answered {status}.")


def _page_cost(client: Client, address: str) -> tuple[float, int]:
    with CaptureQueriesContext(connection) as queries:
        _open(client, address)
        count = len(queries)
    return _cpu_time(partial(_open, client, address)), count


def _cpu_time(call: Callable[[], object]) -> float:
    """Return the least CPU time of three calls."""
    times = []
    for _ in range(3):
        started = time.process_time()
        call()
        times.append(time.process_time() - started)
    return min(times)
