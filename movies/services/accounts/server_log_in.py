"""Logging in with an account on the household's media server, where staff allow that."""

import re
from itertools import count

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import QuerySet

from movies.errors import Forbidden
from movies.models import Link, Server
from movies.services.accounts import accounts, attempts, permissions
from movies.services.accounts.permissions import Action
from movies.services.connections import links
from movies.services.ratings import raters

MAX_NAME_LENGTH = 100


def servers() -> QuerySet[Server]:
    return Server.objects.filter(allows_log_in=True)


def start(server_id: int, address: str) -> links.Pending:
    """Get a code for a visitor. `address` is their IP address."""
    server = _allowed(server_id)
    attempts.spend({attempts.CODES_BY_ADDRESS: address})
    return links.start(server, None)


def finish(ticket: str) -> User | None:
    """Return the member whose account has entered the code, or None while none has.

    Only a link says whose an account is. Without one it gets a new member, whatever its name.
    """
    server, grant = links.collect(ticket, None)
    _allowed(server.pk)
    if grant is None:
        return None
    with transaction.atomic():
        link = server.links.filter(account_id=grant.account.id).first()
        user = _member_of(link) if link else _new_member(grant.account.name)
        links.save(server, raters.of_member(user), grant)
    return user


def _allowed(server_id: int) -> Server:
    if server := servers().filter(pk=server_id).first():
        return server
    raise Forbidden("That server's accounts cannot log in here.")


def _member_of(link: Link) -> User:
    user = link.rater.user
    if user is None or not user.is_active:
        raise Forbidden("The member who linked that account is switched off.")
    # Whoever administers the server can act as any of its accounts.
    if permissions.allows(user, Action.OPEN_ADMIN):
        raise Forbidden("Staff log in with their password.")
    if not link.is_proven:
        raise Forbidden(
            "Staff linked that account for a member. Log in with your password, and link it"
            " yourself under Connections. After that it can log you in."
        )
    return user


def _new_member(account_name: str) -> User:
    """Make a member without a password, under the account's name or one like it that is free."""
    spelled = re.sub(r"[^\w.@+-]+", "_", User.normalize_username(account_name))
    stem = spelled.strip("_")[:MAX_NAME_LENGTH] or "member"
    names = (stem if number == 1 else f"{stem}{number}" for number in count(1))
    user = User(username=next(name for name in names if not accounts.named(name)))
    user.set_unusable_password()
    accounts.sign_up(user, None)
    return user
