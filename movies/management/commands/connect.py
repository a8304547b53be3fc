from argparse import ArgumentParser

from django.db import transaction

from movies.errors import InvalidInput
from movies.management.base import SiteCommand
from movies.services.connections import kinds, links, servers
from movies.services.ratings import raters


class Command(SiteCommand):
    help = "Add a media server if it is new, and link a member's account on it."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("kind", type=str.lower, choices=kinds.MEDIA_SERVERS)
        parser.add_argument("url", help="the server's address, such as http://jellyfin:8096")
        parser.add_argument("--token", default="", help="the account's token, or an API key")
        parser.add_argument("--user", default="", metavar="NAME", help="the member to link")
        parser.add_argument(
            "--account",
            default="",
            metavar="NAME",
            help="with an API key: the member's name on the server, if it is another",
        )
        parser.add_argument(
            "--playlist", action="store_true", help="keep a private For you playlist there"
        )

    def handle(
        self, kind: str, url: str, token: str, user: str, account: str, playlist: bool, **_: object
    ) -> None:
        token = token.strip()
        if bool(token) != bool(user) or ((account or playlist) and not user):
            raise InvalidInput("To link a member, give both --token and --user.")
        rater = raters.member(user) if user else None
        server = servers.look_up(kind, url, token)
        grant = links.grant_for_token(server, token, user, account) if rater else None
        with transaction.atomic():
            servers.save(server)
            link = links.save(server, rater, grant) if rater and grant else None
            if link and playlist:
                links.choose_playlist(link, wanted=True)
        self.say(f"{server} answers: {kinds.KINDS[kind].label} {server.version}.")
        if link:
            self.say(f"{user} is linked as {link}. A running site syncs it now, or run `sync`.")
