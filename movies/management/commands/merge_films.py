from argparse import ArgumentParser

from django.core.management.base import CommandError

from movies.management.base import SiteCommand
from movies.services.catalogue import films, snapshots
from movies.services.curation import merging, twins


class Command(SiteCommand):
    help = "Merge a film that is listed twice, with all that hangs on it. Or list likely twins."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("twin", nargs="?", help="the film that goes: 260, imdb:tt0076759")
        parser.add_argument("--into", metavar="FILM", help="the film that stays")
        parser.add_argument("--list", action="store_true", dest="listing", help="list likely twins")

    def handle(self, twin: str | None, into: str | None, listing: bool, **options: object) -> None:
        snapshot = snapshots.current()
        if listing and not (twin or into):
            pairs = twins.likely(snapshot)
            for pair in pairs:
                self.say(
                    f"{pair.twin.id} --into {pair.film.id}"
                    f"  # {pair.twin} and {pair.film}. {pair.reason}."
                )
            if not pairs:
                self.say("No two films look like twins.")
        elif twin and into and not listing:
            twin_id, into_id = films.resolve([twin, into], snapshot.catalogue)
            film = merging.merge(twin_id, into_id)
            self.say(f"Merged film {twin_id} into {film}, film {film.pk}. A rebuild is queued.")
        else:
            raise CommandError("Give a film and --into with another, or --list.")
