"""Links that let people sign up, and the one that makes the first admin."""

import hashlib
from datetime import timedelta

from django.db.models import F, QuerySet
from django.utils import timezone

from movies.errors import NotFound
from movies.models import Invitation
from movies.models.site import new_token
from movies.services.accounts import permissions

LIFETIME = timedelta(days=14)
ADMIN_LIFETIME = timedelta(days=1)
GONE = "This link has been used, or has run out. Ask for a new one."


def issue(invitation: Invitation) -> str:
    """Save an invitation and return its link's path. This is the only time that it can be read."""
    token = new_token()
    invitation.digest = _digest(token)
    invitation.expires_at = timezone.now() + (
        ADMIN_LIFETIME if invitation.makes_admin else LIFETIME
    )
    invitation.save()
    return f"/join/{token}/"


def for_first_admin() -> str | None:
    """Return the path of a link that makes an admin, or None if the site has one."""
    if permissions.admins().exists():
        Invitation.objects.filter(makes_admin=True).delete()
        return None
    return issue(Invitation(makes_admin=True, note="The first admin"))


def find(token: str) -> Invitation:
    if invitation := _open().filter(digest=_digest(token)).first():
        return invitation
    raise NotFound(GONE)


def take_place(invitation: Invitation) -> None:
    """Use up one of the invitation's places, or raise `NotFound` if none is left."""
    if not _open().filter(pk=invitation.pk).update(places=F("places") - 1):
        raise NotFound(GONE)
    if invitation.makes_admin:
        # Every start of the site printed such a link, and old logs still hold them.
        Invitation.objects.filter(makes_admin=True).delete()


def forget_spent() -> None:
    Invitation.objects.exclude(pk__in=_open()).delete()


def _open() -> QuerySet[Invitation]:
    return Invitation.objects.filter(places__gt=0, expires_at__gt=timezone.now())


def _digest(token: str) -> str:
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()
