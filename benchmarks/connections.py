"""Syncing a generated library of 20,000 films for ten members, from a local stand-in server.

Alone: python -m benchmarks.connections [--quick] [--plex]
"""

import random
import sys
import time
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from tempfile import TemporaryDirectory

import pandas as pd

from benchmarks.folders import DEMO
from benchmarks.report import Row, duration, line
from movies.titles.spelling import parse_title
from tests.support.hosts import Host
from tests.support.media_servers import Jellyfin, Plex, StandIn

FILMS, MEMBERS = 20_000, 10
PLAYED_SHARE, RATED_SHARE = 0.05, 0.3  # of the library, and of a member's plays
CAST = 10
LINK = """
from django.contrib.auth.models import User
from django.core.management import call_command
for name, token in {tokens!r}.items():
    User.objects.create_user(name)
    call_command("connect", {kind!r}, {url!r}, token=token, user=name)
"""


def run(quick: bool, kinds: tuple[type[StandIn], ...] = (Jellyfin, Plex)) -> Iterator[Row]:
    for kind in kinds:
        with (
            kind.running() as server,
            TemporaryDirectory() as folder,
            Host(folder, RECSITE_PLEX_TV_URL=server.url, no_proxy="127.0.0.1") as host,
        ):
            _fill(server, FILMS // 10 if quick else FILMS)
            host.run("import_dataset", "demo", "--no-rebuild")
            tokens = {account.name: account.token for account in server.accounts}
            host.python(LINK.format(tokens=tokens, kind=server.kind, url=server.url))
            yield _sync(host, server, "first sync")
            yield _sync(host, server, "sync with no change")
            film = server.add("A Late Arrival", 2026, "tt9999999")
            for account in server.accounts:
                account.play(film, datetime.now(UTC))
            yield _sync(host, server, "sync of a new film that all have played")


def _fill(server: StandIn, size: int) -> None:
    """Add films and plays. Up to half of the films are the demo catalogue's, and the rest new."""
    chance = random.Random(0)
    real = [parse_title(title) for title in pd.read_csv(DEMO / "movies.csv.xz")["title"]]
    words = [word for title in real for word in title.name.split() if word.isalpha()]
    people = [" ".join(chance.choices(words, k=2)) for _ in range(2 * size)]
    titles = [(title.name, title.year) for title in real[: size // 2]]
    while len(titles) < size:
        titles.append((" ".join(chance.choices(words, k=3)), chance.randint(1930, 2026)))
    for number, (title, year) in enumerate(titles, start=1):
        server.add(
            title,
            year,
            f"tt{number:07}",
            str(number),
            plot=" ".join(chance.choices(words, k=60)),
            director=chance.choice(people),
            cast=tuple(chance.choices(people, k=CAST)),
            genres=("Drama", "Comedy"),
        )
    for number in range(MEMBERS):
        account = server.account(f"member{number}")
        for film in chance.sample(server.films, int(size * PLAYED_SHARE)):
            account.play(film, datetime.now(UTC) - timedelta(days=3000 * chance.random()))
            if chance.random() < RATED_SHARE:
                account.viewing(film).rating = chance.randint(1, 10)


def _sync(host: Host, server: StandIn, what: str) -> Row:
    """Time the whole command. That includes the stand-in's own time to answer."""
    server.requests.clear()
    started = time.perf_counter()
    host.run("sync")
    result = f"{duration(time.perf_counter() - started)}, {len(server.requests)} requests"
    return Row(f"{type(server).__name__}: {what}", result)


if __name__ == "__main__":
    for row in run("--quick" in sys.argv, (Plex if "--plex" in sys.argv else Jellyfin,)):
        print(line(row), flush=True)
