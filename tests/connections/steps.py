"""A household with a media server, and what its people do."""

import io
from datetime import UTC, datetime

import pytest
from django.core.management import call_command

from movies.models import Server
from movies.services.accounts import keys
from movies.services.catalogue import snapshots
from movies.services.lists import owned
from tests.api.client import Api
from tests.support import sample
from tests.support.media_servers import Jellyfin, Plex

only_jellyfin = pytest.mark.parametrize("home", [Jellyfin], indirect=True)
only_plex = pytest.mark.parametrize("home", [Plex], indirect=True)

TITLES = {
    sample.HEAT: ("Heat", 1995),
    sample.ALIEN: ("Alien", 1979),
    sample.ALIENS: ("Aliens", 1986),
    sample.MATRIX: ("The Matrix", 1999),
    sample.TOY_STORY: ("Toy Story", 1995),
    sample.PULP_FICTION: ("Pulp Fiction", 1994),
    sample.GODFATHER: ("The Godfather", 1972),
    sample.SHAWSHANK: ("The Shawshank Redemption", 1994),
}


def on(day):
    return datetime(2024, 3, day, 21, 30, tzinfo=UTC)


def run(*arguments):
    output = io.StringIO()
    call_command(*map(str, arguments), stdout=output, stderr=io.StringIO())
    return output.getvalue()


def api_of(rater, scope="member"):
    return Api(keys.create(rater.user, "test", scope))


def films_of(rater):
    snapshot = snapshots.current()
    return set(snapshot.catalogue.ids[owned.mask(rater, snapshot)].tolist())


class Household:
    def __init__(self, server, member):
        self.server, self.member = server, member
        self.account = server.account("Member")
        self.films = {id: server.add(*title) for id, title in TITLES.items()}

    def add_server(self):
        run("connect", self.server.kind, self.server.url)
        return Server.objects.get()

    def connect(self, *options, token=None, user="member"):
        token = token or self.account.token
        server = self.server
        return run("connect", server.kind, server.url, "--token", token, "--user", user, *options)

    def sync(self):
        if not self.member.links.exists():
            self.connect()
        return run("sync")

    def play(self, movie_id, at=None):
        self.account.play(self.films[movie_id], at)

    def rate(self, movie_id, out_of_ten):
        self.account.viewing(self.films[movie_id]).rating = out_of_ten

    @property
    def link(self):
        return self.member.links.get()

    @property
    def owned(self):
        return films_of(self.member)

    @property
    def stars(self):
        return {rating.movie_id: rating.stars for rating in self.member.ratings.all()}

    def marked(self, kind="seen"):
        return dict(self.member.marks.filter(kind=kind).values_list("movie", "marked_at"))
