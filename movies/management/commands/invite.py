from argparse import ArgumentParser

from django.conf import settings

from movies.management.base import SiteCommand
from movies.models import Invitation
from movies.services.accounts import invitations


class Command(SiteCommand):
    help = "Print a link with which one person can sign up."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--admin", action="store_true", help="they become an admin")

    def handle(self, admin: bool, **options: object) -> None:
        self.say(settings.SITE_URL + invitations.issue(Invitation(makes_admin=admin)))
