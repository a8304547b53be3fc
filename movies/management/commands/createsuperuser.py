from django.contrib.auth.management.commands import createsuperuser

from movies.errors import InvalidInput
from movies.services.accounts import accounts


class Command(createsuperuser.Command):
    """Django's command, with the site's rule that no two names differ only in letter case."""

    def _validate_username(self, username: str, label: str, database: str) -> str | None:
        """Return why the name cannot be used. Django asks this for typed and given names alike."""
        try:
            accounts.check_new_name(username)
        except InvalidInput as error:
            return str(error)
        return None
