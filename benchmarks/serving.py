"""Lists, pages and bulk calls over HTTP, on a running site."""

import random
import statistics
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial

import psutil

from benchmarks.client import Client, median_time, timed
from benchmarks.imports import letterboxd_csv
from benchmarks.report import Row, duration, size
from tests.support.hosts import Host, Serve

FRESH = "/api/v1/me/recommendations/?n=20"
USUAL, MANY = 100, 5000
LOAD_SECONDS, LOAD_CLIENTS = 8, 6


class Visit:
    """Two members, one with the usual number of ratings and one with very many."""

    def __init__(self, host: Host, serve: Serve) -> None:
        self.serve, self.chance = serve, random.Random(0)
        self.usual = Client.of(host, serve, "usual", "--staff")
        self.heavy = Client.of(host, serve, "heavy")
        self.service = Client(serve, host.api_key("service", "--service"))
        host.python(
            "from django.contrib.auth.models import User;"
            "User.objects.filter(is_staff=True).update(is_superuser=True)"
        )
        pages = (f"movies/?n=1000&offset={start}" for start in range(0, 8000, 1000))
        self.films = [film for page in pages for film in self.usual.api("GET", page)["results"]]
        self.ids = [film["id"] for film in self.films]
        for member, count in ((self.usual, USUAL), (self.heavy, MANY)):
            rated = self.chance.sample(self.ids[: max(1500, 3 * count // 2)], count)
            member.api("POST", "me/ratings/", {"ratings": {id: self.stars() for id in rated}})
            member.rated.extend(rated)
            for film in self.chance.sample(self.ids, count // 5):
                member.api("PUT", f"me/marks/watchlist/{film}/")
        self.night = self.usual.api("POST", "nights/", {})["token"]
        self.heavy.api("PUT", f"nights/{self.night}/me/")

    def stars(self) -> float:
        return self.chance.choice([1.5, 2.5, 3, 3.5, 3.5, 4, 4, 4, 4.5, 5])

    def rate(self, member: Client) -> None:
        film = self.chance.choice(member.rated)
        member.api("PUT", f"me/ratings/{film}/", {"stars": self.stars()})

    def fresh_lists(self) -> Iterator[Row]:
        for member in (self.usual, self.heavy):
            times = [
                (timed(self.rate, member), timed(member.get, FRESH), timed(member.get, "/healthz"))
                for _ in range(200)
            ]
            rating, fresh, health = map(statistics.median, zip(*times, strict=True))
            yield Row(
                f"A fresh list of 20 just after a rating, {len(member.rated):,} ratings",
                duration(fresh),
                f"/healthz {duration(health)}",
                f"{fresh / health:.1f}x as long",
            )
        yield Row("A rating through the API", duration(rating))

    def reads(self) -> Iterator[Row]:
        film, basket = self.ids[10], ",".join(map(str, self.ids[:200:20]))
        narrow = "genre=Horror&year_to=1985&fame=lesser"
        groups = {
            "API: `binary` list": [f"{FRESH}&method=binary"],
            "API: `centered` list": [f"{FRESH}&method=centered"],
            "API: narrow filter": [f"{FRESH}&{narrow}"],
            "API: basket of 10": [f"/api/v1/similar/?like={basket}&n=20"],
            "API: a score's parts": [f"/api/v1/me/explanations/{film}/"],
            "API: movie night": [f"/api/v1/nights/{self.night}/recommendations/"],
            "API: search, slowest of 4": [
                f"/api/v1/movies/?q={text}" for text in ("a", "the+m", "pulp+fiktion", "heat+1995")
            ],
            "API: export": ["/api/v1/me/export/"],
            "Page: For you": ["/", f"/?{narrow}"],
            "Page: first minute": ["/start/"],
            "Page: browse and search": ["/films/", "/films/?sort=title", "/films/?q=love+stor"],
            "Page: a film, its sum": [f"/films/{film}/", f"/films/{film}/why/"],
            "Page: basket, movie night": [f"/similar/?like={basket}", f"/nights/{self.night}/"],
            "Page: three methods": ["/methods/"],
            "Page: watchlist, My ratings": ["/watchlist/", "/ratings/", "/ratings/?sort=title"],
            "Page: My taste": ["/taste/"],
        }
        for what, paths in groups.items():
            yield self._for_both(what, lambda m, paths=paths: _slowest(m, paths))
        yield self._for_both(
            "Page: rate, with what changed",
            lambda m: median_time(
                lambda: m.rate_on_page(self.chance.choice(m.rated), self.stars())
            ),
        )
        lists = ("movie", "rating", "rater", "job", "modelversion", "dataset")
        admin = ["/admin/", *(f"/admin/movies/{name}/" for name in lists)]
        yield Row("Page: admin lists, slowest", duration(_slowest(self.usual, admin)))

    def _for_both(self, what: str, measure: Callable[[Client], float]) -> Row:
        times = " / ".join(duration(measure(member)) for member in (self.usual, self.heavy))
        return Row(what, times)

    def load(self) -> Iterator[Row]:
        with ThreadPoolExecutor(LOAD_CLIENTS) as pool:
            times = [t for each in pool.map(self._keep_busy, range(LOAD_CLIENTS)) for t in each]
        p99 = duration(statistics.quantiles(times, n=100)[-1])
        rate = f"{len(times) / LOAD_SECONDS:.0f} requests/s, p99 {p99}"
        yield Row(f"Mixed load from {LOAD_CLIENTS} clients", rate)
        listening = [p for p in self.serve.family() if not p.children() and _has_model(p)]
        used = max((p.memory_full_info() for p in listening), key=lambda memory: memory.rss)
        yield Row(
            "Memory of a web process after that",
            f"{size(used.uss)} its own, {size(used.rss - used.uss)} shared",
        )

    def _keep_busy(self, seed: int) -> list[float]:
        member, chance, times = replace(self.usual), random.Random(seed), []
        until = time.monotonic() + LOAD_SECONDS
        while time.monotonic() < until:
            film = chance.choice(self.films)
            paths = [FRESH] * 4 + [f"/api/v1/movies/{film['id']}/similar/"] * 2
            paths += [f"/api/v1/movies/?q={chance.choice(['night', 'star+w', 'godfater'])}"]
            calls = [partial(member.get, path) for path in [*paths, f"/films/{film['id']}/"]]
            times += map(timed, [*calls, *[partial(self.rate, member)] * 2])
        return times

    def writes(self) -> Iterator[Row]:
        titles = [(film["title"], film["year"]) for film in self.films]
        for rows in (5000, 50_000):
            seconds = timed(self.usual.upload, "me/imports/", letterboxd_csv(titles, rows))
            yield Row(f"API: preview an import of {rows:,} rows", duration(seconds))
        items = [{"id": f"i{i}", "title": f"Item {i}", "genres": ["Drama"]} for i in range(10_000)]
        rated = [{"user": f"u{i // 20}", "item": f"i{i}", "stars": 4} for i in range(10_000)]
        users = [f"u{i}" for i in range(100)]
        for what, path, body in (
            ("upsert 10,000 items", "items", {"items": items}),
            ("upsert 10,000 ratings", "ratings", {"ratings": rated}),
            ("lists for 100 users, the first after that", "recommendations", {"users": users}),
            ("the same again", "recommendations", {"users": users}),
        ):
            seconds = timed(self.service.api, "POST", f"service/{path}/", body)
            yield Row(f"Service API: {what}", duration(seconds))


def _slowest(member: Client, paths: list[str]) -> float:
    return max(median_time(member.get, path, runs=9) for path in paths)


def _has_model(process: psutil.Process) -> bool:
    return any(mapped.path.endswith(".model") for mapped in process.memory_maps())
