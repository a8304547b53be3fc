from argparse import ArgumentParser

from django.db import transaction

from movies.errors import InvalidInput
from movies.management.base import SiteCommand
from movies.models import Link, Rater, Server
from movies.services.connections import diaries, kinds, links, servers
from movies.services.ratings import raters


class Command(SiteCommand):
    help = "Add a server if it is new, and link a member's account on it."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("kind", type=str.lower, choices=list(kinds.KINDS))
        parser.add_argument("url", nargs="?", default="", help="such as http://jellyfin:8096")
        parser.add_argument("--token", default="", help="the account's token, or an API key")
        parser.add_argument(
            "--user", default="", metavar="NAME", help="the member to link, or to let request films"
        )
        parser.add_argument(
            "--account", default="", metavar="NAME", help="their name there, if it is another"
        )
        parser.add_argument(
            "--playlist", action="store_true", help="keep a private For you playlist there"
        )

    def handle(
        self, kind: str, url: str, token: str, user: str, account: str, playlist: bool, **_: object
    ) -> None:
        token, is_media_server = token.strip(), kind in kinds.MEDIA_SERVERS
        if is_media_server and bool(token) != bool(user):
            raise InvalidInput("To link a member, give both --token and --user.")
        if (account and not user) or (playlist and not (user and is_media_server)):
            raise InvalidInput("--account needs --user, and --playlist a media server too.")
        rater = raters.member(user) if user else None
        server = servers.look_up(kind, url, token)
        link = None
        if rater and is_media_server:
            link = _link(server, rater, token, account, playlist)
        else:
            servers.save(server)
        self.say(servers.greeting(server))
        if rater and kind in kinds.REQUEST_SERVICES:
            server.requesters.add(rater)
            self.say(f"{user} may request films.")
        elif rater and kind == kinds.LETTERBOXD:
            link = diaries.follow(rater, account or user)
        if link:
            self.say(f"{user} is linked as {link}. A running site syncs it now, or run `sync`.")


def _link(server: Server, rater: Rater, token: str, account: str, playlist: bool) -> Link:
    """Save a media server together with its link, or neither."""
    grant = links.grant_for_token(server, token, str(rater), account)
    with transaction.atomic():
        servers.save(server)
        link = links.save(server, rater, grant)
        if playlist:
            links.choose_playlist(link, wanted=True)
    return link
