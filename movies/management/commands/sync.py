from argparse import ArgumentParser

from django.core.management.base import CommandError

from movies.management.base import SiteCommand
from movies.models import Link, Server
from movies.services.connections import kinds, servers, syncing


class Command(SiteCommand):
    help = "Sync every connection now, and wait for it."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--whole", action="store_true", help="read large libraries whole, not just their news"
        )

    def handle(self, whole: bool, **options: object) -> None:
        connected = list(Server.objects.all())
        if not connected:
            self.say("Nothing is connected. Add a server with `connect`, or in the admin.")
        if whole:
            Link.objects.update(listed_at=None)
        problems = [problem for server in connected for problem in self._sync(server)]
        if problems:
            raise CommandError(" ".join(problems))

    def _sync(self, server: Server) -> list[str]:
        """Sync one server, and return what went wrong with it or with its links."""
        try:
            self.follow(syncing.request(server), f"Syncing {server}")
        except CommandError as error:
            return [f"{server}: {error}"]
        has_films = server.kind in kinds.MEDIA_SERVERS
        films = f", with {servers.film_count(server):,} films" if has_films else ""
        self.say(f"{server} is synced{films}.")
        return [f"{link}: {link.problem}" for link in server.links.exclude(problem="")]
