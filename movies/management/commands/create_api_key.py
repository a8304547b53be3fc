from argparse import ArgumentParser

from django.db import transaction

from movies.management.base import SiteCommand
from movies.services.accounts import accounts, keys, permissions
from movies.services.accounts.keys import Scope


class Command(SiteCommand):
    help = "Make an API key and print it. It cannot be shown again."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--user", required=True, metavar="NAME", help="the key's owner")
        parser.add_argument("--create", action="store_true", help="make the account if needed")
        parser.add_argument("--name", default="Command line", help="a label for the key")
        scopes = parser.add_mutually_exclusive_group()
        scopes.add_argument(
            "--staff", action="store_true", help="a staff key; makes its owner staff"
        )
        scopes.add_argument("--service", action="store_true", help="allow only the service API")

    def handle(self, *, user: str, create: bool, name: str, **options: object) -> None:
        scope = next((each for each in Scope if options.get(each)), Scope.MEMBER)
        with transaction.atomic():
            owner = accounts.key_owner(user, create=create, staff=scope == Scope.SERVICE)
            if promoted := scope == Scope.STAFF and scope not in permissions.key_scopes(owner):
                permissions.make_staff(owner)
            key = keys.create(owner, name, scope)
        if promoted:
            self.stderr.write(f"{owner} is now staff, and may add films. An admin can undo that.")
        self.say(key)
